#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "dataset/alignment.h"
#include "dataset/finding.h"
#include "dataset/pair.h"
#include "scene/rig.h"

namespace supple {

struct Scene;
class Animation;

// One rig file of a character, and where its bones and curves went in the joined rig.
struct CharacterPart {
    std::shared_ptr<const Scene> scene;
    Alignment alignment;      // from this file to the joined rig
    std::vector<int> bones;   // for each of the file's bones: the joined bone that it drives, or -1
    std::vector<int> curves;  // likewise
};

// The meshes of one or more rig files on one skeleton, in the first file's units and axes.
struct Character {
    Rig rig;
    std::vector<CharacterPart> parts;
    std::string name;  // its files, for messages
    Findings findings;
    uint32_t weight_bits = 0;    // to which its weights were rounded
    size_t attribute_count = 0;  // the last of its curves; see attributes.h
};

// Throws Error.
Character read_character(const std::vector<std::filesystem::path>& files, const RigOptions& options = {});
// The same from scenes that are already read.
Character join_scenes(const std::vector<std::shared_ptr<const Scene>>& scenes);

// Gives the character the units and the skinning that the options state.
void apply(const RigOptions& options, Character& character);

// What the reader of a file repaired or left out.
void add_warnings(const Scene& scene, Findings& findings);

// One take of an animation file, played on a character. Throws Error.
class Motion {
public:
    // An empty take is the file's default; so is a rate of 0. `curves` is a CSV file that adds to it.
    Motion(const Character& character, const std::filesystem::path& file, const std::string& take = "",
           double frames_per_second = 0, const std::optional<std::string>& bone_namespace = {},
           const std::filesystem::path& curves = {});

    const std::filesystem::path& file() const { return file_; }
    const Findings& findings() const { return findings_; }
    size_t frame_count() const;
    double frames_per_second() const;
    // By the file's own clock.
    double seconds_of(size_t frame) const;

    // Safe from several threads. A pose that is not finite is an Error.
    Pose pose_at(double seconds) const;
    Pose pose_of(size_t frame) const;
    // The motion must outlive it.
    Timeline timeline() const;

private:
    std::filesystem::path file_;
    std::vector<CharacterPart> parts_;
    std::vector<std::shared_ptr<const Animation>> animations_;  // one for each part
    size_t bone_count_ = 0, curve_count_ = 0, attribute_count_ = 0;
    Findings findings_;
};

}  // namespace supple
