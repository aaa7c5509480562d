#include "learn/numeric/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "learn/numeric/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace supple::learn::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// Calls step(tag, index) with whole vectors, then with single lanes.
template <class Step>
HWY_INLINE void for_each_vector(ptrdiff_t count, Step step) {
    const hn::ScalableTag<float> whole;
    const auto lanes = static_cast<ptrdiff_t>(hn::Lanes(whole));
    ptrdiff_t i = 0;
    for (; i + lanes <= count; i += lanes) step(whole, i);
    for (; i < count; ++i) step(hn::CappedTag<float, 1>(), i);
}

template <class Tag>
HWY_INLINE auto inverse_hypotenuse(Tag d, hn::Vec<Tag> a) {
    return hn::Div(hn::Set(d, 1), hn::Sqrt(hn::MulAdd(a, a, hn::Set(d, 1))));
}

void gate_forward(const float* a, const float* b, float* units, ptrdiff_t count) {
    for_each_vector(count, [=](auto d, ptrdiff_t i) HWY_ATTR {
        const auto gate = hn::LoadU(d, a + i);
        hn::StoreU(hn::Mul(hn::Mul(gate, hn::LoadU(d, b + i)), inverse_hypotenuse(d, gate)), d, units + i);
    });
}

void gate_backward(float* a, float* b, const float* unit_slopes, ptrdiff_t count) {
    for_each_vector(count, [=](auto d, ptrdiff_t i) HWY_ATTR {
        const auto gate = hn::LoadU(d, a + i);
        const auto inverse = inverse_hypotenuse(d, gate);
        const auto slope = hn::Mul(hn::LoadU(d, unit_slopes + i), inverse);
        hn::StoreU(hn::Mul(hn::Mul(slope, hn::LoadU(d, b + i)), hn::Mul(inverse, inverse)), d, a + i);
        hn::StoreU(hn::Mul(slope, gate), d, b + i);
    });
}

void adam_step(float* slopes, float* means, float* squares, ptrdiff_t count, AdamRates rates) {
    for_each_vector(count, [=](auto d, ptrdiff_t i) HWY_ATTR {
        const auto slope = hn::LoadU(d, slopes + i);
        auto mean = hn::LoadU(d, means + i);
        auto square = hn::LoadU(d, squares + i);
        // The small terms keep both averages clear of denormal numbers, which are slow.
        mean = hn::MulAdd(hn::Sub(hn::Add(slope, hn::Set(d, 1e-20F)), mean), hn::Set(d, rates.mean), mean);
        square =
            hn::MulAdd(hn::Sub(hn::MulAdd(slope, slope, hn::Set(d, 1e-20F)), square), hn::Set(d, rates.square), square);
        hn::StoreU(mean, d, means + i);
        hn::StoreU(square, d, squares + i);
        hn::StoreU(hn::Div(hn::Mul(mean, hn::Set(d, rates.step)), hn::Sqrt(square)), d, slopes + i);
    });
}

}  // namespace supple::learn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace supple::learn {

HWY_EXPORT(gate_forward);
HWY_EXPORT(gate_backward);
HWY_EXPORT(adam_step);

void gate_forward(const float* a, const float* b, float* units, ptrdiff_t count) {
    HWY_DYNAMIC_DISPATCH(gate_forward)(a, b, units, count);
}

void gate_backward(float* a, float* b, const float* unit_slopes, ptrdiff_t count) {
    HWY_DYNAMIC_DISPATCH(gate_backward)(a, b, unit_slopes, count);
}

void adam_step(float* slopes, float* means, float* squares, ptrdiff_t count, AdamRates rates) {
    HWY_DYNAMIC_DISPATCH(adam_step)(slopes, means, squares, count, rates);
}

}  // namespace supple::learn
#endif
