#pragma once

#include <optional>
#include <vector>

#include "learn/examples/examples.h"

namespace supple::learn {

// A plane in which the mesh is its own image. Each clip then has a twin, which is as good as one more.
struct Mirror {
    int axis = 0;
    float middle = 0;
    std::vector<uint32_t> vertices;  // the twin of each
    std::vector<int> bones;          // likewise, or -1

    // Each column has three rows for every vertex.
    Table flipped(const TableView& shapes) const;
    // The curves are left as they are.
    Pose flipped(const Pose& pose) const;
    // Whether the mean deltas, and how far each vertex moves about them, are nearly their own images.
    bool suits(const Column& mean, const Column& spreads) const;
};

// One for each level axis that has such a plane.
std::vector<Mirror> find_mirrors(const Rig& rig, const Examples& examples);

}  // namespace supple::learn
