#pragma once

#include "canvas.h"
#include "compute/crowd.h"
#include "dataset/character.h"
#include "measure/game_mesh.h"

namespace crowd {

// The scene is in character heights, with y up.
struct Member {
    glm::vec3 place;
    float heading, phase;  // in radians, and as a share of the animation
    float pixels;          // of its height on screen
};

// The characters that use one mesh and its model.
class Herd {
public:
    Herd(const std::filesystem::path& model, const std::filesystem::path& rig, const std::filesystem::path& animation);

    size_t vertex_count() const { return mesh_.rest.size(); }
    // Gives each member the lowest level whose loss is under a pixel.
    void start(const compute::Device& device, std::vector<Member> members, const Draw& look);

    // Poses those in view, and records their deformation. Returns how many they are.
    size_t deform(VkCommandBuffer commands, double seconds);
    void draw(VkCommandBuffer commands, const Canvas& canvas) const;

private:
    bool is_in_view(const supple_pose& pose) const;

    Character character_;
    Motion motion_;
    Player player_;
    GameMesh mesh_;
    float height_ = 0;
    glm::mat4 to_scene_{1};
    Draw look_{};
    std::vector<Member> members_;
    std::vector<runtime::Instance> instances_;
    std::vector<float> levels_;
    std::vector<size_t> shown_;  // the member in each slot
    double last_seconds_ = 0;
    std::optional<compute::Crowd> gpu_;
    std::optional<compute::Buffer> corners_;
};

}  // namespace crowd
