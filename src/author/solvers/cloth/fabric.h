#pragma once

#include "author/solvers/cloth/constraints.h"
#include "author/solvers/cloth/garment.h"

namespace supple::cloth {

// The cloth's own forces, as position-based constraints that are solved once in each small step (Macklin and others,
// 2019).
class Fabric {
public:
    Fabric(const Garment& garment, const ClothSettings& settings);

    // For each point; 0 where it is pinned.
    const std::vector<double>& inverse_masses() const { return inverse_masses_; }
    double mean_edge() const { return mean_edge_; }

    void constrain(double seconds, Vectors& points) const;
    // Takes this share from the difference of each two neighbours, and keeps their momentum.
    void damp(double share, Vectors& velocities) const;

private:
    void add_springs(const Sheet& sheet, double stretch);
    void add_hinges(const Sheet& sheet, double bending);

    std::vector<double> inverse_masses_;
    std::vector<Springs> springs_;
    std::vector<Hinges> hinges_;
    double mean_edge_ = 0;
};

}  // namespace supple::cloth
