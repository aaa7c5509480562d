#pragma once

#include <span>
#include <vector>

#include "dataset/dataset.h"
#include "dataset/delta_space.h"

namespace supple {

// Streams what skinning leaves out: the offsets which, added before skinning, give the cache. One reader a thread.
class DeltaReader {
public:
    explicit DeltaReader(const Dataset& data, const DeltaSpace& space = {});

    // In the rig's units. Valid until the next read. A vertex absurdly far from the skin is an Error.
    std::span<const Point> read(size_t frame);

private:
    void check_size(size_t frame) const;

    const Dataset& data_;
    DeltaSpace space_;
    float limit_ = 0;
    std::vector<SkinningMatrix> matrices_;
    std::vector<Point> unskinned_, deltas_;
};

// The offset that `matrix` turns into `miss`. Where skinning has all but flattened space, as inside a joint folded
// double, the exact answer is huge and unlearnable: there, the part that skinning would squash is given up.
Point unskin(const glm::mat3& matrix, const Point& miss);

}  // namespace supple
