#include "learn/physics/mirror.h"

#include <algorithm>
#include <glm/matrix.hpp>

#include "scene/bounds.h"

namespace supple::learn {
namespace {

// In thousandths of the mesh's size.
constexpr float kVertexTolerance = 1, kJointTolerance = 5;
constexpr float kMostUneven = 0.2F;

Point flip(const Mirror& mirror, Point point) {
    point[mirror.axis] = 2 * mirror.middle - point[mirror.axis];
    return point;
}

bool match_vertices(const Rig& rig, const Examples& examples, Mirror& mirror) {
    // No mesh has many vertices in a plane across this.
    const auto key_of = [](const Point& point) { return glm::dot(point, Point(0.5271F, 0.6439F, 0.5546F)); };
    std::vector<std::pair<float, uint32_t>> keys;
    for (uint32_t vertex = 0; vertex < rig.rest.size(); ++vertex) {
        if (!examples.surface.is_copy(vertex)) keys.emplace_back(key_of(rig.rest[vertex]), vertex);
    }
    std::ranges::sort(keys);
    const float tolerance = kVertexTolerance * examples.unit;
    for (const Point& point : rig.rest) {
        const Point image = flip(mirror, point);
        std::pair nearest(tolerance, UINT32_MAX);
        for (auto other = std::ranges::lower_bound(keys, std::pair(key_of(image) - tolerance, 0U));
             other != keys.end() && other->first <= key_of(image) + nearest.first; ++other)
            nearest = std::min(nearest, {glm::distance(rig.rest[other->second], image), other->second});
        if (nearest.second == UINT32_MAX) return false;
        mirror.vertices.push_back(nearest.second);
    }
    return true;
}

// A bone with two candidates, as twist bones on one joint have, gets none.
void match_bones(const Rig& rig, float tolerance, Mirror& mirror) {
    std::vector<Point> joints;
    for (const Bone& bone : rig.bones) joints.emplace_back(glm::inverse(bone.inverse_bind)[3]);
    for (size_t bone = 0; bone < joints.size(); ++bone) {
        const int parent = rig.bones[bone].parent;
        std::vector<int> twins;
        for (int other = 0; other < std::ssize(joints) && (parent < 0 || mirror.bones[parent] >= 0); ++other) {
            if (rig.bones[other].parent == (parent < 0 ? -1 : mirror.bones[parent]) &&
                glm::distance(joints[other], flip(mirror, joints[bone])) <= tolerance)
                twins.push_back(other);
        }
        const bool is_alone = std::ranges::count(rig.bones, parent, &Bone::parent) == 1;
        const bool is_trunk = is_alone && (parent < 0 || mirror.bones[parent] == parent);
        mirror.bones.push_back(is_trunk ? static_cast<int>(bone) : twins.size() == 1 ? twins[0] : -1);
    }
}

}  // namespace

Table Mirror::flipped(const TableView& shapes) const {
    Table images(shapes.rows(), shapes.cols());
    for (Index shape = 0; shape < shapes.cols(); ++shape) {
        for (Index row = 0; row < shapes.rows(); ++row) {
            const float delta = shapes(3 * Index{vertices[row / 3]} + row % 3, shape);
            images(row, shape) = row % 3 == axis ? -delta : delta;
        }
    }
    return images;
}

Pose Mirror::flipped(const Pose& pose) const {
    glm::mat4 plane(1);
    plane[axis][axis] = -1;
    plane[3][axis] = 2 * middle;
    Pose image = {pose.skinning, pose.curves};
    for (size_t bone = 0; bone < bones.size(); ++bone) {
        if (bones[bone] >= 0) image.skinning[bone] = plane * glm::mat4(pose.skinning[bones[bone]]) * plane;
    }
    return image;
}

bool Mirror::suits(const Column& mean, const Column& spreads) const {
    const float most = kMostUneven * spreads.norm();
    return (spreads - spreads(vertices)).norm() <= most && (mean - flipped(mean)).norm() <= 3 * most;
}

std::vector<Mirror> find_mirrors(const Rig& rig, const Examples& examples) {
    const Bounds bounds = bounds_of(rig.rest);
    std::vector<Mirror> mirrors;
    for (const Axis level : {rig.space.right, rig.space.front}) {
        const int axis = static_cast<int>(level) / 2;
        Mirror mirror = {axis, static_cast<float>(bounds.low[axis] + bounds.high[axis]) / 2};
        if (!match_vertices(rig, examples, mirror)) continue;
        match_bones(rig, kJointTolerance * examples.unit, mirror);
        mirrors.push_back(std::move(mirror));
    }
    return mirrors;
}

}  // namespace supple::learn
