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

void adam_step(float* weights, const float* slopes, float* means, float* squares, ptrdiff_t count, AdamRates rates) {
    for_each_vector(count, [=](auto d, ptrdiff_t i) HWY_ATTR {
        // The small term keeps both averages clear of denormal numbers, which are slow.
        const auto small = hn::Set(d, 1e-20F);
        const auto slope = hn::LoadU(d, slopes + i) + small;
        auto mean = hn::LoadU(d, means + i);
        auto square = hn::LoadU(d, squares + i);
        mean = hn::MulAdd(slope - mean, hn::Set(d, rates.mean), mean);
        square = hn::MulAdd(hn::MulAdd(slope, slope, small) - square, hn::Set(d, rates.square), square);
        const auto kept = hn::LoadU(d, weights + i) * hn::Set(d, rates.kept);
        hn::StoreU(mean, d, means + i);
        hn::StoreU(square, d, squares + i);
        hn::StoreU(hn::NegMulAdd(mean / hn::Sqrt(square), hn::Set(d, rates.step), kept), d, weights + i);
    });
}

}  // namespace supple::learn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "runtime/targets.h"

namespace supple::learn {

const Kernels& kernels() {
#define SUPPLE_KERNELS(name, space) \
    { space::gate_forward, space::gate_backward, space::adam_step }
    static constexpr Kernels kKernels[] = {SUPPLE_TARGETS(SUPPLE_KERNELS)};
    static const Kernels& best = kKernels[runtime::first_supported_target()];
    return best;
}

}  // namespace supple::learn
#endif
