#include "runtime/pose.h"

#include <cmath>

#include "runtime/sized_struct.h"

namespace supple::runtime {
namespace {

struct Vector {
    float x, y, z;
};

Vector operator+(Vector a, Vector b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
Vector operator-(Vector a, Vector b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
Vector operator*(Vector a, float scale) { return {a.x * scale, a.y * scale, a.z * scale}; }
float dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
Vector cross(Vector a, Vector b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }
float length(Vector a) { return std::sqrt(dot(a, a)); }
bool is_finite(Vector a) { return std::isfinite(a.x) && std::isfinite(a.y) && std::isfinite(a.z); }

struct Transform {
    Vector x, y, z, origin;
};

Transform matrix_of(const supple_pose& pose, uint32_t bone) {
    const float* m = pose.matrices + bone * (pose.matrix_stride / sizeof(float));
    if (pose.layout == SUPPLE_MATRIX_ROWS_3X4) {
        return {{m[0], m[4], m[8]}, {m[1], m[5], m[9]}, {m[2], m[6], m[10]}, {m[3], m[7], m[11]}};
    }
    const size_t step = pose.layout == SUPPLE_MATRIX_COLUMNS_4X4 ? 4 : 3;
    const auto column = [&](size_t index) { return Vector{m[index * step], m[index * step + 1], m[index * step + 2]}; };
    return {column(0), column(1), column(2), column(3)};
}

bool is_finite(const Transform& t) { return is_finite(t.x) && is_finite(t.y) && is_finite(t.z) && is_finite(t.origin); }

Transform relative_to(const Transform& reference, const Transform& bone) {
    const Vector a = cross(reference.y, reference.z);
    const Vector b = cross(reference.z, reference.x);
    const Vector c = cross(reference.x, reference.y);
    const float scale = 1 / dot(reference.x, a);
    const auto undo = [&](Vector v) { return Vector{dot(a, v), dot(b, v), dot(c, v)} * scale; };
    return {undo(bone.x), undo(bone.y), undo(bone.z), undo(bone.origin - reference.origin)};
}

// Axis times angle, within 5%, without a call to trigonometry: those differ between machines.
Vector rotation_vector(const Transform& t) {
    const Vector x = t.x * (1 / length(t.x));
    const Vector y = t.y * (1 / length(t.y));
    const Vector z = t.z * (1 / length(t.z));
    // The quaternion, times whichever of its components is safely large.
    float w = 1 + x.x + y.y + z.z;
    Vector v{y.z - z.y, z.x - x.z, x.y - y.x};
    if (w < 0.25F) {
        if (x.x >= y.y && x.x >= z.z) {
            w = v.x;
            v = {1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x};
        } else if (y.y >= z.z) {
            w = v.y;
            v = {x.y + y.x, 1 + y.y - x.x - z.z, y.z + z.y};
        } else {
            w = v.z;
            v = {x.z + z.x, y.z + z.y, 1 + z.z - x.x - y.y};
        }
    }
    return v * (std::copysign(6.0F, w) / (2 * std::sqrt(w * w + dot(v, v)) + std::abs(w)));
}

Vector measure(const format::Source& source, const Transform& t) {
    if (source.kind == format::SourceKind::kRotationVector) return rotation_vector(t);
    if (source.kind == format::SourceKind::kScale) return {length(t.x) - 1, length(t.y) - 1, length(t.z) - 1};
    const Vector rest{source.rest[0], source.rest[1], source.rest[2]};
    const Vector turned = t.x * rest.x + t.y * rest.y + t.z * rest.z - rest;
    return source.kind == format::SourceKind::kAxis ? turned : turned + t.origin;
}

}  // namespace

bool settle_stride(size_t& stride, size_t packed) {
    if (stride == 0) stride = packed;
    return stride >= packed && stride % sizeof(float) == 0;
}

bool read_pose(const supple_pose* theirs, supple_pose& pose) {
    if (!has_size(theirs)) return false;
    pose = read_sized(*theirs);
    // A C caller can store any number in an enum.
    uint32_t layout = 0;
    static_assert(sizeof layout == sizeof pose.layout);
    std::memcpy(&layout, &pose.layout, sizeof layout);
    return layout <= SUPPLE_MATRIX_COLUMNS_3X4 &&
           settle_stride(pose.matrix_stride, sizeof(float) * (layout == SUPPLE_MATRIX_COLUMNS_4X4 ? 16 : 12)) &&
           (pose.matrices != nullptr || pose.bone_count == 0) && (pose.curves != nullptr || pose.curve_count == 0);
}

bool read_source(const format::Source& source, const supple_pose& pose, std::array<float, 3>& reading) {
    if (source.kind == format::SourceKind::kCurve) {
        reading = {pose.curves[source.index] - source.rest[0], 0, 0};
        return std::isfinite(reading[0]);
    }
    const Transform reference = matrix_of(pose, source.reference);
    const Transform bone = matrix_of(pose, source.index);
    const Transform relative = relative_to(reference, bone);
    const Vector measured = measure(source, relative);
    // One test in the usual case: a bad number anywhere spreads to this sum.
    if (std::isfinite(dot(measured, measured) + dot(relative.origin, relative.origin))) {
        reading = {measured.x, measured.y, measured.z};
        return true;
    }
    reading = {};
    return is_finite(reference) && is_finite(bone);
}

}  // namespace supple::runtime
