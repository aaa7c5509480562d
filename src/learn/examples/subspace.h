#pragma once

#include <span>
#include <vector>

#include "base/progress.h"
#include "learn/examples/delta_source.h"
#include "learn/examples/holdout.h"
#include "learn/examples/patches.h"
#include "learn/numeric/table.h"

namespace supple::learn {

struct Gpu;

// One patch's deltas in all frames, in far more shapes than will ship. Training reads these, and never a vertex.
struct Subspace {
    std::vector<uint32_t> vertices;
    Table basis;         // orthonormal; three rows for each vertex, and the strongest column first
    Table coefficients;  // deltas = coefficients * basis^T
};
SUPPLE_FIELDS(Subspace, vertices, basis, coefficients)

// Streams the cache twice: for each patch's covariance, then for its coefficients. Deltas are divided by `unit`.
// `gpu` may be null.
std::vector<Subspace> extract_subspaces(DeltaSource& source, const Patches& patches, const Holdout& holdout, float unit,
                                        const Gpu* gpu, Progress& progress);

// The same deltas, with each vertex's multiplied by its factor.
Subspace scaled(const Subspace& patch, const Column& factors, Index training_count);

// Each vertex's number three times over, to go with the rows of a basis.
Column per_coordinate(const Column& per_vertex);
// The matrix M for which c^T M c is the weighted squared length of the deltas with coefficients c.
Table weighted_metric(const Subspace& patch, const Column& vertex_weights);

}  // namespace supple::learn
