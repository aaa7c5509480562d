// Linear skinning, straight from the caller's matrices.
#if defined(SUPPLE_SKIN_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SUPPLE_SKIN_INL_H
#undef SUPPLE_SKIN_INL_H
#else
#define SUPPLE_SKIN_INL_H
#endif

#include <hwy/highway.h>

#include <cstring>

#include "supple/supple.h"

HWY_BEFORE_NAMESPACE();
namespace supple::runtime::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Four = hn::FixedTag<float, 4>;
using Quad = hn::Vec<Four>;

// Reads twelve bytes and no more: the last triple may end a page.
HWY_INLINE Quad load_triple(const float* from) {
    const hn::Half<Four> two;
    return hn::Combine(Four(), hn::Set(two, from[2]), hn::LoadU(two, from));
}

HWY_INLINE void store_triple(Quad triple, float* to) {
    hn::StoreU(hn::LowerHalf(triple), hn::Half<Four>(), to);
    to[2] = hn::GetLane(hn::Broadcast<2>(triple));
}

#if HWY_MAX_BYTES >= 32
HWY_INLINE Quad lower_quad(hn::Vec256<float> both) { return hn::LowerHalf(both); }
HWY_INLINE Quad upper_quad(hn::Vec256<float> both, Quad /*apart*/) { return hn::UpperHalf(Four(), both); }
#else
HWY_INLINE Quad lower_quad(Quad only) { return only; }
HWY_INLINE Quad upper_quad(Quad /*lower*/, Quad apart) { return apart; }
#endif

// `a` to `d` are the floats of a matrix, four at a time, as `kLayout` orders them.
template <supple_matrix_layout kLayout>
HWY_INLINE Quad transform(Quad a, Quad b, Quad c, Quad d, Quad point) {
    const Four four;
    if constexpr (kLayout == SUPPLE_MATRIX_ROWS_3X4) {
        const Quad low = hn::InterleaveLower(four, a, b);
        const Quad high = hn::InterleaveUpper(four, a, b);
        a = hn::ConcatLowerLower(four, c, low);
        b = hn::ConcatUpperUpper(four, hn::Broadcast<1>(c), low);
        d = hn::ConcatUpperUpper(four, hn::Broadcast<3>(c), high);
        c = hn::ConcatUpperLower(four, c, high);
    } else if constexpr (kLayout == SUPPLE_MATRIX_COLUMNS_3X4) {
        d = hn::CombineShiftRightBytes<4>(four, c, c);
        c = hn::CombineShiftRightBytes<8>(four, c, b);
        b = hn::CombineShiftRightBytes<12>(four, b, a);
    }
    return hn::MulAdd(a, hn::Broadcast<0>(point), d) +
           hn::MulAdd(b, hn::Broadcast<1>(point), c * hn::Broadcast<2>(point));
}

// `kInfluences` is 0 where the count is known only at run time.
template <supple_matrix_layout kLayout, size_t kInfluences>
HWY_INLINE Quad skin_point(Quad point, const uint16_t* bones, const float* weights, size_t count,
                           const supple_pose& pose) {
    // The first eight floats of a matrix take one vector where they fit, and two elsewhere.
    const hn::CappedTag<float, 8> wide;
    constexpr bool kIsWide = hn::MaxLanes(wide) == 8;
    const Four four;
    auto front = hn::Zero(wide);
    Quad b = hn::Zero(four), c = b, d = b;
    HWY_UNROLL(4)
    for (size_t i = 0; i < (kInfluences > 0 ? kInfluences : count); ++i) {
        const auto wide_weight = hn::Set(wide, weights[i]);
        const Quad weight = lower_quad(wide_weight);
        const float* matrix = pose.matrices + bones[i] * (pose.matrix_stride / sizeof(float));
        front = hn::MulAdd(wide_weight, hn::LoadU(wide, matrix), front);
        if constexpr (!kIsWide) b = hn::MulAdd(weight, hn::LoadU(four, matrix + 4), b);
        c = hn::MulAdd(weight, hn::LoadU(four, matrix + 8), c);
        if constexpr (kLayout == SUPPLE_MATRIX_COLUMNS_4X4) d = hn::MulAdd(weight, hn::LoadU(four, matrix + 12), d);
    }
    return transform<kLayout>(lower_quad(front), upper_quad(front, b), c, d, point);
}

template <supple_matrix_layout kLayout, size_t kInfluences>
void skin_vertices(const supple_skin_job job, const supple_pose pose) {
    const size_t influences = kInfluences > 0 ? kInfluences : job.influences;
    for (size_t vertex = 0; vertex < job.vertex_count; ++vertex) {
        Quad point = load_triple(job.rest + vertex * (job.rest_stride / sizeof(float)));
        if (job.deltas != nullptr) point += load_triple(job.deltas + vertex * (job.delta_stride / sizeof(float)));
        point = skin_point<kLayout, kInfluences>(point, job.bones + vertex * influences,
                                                 job.weights + vertex * influences, influences, pose);
        store_triple(point, job.positions + vertex * (job.position_stride / sizeof(float)));
    }
}

template <supple_matrix_layout kLayout>
void skin_with_layout(const supple_skin_job& job, const supple_pose& pose) {
    job.influences == 4 ? skin_vertices<kLayout, 4>(job, pose) : skin_vertices<kLayout, 0>(job, pose);
}

inline uint16_t highest(const uint16_t* bones, size_t count) {
    const hn::ScalableTag<uint16_t> d;
    auto lanes = hn::Zero(d);
    size_t i = 0;
    for (; i + hn::Lanes(d) <= count; i += hn::Lanes(d)) lanes = hn::Max(lanes, hn::LoadU(d, bones + i));
    for (; i < count; ++i) lanes = hn::Max(lanes, hn::Set(d, bones[i]));
    return hn::GetLane(hn::MaxOfLanes(d, lanes));
}

inline bool skin(const supple_skin_job& job, const supple_pose& pose) {
    if (highest(job.bones, size_t{job.vertex_count} * job.influences) >= pose.bone_count) return false;
    if (pose.layout == SUPPLE_MATRIX_ROWS_3X4) skin_with_layout<SUPPLE_MATRIX_ROWS_3X4>(job, pose);
    if (pose.layout == SUPPLE_MATRIX_COLUMNS_4X4) skin_with_layout<SUPPLE_MATRIX_COLUMNS_4X4>(job, pose);
    if (pose.layout == SUPPLE_MATRIX_COLUMNS_3X4) skin_with_layout<SUPPLE_MATRIX_COLUMNS_3X4>(job, pose);
    return true;
}

}  // namespace supple::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
