#include "herd.h"

#include <algorithm>
#include <glm/ext/matrix_transform.hpp>

#include "measure/stopwatch.h"
#include "measure/trained_rig.h"

namespace crowd {
namespace {

float level_for(const runtime::Model& model, float pixel) {
    for (uint32_t level = 0; level < SUPPLE_LOWEST_LEVEL; ++level) {
        const float finer = supple_level_tolerance(model.get(), level),
                    coarser = supple_level_tolerance(model.get(), level + 1);
        if (pixel < coarser) return static_cast<float>(level) + (pixel - finer) / (coarser - finer);
    }
    return SUPPLE_LOWEST_LEVEL;
}

}  // namespace

Herd::Herd(const std::filesystem::path& model, const std::filesystem::path& rig, const std::filesystem::path& animation)
    : character_(read_character_for(model, {rig}, {})),
      motion_(character_, animation),
      player_(model, character_.rig),
      mesh_(make_game_mesh(player_)) {
    const supple_description own = player_.model().description();
    const glm::mat4 upright(change_of_space(
        {1, static_cast<Axis>(own.right), static_cast<Axis>(own.up), static_cast<Axis>(own.front)}, {1}));
    const auto height_of = [&](const Point& point) { return (upright * glm::vec4(point, 1)).y; };
    const auto [lowest, highest] = std::ranges::minmax(mesh_.rest, {}, height_of);
    height_ = std::max(height_of(highest) - height_of(lowest), 1e-6F);
    to_scene_ = glm::translate(glm::scale(glm::mat4(1), Point(1 / height_)), {0, -height_of(lowest), 0}) * upright;
}

void Herd::start(const compute::Device& device, std::vector<Member> members, const Draw& look) {
    members_ = std::move(members);
    look_ = look;
    for (const Member& member : members_) {
        require_played(instances_.emplace_back().create(player_.model()));
        require_played(
            instances_.back().set_level(levels_.emplace_back(level_for(player_.model(), height_ / member.pixels))));
    }
    gpu_.emplace(device, *mesh_.geometry.get(), static_cast<uint32_t>(members_.size()),
                 compute::Crowd::positions_and_normals());
    corners_.emplace(device, sizeof(uint32_t) * mesh_.corners.size()).write(0, std::as_bytes(std::span(mesh_.corners)));
}

bool Herd::is_in_view(const supple_pose& pose) const {
    supple_box box{};
    require_played(mesh_.geometry.find_bounds(pose, 0, box));
    glm::bvec4 all_beyond(true);
    for (int corner = 0; corner < 8; ++corner) {
        const auto along = [&](int axis) { return (corner >> axis & 1) != 0 ? box.high[axis] : box.low[axis]; };
        const glm::vec4 seen = look_.camera * glm::vec4(along(0), along(1), along(2), 1);
        all_beyond = all_beyond && glm::greaterThan(glm::vec4(seen.x, -seen.x, seen.y, -seen.y), glm::vec4(seen.w));
    }
    return !glm::any(all_beyond);
}

size_t Herd::deform(VkCommandBuffer commands, double seconds) {
    if (!gpu_) return 0;
    const double first = motion_.seconds_of(0),
                 length = std::max(motion_.seconds_of(motion_.frame_count() - 1) - first, 1e-6);
    const auto elapsed = static_cast<float>(seconds - std::exchange(last_seconds_, seconds));
    shown_.clear();
    for (size_t index = 0; index < members_.size(); ++index) {
        const Member& member = members_[index];
        // Forwards and back again, so that any take loops.
        const double lap = std::fmod(seconds / length + 2 * member.phase, 2);
        Pose pose = player_.to_model(motion_.pose_at(first + length * (1 - std::abs(1 - lap))));
        const glm::mat4 placed =
            glm::rotate(glm::translate(glm::mat4(1), member.place), member.heading, {0, 1, 0}) * to_scene_;
        for (SkinningMatrix& matrix : pose.skinning) matrix = SkinningMatrix(placed * glm::mat4(matrix));
        const supple_pose view = view_of(pose, elapsed);
        if (!is_in_view(view)) {
            require_played(instances_[index].step(view));
            continue;
        }
        gpu_->pose(static_cast<uint32_t>(shown_.size()), instances_[index].get(), view);
        shown_.push_back(index);
    }
    gpu_->record(commands, static_cast<uint32_t>(shown_.size()));
    return shown_.size();
}

void Herd::draw(VkCommandBuffer commands, const Canvas& canvas) const {
    for (size_t slot = 0; slot < shown_.size() && gpu_ && corners_; ++slot) {
        Draw how = look_;
        how.colour = glm::mix(look_.colour, glm::vec4(0.5F), 0.25F * levels_[shown_[slot]]);
        canvas.draw(commands, how, gpu_->vertices(), *corners_, static_cast<uint32_t>(slot * vertex_count()));
    }
}

}  // namespace crowd
