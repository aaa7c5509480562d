#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "scene/frame_range.h"
#include "scene/space.h"

// The files of a dataset, and how to read them. Whatever is left at its default is found from the files.
namespace supple {

enum class SkinningMethod : uint8_t { kAsFile, kLinear, kDualQuaternion };

// What becomes of vertices without skin weights.
enum class Unweighted : uint8_t { kFollowMesh, kFollowRoot, kRefuse };

constexpr uint32_t kMostWeightBits = 16;

// The rig as the game has it.
struct RigOptions {
    double metres_per_unit = 0;  // replaces what the first file says, without moving a vertex
    uint32_t influences = 0;     // the most bones on one vertex
    uint32_t weight_bits = 0;
    SkinningMethod skinning = SkinningMethod::kAsFile;
    bool refuses_uneven_weights = false;  // those that do not sum to one
    Unweighted unweighted = Unweighted::kFollowMesh;
    bool learns_blend_shapes = false;     // the game does not apply them, and their curves only drive the model
    std::vector<std::string> attributes;  // patterns of those to read as curves
};

enum class Repair : uint8_t { kIfNeeded, kNever, kAlways };
enum class BrokenFrames : uint8_t { kDrop, kKeep, kRefuse };

// What the user knows about a cache.
struct CacheOverrides {
    double metres_per_unit = 0;
    std::optional<std::array<Axis, 3>> axes;  // as in Alignment
    std::optional<Matrix> transform;          // moves the cache onto the rig, after units and axes
    Repair root_motion = Repair::kIfNeeded;
    Repair vertex_order = Repair::kIfNeeded;
    std::vector<std::pair<std::string, std::string>> tracks;  // mesh, then track; an empty track is none
    std::optional<double> frame_offset;                       // frames by which the cache is late
    double samples_per_second = 0;
    Repair sub_frames = Repair::kIfNeeded;  // the repair drops them
    BrokenFrames broken_frames = BrokenFrames::kDrop;
    bool keeps_split_vertices = false;  // those that both sides split
};

struct ClipOptions {
    FrameRange frames;  // of the animation, as are those excluded
    std::vector<FrameRange> excluded;
    std::string take;
    std::string object;
    double frames_per_second = 0;
    std::optional<std::string> bone_namespace;  // of the character in the animation file
    CacheOverrides cache;
    bool needs_exact_bones = false;
    std::string base_object;   // empty: as `object`
    bool has_inertia = false;  // for a physics model, so the cache may move while the skin does not
};

struct ClipSource {
    std::filesystem::path animation, cache;
    ClipOptions options;
    std::filesystem::path base;    // a cache that stands in for skinning; all clips have one or none
    std::filesystem::path curves;  // a CSV file of further inputs
};

struct DatasetSource {
    std::vector<std::filesystem::path> rigs;
    std::vector<ClipSource> clips;
    RigOptions rig_options;
    bool for_training = true;  // false skips the checks of whether the poses can be learned from
};

}  // namespace supple
