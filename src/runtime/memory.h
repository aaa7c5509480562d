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

// A zeroed list. It is empty and null until it is made, and when out of memory.
template <class Item>
class List {
public:
    List() = default;
    List(const Allocator& allocator, size_t count) { make(allocator, count); }
    List(const List&) = delete;
    List& operator=(const List&) = delete;
    ~List() {
        if (allocator_ != nullptr) allocator_->release(items_);
    }

    // The allocator must outlive the list.
    bool make(const Allocator& allocator, size_t count) {
        allocator_ = &allocator;
        items_ = allocator.allocate_zeroed<Item>(count);
        count_ = items_ != nullptr ? count : 0;
        return items_ != nullptr;
    }

    Item* data() const { return items_; }
    size_t size() const { return count_; }
    size_t bytes() const { return count_ * sizeof(Item); }
    Item* begin() const { return items_; }
    Item* end() const { return items_ + count_; }
    Item& operator[](size_t index) const { return items_[index]; }

private:
    const Allocator* allocator_ = nullptr;
    Item* items_ = nullptr;
    size_t count_ = 0;
};

// For an object that holds the allocator which it came from. Null is allowed.
template <class Object>
void destroy(Object* object) {
    if (object == nullptr) return;
    const Allocator allocator = object->allocator;
    object->~Object();
    allocator.release(object);
}

}  // namespace supple::runtime
