#pragma once

#include "runtime/instance.h"

namespace supple::runtime {

// The deltas of all parts, for one target or a whole group. Later parts are added.
void write_deltas(const supple_instance& instance, std::span<const Target> targets, Output output,
                  SourceSet sources = kAllSources);

inline const Shown& frame_of(const supple_instance& instance, bool previous) {
    return previous && instance.has_before ? instance.before : instance.last;
}

}  // namespace supple::runtime
