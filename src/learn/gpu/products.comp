#version 450
#extension GL_GOOGLE_include_directive : require
// Many products at once: a thread for each tile of each. Their records start the arena, as GpuProducts::Task has them.
#define SHARING
#include "arena.glsl"

layout(local_size_x = 64) in;
layout(push_constant) uniform Job { float keep; } job;

void main() {
    uint task = 10 * gl_WorkGroupID.y;
    uvec3 size = uvec3(word(task + 7), word(task + 8), word(task + 9));
    if (gl_GlobalInvocationID.x >= tile_count(size)) return;
    multiply_tile(View(word(task), word(task + 1), word(task + 2)), View(word(task + 3), word(task + 4), word(task + 5)),
                  word(task + 6), size, job.keep, gl_GlobalInvocationID.x);
}
