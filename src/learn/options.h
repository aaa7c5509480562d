#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/archive.h"
#include "dataset/delta_space.h"
#include "scene/frame_range.h"

// What a user may say about training. Whatever is left empty or zero is chosen from the data.
namespace supple {

enum class Quality : uint8_t { kDraft, kNormal, kFinal };
enum class RotationInput : uint8_t { kTwoAxes, kThreeAxes, kQuaternion, kVector };

// Names of bones and curves, in which * stands for any letters and ? for one.
using Patterns = std::vector<std::string>;

struct InputOptions {
    Patterns include, exclude;
    std::optional<RotationInput> rotation;
    bool no_translation = false, no_scale = false;
};
SUPPLE_FIELDS(InputOptions, include, exclude, rotation, no_translation, no_scale)

// One number for each of the rig's vertices.
using VertexWeights = std::vector<float>;

struct RegionOptions {
    VertexWeights mask;
    Patterns include;  // empty: as for the whole model
};
SUPPLE_FIELDS(RegionOptions, mask, include)

struct NetworkOptions {
    uint64_t epochs = 0, batch_size = 0;
    double learning_rate = 0;
    std::vector<uint64_t> layers;  // the width of each
    double dropout = 0;
    uint64_t patience = 0;  // epochs without gain on the validation frames after which a network stops
};
SUPPLE_FIELDS(NetworkOptions, epochs, batch_size, learning_rate, layers, dropout, patience)

// Of the nearest-neighbor kind.
struct KeyPoseOptions {
    std::optional<uint64_t> count;   // for each piece; 0 leaves the base model alone
    std::vector<FrameRange> frames;  // of the dataset, in place of clustering
    double blend_seconds = 0.2;
    uint64_t base_shapes = 16;

    bool names(size_t frame) const {
        return std::ranges::any_of(frames,
                                   [&](FrameRange range) { return range.first <= frame && frame <= range.last; });
    }
};
SUPPLE_FIELDS(KeyPoseOptions, count, frames, blend_seconds, base_shapes)

// Bones and curves, and where their morphs may move the mesh.
struct MorphInputs {
    Patterns names;
    VertexWeights mask;  // a group may have none
};
SUPPLE_FIELDS(MorphInputs, names, mask)

struct MorphOptions {
    // For local.
    uint64_t per_input = 0;
    std::optional<std::vector<MorphInputs>> groups;
    std::vector<MorphInputs> masks;  // the last that names an input holds
    std::optional<uint64_t> mask_reach;
    // For global and principal-shapes.
    uint64_t count = 0;
    double target_accuracy = 0;  // up to 1
    // For packing any of the three.
    std::optional<double> zero_threshold_mm, compression_level;
};
SUPPLE_FIELDS(MorphOptions, per_input, groups, masks, mask_reach, count, target_accuracy, zero_threshold_mm,
              compression_level)

// Of the physics kind.
struct PhysicsOptions {
    uint64_t modes = 0;
    std::optional<bool> mirrors;
    Patterns wind = {"*wind*"};
    std::optional<Patterns> colliders;
    double liveliness = 1;
    double rest_seconds = 5;  // 0 for never
};
SUPPLE_FIELDS(PhysicsOptions, modes, mirrors, wind, colliders, liveliness, rest_seconds)

struct ErrorBudget {
    double mm = 0;
    bool is_p99 = false;  // otherwise the mean
};
SUPPLE_FIELDS(ErrorBudget, mm, is_p99)

namespace learn {
struct Gpu;
}

struct RunOptions {
    std::filesystem::path folder;  // empty: nothing is kept or reused
    bool fresh = false;            // reuses nothing from it
    bool preload = false;          // keeps the deltas in memory between passes
    bool uses_gpu = false;
    std::shared_ptr<const learn::Gpu> gpu;  // opened by the training
};
// These say how a model is come by, not what it is.
inline std::tuple<> fields(RunOptions& /*unused*/) { return {}; }

SUPPLE_FIELDS(DeltaSpace, stage, smoothing)

struct TrainOptions {
    std::optional<size_t> max_bytes;  // of the file; less is used where more would hardly show
    uint64_t seed = 1;
    std::optional<ErrorBudget> max_error;  // on the validation frames
    std::string kind = "default";
    Quality quality = Quality::kNormal;
    std::optional<bool> narrow_shapes;  // whether the default kind stores weak shapes in four bits
    DeltaSpace space;
    InputOptions inputs;
    VertexWeights mask, importance;
    std::vector<RegionOptions> regions;
    std::optional<uint64_t> feather;  // rounds of blur for the masks; by default two for hard ones
    NetworkOptions network;
    std::optional<double> validation_share;
    KeyPoseOptions key_poses;
    RunOptions run;
    MorphOptions morphs;
    PhysicsOptions physics;
    std::string over;  // the bytes of a model to add to, which the result includes
};
SUPPLE_FIELDS(TrainOptions, max_bytes, seed, max_error, kind, quality, narrow_shapes, space, inputs, mask, importance,
              regions, feather, network, validation_share, key_poses, run, morphs, physics, over)

}  // namespace supple
