// Compiles the kernels once for each instruction set, and picks among them. Highway's own dispatch lives in its shared
// library; doing it here keeps the runtime to headers alone.
#include "runtime/kernels.h"

#include <iterator>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/kernels.cpp"
#include <hwy/foreach_target.h>

#include "runtime/deform-inl.h"
#include "runtime/skin-inl.h"

#if HWY_ONCE
namespace supple::runtime {
namespace {

#define SUPPLE_KERNELS(name, space) \
    Kernels { name, space::run_layers, space::sum_shapes, space::skin }

#if HWY_ARCH_X86 && HWY_TARGETS != HWY_STATIC_TARGET

constexpr Kernels kKernels[] = {
    SUPPLE_KERNELS("AVX-512", N_AVX3),
#if HWY_TARGETS & HWY_AVX2
    SUPPLE_KERNELS("AVX2", N_AVX2),
#endif
#if HWY_TARGETS & HWY_SSSE3
    SUPPLE_KERNELS("SSSE3", N_SSSE3),
#endif
};

size_t unsupported_count() {
    __builtin_cpu_init();
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") || !__builtin_cpu_supports("bmi2")) return 2;
    const bool has_avx512 =
        __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq");
    return has_avx512 ? 0 : 1;
}

#else

constexpr Kernels kKernels[] = {SUPPLE_KERNELS(HWY_ARCH_ARM ? "NEON" : "Baseline", HWY_NAMESPACE)};

size_t unsupported_count() { return 0; }

#endif

}  // namespace

std::span<const Kernels> supported_kernels() {
    return std::span(kKernels).subspan(HWY_MIN(unsupported_count(), std::size(kKernels) - 1));
}

}  // namespace supple::runtime
#endif
