#pragma once

#include <map>
#include <memory>

#include "dataset/open_dataset.h"

namespace supple {

// A second cache of a clip, which stands in for skinning: what comes before the model in a chain of deformers.
class BaseCache {
public:
    // Pairs and repairs `source.base` as any cache. After an error among the findings, it has no frames.
    BaseCache(const Character& character, const ClipSource& source, Findings& findings, Progress& progress);

    // False if it has no sound sample at that frame of the animation.
    bool attach(double frame, Pose& pose) const;
    // Leaves out the moments at which it has none.
    void attach(Clip& clip, Findings& findings) const;

private:
    std::string name_;
    std::shared_ptr<const Dataset> data_;
    std::map<int64_t, size_t> frames_;  // by thousandths of a frame of the animation
};

}  // namespace supple
