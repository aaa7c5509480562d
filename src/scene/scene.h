#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "scene/node.h"
#include "scene/rig.h"
#include "scene/take.h"

namespace supple {

// An animatable scalar under the name that its file gives it.
struct SceneCurve {
    std::string name;  // may repeat in a scene
    std::string mesh;  // empty where the file does not say
    float value = 0;   // as stored, without any take
};

// A scalar of a node other than its transform, such as a slider of a face's control.
struct Attribute {
    uint32_t node = 0;
    std::string name;
    float value = 0;  // as stored, without any take
};

// One end of the range that a file allows one of a node's angles.
struct RotationLimit {
    uint32_t node = 0;
    int axis = 0;
    bool is_most = false;
    double degrees = 0;
};

// Something in a file that was repaired or left out.
struct Warning {
    std::string code;  // stable snake_case
    std::string message;
};

// All that a rig or animation file holds.
struct Scene {
    std::filesystem::path file;
    std::string format;  // such as "FBX 7400, binary"
    // In a file without meshes it has only its space and the bones of the joints.
    Rig rig;
    std::vector<Node> nodes;
    std::vector<uint32_t> bone_nodes;  // the node that moves each of the rig's bones
    std::vector<uint32_t> mesh_nodes;  // the node of each of its meshes
    std::vector<SceneCurve> curves;    // the rig's curves in their order, then any that drive no mesh of this file
    std::vector<Take> takes;
    size_t default_take = 0;
    double frames_per_second = 30;
    std::vector<Warning> warnings;
    // The format records no units, axes or joint orientations: a rig that plays the file supplies them.
    bool is_bare_skeleton = false;
    std::vector<Attribute> attributes;  // channels count them after the curves
    std::vector<RotationLimit> rotation_limits;
};

}  // namespace supple
