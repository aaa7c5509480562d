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

// Reads twelve bytes and no more: the last triple may end a page. The fourth lane is unspecified.
HWY_INLINE Quad load_triple(const float* from) {
    return hn::ZeroExtendVector(Four(), hn::LoadU(hn::Half<Four>(), from)) +
           hn::ConcatUpperLower(Four(), hn::Set(Four(), from[2]), hn::Zero(Four()));
}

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
void skin_vertices(const supple_skin_job job, const supple_pose pose) {
    const Four four;
    const size_t influences = kInfluences > 0 ? kInfluences : job.influences;
    for (size_t vertex = 0; vertex < job.vertex_count; ++vertex) {
        Quad a = hn::Zero(four), b = a, c = a, d = a;
        HWY_UNROLL(4)
        for (size_t i = 0; i < influences; ++i) {
            const Quad weight = hn::Set(four, job.weights[vertex * influences + i]);
            const float* matrix = pose.matrices + job.bones[vertex * influences + i] * (pose.matrix_stride / 4);
            a = hn::MulAdd(weight, hn::LoadU(four, matrix), a);
            b = hn::MulAdd(weight, hn::LoadU(four, matrix + 4), b);
            c = hn::MulAdd(weight, hn::LoadU(four, matrix + 8), c);
            if constexpr (kLayout == SUPPLE_MATRIX_COLUMNS_4X4) d = hn::MulAdd(weight, hn::LoadU(four, matrix + 12), d);
        }
        Quad point = load_triple(job.rest + vertex * (job.rest_stride / 4));
        if (job.deltas != nullptr) point += load_triple(job.deltas + vertex * (job.delta_stride / 4));
        const Quad skinned = transform<kLayout>(a, b, c, d, point);
        float* position = job.positions + vertex * (job.position_stride / 4);
        hn::StoreU(hn::LowerHalf(skinned), hn::Half<Four>(), position);
        position[2] = hn::GetLane(hn::Broadcast<2>(skinned));
    }
}

template <supple_matrix_layout kLayout>
void skin_with_layout(const supple_skin_job& job, const supple_pose& pose) {
    job.influences == 4 ? skin_vertices<kLayout, 4>(job, pose) : skin_vertices<kLayout, 0>(job, pose);
}

inline void skin(const supple_skin_job& job, const supple_pose& pose) {
    switch (pose.layout) {
        case SUPPLE_MATRIX_ROWS_3X4:
            return skin_with_layout<SUPPLE_MATRIX_ROWS_3X4>(job, pose);
        case SUPPLE_MATRIX_COLUMNS_4X4:
            return skin_with_layout<SUPPLE_MATRIX_COLUMNS_4X4>(job, pose);
        case SUPPLE_MATRIX_COLUMNS_3X4:
            return skin_with_layout<SUPPLE_MATRIX_COLUMNS_3X4>(job, pose);
    }
}

}  // namespace supple::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
