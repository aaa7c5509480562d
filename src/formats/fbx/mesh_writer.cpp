#include <algorithm>
#include <glm/matrix.hpp>
#include <numeric>
#include <span>

#include "formats/fbx/object_writer.h"
#include "scene/transform.h"

namespace supple::fbx {
namespace {

std::vector<double> numbers_of(const Matrix& matrix) {
    std::vector<double> numbers;
    for (int column = 0; column < 4; ++column)
        for (int row = 0; row < 4; ++row) numbers.push_back(matrix[column][row]);
    return numbers;
}

void append(std::vector<double>& numbers, const glm::dvec3& point) {
    numbers.insert(numbers.end(), {point.x, point.y, point.z});
}

struct Weights {
    std::vector<int32_t> vertices;
    std::vector<double> values;
};

std::vector<Weights> weights_by_bone(const Rig& rig, const Mesh& mesh) {
    std::vector<Weights> weights(rig.bones.size());
    for (uint32_t vertex = 0; vertex < mesh.vertex_count; ++vertex) {
        const uint32_t* range = &rig.skin.starts[mesh.first_vertex + vertex];
        for (uint32_t i = range[0]; i < range[1]; ++i) {
            Weights& of_bone = weights[rig.skin.influences[i].bone];
            of_bone.vertices.push_back(static_cast<int32_t>(vertex));
            of_bone.values.push_back(rig.skin.influences[i].weight);
        }
    }
    return weights;
}

// Each node's world matrix at the bind pose.
std::vector<Matrix> bind_matrices(const Scene& scene) {
    std::vector<Matrix> binds = stored_world_matrices(scene.nodes);
    for (Matrix& bind : binds)
        if (!is_invertible(bind)) bind = Matrix(1);
    for (size_t bone = scene.rig.bones.size(); bone-- > 0;)
        binds[scene.bone_nodes[bone]] = glm::inverse(scene.rig.bones[bone].inverse_bind);
    return binds;
}

void write_bind_pose(ObjectWriter& writer, const std::vector<Matrix>& binds) {
    RecordWriter& out = writer.out;
    writer.open_object("Pose", "Pose", "bind", "BindPose");
    out.add("Type", "BindPose");
    out.add("Version", 100);
    out.add("NbPoseNodes", static_cast<int32_t>(binds.size()));
    for (size_t node = 0; node < binds.size(); ++node) {
        out.open("PoseNode");
        out.add("Node", writer.nodes[node]);
        out.add("Matrix", numbers_of(binds[node]));
        out.close();
    }
    out.close();
}

Id write_channel(ObjectWriter& writer, const Scene& scene, uint32_t curve, const std::vector<double>& percents) {
    const Id channel = writer.open_object("Deformer", "SubDeformer", scene.curves[curve].name, "BlendShapeChannel");
    writer.out.add("Version", 100);
    writer.out.add("DeformPercent", 100.0 * scene.curves[curve].value);
    writer.out.add("FullWeights", percents);
    writer.out.close();
    writer.curves[curve].push_back(channel);
    return channel;
}

struct MeshWriter {
    ObjectWriter& writer;
    const Scene& scene;
    const Mesh& mesh;
    uint32_t node;
    Matrix mesh_to_world;
    Matrix world_to_mesh = glm::inverse(mesh_to_world);
    RecordWriter& out = writer.out;

    void write() {
        const Id geometry = write_geometry();
        write_skin(geometry);
        write_blend_shapes(geometry);
    }

    bool owns(uint32_t vertex) const { return vertex - mesh.first_vertex < mesh.vertex_count; }

    Id write_geometry() {
        std::vector<double> points;
        for (const Point& point : std::span(scene.rig.rest).subspan(mesh.first_vertex, mesh.vertex_count))
            append(points, world_to_mesh * glm::dvec4(point, 1));
        std::vector<int32_t> corners(mesh.faces.corners.begin(), mesh.faces.corners.end());
        size_t end = 0;
        for (const uint32_t size : mesh.faces.sizes) {
            end += size;
            corners[end - 1] = ~corners[end - 1];
        }
        const Id geometry = writer.open_object("Geometry", "Geometry", mesh.name, "Mesh");
        out.add("GeometryVersion", 124);
        out.add("Vertices", points);
        out.add("PolygonVertexIndex", corners);
        out.close();
        writer.connect(geometry, writer.nodes[node]);
        return geometry;
    }

    void write_skinning_type() {
        const std::vector<float>& all = scene.rig.skin.dual_quaternion_share;
        const auto shares = all.empty() ? std::span(all) : std::span(all).subspan(mesh.first_vertex, mesh.vertex_count);
        const auto all_are = [&](float value) { return std::ranges::count(shares, value) == std::ssize(shares); };
        out.add("SkinningType", all_are(0) ? "Linear" : all_are(1) ? "DualQuaternion" : "Blend");
        if (all_are(0) || all_are(1)) return;
        std::vector<int32_t> vertices(shares.size());
        std::iota(vertices.begin(), vertices.end(), 0);
        out.add("Indexes", vertices);
        out.add("BlendWeights", std::vector<double>(shares.begin(), shares.end()));
    }

    void write_skin(Id geometry) {
        std::vector<Weights> weights = weights_by_bone(scene.rig, mesh);
        // Vertices that only the mesh's own node moves are those that a file leaves without weights.
        const auto own = std::ranges::find(scene.bone_nodes, node);
        if (own != scene.bone_nodes.end()) {
            Weights& of_own = weights[own - scene.bone_nodes.begin()];
            if (std::ranges::count(of_own.values, 1.0) == std::ssize(of_own.values)) of_own = {};
        }
        if (std::ranges::all_of(weights, [](const Weights& of_bone) { return of_bone.values.empty(); })) return;

        const Id skin = writer.open_object("Deformer", "Deformer", mesh.name, "Skin");
        out.add("Version", 101);
        write_skinning_type();
        out.close();
        writer.connect(skin, geometry);
        for (size_t index = 0; index < weights.size(); ++index) {
            if (weights[index].values.empty()) continue;
            const Bone& bone = scene.rig.bones[index];
            const Id cluster = writer.open_object("Deformer", "SubDeformer", bone.name, "Cluster");
            out.add("Version", 100);
            out.add("Indexes", weights[index].vertices);
            out.add("Weights", weights[index].values);
            out.add("Transform", numbers_of(bone.inverse_bind * mesh_to_world));
            out.add("TransformLink", numbers_of(glm::inverse(bone.inverse_bind)));
            out.close();
            writer.connect(cluster, skin);
            writer.connect(writer.nodes[scene.bone_nodes[index]], cluster);
        }
    }

    Id write_target(const BlendTarget& target, const std::string& name) {
        std::vector<int32_t> vertices;
        std::vector<double> offsets;
        for (size_t i = 0; i < target.vertices.size(); ++i) {
            if (!owns(target.vertices[i])) continue;
            vertices.push_back(static_cast<int32_t>(target.vertices[i] - mesh.first_vertex));
            append(offsets, world_to_mesh * glm::dvec4(target.offsets[i], 0));
        }
        const Id shape = writer.open_object("Geometry", "Geometry", name, "Shape");
        out.add("Version", 100);
        out.add("Indexes", vertices);
        out.add("Vertices", offsets);
        out.close();
        return shape;
    }

    // A shape that moves nothing stays with the mesh that its curve names.
    bool has(const BlendShape& shape) const {
        bool moves_any = false;
        for (const BlendTarget& target : shape.targets) {
            if (std::ranges::any_of(target.vertices, [&](uint32_t vertex) { return owns(vertex); })) return true;
            moves_any |= !target.vertices.empty();
        }
        return !moves_any && scene.curves[shape.curve].mesh == scene.nodes[node].name;
    }

    void write_blend_shapes(Id geometry) {
        Id deformer = 0;
        for (const BlendShape& shape : scene.rig.blend_shapes) {
            if (!has(shape)) continue;
            if (deformer == 0) {
                deformer = writer.open_object("Deformer", "Deformer", mesh.name, "BlendShape");
                out.add("Version", 100);
                out.close();
                writer.connect(deformer, geometry);
            }
            std::vector<double> percents;
            percents.reserve(shape.targets.size());
            for (const BlendTarget& target : shape.targets) percents.push_back(100.0 * target.full_weight);
            const Id channel = write_channel(writer, scene, shape.curve, percents);
            writer.connect(channel, deformer);
            for (const BlendTarget& target : shape.targets)
                writer.connect(write_target(target, scene.curves[shape.curve].name), channel);
        }
    }
};

}  // namespace

void write_meshes(ObjectWriter& writer, const Scene& scene) {
    writer.curves.resize(scene.curves.size());
    const std::vector<Matrix> binds = bind_matrices(scene);
    if (!scene.rig.meshes.empty()) write_bind_pose(writer, binds);
    for (size_t mesh = 0; mesh < scene.rig.meshes.size(); ++mesh) {
        const uint32_t node = scene.mesh_nodes[mesh];
        MeshWriter{writer, scene, scene.rig.meshes[mesh], node, binds[node]}.write();
    }
    for (uint32_t curve = 0; curve < scene.curves.size(); ++curve)
        if (writer.curves[curve].empty()) write_channel(writer, scene, curve, {});
}

}  // namespace supple::fbx
