// The driver's layers and the sum of shapes.
#if defined(SUPPLE_DEFORM_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SUPPLE_DEFORM_INL_H
#undef SUPPLE_DEFORM_INL_H
#else
#define SUPPLE_DEFORM_INL_H
#endif

#include "runtime/product-inl.h"

HWY_BEFORE_NAMESPACE();
namespace supple::runtime::HWY_NAMESPACE {

using Vector = hn::Vec<Floats>;

HWY_INLINE Vector load(const float* from) { return hn::LoadU(Floats(), from); }

// Saturation bounds every value, whatever the pose.
HWY_INLINE void store(Vector value, int16_t* to) {
    const hn::Rebind<int16_t, Floats> d;
    hn::StoreU(hn::DemoteTo(d, hn::NearestInt(value)), d, to);
}

// Square root and division are exactly rounded everywhere, which an exponential is not.
HWY_INLINE Vector gate(Vector a, Vector b) { return a * b / hn::Sqrt(a * a + hn::Set(Floats(), 1)); }

HWY_INLINE void activate(const format::Layer& layer, const float* scales, const float* rows, int16_t* outputs) {
    const size_t count = format::output_count(layer);
    if (layer.kind == format::LayerKind::kGated) {
        const float* biases = scales + 2 * count;
        for (size_t a = 0, b = count; a < count; a += kLanes, b += kLanes) {
            // Less the unit's output at rest, so that the rest pose gives zeros all the way to the deltas.
            const Vector posed = gate(load(rows + a) * load(scales + a) + load(biases + a),
                                      load(rows + b) * load(scales + b) + load(biases + b));
            store(posed - gate(load(biases + a), load(biases + b)), outputs + a);
        }
    } else if (layer.kind == format::LayerKind::kClamped) {
        for (size_t i = 0; i < count; i += kLanes) {
            const Vector value = load(rows + i) * load(scales + i);
            store(hn::Min(hn::Max(value, load(scales + count + i)), load(scales + 2 * count + i)), outputs + i);
        }
    } else {
        for (size_t i = 0; i < count; i += kLanes) store(load(rows + i) * load(scales + i), outputs + i);
    }
}

inline void run_layers(const supple_model& model, const Scratch& scratch) {
    int16_t* outputs = scratch.values + 1 + model.file.inputs.size();
    for (const format::Layer& layer : model.file.layers) {
        if (layer.kind == format::LayerKind::kCopy) {
            gather(model, layer.product, scratch.values, outputs);
        } else {
            multiply(model, layer.product, 1, scratch);
            activate(layer, model.file.constants.data() + layer.first_constant, scratch.rows, outputs);
        }
        outputs += format::output_count(layer);
    }
}

inline void sum_shapes(const supple_model& model, const Scratch& scratch, float weight, float* deltas, size_t stride) {
    const uint32_t* vertex = model.patch_vertices;
    auto* bytes = reinterpret_cast<char*>(deltas);
    for (const format::Patch& patch : model.file.patches) {
        multiply(model, patch.product, patch.scale * weight, scratch);
        const float* end = scratch.rows + patch.product.rows;
        HWY_UNROLL(4)
        for (const float* delta = scratch.rows; delta != end; delta += 3) {
            std::memcpy(bytes + *vertex++ * stride, delta, 3 * sizeof(float));
        }
    }
}

}  // namespace supple::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
