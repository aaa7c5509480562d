#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace supple::cloth {

// Constraints on `kPoints` points each, in columns. No two share a point, so their order makes no difference and a
// vector of them is solved at once. Each column repeats its last entry to fill the widest vector.
template <size_t kPoints>
struct Batch {
    static constexpr size_t kPadding = 8;

    size_t count = 0;
    std::array<std::vector<uint32_t>, kPoints> points;
    std::array<std::vector<double>, kPoints> inverse_masses;
    std::vector<double> compliances;
    std::array<std::vector<double>, kPoints / 2> rest;  // a spring's length; the cosine and sine of a hinge's angle
};

using Springs = Batch<2>;
using Hinges = Batch<4>;  // the two wings, then the edge

// Each solves those from `first`, a multiple of the padding, up to `end`.
struct ConstraintKernels {
    void (*solve_springs)(const Springs& springs, size_t first, size_t end, double per_square_second,
                          double* coordinates);
    void (*solve_hinges)(const Hinges& hinges, size_t first, size_t end, double per_square_second, double* coordinates);
};

// Those for the processor's widest vectors.
const ConstraintKernels& constraint_kernels();

}  // namespace supple::cloth
