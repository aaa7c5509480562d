#include "scene/matching.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>
#include <map>
#include <numeric>
#include <tuple>

#include "base/error.h"
#include "scene/bare_skeleton.h"
#include "scene/names.h"
#include "scene/transform.h"

namespace supple {
namespace {

constexpr int kMissing = -1, kAmbiguous = -2;

template <class Key>
class Index {
public:
    void add(const Key& key, size_t value) {
        const auto [entry, is_new] = values_.emplace(key, static_cast<int>(value));
        if (!is_new) entry->second = kAmbiguous;
    }
    int find(const Key& key) const {
        const auto entry = values_.find(key);
        return entry == values_.end() ? kMissing : entry->second;
    }

private:
    std::map<Key, int> values_;
};

// The one item of the second index under a key that is also unique in the first.
template <class Key>
int counterpart(const Index<Key>& ours, const Key& our_key, const Index<Key>& theirs, const Key& their_key) {
    const int found = theirs.find(their_key);
    return found >= 0 && ours.find(our_key) == kAmbiguous ? kAmbiguous : found;
}

struct NodeIndex {
    Index<std::string_view> by_name;
    Index<std::pair<std::string_view, bool>> by_kind;  // a mesh is often named after its joint
    Index<std::tuple<std::string_view, bool, int>> by_parent;

    explicit NodeIndex(const std::vector<Node>& nodes) {
        for (size_t i = 0; i < nodes.size(); ++i) {
            by_name.add(nodes[i].name, i);
            by_kind.add({nodes[i].name, nodes[i].is_joint}, i);
            by_parent.add({nodes[i].name, nodes[i].is_joint, nodes[i].parent}, i);
        }
    }
};

[[noreturn]] void refuse_namesakes(const Scene& character, const Scene& animated, std::string_view what,
                                   std::string_view name) {
    throw Error("ambiguous_name",
                fmt::format("{} and {} cannot be matched: more than one {} is called {}", to_text(character.file),
                            to_text(animated.file), what, quote(name)),
                "Their places in the two scenes do not tell them apart either.",
                "Give each a name of its own, or export one character at a time.");
}

std::vector<int> match_nodes(const Scene& character, const Scene& animated) {
    const NodeIndex ours(character.nodes), theirs(animated.nodes);
    std::vector<int> matches;
    for (const Node& node : character.nodes) {
        const std::string_view name = node.name;
        int match = counterpart(ours.by_kind, {name, node.is_joint}, theirs.by_kind, {name, node.is_joint});
        if (match == kMissing && ours.by_name.find(name) >= 0) match = theirs.by_name.find(name);
        if (match == kAmbiguous && (node.parent < 0 || matches[node.parent] >= 0)) {
            const int parent = node.parent < 0 ? -1 : matches[node.parent];
            match = counterpart(ours.by_parent, {name, node.is_joint, node.parent}, theirs.by_parent,
                                {name, node.is_joint, parent});
            if (match == kMissing) match = kAmbiguous;
        }
        matches.push_back(match);
    }
    for (const uint32_t node : character.bone_nodes)
        if (matches[node] == kAmbiguous) refuse_namesakes(character, animated, "node", character.nodes[node].name);
    std::ranges::replace(matches, kAmbiguous, kMissing);
    return matches;
}

struct CurveIndex {
    Index<std::string_view> by_name;
    Index<std::pair<std::string_view, std::string_view>> by_mesh;

    explicit CurveIndex(const std::vector<SceneCurve>& curves) {
        for (size_t i = 0; i < curves.size(); ++i) {
            by_name.add(curves[i].name, i);
            by_mesh.add({curves[i].name, curves[i].mesh}, i);
        }
    }
};

std::vector<int> match_curves(const Scene& character, const Scene& animated) {
    const CurveIndex ours(character.curves), theirs(animated.curves);
    std::vector<int> matches;
    for (size_t i = 0; i < character.rig.curves.size(); ++i) {
        const SceneCurve& curve = character.curves[i];
        int match = counterpart(ours.by_mesh, {curve.name, curve.mesh}, theirs.by_mesh, {curve.name, curve.mesh});
        if (match == kMissing) {
            match = theirs.by_name.find(curve.name);
            // One that belongs to another of the rig's meshes is not this mesh's.
            if (match >= 0 && ours.by_mesh.find({curve.name, animated.curves[match].mesh}) != kMissing)
                match = kMissing;
        }
        if (match == kAmbiguous) refuse_namesakes(character, animated, "curve", curve.name);
        matches.push_back(match);
    }
    return matches;
}

// Meshes are left out of most animation files, so only joints and nodes that skin other meshes count as missing.
void list_missing(const Scene& character, const Scene& animated, Matching& matching) {
    std::vector<bool> is_mesh(character.nodes.size());
    for (const uint32_t node : character.mesh_nodes) is_mesh[node] = !character.nodes[node].is_joint;
    bool matched_joint = false, matched_mesh = false;
    for (size_t bone = 0; bone < character.bone_nodes.size(); ++bone) {
        const uint32_t node = character.bone_nodes[bone];
        if (matching.nodes[node] >= 0) {
            (is_mesh[node] ? matched_mesh : matched_joint) = true;
        } else if (!is_mesh[node]) {
            matching.missing_bones.push_back(character.rig.bones[bone].name);
        }
    }
    for (size_t curve = 0; curve < matching.curves.size(); ++curve)
        if (matching.curves[curve] < 0) matching.missing_curves.push_back(character.rig.curves[curve].name);

    const bool matched_curve = matching.missing_curves.size() < matching.curves.size() ||
                               (!animated.attributes.empty() && matching.missing_bones.empty());
    const bool has_other_skeleton =
        !matching.missing_bones.empty() && std::ranges::any_of(animated.nodes, &Node::is_joint);
    if (matched_joint || (matched_curve && !has_other_skeleton) || (matched_mesh && matching.missing_bones.empty()))
        return;

    std::vector<std::string> ours, theirs;
    for (const Bone& bone : character.rig.bones) ours.push_back(bone.name);
    for (const Node& node : animated.nodes) theirs.push_back(node.name);
    throw Error("no_matching_bones",
                fmt::format("{} animates none of the bones of {}", to_text(animated.file), to_text(character.file)),
                fmt::format("The rig has {}; the animation has {}.", quote_list(ours), quote_list(theirs)),
                "Export both from the same skeleton, with the same names and namespaces.");
}

double scale_of(const Matrix& matrix) { return std::cbrt(std::abs(glm::determinant(glm::dmat3(matrix)))); }

// How unlike the two stored skeletons are: in where bones sit in their parents and in size, which posing rarely
// changes, and by a little in orientation, which decides when there is nothing else.
double disagreement(const Scene& character, const Matching& matching, const Matrix& local_change,
                    const std::vector<Matrix>& ours, const std::vector<Matrix>& theirs) {
    const auto converted = [&](size_t node) {
        return matching.world_change * theirs[matching.nodes[node]] * local_change;
    };
    const auto usable = [&](size_t node) {
        return matching.nodes[node] >= 0 && is_invertible(ours[node]) && is_invertible(converted(node));
    };
    const auto difference = [](const glm::dvec3& a, const glm::dvec3& b) {
        return glm::distance(a, b) / (glm::length(a) + glm::length(b) + 1e-6);
    };
    double sum = 0;
    for (size_t bone = 0; bone < character.bone_nodes.size(); ++bone) {
        const size_t node = character.bone_nodes[bone];
        if (!usable(node)) continue;
        const Matrix other = converted(node);
        sum += std::abs(std::log(scale_of(other) / scale_of(ours[node])));
        for (int axis = 0; axis < 3; ++axis) sum += 0.01 * difference(other[axis], ours[node][axis]);
        const int parent_bone = character.rig.bones[bone].parent;
        if (parent_bone < 0 || !usable(character.bone_nodes[parent_bone])) continue;
        const size_t parent = character.bone_nodes[parent_bone];
        sum += difference(glm::inverse(ours[parent]) * ours[node][3], glm::inverse(converted(parent)) * other[3]);
    }
    return sum;
}

// An exporter changes units and axes either once, above the skeleton, or inside every joint, and does not say which.
// Blender also leaves a scale of 100 above skeletons in files that it calls centimetres.
void choose_local_change(const Scene& character, const Scene& animated, Matching& matching) {
    const auto ours = stored_world_matrices(character.nodes), theirs = stored_world_matrices(animated.nodes);
    const double units = scale_of(matching.world_change);
    const glm::dmat3 axes = glm::transpose(glm::dmat3(matching.world_change)) / units;
    Matrix best(1);
    double least = INFINITY;
    for (const glm::dmat3& turn : {glm::dmat3(1), axes}) {
        for (const double scale : {1.0, 1 / units, 100.0, 0.01}) {
            const Matrix change(turn * scale);
            const double found = disagreement(character, matching, change, ours, theirs);
            if (found < least - 1e-9) std::tie(least, best) = std::pair(found, change);
        }
    }
    std::ranges::fill(matching.local_changes, best);
}

// The same file read twice needs no names, which may repeat in it.
bool are_one_file(const Scene& a, const Scene& b) {
    return &a == &b || (!a.file.empty() && a.file == b.file && a.nodes.size() == b.nodes.size() &&
                        a.curves.size() == b.curves.size());
}

}  // namespace

Matching match_by_name(const Scene& character, const Scene& animated) {
    Matching matching;
    matching.local_changes.resize(character.nodes.size(), Matrix(1));
    if (are_one_file(character, animated)) {
        matching.nodes.resize(character.nodes.size());
        matching.curves.resize(character.rig.curves.size());
        std::iota(matching.nodes.begin(), matching.nodes.end(), 0);
        std::iota(matching.curves.begin(), matching.curves.end(), 0);
        return matching;
    }
    matching.nodes = match_nodes(character, animated);
    matching.curves = match_curves(character, animated);
    list_missing(character, animated, matching);
    if (animated.is_bare_skeleton) {
        fit_bare_skeleton(character, animated, matching);
        return matching;
    }
    matching.world_change = change_of_space(animated.rig.space, character.rig.space);
    choose_local_change(character, animated, matching);
    return matching;
}

}  // namespace supple
