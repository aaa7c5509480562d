#pragma once

#include <cstddef>

#include "supple/supple.h"

namespace supple::runtime {

// The caller's allocator, or the standard one.
class Allocator {
public:
    explicit Allocator(const supple_load_options& options)
        : allocate_(options.allocate), release_(options.release), user_(options.user) {}

    // Aligned to SUPPLE_MODEL_ALIGNMENT. Null when out of memory.
    void* allocate(size_t bytes) const;
    void release(void* memory) const;

private:
    void* (*allocate_)(void*, size_t, size_t);
    void (*release_)(void*, void*);
    void* user_;
};

}  // namespace supple::runtime
