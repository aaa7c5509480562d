#include "learn/physics/senses.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "learn/inputs/selection.h"
#include "measure/player.h"
#include "runtime/senses.h"
#include "scene/anchor.h"
#include "scene/names.h"

namespace supple::learn {
namespace {

using format::Bearing;

constexpr Bearing kNoBearing = {0, {Bearing::kNoCurve, Bearing::kNoCurve, Bearing::kNoCurve}};

runtime::AnchorFrame anchor_in(const Senses& senses, const Pose& pose) {
    supple_pose view = view_of(pose);
    view.matrix_stride = sizeof(SkinningMatrix);
    return runtime::read_anchor({senses.anchor, {senses.pivot.x, senses.pivot.y, senses.pivot.z}}, view);
}

// The middle of what the anchor carries most firmly. Turning about it throws the rest least.
Point find_pivot(const Rig& rig, uint32_t anchor) {
    glm::dvec4 sum(0);
    for (size_t vertex = 0; vertex < rig.rest.size(); ++vertex) {
        for (uint32_t index = rig.skin.starts[vertex]; index < rig.skin.starts[vertex + 1]; ++index) {
            const Influence& influence = rig.skin.influences[index];
            sum += glm::dvec4(rig.rest[vertex], 1) * (1e-6 + (influence.bone == anchor ? influence.weight : 0));
        }
    }
    return glm::dvec3(sum) / sum.w;
}

// As a spine is, which says where the hips are under a cape. A pelvis slides, or has a root that never turns.
bool is_joint_of_body(const Dataset& data, const Footage& footage, const Control& control) {
    const int parent = data.rig().bones[control.bone].parent;
    if (parent < 0 || std::ranges::count(control.sources, format::SourceKind::kTranslation, &format::Source::kind) > 0)
        return false;
    const std::vector<Index> frames = footage.sample(200);
    const SkinningMatrix& first = data.poses()[frames[0]].skinning[parent];
    return std::ranges::any_of(frames, [&](Index frame) {
        const SkinningMatrix& now = data.poses()[frame].skinning[parent];
        return glm::distance(now[0], first[0]) + glm::distance(now[1], first[1]) > 0.01F;
    });
}

// The curves among the controls that end in x, y or z, perhaps with a number after it, by their names without that.
std::map<std::string, Bearing> find_triples(const Rig& rig, const std::vector<Control>& controls) {
    std::map<std::string, Bearing> triples;
    for (uint32_t curve = 0; curve < rig.curves.size(); ++curve) {
        std::string name = rig.curves[curve].name;
        const size_t letter = name.find_last_not_of("0123456789");
        const size_t axis = letter == std::string::npos ? letter : std::string_view("xXyYzZ").find(name[letter]);
        const auto is_it = [&](const Control& control) { return control.bone < 0 && control.name == name; };
        if (axis == std::string::npos || std::ranges::none_of(controls, is_it)) continue;
        name[letter] = '?';
        triples.try_emplace(name, kNoBearing).first->second.curves[axis / 2] = curve;
    }
    return triples;
}

// A collider keeps near the character, and a control of the rig keeps to its range wherever the character goes.
bool is_steadier_as_point(const Dataset& data, const Footage& footage, const Senses& senses, Bearing bearing) {
    const std::vector<Index> frames = footage.sample(2000);
    Table seen(3, count_of(frames)), plain(3, count_of(frames));
    bearing.is_point = 1;
    for (Index i = 0; i < seen.cols(); ++i) {
        const Pose& pose = data.poses()[frames[i]];
        runtime::read_bearings({&bearing, 1}, anchor_in(senses, pose), pose.curves.data(), seen.col(i).data());
        for (Index axis = 0; axis < 3; ++axis) plain(axis, i) = pose.curves[bearing.curves[axis]];
    }
    const auto spread = [](const Table& table) { return (table.colwise() - table.rowwise().mean()).norm(); };
    return spread(seen) <= 1.01F * spread(plain);
}

void flip_curves(const Mirror& mirror, const Senses& senses, Pose& pose) {
    for (const Bearing& bearing : senses.bearings) {
        if (const uint32_t curve = bearing.curves[mirror.axis]; curve != Bearing::kNoCurve)
            pose.curves[curve] = (bearing.is_point != 0 ? 2 * mirror.middle : 0) - pose.curves[curve];
    }
}

}  // namespace

Senses find_senses(const Dataset& data, const Examples& examples, const Footage& footage,
                   const PhysicsOptions& options) {
    const Rig& rig = data.rig();
    Senses senses = {anchor_bone(rig), find_pivot(rig, anchor_bone(rig)), examples.controls, {kNoBearing}};
    const auto up = static_cast<int>(rig.space.up);
    senses.bearings[0].fixed[up / 2] = up % 2 == 0 ? -1 : 1;
    // How the character stands in the world is felt as motion and gravity.
    for (int bone = static_cast<int>(senses.anchor); bone >= 0; bone = rig.bones[bone].parent) {
        std::erase_if(senses.controls, [&](const Control& control) {
            return control.bone == bone && !is_joint_of_body(data, footage, control);
        });
    }

    for (auto [name, bearing] : find_triples(rig, senses.controls)) {
        std::vector<std::string> members;
        for (const uint32_t curve : bearing.curves) {
            if (curve != Bearing::kNoCurve) members.push_back(rig.curves[curve].name);
        }
        // One letter is an axis only if it stands apart: not so in "windy".
        const size_t letter = name.rfind('?');
        const bool is_apart = letter > 0 && (name[letter - 1] == '.' || name[letter - 1] == '_');
        if (members.size() == 1 && !is_apart) continue;
        if (!is_named(members[0], options.wind)) {
            const bool is_point = options.colliders
                                      ? is_named(members[0], *options.colliders)
                                      : members.size() == 3 && is_steadier_as_point(data, footage, senses, bearing);
            if (!is_point) continue;
            bearing.is_point = 1;
        }
        senses.bearings.push_back(bearing);
        senses.bearing_names.push_back(name);
        std::erase_if(senses.controls, [&](const Control& control) {
            return control.bone < 0 && std::ranges::count(members, control.name) > 0;
        });
    }
    return senses;
}

std::vector<Pose> mirror_senses(const Dataset& data, const Examples& examples, const TrainOptions& options,
                                const Mirror& mirror, Senses& senses) {
    const Rig& rig = data.rig();
    std::set<std::pair<int, std::string>> wanted;
    if (mirror.bones[senses.anchor] != static_cast<int>(senses.anchor)) return {};
    for (const Control& control : senses.controls) {
        wanted.emplace(control.bone, control.name);
        if (control.bone < 0) continue;
        const int twin = mirror.bones[control.bone];
        if (twin < 0 || is_named(rig.bones[twin].name, options.inputs.exclude)) return {};
        wanted.emplace(twin, rig.bones[twin].name);
    }
    std::vector<Pose> poses = data.poses();
    for (const Pose& pose : data.poses()) flip_curves(mirror, senses, poses.emplace_back(mirror.flipped(pose)));

    // The images of the training frames count for the ranges too, so they must come before the held frames.
    const Index frames = count_of(data.poses()), training = examples.training_count();
    Holdout both = {.fold_starts = {0, 2 * training}};
    std::vector<Index> rows(poses.size());
    for (const auto& [first, end] : {std::pair<Index, Index>(0, training), {training, frames}}) {
        for (const Index side : {Index{0}, frames}) {
            for (Index row = first; row < end; ++row) {
                rows[side + row] = count_of(both.frames);
                both.frames.push_back(side + examples.holdout.frames[row]);
            }
        }
    }
    InputOptions inputs = options.inputs;
    inputs.rotation = inputs.rotation.value_or(kPhysicsRotation);
    senses.controls = find_controls(rig, poses, both, inputs);
    std::erase_if(senses.controls, [&](const Control& each) { return !wanted.contains({each.bone, each.name}); });
    for (Control& control : senses.controls) control.values = Table(control.values(rows, Eigen::all));
    poses.erase(poses.begin(), poses.begin() + frames);
    return poses;
}

Table find_features(const Dataset& data, const Footage& footage, const Senses& senses, std::span<const Pose> images) {
    size_t signal_count = 3 * senses.bearings.size();
    for (const Control& control : senses.controls) signal_count += control.inputs.size();
    Table features(runtime::feature_count(signal_count), footage.frame_count() + count_of(images));
    std::vector<float> signals(signal_count), last_signals;
    const auto read_shot = [&](const FrameRange& shot, std::span<const Pose> poses, Index side) {
        std::vector<float> changes(runtime::kTwist + signal_count), last_changes = changes;
        for (size_t frame = shot.first; frame <= shot.last; ++frame) {
            float* signal = signals.data();
            for (const Control& control : senses.controls) {
                for (const float value : control.values.row(side + footage.rows[frame])) *signal++ = value;
            }
            const runtime::AnchorFrame anchor = anchor_in(senses, poses[frame]);
            runtime::read_bearings(senses.bearings, anchor, poses[frame].curves.data(), signal);
            if (frame > shot.first) {
                runtime::find_twist(anchor_in(senses, poses[frame - 1]), anchor, changes.data());
                std::ranges::transform(signals, last_signals, changes.begin() + runtime::kTwist, std::minus());
            }
            runtime::list_features(signals, changes.data(), last_changes.data(),
                                   features.col(side + static_cast<Index>(frame)).data());
            last_signals = signals;
            last_changes = changes;
        }
    };
    for (const FrameRange& shot : footage.shots) {
        read_shot(shot, data.poses(), 0);
        if (!images.empty()) read_shot(shot, images, footage.frame_count());
    }
    return features;
}

std::string describe(const Senses& senses) {
    std::vector<std::string> names, winds, points, parts = {"gravity and the motion of the whole"};
    for (const Control& control : senses.controls) names.push_back(control.name);
    for (size_t index = 0; index < senses.bearing_names.size(); ++index)
        (senses.bearings[index + 1].is_point != 0 ? points : winds).push_back(senses.bearing_names[index]);
    if (!names.empty()) parts.push_back(quote_list(names));
    if (!winds.empty()) parts.push_back(quote_list(winds) + " as wind along the world's axes");
    if (!points.empty()) parts.push_back(quote_list(points) + " as a place in the world");
    return fmt::format("{}", fmt::join(parts, "; "));
}

}  // namespace supple::learn
