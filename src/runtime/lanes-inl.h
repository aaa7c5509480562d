// Vectors of three coordinates, one in each lane.
#if defined(SUPPLE_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SUPPLE_LANES_INL_H
#undef SUPPLE_LANES_INL_H
#else
#define SUPPLE_LANES_INL_H
#endif

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace supple::runtime::HWY_NAMESPACE::lanes {
namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<float, 8>;
using Lanes = hn::Vec<Tag>;
using Mask = hn::Mask<Tag>;
constexpr size_t kCount = hn::MaxLanes(Tag());

struct Vector {
    Lanes x, y, z;
};

HWY_INLINE Lanes all(float number) { return hn::Set(Tag(), number); }
HWY_INLINE Vector operator+(const Vector& a, const Vector& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
HWY_INLINE Vector operator-(const Vector& a, const Vector& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
HWY_INLINE Vector operator*(const Vector& a, Lanes scale) { return {a.x * scale, a.y * scale, a.z * scale}; }
HWY_INLINE Lanes dot(const Vector& a, const Vector& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
HWY_INLINE Lanes length(const Vector& a) { return hn::Sqrt(dot(a, a)); }

HWY_INLINE Vector cross(const Vector& a, const Vector& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

HWY_INLINE Vector choose(Mask mask, const Vector& yes, const Vector& no) {
    return {hn::IfThenElse(mask, yes.x, no.x), hn::IfThenElse(mask, yes.y, no.y), hn::IfThenElse(mask, yes.z, no.z)};
}

}  // namespace supple::runtime::HWY_NAMESPACE::lanes
HWY_AFTER_NAMESPACE();

#endif
