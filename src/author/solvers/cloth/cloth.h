#pragma once

#include <memory>
#include <optional>

#include "author/solvers/solver.h"

namespace supple {

// A capsule whose ends are curves, in the rig's units and axes. A sphere has both in one place.
struct Collider {
    uint32_t from_curve = 0, to_curve = 0;  // each the first of three
    float radius = 0;
    int bone = -1;  // that carries it
};

struct ClothSettings {
    // Masks, for each vertex. What is not cloth is skinned.
    std::vector<float> cloth;     // empty: all
    std::vector<float> pins;      // empty: the top of each loose piece, or the border of a level one
    std::vector<float> obstacle;  // empty: the limbs that wear it, and all of other skeletons

    double density = 0.2;     // kg/m²
    double stretch = 2000;    // N/m
    double bending = 50;      // µN m
    double damping = 10;      // the rate at which neighbours come to one velocity, a second
    double drag = 1;          // the coefficient of air across it
    double friction = 0.3;    // Coulomb's coefficient
    double thickness = 8e-3;  // m: the gap that it keeps
    double gravity = 9.81;    // m/s²
    double settle = 1.5;      // s, before a run
    std::optional<double> steps_a_second;

    std::optional<uint32_t> wind_curve;  // the first of three, in m/s along the rig's axes
    std::vector<Collider> colliders;
};
SUPPLE_FIELDS(ClothSettings, cloth, pins, obstacle, density, stretch, bending, damping, drag, friction, thickness,
              gravity, settle, steps_a_second, wind_curve, colliders)

// Throws Error.
std::unique_ptr<Solver> cloth_solver(const Rig& rig, const ClothSettings& settings);

}  // namespace supple
