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

inline void run_layers(const supple_model& model, std::span<const format::Layer> layers, size_t first,
                       const Scratch& scratch, Fade& fade) {
    int16_t* outputs = scratch.values + first;
    for (const format::Layer& layer : layers) {
        if (layer.kind == format::LayerKind::kCopy) {
            gather(model, layer.product, scratch.values, outputs);
        } else if (layer.kind == format::LayerKind::kNearest) {
            multiply(model, layer.product, 1, scratch);
            run_nearest(model.file, layer, scratch.values, scratch.rows, fade, outputs);
        } else {
            multiply(model, layer.product, 1, scratch);
            activate(layer, model.file.constants.data() + layer.first_constant, scratch.rows, outputs);
        }
        outputs += format::output_count(layer);
    }
}

// All addresses come before any store: virtual machines often forbid a load to pass a store whose address is unknown.
template <size_t kFloats, size_t... kIndices>
HWY_INLINE void scatter_group(std::index_sequence<kIndices...> /*indices*/, const float* rows, const uint32_t* vertices,
                              float* deltas, size_t step) {
    float* const places[] = {deltas + vertices[kIndices] * step...};
    (std::memcpy(places[kIndices], rows + 3 * kIndices, kFloats * sizeof(float)), ...);
}

// Copies `kFloats` for each vertex, in order.
template <size_t kFloats>
HWY_INLINE void scatter(const float* rows, const uint32_t* vertices, size_t count, float* deltas, size_t step) {
    constexpr size_t kGroup = 8;
    if (count < kGroup) {
        for (size_t i = 0; i < count; ++i)
            scatter_group<kFloats>(std::make_index_sequence<1>(), rows + 3 * i, vertices + i, deltas, step);
        return;
    }
    // The last group overlaps the one before, which spares a loop whose length the processor must guess.
    for (size_t next = 0; next < count; next += kGroup) {
        const size_t i = HWY_MIN(next, count - kGroup);
        scatter_group<kFloats>(std::make_index_sequence<kGroup>(), rows + 3 * i, vertices + i, deltas, step);
    }
}

inline void turn_triples(const Axes& axes, float* triples, size_t count) {
    const Floats d;
    for (size_t i = 0; i < count; i += kLanes) {
        Vector x, y, z;
        hn::LoadInterleaved3(d, triples + 3 * i, x, y, z);
        const auto turned = [&](size_t row) HWY_ATTR {
            return x * hn::Set(d, axes[row]) + y * hn::Set(d, axes[3 + row]) + z * hn::Set(d, axes[6 + row]);
        };
        hn::StoreInterleaved3(turned(0), turned(1), turned(2), d, triples + 3 * i);
    }
}

// Leaves the patch's deltas in scratch.rows.
HWY_INLINE void find_deltas(const supple_model& model, const format::Patch& patch, const Scratch& scratch,
                            const Output& output) {
    multiply(model, patch.product, patch.scale * output.weight, scratch, narrow_columns(model.file, patch));
    if (output.turn != nullptr) turn_triples(*output.turn, scratch.rows, patch.product.rows / 3);
}

inline void sum_shapes(const supple_model& model, const Scratch& scratch, const Output& output) {
    float* const deltas = output.deltas;
    const size_t step = output.stride / sizeof(float);
    const uint32_t* vertices = model.patch_vertices;
    for (size_t index = 0; index < model.file.patches.size(); ++index) {
        const format::Patch& patch = model.file.patches[index];
        const size_t count = patch.product.rows / 3;
        if (format::has_shapes(patch)) {
            find_deltas(model, patch, scratch, output);
            const size_t open = step == 3 ? model.open_counts[index] : 0;
            scatter<4>(scratch.rows, vertices, open, deltas, 3);
            scatter<3>(scratch.rows + 3 * open, vertices + open, count - open, deltas, step);
        } else {
            for (size_t i = 0; i < count; ++i) std::memset(deltas + vertices[i] * step, 0, 3 * sizeof(float));
        }
        vertices += count;
    }
    for (const format::Copy& copy : model.file.copies) {
        std::memcpy(deltas + *vertices++ * step, deltas + copy.original * step, 3 * sizeof(float));
    }
}

HWY_INLINE void add_triple(const float* HWY_RESTRICT from, float* HWY_RESTRICT to) {
    for (size_t axis = 0; axis < 3; ++axis) to[axis] += from[axis];
}

inline void add_shapes(const supple_model& model, const Scratch& scratch, const Output& output) {
    float* const deltas = output.deltas;
    const size_t step = output.stride / sizeof(float);
    std::span<const CopiedPlace> copies(model.copied_places, model.file.copies.size());
    size_t end = 0;
    for (const format::Patch& patch : model.file.patches) {
        const size_t first = std::exchange(end, end + patch.product.rows / 3);
        if (!format::has_shapes(patch)) continue;
        find_deltas(model, patch, scratch, output);
        const auto add = [&](size_t place, size_t vertex)
                             HWY_ATTR { add_triple(scratch.rows + 3 * (place - first), deltas + vertex * step); };
        for (size_t place = first; place < end; ++place) add(place, model.patch_vertices[place]);
        for (; !copies.empty() && copies[0].place < end; copies = copies.subspan(1)) {
            if (copies[0].place >= first) add(copies[0].place, copies[0].vertex);
        }
    }
}

}  // namespace supple::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
