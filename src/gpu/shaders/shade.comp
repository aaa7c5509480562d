#version 450
#extension GL_GOOGLE_include_directive : require
// Writes positions, normals and tangents: a thread for each vertex of each character. It follows runtime/geometry/shade-inl.h.
#include "common.glsl"

const uint kLanes = 8, kBlockWords = 2 + 5 * kLanes;

vec3 flat_on(vec3 v, vec3 normal) { return unit(v - normal * dot(v, normal)); }

void main() {
    uint vertex = gl_GlobalInvocationID.x, character = gl_WorkGroupID.y;
    if (vertex >= job.item_count || !has_room(character)) return;
    uint block = model[kBlocks] + vertex / kLanes * kBlockWords, numbers = block + 2 + vertex % kLanes;
    uint entries = model[kEntries] + model[block] * kLanes + vertex % kLanes;
    uint points = points_of(character, 0), word = vertex_word(character, vertex);
    vec3 centre = load_point(points + model[entries]);
    store_triple(word, job.position, centre);
    if (job.normal == kAbsent && job.tangent == kAbsent) return;

    vec3 first_edge = load_point(points + model[entries + 2 * kLanes]) - centre, before = first_edge, facing = vec3(0);
    for (uint i = 1; i < model[block + 1]; ++i) {
        vec3 edge = load_point(points + model[entries + (2 + i) * kLanes]) - centre;
        facing += cross(before, edge);
        before = edge;
    }
    facing = unit(facing + cross(before, first_edge));
    vec3 normal = facing;
    if (model[kHasNormals] != 0) {
        vec3 along = flat_on(first_edge, facing);
        normal = facing * number(numbers) + along * number(numbers + kLanes) + cross(facing, along) * number(numbers + 2 * kLanes);
    }
    store_triple(word, job.normal, normal);
    if (job.tangent == kAbsent) return;
    vec3 other_edge = load_point(points + model[entries + kLanes]) - centre;
    store_triple(word, job.tangent,
                 flat_on(first_edge * number(numbers + 3 * kLanes) + other_edge * number(numbers + 4 * kLanes), normal));
}
