#include "learn/morphs/bone_masks.h"

#include <algorithm>
#include <set>

#include "learn/inputs/selection.h"

namespace supple::learn {
namespace {

constexpr uint64_t kUsualReach = 1;

// Which bones carry which vertices, and which bones meet.
class SkinMap {
public:
    explicit SkinMap(const Rig& rig) : rig_(rig), vertices_(rig.bones.size()), neighbours_(rig.bones.size()) {
        for (uint32_t vertex = 0; vertex < rig.rest.size(); ++vertex) {
            std::vector<uint32_t> carriers;
            for (uint32_t i = rig.skin.starts[vertex]; i < rig.skin.starts[vertex + 1]; ++i) {
                if (rig.skin.influences[i].weight > 0) carriers.push_back(rig.skin.influences[i].bone);
            }
            for (const uint32_t bone : carriers) {
                vertices_[bone].push_back(vertex);
                neighbours_[bone].insert(carriers.begin(), carriers.end());
            }
        }
        // Rigidly skinned bones share no vertex, but still meet at their joints.
        for (int bone = 0; bone < count_of(rig.bones); ++bone) {
            int above = rig.bones[bone].parent;
            while (above >= 0 && !has_skin(above)) above = rig.bones[above].parent;
            if (above < 0 || !has_skin(bone)) continue;
            neighbours_[bone].insert(above);
            neighbours_[above].insert(bone);
        }
    }

    bool has_skin(int bone) const { return bone >= 0 && !vertices_[bone].empty(); }

    VertexWeights skin_within(uint64_t reach, uint32_t bone) const {
        std::set<uint32_t> bones = {bone};
        for (size_t before = 0; reach > 0 && bones.size() > before; --reach) {
            before = bones.size();
            for (const uint32_t near : std::set(bones))
                bones.insert(neighbours_[near].begin(), neighbours_[near].end());
        }
        VertexWeights weights(rig_.rest.size());
        for (const uint32_t near : bones) {
            for (const uint32_t vertex : vertices_[near]) weights[vertex] = 1;
        }
        return weights;
    }

private:
    const Rig& rig_;
    std::vector<std::vector<uint32_t>> vertices_;
    std::vector<std::set<uint32_t>> neighbours_;
};

}  // namespace

std::vector<std::optional<Column>> control_masks(const Job& job) {
    const MorphOptions& options = job.options.morphs;
    const Surface& surface = job.examples.surface;
    const SkinMap skin(job.rig);
    std::vector<std::optional<Column>> masks;
    for (const Control& control : job.examples.controls) {
        std::optional<Column>& mask = masks.emplace_back();
        if (skin.has_skin(control.bone))
            mask = to_mask(skin.skin_within(options.mask_reach.value_or(kUsualReach), control.bone), surface);
        for (const MorphInputs& given : options.masks) {
            if (is_named(control.name, given.names)) mask = to_mask(given.mask, surface);
        }
    }
    return masks;
}

Column to_mask(const VertexWeights& weights, const Surface& surface) { return welded(weights, surface).cwiseMin(1); }

std::vector<uint32_t> patches_under(const Examples& examples, const Column& mask) {
    std::vector<uint32_t> patches;
    for (uint32_t patch = 0; patch < examples.patches.size(); ++patch) {
        if (mask(examples.patches[patch].vertices).maxCoeff() > 0) patches.push_back(patch);
    }
    return patches;
}

Column mask_of_patches(const Examples& examples, const std::vector<uint32_t>& patches) {
    Column mask = Column::Zero(count_of(examples.patch_of));
    for (const uint32_t patch : patches) mask(examples.patches[patch].vertices).setOnes();
    return mask;
}

}  // namespace supple::learn
