#pragma once

#include <array>
#include <cstdint>

#include "runtime/memory.h"
#include "runtime/sections.h"

// What loading works out about a part, so that a frame need not.
namespace supple::runtime {

constexpr size_t kLevels = SUPPLE_LOWEST_LEVEL + 1;
using ByLevel = std::array<uint32_t, kLevels>;

// A bit for each of a part's sources. Neighbours share one where there are more than 64.
using SourceSet = uint64_t;
constexpr SourceSet kAllSources = ~SourceSet{0};

inline SourceSet source_bit(size_t source, size_t source_count) {
    return SourceSet{1} << (source_count <= 64 ? source : uint64_t{source} * 64 / source_count);
}

struct LayerPlan {
    SourceSet serves;  // the sources of all patches that need it
    uint32_t first_output, columns;
    ByLevel rows;         // the leading ones that something reads
    uint32_t first_rest;  // in Plan::gates_at_rest
};

struct PatchPlan {
    SourceSet sources;
    uint32_t first_place, open_count;  // see format::Patch
    uint32_t first_shown;              // where an instance keeps the values of its columns, padded to an even count
    uint32_t narrow;
    format::Span still_runs;  // in the plan's, if it has no shapes
    ByLevel columns;          // the leading ones that are summed; all of them at level 0
};

struct Plan {
    List<LayerPlan> layers;
    List<PatchPlan> patches;
    List<format::Span> still_runs;  // of consecutive vertices
    List<float> gates_at_rest;
    List<uint16_t> peaks;  // for each shown value, a size that no pose can make it pass
    float tolerances[kLevels] = {};
    ByLevel moved{};  // how many vertices
    // Where the part's share of each of an instance's lists begins.
    size_t first_source = 0, first_input = 0, first_state = 0, first_shown = 0;
};

// A product's matrix, as the file stores it.
struct Matrix {
    const int8_t* weights;
    size_t rows, columns, narrow;

    size_t row_bytes() const { return columns + columns % 2 - narrow / 2; }

    // Of a row's stored pair of columns.
    size_t offset(size_t row, size_t pair) const {
        const size_t block = row / format::kBlockRows * format::kBlockRows;
        const size_t height = rows - block < format::kBlockRows ? rows - block : format::kBlockRows;
        return block * row_bytes() + 2 * (pair * height + row - block);
    }

    int at(size_t row, size_t column) const {
        const size_t wide = columns - narrow;
        if (column < wide) return weights[offset(row, column / 2) + column % 2];
        const int8_t stored = weights[offset(row, wide / 2 + (column - wide) / 4) + column % 2];
        return (column - wide) % 4 < 2 ? stored : format::narrow_twin(stored);
    }
};

Matrix layer_matrix(const supple_model& part, size_t layer);
Matrix patch_matrix(const supple_model& part, size_t patch);

// Calls visit(column, value) with the index of the value that each column reads.
template <class Visit>
void for_each_column(const Sections& file, const format::Product& product, Visit visit) {
    size_t column = 0;
    for (const format::Span& span : file.spans.subspan(product.first_span, product.rows > 0 ? product.span_count : 0)) {
        for (size_t value = span.first; value < size_t{span.first} + span.count; ++value) visit(column++, value);
    }
}

// The part has been validated, and its plan has a record for each patch. False when out of memory.
bool make_plan(supple_model& part);

}  // namespace supple::runtime
