#pragma once

#include <vector>

#include "dataset/dataset.h"

namespace supple {

// Some frames of a dataset, which must outlive the result.
Dataset subset(const Dataset& data, std::vector<size_t> frames);

}  // namespace supple
