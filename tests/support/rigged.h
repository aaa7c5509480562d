#pragma once

#include <gtest/gtest.h>

#include "measure/game_mesh.h"
#include "support/tube.h"

namespace supple::testing {

// A model on its rig, as an engine would have them.
struct Rigged {
    struct Vertex {
        Point position, normal, tangent;
    };

    Rigged(const std::string& bytes, Rig of)
        : rig(std::move(of)), player(bytes, "model", rig), mesh(make_game_mesh(player)) {
        EXPECT_EQ(instance.create(player.model()), SUPPLE_OK);
    }

    supple_vertex_job job_for(std::vector<Vertex>& vertices) {
        vertices.assign(rig.rest.size(), {Point(NAN), Point(NAN), Point(NAN)});
        scratch.assign(mesh.geometry.scratch_floats(), NAN);
        return {sizeof(supple_vertex_job),
                &vertices[0].position.x,
                &vertices[0].normal.x,
                &vertices[0].tangent.x,
                sizeof(Vertex),
                sizeof(Vertex),
                sizeof(Vertex),
                scratch.data(),
                scratch.size()};
    }

    std::vector<Vertex> deform(const Pose& pose, float seconds = 0) {
        std::vector<Vertex> vertices;
        EXPECT_EQ(mesh.geometry.deform(instance, view_of(pose, seconds), job_for(vertices)), SUPPLE_OK);
        return vertices;
    }

    Rig rig;
    Player player;
    GameMesh mesh;
    runtime::Instance instance;
    std::vector<float> scratch;
};

inline std::vector<Point> each(const std::vector<Rigged::Vertex>& vertices, Point Rigged::Vertex::*member) {
    std::vector<Point> points;
    for (const Rigged::Vertex& vertex : vertices) points.push_back(vertex.*member);
    return points;
}

inline Pose placed(Pose pose, const glm::mat4& placement) {
    for (SkinningMatrix& matrix : pose.skinning) matrix = placement * glm::mat4(matrix);
    return pose;
}

}  // namespace supple::testing
