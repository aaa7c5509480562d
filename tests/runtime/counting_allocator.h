#pragma once

#include <new>

#include "supple/supple.h"

namespace supple::testing {

struct CountingAllocator {
    int allowed = 1000, made = 0, live = 0;

    supple_load_options options() {
        const auto allocate = [](void* user, size_t bytes, size_t) -> void* {
            auto& self = *static_cast<CountingAllocator*>(user);
            if (self.made++ >= self.allowed) return nullptr;
            ++self.live;
            return operator new (bytes, std::align_val_t{SUPPLE_MODEL_ALIGNMENT});
        };
        const auto release = [](void* user, void* memory) {
            --static_cast<CountingAllocator*>(user)->live;
            operator delete (memory, std::align_val_t{SUPPLE_MODEL_ALIGNMENT});
        };
        return {sizeof(supple_load_options), allocate, release, this};
    }
};

}  // namespace supple::testing
