#include "measure/padded_skin.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"

namespace supple {

PaddedSkin pad_skin(const Rig& rig) {
    if (rig.bones.size() > UINT16_MAX) {
        throw Error("too_many_bones", fmt::format("the rig has {} bones, and skinning takes 65535", rig.bones.size()),
                    "", "Export only the joints that the skin uses.");
    }
    const Skin& skin = rig.skin;
    PaddedSkin padded;
    for (size_t vertex = 0; vertex < rig.rest.size(); ++vertex) {
        padded.influences = std::max(padded.influences, skin.starts[vertex + 1] - skin.starts[vertex]);
    }
    padded.bones.resize(rig.rest.size() * padded.influences);
    padded.weights.resize(padded.bones.size());
    for (size_t vertex = 0; vertex < rig.rest.size(); ++vertex) {
        size_t slot = vertex * padded.influences;
        for (uint32_t entry = skin.starts[vertex]; entry < skin.starts[vertex + 1]; ++entry, ++slot) {
            padded.bones[slot] = static_cast<uint16_t>(skin.influences[entry].bone);
            padded.weights[slot] = skin.influences[entry].weight;
        }
    }
    return padded;
}

}  // namespace supple
