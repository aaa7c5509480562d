#include <fmt/core.h>

#include <algorithm>
#include <glm/matrix.hpp>
#include <utility>

#include "base/error.h"
#include "formats/fbx/reading.h"
#include "scene/binding.h"
#include "scene/names.h"
#include "scene/transform.h"

namespace supple::fbx {
namespace {

constexpr size_t kMostVertices = 50'000'000;

class MeshReader {
public:
    explicit MeshReader(Reading& reading)
        : reading_(reading),
          document_(reading.document),
          scene_(reading.scene),
          stored_(stored_world_matrices(scene_.nodes)) {}

    void read() {
        read_bind_poses();
        std::vector<UnboundMesh> meshes;
        size_t vertex_count = 0;
        for (uint32_t node = 0; node < reading_.models.size(); ++node) {
            for (const Object* geometry : reading_.models[node]->sources_of("Geometry", "Mesh")) {
                UnboundMesh mesh = read_mesh(node, *geometry);
                vertex_count += mesh.points.size();
                if (vertex_count > kMostVertices)
                    document_.fail(geometry->record, fmt::format("passes the limit of {} vertices", kMostVertices));
                if (!mesh.points.empty()) meshes.push_back(std::move(mesh));
            }
        }
        bind_meshes(scene_, std::move(meshes), bind_pose_);
        // An animation file may keep a blend shape's channel without its mesh or targets.
        for (const auto& [channel, mesh] : bare_channels_) curve_of(*channel, mesh);
        for (const Object& object : reading_.objects.all())
            if (object.is("Deformer", "BlendShapeChannel")) curve_of(object, "");
    }

private:
    // Instances read the same objects again, so every visit counts towards the limit on memory.
    std::vector<const Object*> sources(const Object& object, std::string_view class_name,
                                       std::string_view subclass = "") const {
        document_.spend(object.record.offset, 512 * (object.sources.size() + 1) + 16 * object.record.children.size());
        return object.sources_of(class_name, subclass);
    }

    template <class Number>
    std::vector<Number> optional_array(const Object& object, std::string_view name) const {
        const Record* record = object.record.find(name);
        return record == nullptr ? std::vector<Number>() : document_.array<Number>(*record);
    }

    std::vector<glm::dvec3> read_points(const Object& object) const {
        const auto numbers = optional_array<double>(object, "Vertices");
        if (numbers.size() % 3 != 0) document_.fail(object.record, "has coordinates that do not come in threes");
        std::vector<glm::dvec3> points(numbers.size() / 3);
        for (size_t i = 0; i < points.size(); ++i) points[i] = {numbers[3 * i], numbers[3 * i + 1], numbers[3 * i + 2]};
        return points;
    }

    uint32_t checked_vertex(const Object& object, int32_t index, const UnboundMesh& mesh) const {
        if (index < 0 || static_cast<size_t>(index) >= mesh.points.size())
            document_.fail(object.record, fmt::format("names vertex {} of {}, which has {}", index, name_of(mesh),
                                                      mesh.points.size()));
        return index;
    }

    std::vector<uint32_t> read_indices(const Object& object, size_t value_count, const UnboundMesh& mesh) const {
        std::vector<uint32_t> vertices;
        for (const int32_t index : optional_array<int32_t>(object, "Indexes"))
            vertices.push_back(checked_vertex(object, index, mesh));
        if (vertices.size() != value_count)
            document_.fail(object.record, fmt::format("has {} values for {} vertices of {}", value_count,
                                                      vertices.size(), name_of(mesh)));
        return vertices;
    }

    Matrix read_matrix(const Record& record) const {
        const auto numbers = document_.array<double>(record);
        if (numbers.size() != 16) document_.fail(record, "is not a matrix of 16 numbers");
        Matrix matrix(1);
        for (int column = 0; column < 4; ++column)
            for (int row = 0; row < 3; ++row) matrix[column][row] = numbers[4 * column + row];
        return matrix;
    }

    std::string name_of(const UnboundMesh& mesh) const { return quote(scene_.nodes[mesh.node].name); }

    void read_bind_poses() {
        for (const Object& pose : reading_.objects.all()) {
            if (!pose.is("Pose", "BindPose")) continue;
            for (const Record& entry : pose.record.children) {
                if (entry.name != "PoseNode") continue;
                const auto node =
                    reading_.nodes.find(reading_.objects.find(document_.integer(document_.child(entry, "Node"))));
                if (node != reading_.nodes.end())
                    bind_pose_.emplace(node->second, read_matrix(document_.child(entry, "Matrix")));
            }
        }
    }

    // A negative index closes its polygon.
    void read_faces(const Object& geometry, UnboundMesh& mesh) const {
        uint32_t size = 0;
        for (const int32_t index : optional_array<int32_t>(geometry, "PolygonVertexIndex")) {
            mesh.faces.corners.push_back(checked_vertex(geometry, index < 0 ? ~index : index, mesh));
            ++size;
            if (index < 0) mesh.faces.sizes.push_back(std::exchange(size, 0));
        }
        if (size != 0)
            document_.fail(geometry.record, fmt::format("leaves the last polygon of {} open", name_of(mesh)));
    }

    // False if the cluster has none, and the bind pose record or the stored pose stands in.
    bool read_bind_matrices(const Object& object, const UnboundMesh& mesh, Cluster& cluster) const {
        const auto fallback = [&](uint32_t node) {
            return bind_pose_.contains(node) ? bind_pose_.at(node) : stored_[node];
        };
        const Record *link = object.record.find("TransformLink"), *transform = object.record.find("Transform");
        cluster.bone_to_world = link != nullptr ? read_matrix(*link) : fallback(cluster.node);
        cluster.mesh_to_bone =
            transform != nullptr ? read_matrix(*transform) : glm::inverse(cluster.bone_to_world) * fallback(mesh.node);
        return transform != nullptr;
    }

    void read_weights(const Object& object, const UnboundMesh& mesh, Cluster& cluster) const {
        const auto weights = optional_array<float>(object, "Weights");
        const auto vertices = read_indices(object, weights.size(), mesh);
        for (size_t i = 0; i < weights.size(); ++i) {
            if (weights[i] <= 0) continue;
            cluster.vertices.push_back(vertices[i]);
            cluster.weights.push_back(weights[i]);
        }
    }

    [[noreturn]] void refuse_skin(const UnboundMesh& mesh, const std::string& cause, const std::string& fix) const {
        throw Error("fbx_unsupported_skin",
                    fmt::format("the skin of {} in {} cannot be used", name_of(mesh), to_text(scene_.file)), cause,
                    fix);
    }

    void read_clusters(const Object& skin, UnboundMesh& mesh) {
        bool guessed = false;
        for (const Object* object : sources(skin, "Deformer", "Cluster")) {
            Cluster cluster;
            read_weights(*object, mesh, cluster);
            const auto joints = sources(*object, "Model");
            if (joints.empty() && cluster.weights.empty()) continue;
            if (joints.size() != 1)
                refuse_skin(mesh, fmt::format("One set of its weights belongs to {} joints.", joints.size()),
                            "Export the whole skeleton with the mesh.");
            const Record* mode = object->record.find("Mode");
            if (mode != nullptr && document_.text(*mode) == "Additive")
                refuse_skin(mesh, "Its clusters are additive.", "Bind it again with normalised weights.");
            cluster.node = reading_.nodes.at(joints[0]);
            guessed |= !read_bind_matrices(*object, mesh, cluster) && !cluster.weights.empty();
            if (is_invertible(cluster.bone_to_world) && is_invertible(cluster.mesh_to_bone)) {
                mesh.clusters.push_back(std::move(cluster));
            } else if (!cluster.weights.empty()) {
                refuse_skin(mesh, fmt::format("It was bound to {} at a scale of zero.", quote(joints[0]->name)),
                            "Bind it again.");
            }
        }
        if (guessed)
            scene_.warnings.push_back(
                {"bind_pose_guessed",
                 fmt::format(
                     "the skin of {} has no bind matrices; the file's bind pose, or else its stored pose, stands in",
                     name_of(mesh))});
    }

    void read_skinning_type(const Object& skin, UnboundMesh& mesh) const {
        const Record* record = skin.record.find("SkinningType");
        const std::string type = record == nullptr ? "Linear" : document_.text(*record);
        if (type == "Linear" || type == "Rigid") return;
        if (type != "DualQuaternion" && type != "Blend") document_.fail(*record, "is no kind of skinning");
        mesh.dual_quaternion_share.assign(mesh.points.size(), type == "Blend" ? 0 : 1);
        const auto shares = optional_array<float>(skin, "BlendWeights");
        if (type != "Blend" || shares.empty()) return;
        const bool is_dense = skin.record.find("Indexes") == nullptr && shares.size() == mesh.points.size();
        const auto vertices = is_dense ? std::vector<uint32_t>() : read_indices(skin, shares.size(), mesh);
        for (size_t i = 0; i < shares.size(); ++i)
            mesh.dual_quaternion_share[is_dense ? i : vertices[i]] = std::clamp(shares[i], 0.0F, 1.0F);
    }

    void read_skin(const Object& geometry, UnboundMesh& mesh) {
        auto skins = sources(geometry, "Deformer", "Skin");
        std::erase_if(skins, [&](const Object* skin) { return sources(*skin, "Deformer", "Cluster").empty(); });
        if (skins.empty()) return;
        if (skins.size() > 1)
            scene_.warnings.push_back({"extra_skins", fmt::format("{} has {} skins, and only the first is used",
                                                                  name_of(mesh), skins.size())});
        read_clusters(*skins[0], mesh);
        read_skinning_type(*skins[0], mesh);
    }

    uint32_t curve_of(const Object& channel, std::string_view mesh) {
        const auto [entry, is_new] = reading_.curves.emplace(&channel, static_cast<uint32_t>(scene_.curves.size()));
        if (is_new) {
            const Record* record = channel.record.find("DeformPercent");
            const double percent =
                channel.properties.real("DeformPercent", record == nullptr ? 0 : document_.real(*record));
            scene_.curves.push_back({channel.name, std::string(mesh), static_cast<float>(percent / 100)});
        }
        return entry->second;
    }

    void read_channel(const Object& channel, const glm::dmat3& geometric, UnboundMesh& mesh) {
        const auto shapes = sources(channel, "Geometry", "Shape");
        if (shapes.empty() || mesh.points.empty()) {
            bare_channels_.emplace_back(&channel, scene_.nodes[mesh.node].name);
            return;
        }
        // Blender writes a weight for each vertex here instead.
        auto percents = optional_array<float>(channel, "FullWeights");
        if (shapes.size() == 1 && (percents.size() != 1 || percents[0] == 0 || is_from_blender())) percents = {100};
        if (percents.size() != shapes.size())
            document_.fail(channel.record,
                           fmt::format("has {} full weights for {} targets", percents.size(), shapes.size()));

        BlendShape shape{curve_of(channel, scene_.nodes[mesh.node].name), {}};
        for (size_t i = 0; i < shapes.size(); ++i) {
            document_.spend(channel.record.offset, 16 * shapes[i]->record.children.size());
            BlendTarget& target = shape.targets.emplace_back(BlendTarget{percents[i] / 100});
            for (const glm::dvec3& offset : read_points(*shapes[i])) target.offsets.emplace_back(geometric * offset);
            target.vertices = read_indices(*shapes[i], target.offsets.size(), mesh);
        }
        std::ranges::stable_sort(shape.targets, {}, &BlendTarget::full_weight);
        mesh.blend_shapes.push_back(std::move(shape));
    }

    bool is_from_blender() const {
        const Record* creator = document_.root().find("Creator");
        return creator != nullptr && !creator->values.empty() && creator->values[0].bytes.starts_with("Blender");
    }

    UnboundMesh read_mesh(uint32_t node, const Object& geometry) {
        // The geometric transform moves a node's mesh, and not its children.
        const Properties& properties = reading_.models[node]->properties;
        const Placement offset{properties.vector("GeometricTranslation"), properties.vector("GeometricRotation"),
                               properties.vector("GeometricScaling", 1)};
        const Matrix geometric = place(Node(), offset, {}).matrix;

        UnboundMesh mesh{node, read_points(geometry)};
        for (glm::dvec3& point : mesh.points) point = geometric * glm::dvec4(point, 1);
        read_faces(geometry, mesh);
        read_skin(geometry, mesh);
        for (const Object* deformer : sources(geometry, "Deformer", "BlendShape"))
            for (const Object* channel : sources(*deformer, "Deformer", "BlendShapeChannel"))
                read_channel(*channel, glm::dmat3(geometric), mesh);
        return mesh;
    }

    Reading& reading_;
    const Document& document_;
    Scene& scene_;
    std::vector<Matrix> stored_;
    std::map<uint32_t, Matrix> bind_pose_;
    std::vector<std::pair<const Object*, std::string_view>> bare_channels_;
};

}  // namespace

void read_meshes(Reading& reading) { MeshReader(reading).read(); }

}  // namespace supple::fbx
