#version 450
#extension GL_GOOGLE_include_directive : require
// One wave of layers that do not read one another: a thread for each output of each group. An item is a layer and a row.
#include "common.glsl"

const uint kClamped = 2, kGated = 3, kNearest = 4;

// Integer sums are exact, as on the CPU.
vec4 multiply(uint layer, uint row, uint values) {
    uvec2 place = find_row(layer, row);
    uint reads = model[layer + kReads], columns = model[layer + kColumns];
    ivec4 sum = ivec4(0);
    for (uint column = 0; column < columns; column += 2, place.x += place.y) {
        ivec2 pair = weight_pair(place.x);
        sum += pair.x * ivec4(work[values + model[reads + column]]) + pair.y * ivec4(work[values + model[reads + column + 1]]);
    }
    return vec4(sum);
}

void main() {
    if (gl_GlobalInvocationID.x >= job.item_count) return;
    uint item = job.table + 2 * gl_GlobalInvocationID.x, layer = model[item], row = model[item + 1];
    if (row >= model[layer + kKept + finest_level(gl_WorkGroupID.y)]) return;
    uint values = work_of(gl_WorkGroupID.y), kind = model[layer + kLayerKind], rows = model[layer + kRows];
    uint constants = model[layer + kLayerConstants] + row, to = values + model[layer + kLayerOutput] + row;
    precise vec4 value = multiply(layer, row, values);
    if (kind == kNearest) {
        work[to] = floatBitsToUint(value);  // for keys.comp to finish
        return;
    }
    value *= number(constants);
    if (kind == kClamped) value = min(max(value, number(constants + rows)), number(constants + 2 * rows));
    if (kind == kGated) {
        float gate_bias = number(constants + rows), bias = number(constants + rows + rows / 2);
        precise vec4 a = value + gate_bias, b = multiply(layer, row + rows / 2, values) * number(constants + rows / 2) + bias;
        value = a * b / sqrt(a * a + 1) - gate_bias * bias / sqrt(gate_bias * gate_bias + 1);
    }
    work[to] = uvec4(ivec4(roundEven(clamp(value, -32768, 32767))));
}
