#pragma once

#include <memory>
#include <span>
#include <vector>

#include "dataset/dataset.h"
#include "dataset/delta_space.h"

namespace supple {

// Streams what skinning leaves out: the deltas which, applied in their space, give the cache. One reader a thread;
// copies share what is costly to build.
class DeltaReader {
public:
    // Throws Error if the rig cannot have deltas in that space.
    explicit DeltaReader(const Dataset& data, const DeltaSpace& space = {});

    // In the rig's units. Valid until the next read. A vertex absurdly far from the skin is an Error.
    std::span<const Point> read(size_t frame);

private:
    void find_base(const Pose& pose);
    void to_space(const Pose& pose);
    void check_size(size_t frame) const;

    const Dataset& data_;
    DeltaSpace space_;
    float limit_ = 0;
    uint32_t anchor_ = 0;
    std::shared_ptr<const supple_surface> surface_;
    std::vector<SkinningMatrix> matrices_;
    std::vector<Point> base_, deltas_;  // the base is what the deltas correct
    std::vector<float> scratch_;
};

// The offset that `matrix` turns into `miss`. Where skinning has all but flattened space, as inside a joint folded
// double, the exact answer is huge and unlearnable: there, the part that skinning would squash is given up.
Point unskin(const glm::mat3& matrix, const Point& miss);

}  // namespace supple
