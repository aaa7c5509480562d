#version 450
#extension GL_GOOGLE_include_directive : require
// From poses to inputs: a thread for each input of each group. It follows runtime/sources-inl.h.
#include "common.glsl"

const uint kRotationVector = 0, kAxis = 1, kTranslation = 2, kScale = 3, kCurve = 4, kQuaternion = 5;

// Of any length and either sign.
vec4 to_quaternion(vec3 x, vec3 y, vec3 z) {
    vec3 skew = vec3(y.z - z.y, z.x - x.z, x.y - y.x);
    vec3 sizes = vec3(1 + x.x - y.y - z.z, 1 + y.y - x.x - z.z, 1 + z.z - x.x - y.y);
    vec4 q = vec4(skew, 1 + x.x + y.y + z.z);
    float largest = q.w;
    if (sizes.x > largest) q = vec4(sizes.x, x.y + y.x, x.z + z.x, skew.x);
    largest = max(largest, sizes.x);
    if (sizes.y > largest) q = vec4(x.y + y.x, sizes.y, y.z + z.y, skew.y);
    if (sizes.z > max(largest, sizes.y)) q = vec4(x.z + z.x, y.z + z.y, sizes.z, skew.z);
    return q;
}

mat4x3 matrix_of(uint record, uint bone) {
    return transpose(mat3x4(bone_row(record, bone, 0), bone_row(record, bone, 1), bone_row(record, bone, 2)));
}

vec3 read_source(uint item, uint record) {
    uint kind = model[item + kInputKind];
    vec3 rest = triple(item + kInputRest);
    if (kind == kCurve) return vec3(frame_number(record, model[item + kInputIndex]) - rest.x, 0, 0);
    mat4x3 bone = matrix_of(record, model[item + kInputIndex]), base = matrix_of(record, model[item + kInputReference]);
    mat3 crosses = mat3(cross(base[1], base[2]), cross(base[2], base[0]), cross(base[0], base[1]));
    float volume = dot(base[0], crosses[0]);
    // A bone that is scaled to nothing reads as at rest. GPUs need not keep NaNs, so it is tested for.
    if (abs(volume) < 1e-36) return vec3(0);
    vec3 x = bone[0] * crosses / volume, y = bone[1] * crosses / volume, z = bone[2] * crosses / volume;
    vec3 lengths = vec3(length(x), length(y), length(z)), turned = x * rest.x + y * rest.y + z * rest.z - rest;
    if (kind == kAxis) return turned;
    if (kind == kTranslation) return turned + (bone[3] - base[3]) * crosses / volume;
    if (kind == kScale) return lengths - 1;
    if (min(lengths.x, min(lengths.y, lengths.z)) == 0) return vec3(0);
    vec4 q = to_quaternion(x / lengths.x, y / lengths.y, z / lengths.z);
    if (q.w < 0) q = -q;
    if (kind == kRotationVector) return q.xyz * (6 / (2 * length(q) + q.w));
    return kind == kQuaternion ? q.xyz / length(q) : vec3(q.w / length(q) - 1, 0, 0);
}

int read_input(uint item, uint record) {
    uint kind = model[item + kInputKind];
    if (kind == kConstantInput) return int(model[item + kInputIndex]);
    if (kind == kSteppedInput) return int(frame_word(record, model[item + kInputIndex]));
    float value = dot(triple(item + kInputDirection), read_source(item, record));
    return int(clamp(value, number(item + kInputLow), number(item + kInputHigh)) + 32768.5) - 32768;
}

void main() {
    if (gl_GlobalInvocationID.x >= job.item_count) return;
    uint item = job.table + gl_GlobalInvocationID.x * kInputWords, group = gl_WorkGroupID.y;
    ivec4 values = ivec4(0);
    for (uint i = 0; i < 4; ++i) values[i] = read_input(item, record_of(4 * group + i));
    work[work_of(group) + model[item + kInputValue]] = uvec4(values);
}
