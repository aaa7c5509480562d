#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "scene/rig.h"

namespace supple {

// For each vertex, those that share an edge with it. A vertex without edges has itself.
struct Neighbours {
    std::vector<uint32_t> starts, vertices;
    float mean_edge_length = 0;

    std::span<const uint32_t> of(size_t vertex) const {
        return {&vertices[starts[vertex]], starts[vertex + 1] - starts[vertex]};
    }
};

Neighbours find_neighbours(std::span<const Point> points, const Faces& faces);

// How many steps of smooth() spread a value about this far, whatever the mesh's resolution.
float steps_to_spread(const Neighbours& neighbours, float distance);

// A whole step moves every value two thirds of the way to the mean of its neighbours; all the way would oscillate.
template <class Value>
void smooth(const Neighbours& neighbours, float steps, std::vector<Value>& values) {
    std::vector<Value> next(values.size());
    const auto count = static_cast<int>(std::ceil(steps));
    for (int step = 0; step < count; ++step) {
        const float pull = 2 * steps / static_cast<float>(3 * count);
        for (size_t vertex = 0; vertex < values.size(); ++vertex) {
            const uint32_t start = neighbours.starts[vertex], end = neighbours.starts[vertex + 1];
            Value sum(0);
            for (uint32_t i = start; i < end; ++i) sum += values[neighbours.vertices[i]];
            next[vertex] = values[vertex] * (1 - pull) + sum * (pull / static_cast<float>(end - start));
        }
        values.swap(next);
    }
}

}  // namespace supple
