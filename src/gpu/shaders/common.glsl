// What all passes share. Most threads work on one item for a group of four characters, one in each component, so that
// a weight is read once for the four.
#include "layout.h"

layout(local_size_x = kThreads) in;

layout(std430, binding = 0) readonly buffer Model { uint model[]; };
layout(std430, binding = 1) readonly buffer Frames { uvec4 frames[]; };
layout(std430, binding = 2) buffer Work { uvec4 work[]; };
layout(std430, binding = 3) buffer State { float state[]; };
layout(std430, binding = 4) buffer Vertices { float vertices[]; };

layout(push_constant) uniform Pass {
    uint first_record, record_count;
    uint table, item_count;  // for surface.comp, the first is the side to read
    uint mode;               // flags, or what surface.comp does
    uint slot_count;         // that have room
    uint vertex_words, position, normal, tangent;
} job;

float number(uint word) { return uintBitsToFloat(model[word]); }
vec3 triple(uint word) { return vec3(number(word), number(word + 1), number(word + 2)); }

// The first quad of a character's record. The last one stands in for those that its group lacks.
uint record_of(uint character) { return (job.first_record + min(character, job.record_count - 1)) * model[kFrameQuads]; }
uint frame_word(uint record, uint word) { return frames[record + word / 4][word % 4]; }
float frame_number(uint record, uint word) { return uintBitsToFloat(frame_word(record, word)); }

bool has_room(uint character) {
    return character < job.record_count && frame_word(record_of(character), kFrameSlot) < job.slot_count;
}

vec4 of_group(uint group, uint word) {
    return vec4(frame_number(record_of(4 * group), word), frame_number(record_of(4 * group + 1), word),
                frame_number(record_of(4 * group + 2), word), frame_number(record_of(4 * group + 3), word));
}

uint finest_level(uint group) {
    vec4 levels = of_group(group, kFrameLevel);
    return uint(min(min(levels.x, levels.y), min(levels.z, levels.w)));
}

vec4 bone_row(uint record, uint bone, uint row) { return uintBitsToFloat(frames[record + kFrameBones / 4 + 3 * bone + row]); }

uint work_of(uint group) { return group * model[kWorkQuads]; }

// Each character has a list of positions, and on a surface also one of deltas and four of tangents.
uint points_of(uint character, uint list) {
    return work_of(character / 4) + model[kFirstPoint] + character % 4 * model[kPointQuads] + list * model[kVertexCount];
}

vec3 load_point(uint quad) { return uintBitsToFloat(work[quad].xyz); }
void store_point(uint quad, vec3 point) { work[quad] = uvec4(floatBitsToUint(point), 0); }

uint vertex_word(uint character, uint vertex) {
    return (frame_word(record_of(character), kFrameSlot) * model[kVertexCount] + vertex) * job.vertex_words;
}

void store_triple(uint word, uint offset, vec3 value) {
    if (offset == kAbsent) return;
    for (uint axis = 0; axis < 3; ++axis) vertices[word + offset + axis] = value[axis];
}

// The byte at which a row of a matrix starts, and how many lie between its pairs of columns.
uvec2 find_row(uint matrix, uint row) {
    uint columns = model[matrix + kColumns], block = row / 64 * 64;
    uint row_bytes = columns + columns % 2 - model[matrix + kNarrow] / 2;
    return uvec2(model[matrix + kWeights] + block * row_bytes + 2 * (row - block), 2 * min(64, model[matrix + kRows] - block));
}

ivec2 weight_pair(uint byte) {
    int bits = int(model[byte / 4] << (16 - byte % 4 * 8));
    return ivec2(bits << 8, bits) >> 24;
}

// Zero stays zero.
vec3 unit(vec3 v) { return v / max(length(v), 1e-18); }
