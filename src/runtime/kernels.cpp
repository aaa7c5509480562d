// Compiles the kernels once for each instruction set.
#if defined(__GNUC__) && !defined(__clang__)
// These passes make GCC keep two copies of every running sum, which no longer fit in registers: a quarter slower.
#pragma GCC optimize("no-tree-pre", "no-tree-ter")
#endif

#include "runtime/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/kernels.cpp"
#include <hwy/foreach_target.h>

#include "runtime/geometry/shade-inl.h"
#include "runtime/layers-inl.h"
#include "runtime/push-inl.h"
#include "runtime/shapes-inl.h"
#include "runtime/skin-inl.h"
#include "runtime/sources-inl.h"
#include "runtime/surface-inl.h"

#if HWY_ONCE
#include "runtime/targets.h"

namespace supple::runtime {

std::span<const Kernels> supported_kernels() {
#define SUPPLE_FORMS(kernel, space, fuses) \
    { space::kernel<space::Form<1, (fuses)>>, space::kernel<space::Form<kGroup, (fuses)>> }
#define SUPPLE_KERNELS_OF(name, space, fuses)                                                                          \
    {                                                                                                                  \
        name, space::sources::read_sources, SUPPLE_FORMS(run_layers, space, fuses),                                    \
            SUPPLE_FORMS(write_shapes, space, fuses), space::show_values, space::skin, space::highest,                 \
            space::surface::find_frames, space::surface::turn_by_surface, space::push::push_out, space::shading::shade \
    }
#define SUPPLE_KERNELS(name, space) SUPPLE_KERNELS_OF(name, space, false)
#ifdef SUPPLE_CHOOSES_TARGET
    static constexpr Kernels kKernels[] = {SUPPLE_KERNELS_OF("AVX-512 VNNI", N_AVX3, true),
                                           SUPPLE_TARGETS(SUPPLE_KERNELS)};
    const size_t first = first_supported_target();
    return std::span(kKernels).subspan(first == 0 && __builtin_cpu_supports("avx512vnni") ? 0 : first + 1);
#else
    static constexpr Kernels kKernels[] = {SUPPLE_TARGETS(SUPPLE_KERNELS)};
    return kKernels;
#endif
}

}  // namespace supple::runtime
#endif
