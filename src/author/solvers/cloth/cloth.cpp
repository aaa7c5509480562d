#include "author/solvers/cloth/cloth.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <numbers>

#include "author/solvers/cloth/body.h"
#include "author/solvers/cloth/fabric.h"
#include "author/solvers/cloth/lead_in.h"
#include "scene/skinning.h"

namespace supple::cloth {
namespace {

// Contacts and the air are looked at once a moment.
constexpr double kMomentsASecond = 120, kLeadInFramesASecond = 30;
constexpr double kAirDensity = 1.2, kDragAlong = 0.02;
constexpr double kHalfPinHertz = 5;
// In m/s. Cloth that is deep inside an obstacle comes out at once, but is not thrown faster than this.
constexpr double kMostEjection = 0.5;
// The rate at which motion dies while the cloth settles, a second.
constexpr double kSettling = 8;

struct Capsule {
    Vector from{0}, to{0};
    double radius = 0;
};

// All that acts on the cloth at one time.
struct Surroundings {
    Vectors skinned, body;
    std::vector<Capsule> capsules;
    Vector wind{0};
};

Vectors mixed(const Vectors& from, const Vectors& to, double share) {
    Vectors points(from.size());
    for (size_t point = 0; point < points.size(); ++point) points[point] = glm::mix(from[point], to[point], share);
    return points;
}

Capsule mixed(const Capsule& from, const Capsule& to, double share) {
    return {glm::mix(from.from, to.from, share), glm::mix(from.to, to.to, share),
            std::lerp(from.radius, to.radius, share)};
}

Surroundings mixed(const Surroundings& from, const Surroundings& to, double share) {
    Surroundings between = {mixed(from.skinned, to.skinned, share),
                            mixed(from.body, to.body, share),
                            {},
                            glm::mix(from.wind, to.wind, share)};
    for (size_t index = 0; index < from.capsules.size(); ++index)
        between.capsules.push_back(mixed(from.capsules[index], to.capsules[index], share));
    return between;
}

class Cloth final : public Solver {
public:
    Cloth(const Rig& rig, const ClothSettings& settings)
        : rig_(rig),
          settings_(settings),
          garment_(find_garment(rig, settings)),
          fabric_(garment_, settings),
          body_(garment_, settings.thickness) {
        // Too long a step lets hanging cloth stretch; this keeps that near 2%.
        const double needed = std::sqrt(9.81 * garment_.size / 0.02) / fabric_.mean_edge();
        steps_a_second_ = settings.steps_a_second.value_or(std::clamp(needed, 600.0, 6000.0));
    }

    bool has_inertia() const override { return true; }

    void start(const Pose& pose, SolverState& state, std::span<Point> out) const override {
        const auto frames = static_cast<int>(std::ceil(settings_.settle * kLeadInFramesASecond));
        const auto at = [&](int frame) {
            const double share = frame == frames ? 1 : glm::smoothstep(0.0, 0.4 * frames, 1.0 * frame);
            Surroundings now = surroundings(share == 1 ? pose : lead_in(rig_, pose, share), out);
            for (Capsule& capsule : now.capsules) capsule.radius *= share;
            return now;
        };
        Surroundings last = at(0);
        state = {last.skinned, Vectors(last.skinned.size(), Vector(0))};
        for (int frame = 1; frame <= frames; ++frame) {
            Surroundings next = at(frame);
            advance(last, next, 1 / kLeadInFramesASecond, state);
            for (Vector& velocity : state.velocities) velocity *= std::exp(-kSettling / kLeadInFramesASecond);
            last = std::move(next);
        }
        dress(state, out);
    }

    void step(const Pose& from, const Pose& to, double seconds, SolverState& state,
              std::span<Point> out) const override {
        const Surroundings first = surroundings(from, out);
        advance(first, surroundings(to, out), seconds, state);
        dress(state, out);
    }

private:
    // Leaves the skinned rig in `skinned`.
    Surroundings surroundings(const Pose& pose, std::span<Point> skinned) const {
        const double metres = rig_.space.metres_per_unit;
        const auto triple = [&](size_t first) {
            return Point(pose.curves[first], pose.curves[first + 1], pose.curves[first + 2]);
        };
        deform(rig_, pose, {}, skinned);
        Surroundings now;
        for (const uint32_t vertex : garment_.cloth.vertices) now.skinned.push_back(Vector(skinned[vertex]) * metres);
        for (const uint32_t vertex : garment_.body.vertices) now.body.push_back(Vector(skinned[vertex]) * metres);
        for (const Collider& collider : settings_.colliders) {
            const SkinningMatrix carrier = collider.bone < 0 ? SkinningMatrix(1) : pose.skinning[collider.bone];
            const auto end = [&](size_t curve) { return Vector(carrier * glm::vec4(triple(curve), 1)) * metres; };
            now.capsules.push_back(
                {end(collider.from_curve), end(collider.to_curve), collider.radius * metres + settings_.thickness});
        }
        if (settings_.wind_curve) now.wind = triple(*settings_.wind_curve);
        return now;
    }

    void dress(const SolverState& state, std::span<Point> out) const {
        for (size_t vertex = 0; vertex < out.size(); ++vertex) {
            const uint32_t point = garment_.points_of[vertex];
            if (point != Garment::kSkinned && fabric_.inverse_masses()[point] > 0)
                out[vertex] = state.positions[point] / rig_.space.metres_per_unit;
        }
    }

    void advance(const Surroundings& from, const Surroundings& to, double seconds, SolverState& state) const {
        const int moments = std::max(1, static_cast<int>(std::lround(seconds * kMomentsASecond)));
        Surroundings last = from;
        for (int moment = 1; moment <= moments; ++moment) {
            Surroundings next = mixed(from, to, 1.0 * moment / moments);
            blow(next.wind, seconds / moments, state);
            if (settings_.damping > 0)
                fabric_.damp(1 - std::exp(-settings_.damping * seconds / moments), state.velocities);
            move(last, next, seconds / moments, state);
            last = std::move(next);
        }
    }

    // Drag grows with the square of the speed. Taken implicitly, it cannot overshoot the wind.
    void blow(const Vector& wind, double seconds, SolverState& state) const {
        if (settings_.drag == 0) return;
        const Vectors normals = point_normals(garment_.cloth.triangles, state.positions);
        const double grip = kAirDensity * settings_.drag / (2 * settings_.density) * seconds;
        for (size_t point = 0; point < normals.size(); ++point) {
            if (fabric_.inverse_masses()[point] == 0) continue;
            const Vector relative = state.velocities[point] - wind,
                         across = normals[point] * glm::dot(normals[point], relative);
            const double loss = grip * glm::length(relative);
            state.velocities[point] = wind + across / (1 + loss) + (relative - across) / (1 + kDragAlong * loss);
        }
    }

    void move(const Surroundings& from, const Surroundings& to, double moment, SolverState& state) const {
        const std::vector<Contact> contacts = body_.contacts(from.body, to.body, state.positions);
        const int steps = std::max(1, static_cast<int>(std::lround(moment * steps_a_second_)));
        const double seconds = moment / steps;
        Vectors &points = state.positions, before;
        for (int step = 1; step <= steps; ++step) {
            const double share = 1.0 * step / steps;
            before = points;
            coast(from.skinned, to.skinned, share, seconds, state);
            fabric_.constrain(seconds, points);
            for (size_t index = 0; index < from.capsules.size(); ++index) {
                const Capsule &first = from.capsules[index], &last = to.capsules[index];
                collide(mixed(first, last, (step - 1.0) / steps), mixed(first, last, share), seconds, before, points);
            }
            for (const Contact& contact : contacts) {
                const double depth =
                    glm::dot(glm::mix(contact.from, contact.to, share) - points[contact.point], contact.normal);
                if (depth > 0)
                    push_out(contact.normal, depth, (contact.to - contact.from) / (1.0 * steps), seconds,
                             before[contact.point], points[contact.point]);
            }
            for (size_t point = 0; point < points.size(); ++point)
                state.velocities[point] = (points[point] - before[point]) * (1 / seconds);
        }
    }

    // Gravity and the pins.
    void coast(const Vectors& from, const Vectors& to, double share, double seconds, SolverState& state) const {
        const Vector fall = up_of(rig_.space) * (-settings_.gravity * seconds);
        for (size_t point = 0; point < from.size(); ++point) {
            Vector& position = state.positions[point];
            position += (state.velocities[point] + fall) * seconds;
            const double pin = fabric_.inverse_masses()[point] == 0 ? 1 : garment_.pins[point];
            if (pin == 0) continue;
            const double turn = 2 * std::numbers::pi * kHalfPinHertz * seconds * pin;
            position = glm::mix(position, glm::mix(from[point], to[point], share),
                                turn * turn / (turn * turn + (1 - pin) * (1 - pin)));
        }
    }

    void collide(const Capsule& was, const Capsule& capsule, double seconds, Vectors& before, Vectors& points) const {
        const double length = glm::distance(capsule.from, capsule.to);
        for (size_t point = 0; point < points.size(); ++point) {
            const Vector core = nearest_on_segment(capsule.from, capsule.to, points[point]),
                         away = points[point] - core;
            const double square = glm::dot(away, away);
            if (square >= capsule.radius * capsule.radius || square == 0 || fabric_.inverse_masses()[point] == 0)
                continue;
            const double distance = std::sqrt(square),
                         along = length > 0 ? glm::distance(core, capsule.from) / length : 0;
            push_out(away / distance, capsule.radius - distance, core - glm::mix(was.from, was.to, along), seconds,
                     before[point], points[point]);
        }
    }

    // `carried` is how far the obstacle moved in this step.
    void push_out(const Vector& normal, double depth, const Vector& carried, double seconds, Vector& before,
                  Vector& point) const {
        const Vector relative = point - before - carried;
        const double approach = -glm::dot(relative, normal),
                     pressed = std::min(depth, std::max(approach, 0.0) + kMostEjection * seconds);
        const Vector slip = relative + approach * normal;
        point += normal * depth - slip * std::min(1.0, settings_.friction * pressed / (glm::length(slip) + 1e-30));
        before += normal * (depth - pressed);
    }

    Rig rig_;
    ClothSettings settings_;
    Garment garment_;
    Fabric fabric_;
    Body body_;
    double steps_a_second_ = 0;
};

}  // namespace
}  // namespace supple::cloth

std::unique_ptr<supple::Solver> supple::cloth_solver(const Rig& rig, const ClothSettings& settings) {
    return std::make_unique<cloth::Cloth>(rig, settings);
}
