#pragma once

#include <span>
#include <vector>

#include "dataset/samples.h"

// Whether two sides show the same motion, whatever their units and axes, and wherever they stand. 0 is the same
// motion, and about 1 another. kNoEvidence is returned where nothing moves.
namespace supple {

constexpr double kNoEvidence = 10;

// How far `cached` is from a multiple of `skinned`, against `spread`. A quarter of the values may be wild.
double series_misfit(const std::vector<double>& skinned, const std::vector<double>& cached, double spread);
// The mean distance of the values from their median.
double spread_of(const std::vector<double>& values);

// By how far vertices travel from one frame to the next. Like the next, it goes by the few that agree best, since
// cloth follows the skin only where it is pinned.
double travel_misfit(const Samples& samples);
// By the distances between vertices, which root motion does not change.
double shape_misfit(const Samples& samples);
// The same with one scale for all distances. The two above let each vertex have its own, which hides a shift in time
// where the motion is steady.
double size_misfit(const Samples& samples);

// By the size and the travel of a mesh as a whole, so in any vertex order.
double mesh_misfit(const Snapshots& snapshots, const Mesh& mesh, size_t first_point, size_t point_count);

}  // namespace supple
