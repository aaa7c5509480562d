#include "measure/diagnosis/probe.h"

#include <algorithm>
#include <cmath>

#include "dataset/deltas.h"
#include "measure/diagnosis/skin_regions.h"
#include "scene/skinning.h"

namespace supple::diagnosis {
namespace {

constexpr size_t kRealBases = 7, kDonors = 256;
// A control that the poses move less than this is moved for them.
constexpr float kLeastMove = 0.05F;

}  // namespace

Probe::Probe(const Controls& controls, DeltaSource deltas, supple_stage stage, std::span<const Pose> poses)
    : controls_(&controls),
      deltas_(std::move(deltas)),
      stage_(stage),
      donors_(poses_at(poses, spread(poses.size(), kDonors))),
      bases_{rest_pose(controls.rig())} {
    for (size_t base = 0; base < kRealBases && !poses.empty(); ++base) {
        bases_.push_back(poses[(2 * base + 1) * poses.size() / (2 * kRealBases)]);
    }
    for (const Pose& base : bases_) deltas_(base, base_deltas_.emplace_back(controls.rig().rest.size()));
}

void Probe::widen(size_t base, const Pose& pose, std::span<float> squares) const {
    const auto matrices_of = [&](const Pose& of, bool is_needed) {
        std::vector<SkinningMatrix> matrices(is_needed ? squares.size() : 0);
        if (is_needed) vertex_matrices(controls_->rig(), of, matrices);
        return matrices;
    };
    const auto now = matrices_of(pose, stage_ != SUPPLE_STAGE_SURFACE);
    const auto before = matrices_of(bases_[base], stage_ == SUPPLE_STAGE_AFTER_SKINNING);
    std::vector<Point> deltas(squares.size());
    deltas_(pose, deltas);
    for (size_t vertex = 0; vertex < deltas.size(); ++vertex) {
        const Point& start = base_deltas_[base][vertex];
        Point change = deltas[vertex] - start;
        if (stage_ == SUPPLE_STAGE_BEFORE_SKINNING) {
            // Where skinning collapses a joint, a huge delta moves the skin little.
            change = glm::mat3(now[vertex]) * change;
        } else if (stage_ == SUPPLE_STAGE_AFTER_SKINNING) {
            // A delta that only turns with its limb moves nothing.
            const Point turned = glm::mat3(now[vertex]) * unskin(glm::mat3(before[vertex]), start);
            if (glm::distance(deltas[vertex], turned) < glm::length(change)) change = deltas[vertex] - turned;
        }
        squares[vertex] = std::max(squares[vertex], glm::dot(change, change));
    }
}

std::vector<float> Probe::response_mm(size_t control) const {
    std::vector<Reading> offered;
    for (const Pose& donor : donors_) offered.push_back(controls_->read(donor, control));
    // Each donor is the furthest from the start and from those before it, so that all ends of the range are tried.
    std::vector<float> from_tried(offered.size(), INFINITY);
    std::vector<float> response(controls_->rig().rest.size());
    for (size_t base = 0; base < bases_.size(); ++base) {
        const Reading start = controls_->read(bases_[base], control);
        size_t best = 0;
        float best_move = 0;
        for (size_t donor = 0; donor < offered.size(); ++donor) {
            const float move = std::min(from_tried[donor], distance(start, offered[donor]));
            if (move > best_move) best = donor;
            best_move = std::max(best_move, move);
        }
        const bool has_donor = best_move >= kLeastMove;
        for (size_t donor = 0; donor < offered.size() && has_donor; ++donor) {
            from_tried[donor] = std::min(from_tried[donor], distance(offered[best], offered[donor]));
        }
        const Pose pose = has_donor ? controls_->moved(bases_[base], control, donors_[best])
                                    : controls_->nudged(bases_[base], control, base);
        widen(base, pose, response);
    }
    const auto to_mm = static_cast<float>(mm_per_unit(controls_->rig()));
    for (float& squared : response) squared = std::sqrt(squared) * to_mm;
    return response;
}

}  // namespace supple::diagnosis
