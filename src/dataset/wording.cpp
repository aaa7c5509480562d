#include "dataset/wording.h"

namespace supple {

std::string list_frames(const std::vector<size_t>& frames) {
    constexpr size_t kMostRanges = 12;
    std::string text;
    for (size_t first = 0, ranges = 0; first < frames.size(); ++ranges) {
        if (ranges == kMostRanges) return fmt::format("{} and {} more", text, frames.size() - first);
        size_t last = first;
        while (last + 1 < frames.size() && frames[last + 1] <= frames[last] + 1) ++last;
        text += fmt::format("{}{}", first == 0 ? "" : ",", frames[first]);
        if (frames[last] > frames[first]) text += fmt::format(":{}", frames[last]);
        first = last + 1;
    }
    return text;
}

}  // namespace supple
