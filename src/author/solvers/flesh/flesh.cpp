#include "author/solvers/flesh/flesh.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <numbers>

#include "author/solvers/delta_mush.h"
#include "author/solvers/flesh/muscles.h"
#include "author/solvers/flesh/tissue.h"
#include "scene/skinning.h"

namespace supple::flesh {
namespace {

constexpr float kUsualSurfaceCells = 1200;
// Against the tissue's shear modulus: the bone's hold, the fascia's, which keeps loose parts in place and a bend's
// effect near its joint, and the resistance to a change of volume.
constexpr float kBone = 10, kFascia = 0.12F, kFirmness = 40;
// Cells that skinning has turned inside out unfold in a softer tissue first.
constexpr float kFirstFirmness = 2;
constexpr float kBoneRadius = 0.25F;  // of its limb's
constexpr float kTolerance = 4e-4F;   // cells
constexpr double kStepsASecond = 240;

class Flesh final : public Solver {
public:
    Flesh(const Rig& rig, const FleshSettings& settings, std::optional<double> smoothing)
        : settings_(settings),
          skin_(rig),
          limbs_(find_limbs(rig, skin_.mesh())),
          lattice_(build_lattice(
              rig, skin_.mesh(), limbs_,
              static_cast<float>(settings.cell_size.value_or(std::sqrt(skin_.mesh().area / kUsualSurfaceCells))))),
          nodes_(dual_quaternion_rig(rig, lattice_.nodes, lattice_.node_weights)),
          muscles_(rig, limbs_, lattice_, static_cast<float>(settings.swelling)),
          mush_(skin_.mesh(), static_cast<float>(smoothing.value_or(lattice_.cell_size / 2))) {
        attach_to_bones();
        for (const Weights& weights : skin_.mesh().weights) {
            float radius = 0;
            for (const auto& [bone, weight] : weights) radius += weight * limbs_[bone].radius / lattice_.cell_size;
            too_thin_.push_back(1 - glm::smoothstep(0.5F, 1.0F, radius));
        }
    }

    bool has_inertia() const override { return settings_.is_dynamic; }

    void start(const Pose& pose, SolverState& state, std::span<Point> out) const override {
        const Point origin = origin_of(pose);
        const Load load = load_of(pose, origin);
        std::vector<Point> nodes = load.goals;
        relax(lattice_.cells, load, kFirstFirmness, 50 * kTolerance, nodes);
        relax(lattice_.cells, load, kFirmness, kTolerance, nodes);
        state = {std::vector<glm::dvec3>(nodes.size()), std::vector(nodes.size(), glm::dvec3(0))};
        for (size_t node = 0; node < nodes.size(); ++node) state.positions[node] = nodes[node] - load.goals[node];
        dress(pose, origin, load.goals, state, out);
    }

    // The state's positions are offsets from the goals, and its velocities are in the world.
    void step(const Pose& from, const Pose& to, double seconds, SolverState& state,
              std::span<Point> out) const override {
        const Point origin = origin_of(to);
        const Load first = load_of(from, origin), last = load_of(to, origin);
        const int steps = std::max(1, static_cast<int>(std::lround(seconds * kStepsASecond)));
        for (int step = 1; step <= steps; ++step)
            advance(first, last, static_cast<float>(step) / static_cast<float>(steps), seconds, seconds / steps, state);
        dress(to, origin, last.goals, state, out);
    }

private:
    void attach_to_bones() {
        masses_.resize(lattice_.nodes.size());
        for (const Cell& cell : lattice_.cells) {
            for (const uint32_t node : cell.nodes) masses_[node] += cell.fill / 8;
        }
        float depth = 0, mass = 0;
        for (size_t node = 0; node < masses_.size(); ++node) {
            float hold = 0, away = 0;
            for (const auto& [bone, weight] : lattice_.node_weights[node]) {
                const Limb& limb = limbs_[bone];
                const float gap = std::max(limb.distance(lattice_.nodes[node]) - kBoneRadius * limb.radius, 0.0F) /
                                  lattice_.cell_size;
                hold += weight * (1 - glm::smoothstep(0.0F, 1.0F, gap));
                away += weight * gap;
            }
            springs_.push_back(masses_[node] * (kFascia + kBone * hold));
            depth += masses_[node] * away;
            mass += masses_[node];
        }
        // The slowest shear wave of a layer that is held on one side, and on average half its thickness from there.
        const double wave = std::numbers::pi / (4 * std::max(depth / mass, 0.5F));
        density_ = (kFascia + wave * wave) / (angular_frequency() * angular_frequency());
    }

    double angular_frequency() const { return 2 * std::numbers::pi * settings_.frequency; }

    // Floats are precise near it, wherever the character stands.
    Point origin_of(const Pose& pose) const {
        return pose.skinning[main_bone(lattice_.node_weights[0])] * glm::vec4(lattice_.nodes[0], 1);
    }

    Load load_of(Pose pose, const Point& origin) const {
        for (SkinningMatrix& matrix : pose.skinning) matrix[3] -= origin;
        Load load = {lattice_.nodes, springs_, muscles_.volumes(pose)};
        deform(nodes_, pose, {}, load.goals);
        for (Point& goal : load.goals) goal /= lattice_.cell_size;
        // A bone that is scaled means to change its limb's volume.
        std::vector<float> scales;
        for (const SkinningMatrix& matrix : pose.skinning) scales.push_back(glm::determinant(glm::mat3(matrix)));
        for (size_t cell = 0; cell < load.volumes.size(); ++cell) {
            float scale = 0;
            for (const auto& [bone, weight] : lattice_.cell_weights[cell]) scale += weight * scales[bone];
            load.volumes[cell] *= scale;
        }
        return load;
    }

    // One step of implicit Euler: inertia and damping are two more springs on each node.
    void advance(const Load& first, const Load& last, float share, double frame_seconds, double seconds,
                 SolverState& state) const {
        const double own_damping = angular_frequency() * seconds / 2;
        const double inertia = density_ / (seconds * seconds);
        const double drag =
            2 * std::max(settings_.damping - own_damping, 0.0) * angular_frequency() * density_ / seconds;
        Load load = last;
        for (size_t cell = 0; cell < load.volumes.size(); ++cell)
            load.volumes[cell] = std::lerp(first.volumes[cell], last.volumes[cell], share);
        const auto goal = [&](size_t node) { return glm::dvec3(glm::mix(first.goals[node], last.goals[node], share)); };
        const auto pace = [&](size_t node) { return glm::dvec3(last.goals[node] - first.goals[node]) / frame_seconds; };
        std::vector<Point> nodes(masses_.size());
        for (size_t node = 0; node < nodes.size(); ++node) {
            const glm::dvec3 offset = state.positions[node],
                             coasted = offset + (state.velocities[node] - pace(node)) * seconds;
            const double spring = springs_[node] + masses_[node] * (inertia + drag);
            load.springs[node] = static_cast<float>(spring);
            load.goals[node] = goal(node) + (inertia * coasted + drag * offset) * (masses_[node] / spring);
            nodes[node] = goal(node) + coasted;
        }
        relax(lattice_.cells, load, kFirmness, kTolerance / 16, nodes);
        for (size_t node = 0; node < nodes.size(); ++node) {
            const glm::dvec3 offset = glm::dvec3(nodes[node]) - goal(node);
            state.velocities[node] = pace(node) + (offset - state.positions[node]) / seconds;
            state.positions[node] = offset;
        }
    }

    // Skin rides on the lattice. On a limb too thin for the cells, it keeps its skinning and takes only their offsets.
    void dress(const Pose& pose, const Point& origin, std::span<const Point> goals, const SolverState& state,
               std::span<Point> out) const {
        PosedSkin posed = skin_.posed(pose);
        for (size_t point = 0; point < posed.points.size(); ++point) {
            const auto& [cell, shares] = lattice_.embeddings[point];
            Point carried(0), offset(0);
            for (size_t corner = 0; corner < shares.size(); ++corner) {
                const uint32_t node = lattice_.cells[cell].nodes[corner];
                carried += shares[corner] * goals[node];
                offset += shares[corner] * Point(state.positions[node]);
            }
            posed.points[point] =
                glm::mix(origin + carried * lattice_.cell_size, posed.points[point], too_thin_[point]) +
                offset * lattice_.cell_size;
        }
        mush_.apply(posed);
        skin_.unweld(pose, posed, out);
    }

    FleshSettings settings_;
    DualSkin skin_;
    std::vector<Limb> limbs_;
    Lattice lattice_;
    Rig nodes_;
    Muscles muscles_;
    DeltaMush mush_;
    std::vector<float> masses_, springs_;  // for each node
    std::vector<float> too_thin_;          // for each point, from 0 to 1
    double density_ = 0;
};

}  // namespace
}  // namespace supple::flesh

std::unique_ptr<supple::Solver> supple::flesh_solver(const Rig& rig, const FleshSettings& settings,
                                                     std::optional<double> smoothing) {
    return std::make_unique<flesh::Flesh>(rig, settings, smoothing);
}
