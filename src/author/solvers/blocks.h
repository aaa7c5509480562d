#pragma once

#include <algorithm>

#include "base/parallel.h"

namespace supple {

// Calls work(0) to work(count - 1), on several threads if there is more than one block of them.
template <class Work>
void in_blocks(size_t count, size_t block, Work work) {
    const auto run = [&](size_t number) {
        const size_t end = std::min(count, (number + 1) * block);
        for (size_t index = number * block; index < end; ++index) work(index);
    };
    if (count <= block) return run(0);
    parallel_for((count + block - 1) / block, run);
}

}  // namespace supple
