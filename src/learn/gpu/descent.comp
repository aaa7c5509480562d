#version 450
#extension GL_GOOGLE_include_directive : require
// Steps of one network, as Backpropagation and Descent take them. The networks are so small that a dispatch for each
// product would take longer than the CPU does, so one workgroup takes many whole steps.
#define SHARING coherent
#include "arena.glsl"

const uint kThreads = 256;
layout(local_size_x = kThreads) in;

// The arena starts with each layer's first weight, rows, columns and first sum. The output comes last.
layout(push_constant) uniform Job {
    uint first_step, step_count, seed;
    uint batch, inputs, outputs, layer_count, weight_count;
    uint weights, frames, dealt, rates;  // means, squares and slopes follow the weights
    uint features, feature_slopes;
    float dropout, soft_error, mean_rate, square_rate;
} job;

void wait() {
    memoryBarrierBuffer();
    barrier();
}

void multiply(View a, View b, uint to, uvec3 size, float keep) {
    for (uint tile = gl_LocalInvocationIndex; tile < tile_count(size); tile += kThreads)
        multiply_tile(a, b, to, size, keep, tile);
}

// What a unit is multiplied by.
float kept(uint step, uint unit) {
    uint bits = (job.seed + step * 0x9E3779B9U) ^ (unit * 0x85EBCA6BU);
    bits = (bits ^ (bits >> 16)) * 0x7FEB352DU;
    bits = (bits ^ (bits >> 15)) * 0x846CA68BU;
    return float(bits >> 8) < job.dropout * 16777216 ? 0 : 1 / (1 - job.dropout);
}

void deal(uint step, uint errors) {
    uint width = job.inputs + job.outputs;
    for (uint i = gl_LocalInvocationIndex; i < job.batch * (1 + width); i += kThreads) {
        uint row = i % job.batch, column = i / job.batch;
        float number = column == 0 ? 1 : arena[job.frames + word(job.dealt + step * job.batch + row) * width + column - 1];
        arena[column <= job.inputs ? job.features + i : errors + i - (1 + job.inputs) * job.batch] = number;
    }
}

void forward(uint step, uint layer) {
    uint rows = word(4 * layer + 1), columns = word(4 * layer + 2), sums = word(4 * layer + 3);
    bool is_output = layer == job.layer_count;
    multiply(View(job.features, 1, job.batch), View(job.weights + word(4 * layer), 1, rows), sums,
             uvec3(job.batch, columns, rows), is_output ? -1 : 0);
    wait();
    uint units = is_output ? 0 : job.batch * columns / 2, first = rows * job.batch;
    for (uint i = gl_LocalInvocationIndex; i < units; i += kThreads) {
        float gate = arena[sums + i];
        arena[job.features + first + i] = gate * arena[sums + units + i] * inversesqrt(gate * gate + 1) * kept(step, first + i);
    }
    for (uint row = gl_LocalInvocationIndex; row < job.batch && is_output; row += kThreads) {
        float square = job.soft_error * job.soft_error;
        for (uint i = sums + row; i < sums + columns * job.batch; i += job.batch) square += arena[i] * arena[i];
        for (uint i = sums + row; i < sums + columns * job.batch; i += job.batch) arena[i] *= inversesqrt(square) / job.batch;
    }
    wait();
}

void backward(uint step, uint layer) {
    uint rows = word(4 * layer + 1), columns = word(4 * layer + 2), sums = word(4 * layer + 3);
    bool is_output = layer == job.layer_count;
    uint units = is_output ? 0 : job.batch * columns / 2, first = rows * job.batch, fixed_rows = 1 + job.inputs;
    for (uint i = gl_LocalInvocationIndex; i < units; i += kThreads) {
        float gate = arena[sums + i], inverse = inversesqrt(gate * gate + 1);
        float slope = arena[job.feature_slopes + first + i] * kept(step, first + i) * inverse;
        arena[sums + i] = slope * arena[sums + units + i] * inverse * inverse;
        arena[sums + units + i] = slope * gate;
    }
    wait();
    uint weights = job.weights + word(4 * layer);
    multiply(View(job.features, job.batch, 1), View(sums, 1, job.batch), weights + 3 * job.weight_count,
             uvec3(rows, columns, job.batch), 0);
    multiply(View(sums, 1, job.batch), View(weights + fixed_rows, rows, 1), job.feature_slopes + fixed_rows * job.batch,
             uvec3(job.batch, rows - fixed_rows, columns), is_output ? 0 : 1);
    wait();
}

void move_weights(uint step) {
    for (uint i = job.weights + gl_LocalInvocationIndex; i < job.weights + job.weight_count; i += kThreads) {
        float slope = arena[i + 3 * job.weight_count] + 1e-20;
        float mean = mix(arena[i + job.weight_count], slope, job.mean_rate);
        float square = mix(arena[i + 2 * job.weight_count], slope * slope + 1e-20, job.square_rate);
        arena[i + job.weight_count] = mean;
        arena[i + 2 * job.weight_count] = square;
        arena[i] = arena[i] * arena[job.rates + 2 * step + 1] - mean * inversesqrt(square) * arena[job.rates + 2 * step];
    }
}

void main() {
    for (uint step = job.first_step; step < job.first_step + job.step_count; ++step) {
        deal(step, word(4 * job.layer_count + 3));
        wait();
        for (uint layer = 0; layer <= job.layer_count; ++layer) forward(step, layer);
        for (uint back = 0; back <= job.layer_count; ++back) backward(step, job.layer_count - back);
        move_weights(step);
    }
}
