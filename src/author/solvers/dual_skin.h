#pragma once

#include "author/solvers/welded_mesh.h"

namespace supple {

// A welded mesh as dual quaternions skin it, without blend shapes.
struct PosedSkin {
    std::vector<SkinningMatrix> matrices;
    std::vector<Point> points;
};

// Where the solvers of skin begin and end.
class DualSkin {
public:
    // Throws Error.
    explicit DualSkin(const Rig& rig);

    const Rig& rig() const { return rig_; }
    const WeldedMesh& mesh() const { return mesh_; }

    PosedSkin posed(const Pose& pose) const;
    // Gives each vertex its point, with the blend shapes on top.
    void unweld(const Pose& pose, const PosedSkin& solved, std::span<Point> out) const;

private:
    Rig rig_;
    WeldedMesh mesh_;
    Rig welded_;
};

}  // namespace supple
