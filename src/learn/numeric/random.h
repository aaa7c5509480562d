#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

namespace supple::learn {

// SplitMix64. The standard library's distributions differ between compilers; a seed should mean the same everywhere.
class Random {
public:
    // Each piece of parallel work takes its own stream, so that results do not depend on the order of work.
    Random(uint64_t seed, uint64_t stream) : state_(seed) { state_ = next() ^ stream; }

    size_t below(size_t count) { return next() % count; }
    // Uniform, from 0 up to 1.
    float share() { return static_cast<float>(next() >> 40) * 0x1p-24F; }
    // Uniform, with mean 0 and variance 1.
    float centred() { return (2 * share() - 1) * std::sqrt(3.0F); }

private:
    uint64_t next() {
        uint64_t bits = state_ += 0x9E3779B97F4A7C15;
        bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
        bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
        return bits ^ (bits >> 31);
    }

    uint64_t state_;
};

}  // namespace supple::learn
