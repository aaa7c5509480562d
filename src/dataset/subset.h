#pragma once

#include <vector>

#include "dataset/dataset.h"

namespace supple {

// Some frames of a dataset, which must outlive the result.
Dataset subset(const Dataset& data, std::vector<size_t> frames);

// A subset of at most some hundreds of `frames`, evenly spread, since the cache may be very long.
std::vector<size_t> even_sample(const std::vector<size_t>& frames);

}  // namespace supple
