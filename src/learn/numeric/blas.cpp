#include "learn/numeric/blas.h"

#include <cblas.h>

#include <cstdlib>
#include <mutex>
#include <string_view>

#include "base/system.h"

#if defined(__x86_64__) && defined(__ELF__)

// Only an OpenBLAS that was built for several processors has these.
extern "C" __attribute__((weak)) void gotoblas_dynamic_init();
extern "C" __attribute__((weak)) void gotoblas_dynamic_quit();

namespace {

// OpenBLAS knows processors by their model numbers, and takes a newer one for a Pentium 4: three times slower.
void mend_kernel_choice() {
    constexpr const char* kChoice = "OPENBLAS_CORETYPE";
    if (gotoblas_dynamic_init == nullptr || gotoblas_dynamic_quit == nullptr || std::getenv(kChoice) != nullptr ||
        std::string_view(openblas_get_corename()) != "Prescott" || !__builtin_cpu_supports("avx2")) {
        return;
    }
    supple::system::set_variable(kChoice, __builtin_cpu_supports("avx512vl") ? "SkylakeX" : "Haswell");
    gotoblas_dynamic_quit();
    gotoblas_dynamic_init();
    // A program that this one starts may run on another machine.
    supple::system::set_variable(kChoice, nullptr);
}

}  // namespace

#else

static void mend_kernel_choice() {}

#endif

namespace supple::learn {

void prepare_blas() {
    static std::once_flag once;
    std::call_once(once, mend_kernel_choice);
    openblas_set_num_threads(1);
}

}  // namespace supple::learn
