#version 450
#extension GL_GOOGLE_include_directive : require
// Turns deltas with the surface: a thread for each slot of each character. It follows runtime/surface-inl.h.
#include "common.glsl"

// The nearest frame of unit axes, which favours neither tangent.
mat3 square_up(vec3 first, vec3 second) {
    vec3 normal = unit(cross(first, second));
    first = unit(first + cross(second, normal));
    second = cross(normal, first);
    return mat3(first, second, cross(first, second));
}

void main() {
    uint slot = gl_GlobalInvocationID.x, character = gl_WorkGroupID.y;
    if (slot >= job.item_count || !has_room(character)) return;
    uint ring = model[kRings] + 8 * slot, spokes = model[ring], count = model[ring + 1], points = points_of(character, 0);
    mat3 rest = mat3(triple(ring + 2), triple(ring + 5), cross(triple(ring + 2), triple(ring + 5)));
    uint firsts = points_of(character, 2 + 2 * job.table), seconds = firsts + job.item_count;
    vec3 first = vec3(0), second = vec3(0), centre = load_point(points + slot);
    if (job.mode == kFindFrames) {
        for (uint spoke = spokes; spoke < spokes + 3 * count; spoke += 3) {
            vec3 edge = load_point(points + model[spoke]) - centre;
            first += edge * number(spoke + 1);
            second += edge * number(spoke + 2);
        }
        // What is kept is where the turn takes the x and y axes, since neighbours' tangents point anywhere.
        mat3 turn = square_up(first, second) * transpose(rest);
        store_point(firsts + slot, turn[0]);
        store_point(seconds + slot, turn[1]);
        return;
    }
    first = load_point(firsts + slot);
    second = load_point(seconds + slot);
    if (job.mode == kApplyFrames) {
        store_point(points + slot, centre + square_up(first, second) * load_point(points_of(character, 1) + slot));
        return;
    }
    for (uint spoke = spokes; spoke < spokes + 3 * count; spoke += 3) {
        first += load_point(firsts + model[spoke]);
        second += load_point(seconds + model[spoke]);
    }
    uint others = points_of(character, 4 - 2 * job.table);
    store_point(others + slot, first / float(count + 1));
    store_point(others + job.item_count + slot, second / float(count + 1));
}
