#pragma once
#include <cstdio>
#include <cstdlib>
#include "base/system.h"
namespace supple::learn {
inline float knob(const char* name, float fallback) {
    const char* v = std::getenv(name);
    return v ? std::atof(v) : fallback;
}
inline void tick(const char* what) {
    if (knob("V", 0) > 0) std::fprintf(stderr, "[%6.2f] %s\n", system::cpu_seconds(), what);
}
}  // namespace supple::learn
