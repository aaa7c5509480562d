#pragma once

#include "author/posing/sampling.h"

namespace supple {

// `sampling.count` frames of smooth motion, from the usual pose. Every mover eases from one random value to the next at
// a pace of its own, and the whole character walks about, turns and bobs, if a joint carries it all.
std::vector<Values> random_motion(const Posable& posable, const PoseSpace& space, const Sampling& sampling,
                                  double frames_per_second);

}  // namespace supple
