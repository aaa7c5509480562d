#include "scene/frame_range.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"

namespace supple {

FrameRange within(FrameRange range, size_t frame_count, std::string_view file) {
    const size_t furthest = range.last == FrameRange::kEnd ? range.first : range.last;
    if (furthest >= frame_count) {
        throw Error(
            "frames_out_of_range", fmt::format("{} has no frame {}", file, furthest),
            fmt::format("It has {} frames; --frames counts them from 0, whatever the file calls them.", frame_count),
            fmt::format("Stay within --frames 0:{}.", std::max<size_t>(frame_count, 1) - 1));
    }
    return {range.first, std::min(range.last, frame_count - 1)};
}

}  // namespace supple
