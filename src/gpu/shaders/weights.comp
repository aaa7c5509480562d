#version 450
#extension GL_GOOGLE_include_directive : require
// The weight of each shape, with its character's weight and level. An item is a patch, a column, and the value that it reads.
#include "common.glsl"

void main() {
    if (gl_GlobalInvocationID.x >= job.item_count) return;
    uint item = job.table + 3 * gl_GlobalInvocationID.x, shapes = model[item], column = model[item + 1];
    uint group = gl_WorkGroupID.y;
    vec4 levels = of_group(group, kFrameLevel), values = vec4(ivec4(work[work_of(group) + model[item + 2]]));
    // The first level without it.
    uint gone = 0;
    while (gone < 4 && column < model[shapes + kKept + gone]) ++gone;
    values = floor(values * clamp(float(gone) - levels, 0, 1) + 0.5);
    work[work_of(group) + model[kFirstShown] + gl_GlobalInvocationID.x] =
        floatBitsToUint(values * of_group(group, kFrameWeight) * number(shapes + kPatchScale));
}
