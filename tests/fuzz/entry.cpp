#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "fuzz/targets.h"

namespace {

const supple::testing::FuzzTarget& chosen_target() {
    const char* name = std::getenv("SUPPLE_FUZZ_TARGET");
    for (const auto& target : supple::testing::fuzz_targets())
        if (name != nullptr && target.name == name) return target;
    std::fputs("error: set SUPPLE_FUZZ_TARGET to one of the names in docs/fuzzing.md\n", stderr);
    std::_Exit(2);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
    static const auto& target = chosen_target();
    target.run({reinterpret_cast<const char*>(bytes), size});
    return 0;
}
