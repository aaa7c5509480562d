#include "author/posing/pose_files.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "dataset/training_frames.h"
#include "formats/csv/csv.h"
#include "formats/fbx/writer.h"
#include "formats/gltf/writer.h"
#include "scene/attribute_names.h"
#include "scene/names.h"

namespace supple {
namespace {

using Seconds = std::shared_ptr<const std::vector<double>>;

std::string extension_of(const std::filesystem::path& file) { return lower_case(to_text(file.extension())); }

std::vector<bool> moving_parameters(const Posable& posable, const Sequence& sequence) {
    std::vector<bool> moves(posable.names().size());
    for (const Values& values : sequence.frames) {
        for (size_t i = 0; i < moves.size(); ++i) moves[i] = moves[i] || values[i] != posable.neutral()[i];
    }
    return moves;
}

std::vector<float> column_of(const Sequence& sequence, size_t parameter) {
    std::vector<float> column;
    for (const Values& values : sequence.frames) column.push_back(values[parameter]);
    return column;
}

std::vector<Channel> joint_channels(const Posable& posable, const Sequence& sequence, const std::vector<bool>& moves,
                                    const Seconds& seconds) {
    std::vector<Channel> channels;
    for (size_t first = 0; first < posable.first_curve(); first += 3) {
        constexpr Property kProperties[] = {Property::kRotation, Property::kTranslation, Property::kScale};
        if (moves[first] || moves[first + 1] || moves[first + 2]) {
            channels.push_back({kProperties[first / 3 % 3],
                                posable.joints()[first / kJointAttributes.size()].node,
                                {Keys{seconds}, Keys{seconds}, Keys{seconds}}});
        }
    }
    for (const Values& values : sequence.frames) {
        const std::vector<Placement> placements = posable.placements(values);
        for (Channel& channel : channels) {
            const Placement& placement = placements[channel.target];
            auto& [x, y, z] = channel.components;
            glm::dvec3 key = channel.property == Property::kScale ? placement.scale : placement.translation;
            if (channel.property == Property::kRotation) {
                // A solver that steps between frames must not be sent the long way round.
                key = placement.rotation_degrees;
                const glm::dvec3 last =
                    x.values.empty() ? key : glm::dvec3(x.values.back(), y.values.back(), z.values.back());
                const glm::dvec3 near = nearest_angles(key, last, posable.scene().nodes[channel.target].rotation_order);
                if (glm::distance(near, last) < 90) key = near;
            }
            for (int axis = 0; axis < 3; ++axis)
                channel.components[axis].values.push_back(static_cast<float>(key[axis]));
        }
    }
    return channels;
}

Scene posed_scene(const Posable& posable, const Sequence& sequence, const std::vector<bool>& moves,
                  const Clock& clock) {
    const auto seconds = std::make_shared<std::vector<double>>();
    for (int64_t frame = 0; frame < std::ssize(sequence.frames); ++frame)
        seconds->push_back(static_cast<double>(clock.first_frame + frame) / clock.frames_per_second);
    Scene scene = posable.scene();
    const std::vector<Placement> bind = posable.placements(posable.neutral());
    for (size_t node = 0; node < bind.size(); ++node) scene.nodes[node].placement = bind[node];
    Layer layer = {.channels = joint_channels(posable, sequence, moves, seconds)};
    for (size_t parameter = posable.first_curve(); parameter < moves.size(); ++parameter) {
        if (!moves[parameter]) continue;
        const uint32_t target =
            parameter < posable.first_control()
                ? static_cast<uint32_t>(parameter - posable.first_curve())
                : find_or_add_attribute(posable.names()[parameter], posable.neutral()[parameter], scene);
        layer.channels.push_back({Property::kCurve, target, {Keys{seconds, column_of(sequence, parameter)}}});
    }
    scene.takes = {{"poses", seconds->front(), seconds->back(), {std::move(layer)}}};
    scene.default_take = 0;
    scene.frames_per_second = clock.frames_per_second;
    return scene;
}

}  // namespace

void check_pose_file(const std::filesystem::path& file) {
    const std::string extension = extension_of(file);
    if (extension == ".fbx" || extension == ".glb" || extension == ".csv") return;
    throw Error("unknown_output_format", to_text(file) + " is of no format in which poses are written", "",
                "End its name in .fbx, .glb or .csv.");
}

void write_poses(const std::filesystem::path& file, const Posable& posable, const Sequence& sequence,
                 const Clock& clock, Findings& findings) {
    check_pose_file(file);
    const std::vector<bool> moves = moving_parameters(posable, sequence);
    if (extension_of(file) == ".csv") {
        std::vector<CsvColumn> columns;
        for (size_t parameter = 0; parameter < moves.size(); ++parameter) {
            if (moves[parameter]) columns.push_back({posable.names()[parameter], column_of(sequence, parameter)});
        }
        write_csv(file, columns, clock.first_frame, sequence.frames.size());
    } else if (extension_of(file) == ".fbx") {
        write_fbx(file, posed_scene(posable, sequence, moves, clock));
    } else {
        write_glb(file, posed_scene(posable, sequence, moves, clock));
        const std::span controls = std::span(posable.names()).subspan(posable.first_control());
        if (!controls.empty()) {
            findings.push_back({"controls_not_written", Severity::kWarning,
                                fmt::format("glTF has no attributes, so {} lacks {}; --csv has them", to_text(file),
                                            quote_list(controls))});
        }
    }
    write_training_frames(file, sequence.frames.size(), sequence.train_on);
}

}  // namespace supple
