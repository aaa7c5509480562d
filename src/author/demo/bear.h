#pragma once

#include "author/posing/config.h"
#include "scene/scene.h"

namespace supple {

struct Bear {
    Scene scene;
    PoseConfig ranges;
};

// An upright bear, 130 cm tall, with four influences a vertex. `resolution` is the number of grid cells in its height.
Bear make_bear(int resolution);

}  // namespace supple
