#pragma once

#include <map>
#include <vector>

#include "scene/scene.h"

namespace supple {

// The vertices of one mesh that one node moves.
struct Cluster {
    uint32_t node = 0;
    Matrix mesh_to_bone{1};  // both at the time of binding, and invertible
    Matrix bone_to_world{1};
    std::vector<uint32_t> vertices;
    std::vector<float> weights;  // positive
};

// A mesh as files hold it: in the space of its own node, and with its own idea of the bind pose.
struct UnboundMesh {
    uint32_t node = 0;
    std::vector<glm::dvec3> points;
    Faces faces;
    std::vector<Cluster> clusters;
    std::vector<float> dual_quaternion_share;  // empty when linear
    std::vector<BlendShape> blend_shapes;      // of Scene::curves
};

// Fills the rig, bone_nodes and mesh_nodes of a scene that has its nodes and curves. Vertices without weights move
// with their mesh's node. `recorded_bind_pose` places the nodes that no cluster binds, unless it contradicts a
// cluster. Throws Error.
void bind_meshes(Scene& scene, std::vector<UnboundMesh> meshes,
                 const std::map<uint32_t, Matrix>& recorded_bind_pose = {});

}  // namespace supple
