#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/error.h"
#include "dataset/pair.h"

namespace supple {

// The mesh's vertices, counting those in one place as one.
size_t welded_count(const Rig& rig, const Mesh& mesh);
// The same of some points of a frame.
size_t distinct_count(std::span<const Point> points);
// Whether the mesh, subdivided, has that many vertices.
bool is_subdivision(const Rig& rig, size_t mesh, size_t count);

// Such as `"/body/bodyShape" (1200)`.
std::string describe(const Track& track);
// The vertex counts of both files, as a sentence.
std::string describe_counts(const Pair& pair);
// Says that these meshes and tracks have other counts, and whether subdivision explains it.
Error count_mismatch(const Pair& pair, std::span<const size_t> meshes, std::span<const size_t> tracks);

}  // namespace supple
