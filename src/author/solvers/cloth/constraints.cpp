#include "author/solvers/cloth/constraints.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "author/solvers/cloth/constraints.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace supple::cloth::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<double, Springs::kPadding>;
using Lanes = hn::Vec<Tag>;

struct Triple {
    Lanes x, y, z;
};

HWY_INLINE Lanes all(double number) { return hn::Set(Tag(), number); }
HWY_INLINE Lanes load(const std::vector<double>& column, size_t i) { return hn::LoadU(Tag(), column.data() + i); }
HWY_INLINE Triple operator+(const Triple& a, const Triple& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
HWY_INLINE Triple operator-(const Triple& a, const Triple& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
HWY_INLINE Triple operator*(const Triple& a, Lanes scale) { return {a.x * scale, a.y * scale, a.z * scale}; }
HWY_INLINE Lanes dot(const Triple& a, const Triple& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

HWY_INLINE Triple cross(const Triple& a, const Triple& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// The points of a few constraints, in rows. Plain copies beat gather instructions, which many processors slow down.
template <size_t kPoints>
struct Corners {
    static constexpr size_t kCount = 32;
    HWY_ALIGN double rows[kPoints][3][kCount];

    HWY_INLINE Triple get(size_t corner, size_t i) const {
        return {hn::Load(Tag(), rows[corner][0] + i), hn::Load(Tag(), rows[corner][1] + i),
                hn::Load(Tag(), rows[corner][2] + i)};
    }

    HWY_INLINE void set(size_t corner, size_t i, const Triple& points) {
        hn::Store(points.x, Tag(), rows[corner][0] + i);
        hn::Store(points.y, Tag(), rows[corner][1] + i);
        hn::Store(points.z, Tag(), rows[corner][2] + i);
    }
};

// Calls solve(index in the batch, index in the corners, corners) for each vector of constraints.
template <size_t kPoints, class Solve>
HWY_INLINE void solve_each(const Batch<kPoints>& batch, size_t first, size_t end, double* coordinates, Solve solve) {
    Corners<kPoints> corners;
    for (; first < end; first += corners.kCount) {
        const size_t count = HWY_MIN(corners.kCount, hwy::RoundUpTo(end - first, batch.kPadding));
        const auto for_each_coordinate = [&](auto copy) HWY_ATTR {
            for (size_t corner = 0; corner < kPoints; ++corner) {
                const uint32_t* points = batch.points[corner].data() + first;
                for (size_t i = 0; i < count; ++i) {
                    double* point = coordinates + 3 * size_t{points[i]};
                    for (size_t axis = 0; axis < 3; ++axis) copy(point[axis], corners.rows[corner][axis][i]);
                }
            }
        };
        for_each_coordinate([](double& outer, double& own) { own = outer; });
        for (size_t i = 0; i < count; i += hn::Lanes(Tag())) solve(first + i, i, corners);
        for_each_coordinate([](double& outer, double& own) { outer = own; });
    }
}

void solve_springs(const Springs& springs, size_t first, size_t end, double per_square_second, double* coordinates) {
    solve_each(springs, first, end, coordinates, [&](size_t i, size_t own, Corners<2>& corners) HWY_ATTR {
        const Triple a = corners.get(0, own), b = corners.get(1, own);
        const Lanes of_a = load(springs.inverse_masses[0], i), of_b = load(springs.inverse_masses[1], i);
        const Triple along = b - a;
        const Lanes length = hn::Sqrt(dot(along, along)) + all(1e-30);
        const Lanes give = of_a + of_b + load(springs.compliances, i) * all(per_square_second);
        const Triple pull = along * ((length - load(springs.rest[0], i)) / (length * give));
        corners.set(0, own, a + pull * of_a);
        corners.set(1, own, b - pull * of_b);
    });
}

// Two triangles on an edge (Bridson, Marino and Fedkiw, 2003).
void solve_hinges(const Hinges& hinges, size_t first, size_t end, double per_square_second, double* coordinates) {
    solve_each(hinges, first, end, coordinates, [&](size_t i, size_t own, Corners<4>& corners) HWY_ATTR {
        const Triple points[4] = {corners.get(0, own), corners.get(1, own), corners.get(2, own), corners.get(3, own)};
        const Triple edge = points[3] - points[2], wing_a = points[0] - points[2], wing_b = points[1] - points[2];
        const Triple normal_a = cross(edge, wing_a), normal_b = cross(wing_b, edge);
        const Lanes square_a = dot(normal_a, normal_a), square_b = dot(normal_b, normal_b);
        const auto has_area = square_a * square_b > all(1e-60);
        // One division serves for the two normals' lengths and the edge's.
        const Lanes areas = hn::Sqrt(hn::Max(square_a * square_b, all(1e-60)));
        const Lanes length = hn::Sqrt(dot(edge, edge)) + all(1e-30), inverse = all(1) / (areas * length);
        const Lanes per_areas = inverse * length, per_length = inverse * areas;

        const Lanes now_cosine = dot(normal_a, normal_b) * per_areas;
        const Lanes now_sine = hn::Neg(dot(normal_a, wing_b) * length * per_areas);
        const Lanes cosine = now_cosine * load(hinges.rest[0], i) + now_sine * load(hinges.rest[1], i);
        const Lanes sine = now_sine * load(hinges.rest[0], i) - now_cosine * load(hinges.rest[1], i);
        // Twice the sine of half the angle from rest: that angle while it is small, with no inverse tangent.
        const Lanes bend = hn::CopySign(hn::Sqrt(hn::Max(all(2) - all(2) * cosine, sine * sine)), sine);

        const Lanes reach = length * per_areas * per_areas;
        const Triple a = normal_a * (square_b * reach), b = normal_b * (square_a * reach);
        const Triple far_end = (a * dot(wing_a, edge) + b * dot(wing_b, edge)) * hn::Neg(per_length * per_length);
        const Triple unfolding[4] = {a, b, (a + b + far_end) * all(-1), far_end};
        Lanes give = load(hinges.compliances, i) * all(per_square_second);
        for (size_t corner = 0; corner < 4; ++corner)
            give = give + load(hinges.inverse_masses[corner], i) * dot(unfolding[corner], unfolding[corner]);
        const Lanes torque = hn::IfThenElseZero(has_area, bend / give);
        for (size_t corner = 0; corner < 4; ++corner)
            corners.set(corner, own,
                        points[corner] + unfolding[corner] * (load(hinges.inverse_masses[corner], i) * torque));
    });
}

}  // namespace supple::cloth::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "runtime/targets.h"

namespace supple::cloth {

const ConstraintKernels& constraint_kernels() {
#define SUPPLE_KERNELS(name, space) \
    { space::solve_springs, space::solve_hinges }
    static constexpr ConstraintKernels kKernels[] = {SUPPLE_TARGETS(SUPPLE_KERNELS)};
    static const ConstraintKernels& best = kKernels[runtime::first_supported_target()];
    return best;
}

}  // namespace supple::cloth
#endif
