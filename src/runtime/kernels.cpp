// Compiles the kernels once for each instruction set.
#if defined(__GNUC__) && !defined(__clang__)
// These passes make GCC keep two copies of every running sum, which no longer fit in registers: a quarter slower.
#pragma GCC optimize("no-tree-pre", "no-tree-ter")
#endif

#include "runtime/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/kernels.cpp"
#include <hwy/foreach_target.h>

#include "runtime/deform-inl.h"
#include "runtime/push-inl.h"
#include "runtime/skin-inl.h"
#include "runtime/sources-inl.h"
#include "runtime/surface-inl.h"

#if HWY_ONCE
#include "runtime/targets.h"

namespace supple::runtime {

std::span<const Kernels> supported_kernels() {
#define SUPPLE_KERNELS(name, space)                                                                               \
    {                                                                                                             \
        name, space::sources::read_sources, space::run_layers, space::sum_shapes, space::add_shapes, space::skin, \
            space::surface::find_frames, space::surface::turn_by_surface, space::push::push_out                   \
    }
    static constexpr Kernels kKernels[] = {SUPPLE_TARGETS(SUPPLE_KERNELS)};
    return std::span(kKernels).subspan(first_supported_target());
}

}  // namespace supple::runtime
#endif
