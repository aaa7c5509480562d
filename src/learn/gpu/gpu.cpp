#include "learn/gpu/gpu.h"

namespace supple::learn {
namespace {

#include "training_shaders.h"

}  // namespace

Gpu::Gpu() : products(device, k_products), descent(device, k_descent) {}

}  // namespace supple::learn
