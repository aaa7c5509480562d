#pragma once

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
    struct Spring {
        std::array<uint32_t, 2> points{};
        double length = 0, compliance = 0;
    };
    struct Hinge {
        std::array<uint32_t, 4> points{};  // the two wings, then the edge
        double cosine = 1, sine = 0, compliance = 0;
    };

    void add_springs(const Sheet& sheet, double stretch);
    void add_hinges(const Sheet& sheet, double bending);
    void solve(const Spring& spring, double per_square_second, Vectors& points) const;
    void solve(const Hinge& hinge, double per_square_second, Vectors& points) const;

    std::vector<double> inverse_masses_;
    // No two of one batch share a point, so their order makes no difference.
    std::vector<std::vector<Spring>> springs_;
    std::vector<std::vector<Hinge>> hinges_;
    double mean_edge_ = 0;
};

}  // namespace supple::cloth
