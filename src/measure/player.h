#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "dataset/alignment.h"
#include "dataset/finding.h"
#include "scene/rig.h"
#include "supple/supple.hpp"

namespace supple {

// A saved model, played on a rig through the C API. The rig must outlive it. Throws Error.
class Player {
public:
    // Refuses a damaged file, and a rig other than the one that the model was trained on.
    Player(const std::filesystem::path& file, const Rig& rig);
    // `name` stands for the file in messages.
    Player(std::string_view bytes, std::string name, const Rig& rig);

    const Rig& rig() const { return *rig_; }
    const runtime::Model& model() const { return model_; }
    size_t byte_count() const { return byte_count_; }
    const Findings& findings() const { return findings_; }

    // These two take and give the rig's units, axes and order, and are safe from several threads.
    void deltas(const Pose& pose, std::span<Point> out) const;
    // The deltas, added and skinned.
    void deform(const Pose& pose, std::span<Point> out) const;

    // A pose of the rig as the runtime wants it: the model's bones and curves, in its units and axes.
    Pose to_model(const Pose& pose) const;
    // The rig's vertex for each of the model's.
    std::vector<uint32_t> rig_vertices() const;

private:
    void match_meshes();

    const Rig* rig_;
    std::string name_;
    size_t byte_count_;
    runtime::Model model_;
    std::vector<size_t> bones_, curves_;  // the rig's, for each of the model's
    std::vector<size_t> meshes_;          // likewise
    bool same_order_ = true;
    Alignment to_model_;
    Findings findings_;
};

// Judged by its first bytes, so it may still be damaged. Both throw Error.
bool is_model_file(const std::filesystem::path& file);
runtime::Model load_model(const std::filesystem::path& file);

// The runtime's view of a pose, which must outlive it.
supple_pose view_of(const Pose& pose);

}  // namespace supple
