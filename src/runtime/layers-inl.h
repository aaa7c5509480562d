// The driver's layers.
#if defined(SUPPLE_LAYERS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SUPPLE_LAYERS_INL_H
#undef SUPPLE_LAYERS_INL_H
#else
#define SUPPLE_LAYERS_INL_H
#endif

#include "runtime/product-inl.h"

HWY_BEFORE_NAMESPACE();
namespace supple::runtime::HWY_NAMESPACE {

// Saturation bounds every value, whatever the pose. Adding 1.5 * 2^23 leaves the nearest whole number in the low bits.
template <class D>
HWY_INLINE void store_values(D d, hn::Vec<D> value, int16_t* to) {
    const hn::Rebind<uint16_t, D> narrow;
    const auto rounded = hn::Min(hn::Max(value, hn::Set(d, INT16_MIN)), hn::Set(d, INT16_MAX)) + hn::Set(d, 12582912);
    hn::StoreU(hn::TruncateTo(narrow, hn::BitCast(hn::RebindToUnsigned<D>(), rounded)), narrow,
               reinterpret_cast<uint16_t*>(to));
}

// Square root and division are exactly rounded everywhere, which an exponential is not. They are slow, and slower still
// in wide vectors, so no more lanes are taken than are needed.
HWY_INLINE void gate(const float* constants, const float* at_rest, size_t count, const float* rows, int16_t* outputs) {
    const hn::CappedTag<float, 8> d;
    const auto sum = [&](size_t row) HWY_ATTR {
        return hn::LoadU(d, rows + row) * hn::LoadU(d, constants + row) + hn::LoadU(d, constants + 2 * count + row);
    };
    for (size_t i = 0; i < count; i += hn::Lanes(d)) {
        const auto a = sum(i), b = sum(count + i);
        // Less the unit's output at rest, so that the rest pose gives zeros all the way to the deltas.
        store_values(d, a * b / hn::Sqrt(a * a + hn::Set(d, 1)) - hn::LoadU(d, at_rest + i), outputs + i);
    }
}

HWY_INLINE void clamp(const float* constants, size_t all, size_t count, const float* rows, int16_t* outputs) {
    const Floats d;
    for (size_t i = 0; i < count; i += kLanes) {
        const auto value = hn::LoadU(d, rows + i) * hn::LoadU(d, constants + i);
        store_values(d,
                     hn::Min(hn::Max(value, hn::LoadU(d, constants + all + i)), hn::LoadU(d, constants + 2 * all + i)),
                     outputs + i);
    }
}

template <class F>
HWY_INLINE void run_layer(const supple_model& part, const format::Layer& layer, const LayerPlan& plan, size_t rows,
                          const Scratch* scratches, Fade* fades) {
    const format::Product& product = layer.product;
    if (layer.kind == format::LayerKind::kCopy) {
        for (const Scratch& scratch : std::span(scratches, F::kInstances))
            gather(part, product, scratch.values, scratch.values + plan.first_output);
        return;
    }
    Operands<F::kInstances> operands;
    operands.wide = operands.all = plan.columns;
    unrolled<F::kInstances>([&](auto i) HWY_ATTR {
        const Scratch& scratch = scratches[i];
        if (product.span_count != 1) gather(part, product, scratch.values, scratch.columns);
        operands.columns[i] =
            product.span_count == 1 ? scratch.values + part.file.spans[product.first_span].first : scratch.columns;
    });
    const Matrix matrix = {part.file.weights.data() + product.first_weight, product.rows, plan.columns, 0};
    const float* constants = part.file.constants.data() + layer.first_constant;
    const Floats d;
    if (layer.kind == format::LayerKind::kLinear) {
        return multiply<F>(matrix, rows, operands, [&](size_t i, size_t row, hn::Vec<Floats> sums) HWY_ATTR {
            store_values(d, sums * hn::LoadU(d, constants + row), scratches[i].values + plan.first_output + row);
        });
    }
    multiply<F>(matrix, rows, operands, [&](size_t i, size_t row, hn::Vec<Floats> sums) HWY_ATTR {
        hn::StoreU(sums, d, scratches[i].rows + row);
    });
    for (size_t i = 0; i < F::kInstances; ++i) {
        int16_t* outputs = scratches[i].values + plan.first_output;
        if (layer.kind == format::LayerKind::kGated) {
            gate(constants, part.plan.gates_at_rest.data() + plan.first_rest, rows / 2, scratches[i].rows, outputs);
        } else if (layer.kind == format::LayerKind::kClamped) {
            clamp(constants, product.rows, rows, scratches[i].rows, outputs);
        } else {
            run_nearest(part.file, layer, scratches[i].values, scratches[i].rows, fades[i], outputs);
        }
    }
}

template <class F>
HWY_FLATTEN void run_layers(const supple_model& part, const Choice& layers, const Scratch* scratches, Fade* fades) {
    const Choice choice = layers;
    for (size_t index = choice.first; index < choice.end; ++index) {
        const LayerPlan& plan = part.plan.layers[index];
        if (plan.rows[choice.level] > 0 && choice.takes(plan.serves))
            run_layer<F>(part, part.file.layers[index], plan, plan.rows[choice.level], scratches, fades);
    }
}

inline void show_values(const supple_model& part, const Choice& patches, const int16_t* values, int16_t* shown) {
    const hn::CappedTag<int16_t, kScratchSlack> d;
    const bool is_whole = patches.level == 0 && patches.sources == kAllSources;
    if (patches.level > 0 && patches.sources == kAllSources) std::memset(shown, 0, part.plan.peaks.bytes());
    for (size_t index = patches.first; index < patches.end; ++index) {
        const PatchPlan& plan = part.plan.patches[index];
        const size_t count = plan.columns[patches.level];
        if (count == 0 || !patches.takes(plan.sources)) continue;
        const format::Product& product = part.file.patches[index].product;
        int16_t* to = shown + plan.first_shown;
        if (is_whole) {
            gather(part, product, values, to);
            continue;
        }
        // What follows the kept columns must stay as it is.
        const auto after = hn::LoadU(d, to + count);
        size_t left = count;
        for (const format::Span span : part.file.spans.subspan(product.first_span, product.span_count)) {
            const size_t taken = HWY_MIN(left, span.count);
            for (size_t i = 0; i < taken; i += hn::Lanes(d))
                hn::StoreU(hn::LoadU(d, values + span.first + i), d, to + count - left + i);
            left -= taken;
        }
        hn::StoreU(after, d, to + count);
    }
}

}  // namespace supple::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
