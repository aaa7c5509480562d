#pragma once

#include <cstddef>
#include <cstring>

#include "supple/supple.h"

namespace supple::runtime {

// The caller's allocator, or the standard one.
class Allocator {
public:
    explicit Allocator(const supple_load_options& options)
        : allocate_(options.allocate), release_(options.release), user_(options.user) {}

    // Aligned to SUPPLE_MODEL_ALIGNMENT. Null when out of memory.
    void* allocate(size_t bytes) const;
    template <class Item>
    Item* allocate_zeroed(size_t count) const {
        // An allocator may answer a request for nothing with null.
        const size_t bytes = sizeof(Item) * (count > 0 ? count : 1);
        void* memory = allocate(bytes);
        return static_cast<Item*>(memory != nullptr ? std::memset(memory, 0, bytes) : nullptr);
    }
    void release(void* memory) const;

private:
    void* (*allocate_)(void*, size_t, size_t);
    void (*release_)(void*, void*);
    void* user_;
};

// A zeroed list that is needed only for a while. It is null when out of memory.
template <class Item>
class Temporary {
public:
    Temporary(const Allocator& allocator, size_t count)
        : allocator_(allocator), items_(allocator.allocate_zeroed<Item>(count)) {}
    Temporary(const Temporary&) = delete;
    Temporary& operator=(const Temporary&) = delete;
    ~Temporary() { allocator_.release(items_); }

    Item* get() const { return items_; }
    Item& operator[](size_t index) const { return items_[index]; }

private:
    const Allocator& allocator_;
    Item* items_;
};

}  // namespace supple::runtime
