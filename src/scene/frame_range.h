#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace supple {

// Frames counted from 0, both ends included. By default, all.
struct FrameRange {
    static constexpr size_t kEnd = SIZE_MAX;

    size_t first = 0;
    size_t last = kEnd;

    // Only once `last` is known.
    size_t count() const { return last - first + 1; }
    bool operator==(const FrameRange&) const = default;
};

// The range with its last frame known. Throws Error, naming `file`, if it passes the end.
FrameRange within(FrameRange range, size_t frame_count, std::string_view file);

}  // namespace supple
