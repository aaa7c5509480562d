#version 450
#extension GL_GOOGLE_include_directive : require
// Finishes the layers of key poses: a thread for each layer of each group. It follows runtime/key_weights.cpp.
#include "common.glsl"

const float kLeastDistance = 0.005;

vec4 left_after(vec4 share) {
    vec4 x = 3 * min(share, 1e3) / 4, quarter = 1 / (1 + x * (1 + x * (0.5 + x / 6)));
    return quarter * quarter * quarter * quarter;
}

vec4 fade(uint group, uint word, vec4 weights, vec4 left) {
    for (uint i = 0; i < 4; ++i) {
        if (!has_room(4 * group + i)) continue;
        uint place = frame_word(record_of(4 * group + i), kFrameSlot) * model[kStateWords] + word;
        // After a cut the state may hold anything.
        if (left[i] > 0) weights[i] += (state[place] - weights[i]) * left[i];
        state[place] = weights[i] > 1e-7 ? weights[i] : 0;
    }
    return weights;
}

void main() {
    if (gl_GlobalInvocationID.x >= job.item_count) return;
    uint group = gl_WorkGroupID.y, layer = model[job.table + gl_GlobalInvocationID.x], values = work_of(group);
    uint count = model[layer + kRows], constants = model[layer + kLayerConstants], keys = values + model[layer + kLayerOutput];
    float width = number(constants + count), seconds = number(constants + count + 1);

    // Distances are small differences of large squares, so those are summed exactly, in two halves.
    uvec4 low = uvec4(0), high = uvec4(0);
    for (uint column = 0; column < model[layer + kColumns]; ++column) {
        ivec4 value = ivec4(work[values + model[model[layer + kReads] + column]]);
        low += uvec4(value * value) & 0xFFFF;
        high += uvec4(value * value) >> 16;
    }
    precise vec4 pose_squared = vec4(high + (low >> 16)) + vec4(low & 0xFFFF) / 65536;
    vec4 nearest = vec4(1e30), sum = vec4(0);
    for (uint key = 0; key < count; ++key) {
        precise vec4 apart = sqrt(max(pose_squared + number(constants + key) - uintBitsToFloat(work[keys + key]) / 128, 0));
        work[keys + key] = floatBitsToUint(apart);
        nearest = min(nearest, apart);
    }
    for (uint key = 0; key < count; ++key) {
        vec4 apart = uintBitsToFloat(work[keys + key]);
        vec4 share = max(1 - (apart - nearest) / width, 0) * (nearest + kLeastDistance) / (apart + kLeastDistance);
        work[keys + key] = floatBitsToUint(share * share);
        sum += share * share;
    }
    vec4 remoteness = nearest / width, scale = 1 / (sum * (1 + remoteness * remoteness));
    vec4 elapsed = of_group(group, kFrameSeconds);
    vec4 left = left_after(elapsed / max(seconds, 1e-30)) * vec4(greaterThan(elapsed, vec4(0)));
    for (uint key = 0; key < count; ++key) {
        vec4 weights = uintBitsToFloat(work[keys + key]) * scale;
        if (seconds > 0) weights = fade(group, model[layer + kLayerState] + key, weights, left);
        work[keys + key] = uvec4(clamp(weights, 0, 1.5) * 16384);
    }
}
