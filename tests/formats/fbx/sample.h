#pragma once

#include <string>
#include <string_view>

#include "scene/scene.h"

namespace supple::testing {

// A text file: the skinned triangle "skin" with a blend shape, two instances of a rigid triangle, the joints "root"
// and "tip", and the take "move" from 1 s to 3 s, in which the tip's X goes 0, 10, 40.
std::string sample_fbx();

// Fails the test unless `from` occurs.
std::string replaced(std::string text, std::string_view from, std::string_view to);

struct BinaryOptions {
    int version = 7400;
    bool big_endian = false;
    bool deflated = false;
};

// Encodes a text file as binary, apart from the product's writer.
std::string to_binary(const std::string& text, const BinaryOptions& options);

// All vertices at a time of the default take.
std::vector<Point> points_at(const Scene& scene, double seconds);

}  // namespace supple::testing
