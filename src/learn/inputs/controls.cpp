#include "learn/inputs/controls.h"

#include <algorithm>
#include <glm/matrix.hpp>
#include <utility>

#include "base/parallel.h"
#include "learn/examples/surface.h"
#include "runtime/kernels.h"

namespace supple::learn {
namespace {

using format::SourceKind;

// Movement below these is an exporter's rounding: in radians, shares of the mesh's size, and of the leading direction.
constexpr float kStillAngle = 1e-3F;
constexpr float kStillShift = 1e-4F;
constexpr float kStillShare = 5e-3F;
// A rotation vector jumps at half a turn, where it reads 3.
constexpr float kSafeTurn = 2.85F;
// Inputs may pass their training range by this share of it; then they stop.
constexpr float kRangeMargin = 0.1F;

class ControlBuilder {
public:
    ControlBuilder(const std::vector<Pose>& poses, const Holdout& holdout) : poses_(poses), holdout_(holdout) {}

    Table read(const format::Source& source) const {
        Table readings(count_of(holdout_.frames), 3);
        for (Index row = 0; row < readings.rows(); ++row) {
            const Pose& pose = poses_[holdout_.frames[row]];
            const supple_pose view = {.matrices = reinterpret_cast<const float*>(pose.skinning.data()),
                                      .layout = SUPPLE_MATRIX_COLUMNS_3X4,
                                      .matrix_stride = sizeof(SkinningMatrix),
                                      .curves = pose.curves.data()};
            runtime::Reading reading{};
            runtime::best_kernels().read_sources({&source, 1}, view, &reading);
            readings.row(row) << reading[0], reading[1], reading[2];
        }
        return readings;
    }

    float longest(const Table& readings) const {
        return readings.topRows(holdout_.training_count()).rowwise().norm().maxCoeff();
    }

    // Adds an input for each principal direction in which the readings move by more than `still`.
    void add(format::Source source, const Table& readings, float still, Control& control) const {
        const auto training = readings.topRows(holdout_.training_count());
        const Spectrum movement =
            leading_eigenvectors(second_moments(training.rowwise() - training.colwise().mean()), 3);
        float leading_range = 0;
        for (Index direction = 0; direction < 3; ++direction) {
            const Column along = product(readings, movement.vectors.col(direction));
            const auto seen = along.head(training.rows());
            const float range = seen.maxCoeff() - seen.minCoeff();
            leading_range = std::max(leading_range, range);
            if (range <= std::max(still, kStillShare * leading_range)) continue;

            const float low = std::min(0.0F, seen.minCoeff() - kRangeMargin * range);
            const float high = std::max(0.0F, seen.maxCoeff() + kRangeMargin * range);
            const float scale = 32000 / std::max(-low, high);
            const Column axis = movement.vectors.col(direction) * scale;
            control.inputs.push_back(
                {{axis[0], axis[1], axis[2]}, static_cast<int16_t>(low * scale), static_cast<int16_t>(high * scale)});
            const Index count = count_of(control.inputs);
            control.values.conservativeResize(readings.rows(), count);
            control.values.rightCols(1) = (along.cwiseMax(low).cwiseMin(high) * scale).array().round();
            control.spreads.conservativeResize(count);
            // A slight direction should not speak as loudly as the main one.
            control.spreads[count - 1] = scale * std::sqrt(movement.values[direction] + 0.1F * movement.values[0]);
            ++source.input_count;
        }
        if (source.input_count > 0) control.sources.push_back(source);
    }

    void add(const format::Source& source, float still, Control& control) const {
        add(source, read(source), still, control);
    }

private:
    const std::vector<Pose>& poses_;
    const Holdout& holdout_;
};

void add_rotation(uint32_t bone, uint32_t reference, RotationInput form, const ControlBuilder& builder,
                  Control& control) {
    const format::Source rotation = {SourceKind::kRotationVector, bone, reference};
    const Table turns = builder.read(rotation);
    // Axes never jump, so they stand in for the other forms near half a turn.
    const bool is_safe = builder.longest(turns) < kSafeTurn;
    if (form == RotationInput::kVector && is_safe) {
        builder.add(rotation, turns, kStillAngle, control);
    } else if (form == RotationInput::kQuaternion && is_safe) {
        builder.add({SourceKind::kQuaternion, bone, reference}, kStillAngle / 2, control);
        builder.add({SourceKind::kQuaternionW, bone, reference}, kStillAngle / 2, control);
    } else {
        for (int axis = 0; axis < (form == RotationInput::kThreeAxes ? 3 : 2); ++axis) {
            format::Source source = {SourceKind::kAxis, bone, reference};
            source.rest[axis] = 1;
            builder.add(source, kStillAngle, control);
        }
    }
}

Control bone_control(const Rig& rig, uint32_t bone, uint32_t reference, float size, const InputOptions& options,
                     const ControlBuilder& builder) {
    Control control{rig.bones[bone].name, static_cast<int>(bone)};
    add_rotation(bone, reference, options.rotation.value_or(RotationInput::kTwoAxes), builder, control);
    const Point joint(glm::inverse(rig.bones[bone].inverse_bind)[3]);
    if (!options.no_translation && glm::length(joint) < 1e9F) {
        builder.add({SourceKind::kTranslation, bone, reference, {joint.x, joint.y, joint.z}}, kStillShift * size,
                    control);
    }
    if (!options.no_scale) builder.add({SourceKind::kScale, bone, reference}, kStillAngle, control);
    return control;
}

}  // namespace

std::vector<uint32_t> reference_bones(const Rig& rig) {
    std::vector<double> carried(rig.bones.size());
    for (const Influence& influence : rig.skin.influences) carried[influence.bone] += influence.weight;
    for (size_t bone = rig.bones.size(); bone-- > 0;) {
        if (rig.bones[bone].parent >= 0) carried[rig.bones[bone].parent] += std::exchange(carried[bone], 0);
    }
    const auto main_root = static_cast<uint32_t>(std::ranges::max_element(carried) - carried.begin());
    std::vector<uint32_t> references;
    for (const Bone& bone : rig.bones) references.push_back(bone.parent >= 0 ? bone.parent : main_root);
    return references;
}

std::vector<Control> find_controls(const Rig& rig, const std::vector<Pose>& poses, const Holdout& holdout,
                                   const InputOptions& options) {
    const ControlBuilder builder(poses, holdout);
    const std::vector<uint32_t> references = reference_bones(rig);
    const float size = diagonal(rig.rest);
    std::vector<Control> controls(rig.bones.size() + rig.curves.size());
    parallel_for(controls.size(), [&](size_t index) {
        if (index >= rig.bones.size()) {
            const auto curve = static_cast<uint32_t>(index - rig.bones.size());
            controls[index].name = rig.curves[curve].name;
            builder.add({SourceKind::kCurve, curve, 0, {rig.curves[curve].rest_value}}, kStillAngle, controls[index]);
        } else if (references[index] != index) {
            controls[index] =
                bone_control(rig, static_cast<uint32_t>(index), references[index], size, options, builder);
        }
    });
    std::erase_if(controls, [](const Control& control) { return control.inputs.empty(); });
    return controls;
}

}  // namespace supple::learn
