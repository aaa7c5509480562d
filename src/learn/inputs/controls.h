#pragma once

#include <span>
#include <vector>

#include "learn/examples/holdout.h"
#include "learn/numeric/table.h"
#include "learn/options.h"
#include "runtime/format.h"
#include "scene/rig.h"

namespace supple::learn {

// A bone or a curve that moves in the training frames, and how the runtime is to read it.
struct Control {
    std::string name;
    int bone = -1;
    std::vector<format::Source> sources;
    std::vector<format::Input> inputs;  // one for each direction in which it moves
    Table values;                       // of the inputs, as the runtime computes them; zero at rest
    Column spreads;                     // the size of each input's typical change
};
SUPPLE_FIELDS(Control, name, bone, sources, inputs, values, spreads)

// The lists of names in `options` are not applied.
std::vector<Control> find_controls(const Rig& rig, const std::vector<Pose>& poses, const Holdout& holdout,
                                   const InputOptions& options);

// The bone that each bone is measured against: its parent, or for a root the root that carries most of the skin.
// That one is measured against itself, so that the character may stand anywhere.
std::vector<uint32_t> reference_bones(const Rig& rig);

}  // namespace supple::learn
