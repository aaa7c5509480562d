#pragma once

#include "compute/kernel.h"

namespace supple::learn {

// A device with training's shaders. Safe from several threads. Throws Error.
struct Gpu {
    Gpu();

    compute::Device device;
    compute::Kernel products, descent;
};

}  // namespace supple::learn
