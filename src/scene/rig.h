#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "scene/faces.h"
#include "scene/math.h"
#include "scene/space.h"

namespace supple {

struct Mesh {
    std::string name;
    uint32_t first_vertex = 0;
    uint32_t vertex_count = 0;
    Faces faces;  // corners count from first_vertex
};

// Whatever has a skinning matrix: every joint, and any other node that carries vertices.
struct Bone {
    std::string name;  // unique in the rig
    int parent = -1;   // an earlier bone
    Matrix inverse_bind{1};
};

struct Influence {
    uint32_t bone = 0;
    float weight = 0;
};

// Every vertex has at least one influence, and its weights sum to one.
struct Skin {
    std::vector<uint32_t> starts;  // vertex v owns influences[starts[v]] up to influences[starts[v + 1]]
    std::vector<Influence> influences;
    std::vector<float> dual_quaternion_share;  // 0 to 1 for each vertex; empty when all skinning is linear
};

struct BlendTarget {
    float full_weight = 1;  // the curve's value at which this target is reached
    std::vector<uint32_t> vertices;
    std::vector<Point> offsets;
};

// One target, or several in-betweens by rising weight, added before skinning.
struct BlendShape {
    uint32_t curve = 0;
    std::vector<BlendTarget> targets;
};

// An animated scalar; 1 is a blend shape in full.
struct Curve {
    std::string name;  // unique in the rig
    float rest_value = 0;
};

// All meshes of a character as one list of vertices, in world space at the bind pose.
struct Rig {
    Space space;
    std::vector<Mesh> meshes;
    std::vector<Point> rest;
    std::vector<Bone> bones;
    Skin skin;
    std::vector<Curve> curves;
    std::vector<BlendShape> blend_shapes;
};

struct Pose {
    std::vector<SkinningMatrix> skinning;  // world * inverse bind, for each bone
    std::vector<float> curves;
    // If set, it gives the points that deltas correct, in place of blend shapes and skinning. Safe from several
    // threads.
    std::function<void(std::span<Point>)> base;
};

}  // namespace supple
