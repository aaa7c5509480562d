#version 450
#extension GL_GOOGLE_include_directive : require
// Sums the shapes straight from their 8 and 4 bits, and skins: a thread for each slot of each group.
#include "common.glsl"

const uint kBeforeSkinning = 0, kAfterSkinning = 1;

// A column for each coordinate, with a row for each character.
mat3x4 sum_shapes(uint shapes, uint row, uint group, uint level) {
    uvec2 x = find_row(shapes, row), y = find_row(shapes, row + 1), z = find_row(shapes, row + 2);
    uvec3 places = uvec3(x.x, y.x, z.x), steps = uvec3(x.y, y.y, z.y);
    uint shown = work_of(group) + model[kFirstShown] + model[shapes + kReads];
    uint kept = model[shapes + kKept + level], wide = model[shapes + kColumns] - model[shapes + kNarrow];
    mat3x4 sums = mat3x4(0);
    for (uint column = 0; column < kept; column += 2) {
        vec4 first = uintBitsToFloat(work[shown + column]), second = uintBitsToFloat(work[shown + column + 1]);
        bool is_twin = column >= wide && (column - wide) % 4 == 2;
        for (uint axis = 0; axis < 3; ++axis) {
            ivec2 pair = weight_pair(places[axis]);
            if (is_twin) pair = (pair << 28) >> 24;
            sums[axis] += float(pair.x) * first + float(pair.y) * second;
        }
        if (column < wide || is_twin) places += steps;
    }
    return sums;
}

vec3 skin(uint record, uint vertex, vec3 point) {
    mat3x4 rows = mat3x4(0);
    for (uint i = 0; i < model[kInfluences]; ++i) {
        float weight = number(vertex + 5 + 2 * i);
        if (weight == 0) continue;
        for (uint row = 0; row < 3; ++row) rows[row] += weight * bone_row(record, model[vertex + 4 + 2 * i], row);
    }
    return vec4(point, 1) * rows;
}

vec3 turn(uint record, vec3 delta) {
    uint first = record + kFrameTurn / 4;
    return uintBitsToFloat(frames[first].xyz) * delta.x + uintBitsToFloat(frames[first + 1].xyz) * delta.y +
           uintBitsToFloat(frames[first + 2].xyz) * delta.z;
}

void main() {
    uint slot = gl_GlobalInvocationID.x, group = gl_WorkGroupID.y, stage = model[kStage];
    if (slot >= job.item_count) return;
    mat3x4 sums = mat3x4(0);
    for (uint part = 0; part < model[kPartCount]; ++part) {
        uint place = model[kPlaces] + 2 * (part * job.item_count + slot);
        sums += sum_shapes(model[place], model[place + 1], group, finest_level(group));
    }
    uint vertex = model[kVertices] + slot * (4 + 2 * model[kInfluences]);
    for (uint i = 0; i < 4; ++i) {
        uint character = 4 * group + i, record = record_of(character);
        if (!has_room(character)) continue;
        uint word = vertex_word(character, model[vertex + 3]);
        vec3 delta = turn(record, vec3(sums[0][i], sums[1][i], sums[2][i])), point = triple(vertex);
        if ((job.mode & kDeltasOnly) != 0) {
            store_triple(word, job.position, delta);
            continue;
        }
        word += job.position;
        if ((job.mode & kHasOffsets) != 0) point += vec3(vertices[word], vertices[word + 1], vertices[word + 2]);
        point = skin(record, vertex, stage == kBeforeSkinning ? point + delta : point);
        store_point(points_of(character, 0) + slot, stage == kAfterSkinning ? point + delta : point);
        if (stage > kAfterSkinning) store_point(points_of(character, 1) + slot, delta);
    }
}
