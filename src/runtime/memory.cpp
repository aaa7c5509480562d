#include "runtime/memory.h"

#include <cstdlib>

#ifdef _WIN32
#include <malloc.h>
#endif

namespace supple::runtime {

// The C library's allocator, so that a C program links without the C++ library.
void* Allocator::allocate(size_t bytes) const {
    constexpr size_t kAlignment = SUPPLE_MODEL_ALIGNMENT;
    if (allocate_ != nullptr) return allocate_(user_, bytes, kAlignment);
#ifdef _WIN32
    return _aligned_malloc(bytes, kAlignment);
#else
    return std::aligned_alloc(kAlignment, (bytes + kAlignment - 1) / kAlignment * kAlignment);
#endif
}

void Allocator::release(void* memory) const {
    if (memory == nullptr) return;
    if (release_ != nullptr) return release_(user_, memory);
#ifdef _WIN32
    _aligned_free(memory);
#else
    std::free(memory);
#endif
}

}  // namespace supple::runtime
