#pragma once

#include <vector>

#include "author/poses.h"
#include "author/soft_skin.h"
#include "scene/scene.h"

namespace supple {

struct Bear {
    Scene scene;
    std::vector<JointLimits> limits;
    std::vector<Muscle> muscles;
    float smoothing_cm = 0;
};

// An upright bear, 130 cm tall, with four influences a vertex. `resolution` is the number of grid cells in its height.
Bear make_bear(int resolution);

}  // namespace supple
