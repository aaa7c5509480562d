#pragma once

#include <cstdint>
#include <numeric>
#include <random>
#include <vector>

namespace supple {

// The standard's distributions and shuffle differ between libraries, and its engines do not.
class Draws {
public:
    explicit Draws(uint64_t seed) : engine_(seed) {}

    // From 0 up to 1.
    double share() { return static_cast<double>(engine_() >> 11U) * 0x1p-53; }

    // 0 to count - 1, in any order.
    std::vector<uint32_t> order(size_t count) {
        std::vector<uint32_t> numbers(count);
        std::iota(numbers.begin(), numbers.end(), 0);
        for (size_t left = count; left > 1; --left) std::swap(numbers[left - 1], numbers[engine_() % left]);
        return numbers;
    }

private:
    std::mt19937_64 engine_;
};

}  // namespace supple
