#pragma once

#include <optional>
#include <span>
#include <vector>

#include "learn/gpu/gpu.h"
#include "learn/numeric/table.h"

namespace supple::learn {

// Products of the patches' deltas, as frames stream through a GPU. `deltas` has the rows of each patch in turn, and a
// column for each frame. Throws Error.
class GpuProducts {
public:
    // A table for each patch, which stays on the GPU: its covariance so far, or its basis.
    GpuProducts(const Gpu& gpu, std::vector<Table*> tables);

    void add_outer_products(const TableView& deltas);
    // Brings the tables back.
    void finish() const;

    // The coefficients of each patch in turn, with a row for each frame.
    Table project(const TableView& deltas);

private:
    struct Task {
        uint32_t a[3], b[3], to, size[3];
    };

    // Makes room for as many frames as there are in the first.
    void upload(const TableView& deltas, Index result_columns);
    void run(std::span<const Task> tasks, float keep) const;

    const Gpu& gpu_;
    std::vector<Table*> tables_;
    std::vector<uint32_t> starts_;  // in the arena: of each table, and then of the deltas
    std::optional<compute::Buffer> arena_;
};

}  // namespace supple::learn
