#include "dataset/subset.h"

#include <algorithm>
#include <utility>

namespace supple {
namespace {

class ChosenFrames final : public Cache {
public:
    ChosenFrames(const Dataset& data, std::vector<size_t> frames)
        : data_(data),
          frames_(std::move(frames)),
          layout_{.tracks = {{.vertex_count = data.rig().rest.size()}}, .frame_count = frames_.size()} {}

    const CacheLayout& layout() const override { return layout_; }
    void read(size_t frame, std::span<Point> points) const override { data_.read_truth(frames_[frame], points); }

private:
    const Dataset& data_;
    std::vector<size_t> frames_;
    CacheLayout layout_;
};

}  // namespace

Dataset subset(const Dataset& data, std::vector<size_t> frames) {
    std::vector<Pose> poses;
    poses.reserve(frames.size());
    for (const size_t frame : frames) poses.push_back(data.poses()[frame]);
    return {data.rig(), std::move(poses), std::make_shared<ChosenFrames>(data, std::move(frames))};
}

std::vector<size_t> even_sample(const std::vector<size_t>& frames) {
    constexpr size_t kMostFrames = 400;
    std::vector<size_t> sample(std::min(frames.size(), kMostFrames));
    for (size_t i = 0; i < sample.size(); ++i) sample[i] = frames[i * frames.size() / sample.size()];
    return sample;
}

}  // namespace supple
