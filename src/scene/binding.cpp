#include "scene/binding.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/matrix.hpp>
#include <numeric>

#include "base/error.h"
#include "base/text.h"
#include "scene/names.h"
#include "scene/transform.h"

namespace supple {
namespace {

// Files store bind matrices in single precision at worst.
constexpr double kRelativeTolerance = 2e-5;

// For each node, its world matrices at the bind pose. Each becomes a bone: more than one where meshes disagree.
using Binds = std::vector<std::vector<Matrix>>;

// The largest coordinate of a mesh on each axis.
glm::dvec3 reach_of(const UnboundMesh& mesh) {
    glm::dvec3 reach(0);
    for (const glm::dvec3& point : mesh.points) reach = glm::max(reach, glm::abs(point));
    return reach;
}

bool move_alike(const Matrix& a, const Matrix& b, const glm::dvec3& reach) {
    double size = glm::length(glm::dvec3(a[3])), difference = glm::distance(a[3], b[3]);
    for (int axis = 0; axis < 3; ++axis) {
        size += reach[axis] * glm::length(a[axis]);
        difference += reach[axis] * glm::distance(a[axis], b[axis]);
    }
    return difference <= kRelativeTolerance * size;
}

struct BindChoice {
    uint32_t node = 0, variant = 0;
};

struct MeshBinding {
    Matrix mesh_to_world{1};
    std::vector<BindChoice> clusters;
    std::vector<double> weight_sums;  // for each vertex
    BindChoice own;                   // for vertices without weights

    bool is_skinned() const { return !clusters.empty(); }
};

BindChoice choose_bind(Binds& binds, uint32_t node, const Matrix& mesh_to_bone, const Matrix& mesh_to_world,
                       const glm::dvec3& reach) {
    std::vector<Matrix>& known = binds[node];
    // Looking no further back keeps a file with countless disagreeing clusters from taking quadratic time.
    const size_t searched = std::min<size_t>(known.size(), 64);
    for (uint32_t variant = 0; variant < searched; ++variant)
        if (move_alike(mesh_to_world, known[variant] * mesh_to_bone, reach)) return {node, variant};
    known.push_back(mesh_to_world * glm::inverse(mesh_to_bone));
    return {node, static_cast<uint32_t>(known.size() - 1)};
}

// A mesh that was bound while the whole character stood elsewhere joins the meshes before it.
Matrix mesh_at_bind(const Binds& binds, std::span<const Cluster> clusters) {
    for (const Cluster& cluster : clusters)
        if (!binds[cluster.node].empty()) return binds[cluster.node][0] * cluster.mesh_to_bone;
    return clusters[0].bone_to_world * clusters[0].mesh_to_bone;
}

// Puts the clusters that have weights first, and binds those.
MeshBinding bind_skin(Binds& binds, UnboundMesh& mesh) {
    MeshBinding binding;
    binding.weight_sums.resize(mesh.points.size());
    const auto empty = std::stable_partition(mesh.clusters.begin(), mesh.clusters.end(),
                                             [](const Cluster& cluster) { return !cluster.weights.empty(); });
    const std::span<const Cluster> clusters(mesh.clusters.begin(), empty);
    if (clusters.empty()) return binding;

    const glm::dvec3 reach = reach_of(mesh);
    binding.mesh_to_world = mesh_at_bind(binds, clusters);
    for (const Cluster& cluster : clusters) {
        binding.clusters.push_back(
            choose_bind(binds, cluster.node, cluster.mesh_to_bone, binding.mesh_to_world, reach));
        for (size_t i = 0; i < cluster.vertices.size(); ++i)
            binding.weight_sums[cluster.vertices[i]] += cluster.weights[i];
    }
    if (std::ranges::count(binding.weight_sums, 0.0) > 0)
        binding.own = choose_bind(binds, mesh.node, Matrix(1), binding.mesh_to_world, reach);
    return binding;
}

bool agrees_with_clusters(const std::map<uint32_t, Matrix>& recorded, const Binds& binds) {
    bool compared = false;
    for (const auto& [node, matrix] : recorded) {
        if (!is_invertible(matrix)) return false;
        if (binds[node].empty()) continue;
        if (!move_alike(matrix, binds[node][0], glm::dvec3(1))) return false;
        compared = true;
    }
    return compared;
}

// Nodes that no cluster binds keep their stored place relative to the nearest bound node above them.
void bind_the_rest(const Scene& scene, const std::vector<bool>& is_bone, const std::map<uint32_t, Matrix>& recorded,
                   Binds& binds) {
    const bool trust_record = agrees_with_clusters(recorded, binds);
    const std::vector<Matrix> stored = stored_world_matrices(scene.nodes);
    std::vector<Matrix> stored_to_bind(scene.nodes.size(), Matrix(1));
    for (uint32_t node = 0; node < scene.nodes.size(); ++node) {
        if (scene.nodes[node].parent >= 0) stored_to_bind[node] = stored_to_bind[scene.nodes[node].parent];
        if (binds[node].empty() && is_bone[node]) {
            const Matrix bind =
                trust_record && recorded.contains(node) ? recorded.at(node) : stored_to_bind[node] * stored[node];
            // A node that is hidden by a scale of zero still has to be bound somewhere.
            binds[node].push_back(is_invertible(bind) ? bind : Matrix(1));
        }
        if (!binds[node].empty() && is_invertible(stored[node]))
            stored_to_bind[node] = binds[node][0] * glm::inverse(stored[node]);
    }
}

// Returns each node's first bone; its other bones follow that one, as its children.
std::vector<uint32_t> add_bones(Scene& scene, const Binds& binds) {
    std::vector<uint32_t> first_bones(scene.nodes.size());
    std::vector<int> nearest_bones(scene.nodes.size(), -1);
    std::vector<Bone>& bones = scene.rig.bones;
    for (uint32_t node = 0; node < scene.nodes.size(); ++node) {
        if (scene.nodes[node].parent >= 0) nearest_bones[node] = nearest_bones[scene.nodes[node].parent];
        first_bones[node] = static_cast<uint32_t>(bones.size());
        for (const Matrix& bind : binds[node]) {
            bones.push_back({scene.nodes[node].name, nearest_bones[node], glm::inverse(bind)});
            scene.bone_nodes.push_back(node);
            nearest_bones[node] = static_cast<int>(first_bones[node]);
        }
    }
    // Joints choose first, so that a mesh of the same name never renames one.
    UniqueNames names;
    for (const bool joints : {true, false})
        for (size_t bone = 0; bone < bones.size(); ++bone)
            if (scene.nodes[scene.bone_nodes[bone]].is_joint == joints)
                bones[bone].name = names.claim(bones[bone].name);
    return first_bones;
}

void add_influences(Skin& skin, const UnboundMesh& mesh, const MeshBinding& binding,
                    const std::vector<uint32_t>& first_bones) {
    const auto bone_of = [&](const BindChoice& choice) { return first_bones[choice.node] + choice.variant; };
    std::vector<std::pair<uint32_t, Influence>> entries;
    for (size_t index = 0; index < binding.clusters.size(); ++index) {
        const Cluster& cluster = mesh.clusters[index];
        for (size_t i = 0; i < cluster.vertices.size(); ++i) {
            const auto weight = static_cast<float>(cluster.weights[i] / binding.weight_sums[cluster.vertices[i]]);
            entries.push_back({cluster.vertices[i], {bone_of(binding.clusters[index]), weight}});
        }
    }
    std::ranges::stable_sort(entries, {}, [](const auto& entry) { return std::pair(entry.first, entry.second.bone); });

    auto entry = entries.begin();
    for (uint32_t vertex = 0; vertex < mesh.points.size(); ++vertex) {
        if (binding.weight_sums[vertex] == 0) skin.influences.push_back({bone_of(binding.own), 1});
        for (; entry != entries.end() && entry->first == vertex; ++entry) {
            if (skin.influences.size() > skin.starts.back() && skin.influences.back().bone == entry->second.bone) {
                skin.influences.back().weight += entry->second.weight;
            } else {
                skin.influences.push_back(entry->second);
            }
        }
        skin.starts.push_back(static_cast<uint32_t>(skin.influences.size()));
    }
}

void warn_of_weights(Scene& scene, const std::string& mesh, const MeshBinding& binding) {
    if (!binding.is_skinned()) return;
    const auto unweighted = std::ranges::count(binding.weight_sums, 0.0);
    const auto uneven =
        std::ranges::count_if(binding.weight_sums, [](double sum) { return sum > 0 && std::abs(sum - 1) > 0.01; });
    if (unweighted > 0)
        scene.warnings.push_back(
            {"unweighted_vertices", fmt::format("{} has {} without skin weights, which its own node moves", quote(mesh),
                                                counted(unweighted, "vertex", "vertices"))});
    if (uneven > 0)
        scene.warnings.push_back(
            {"weights_normalised", fmt::format("the skin weights of {} of {} were scaled to sum to one",
                                               counted(uneven, "vertex", "vertices"), quote(mesh))});
}

void add_mesh(Scene& scene, const std::string& name, UnboundMesh& mesh, const Matrix& mesh_to_world) {
    Rig& rig = scene.rig;
    const auto place = [&](const glm::dvec4& local) {
        const Point point(mesh_to_world * local);
        if (std::isfinite(point.x + point.y + point.z)) return point;
        throw Error("mesh_not_finite",
                    fmt::format("mesh {} of {} is too large to represent", quote(name), to_text(scene.file)), "",
                    "Look for huge coordinates or scales on it and on its parents.");
    };
    const auto first = static_cast<uint32_t>(rig.rest.size());
    rig.meshes.push_back({name, first, static_cast<uint32_t>(mesh.points.size()), std::move(mesh.faces)});
    scene.mesh_nodes.push_back(mesh.node);
    for (const glm::dvec3& point : mesh.points) rig.rest.push_back(place({point, 1}));

    std::vector<float>& shares = rig.skin.dual_quaternion_share;
    if (!mesh.dual_quaternion_share.empty() || !shares.empty()) shares.resize(rig.rest.size());
    if (!shares.empty()) std::ranges::copy(mesh.dual_quaternion_share, shares.begin() + first);

    for (BlendShape& shape : mesh.blend_shapes) {
        for (BlendTarget& target : shape.targets) {
            for (uint32_t& vertex : target.vertices) vertex += first;
            for (Point& offset : target.offsets) offset = place(glm::dvec4(offset, 0));
        }
        rig.blend_shapes.push_back(std::move(shape));
    }
}

void add_curves(Scene& scene) {
    size_t count = 0;
    for (const BlendShape& shape : scene.rig.blend_shapes) count = std::max<size_t>(count, shape.curve + 1);
    const auto curves = std::span(scene.curves).first(count);
    std::map<std::string_view, size_t> uses;
    for (const SceneCurve& curve : curves) ++uses[curve.name];
    UniqueNames names;
    for (const SceneCurve& curve : curves)
        scene.rig.curves.push_back(
            {names.claim(uses[curve.name] > 1 ? curve.mesh + "." + curve.name : curve.name), curve.value});
}

}  // namespace

void bind_meshes(Scene& scene, std::vector<UnboundMesh> meshes, const std::map<uint32_t, Matrix>& recorded_bind_pose) {
    Binds binds(scene.nodes.size());
    std::vector<MeshBinding> bindings;
    bindings.reserve(meshes.size());
    for (UnboundMesh& mesh : meshes) bindings.push_back(bind_skin(binds, mesh));

    std::vector<bool> is_bone;
    for (const Node& node : scene.nodes) is_bone.push_back(node.is_joint);
    for (size_t i = 0; i < meshes.size(); ++i) {
        if (!bindings[i].is_skinned()) is_bone[meshes[i].node] = true;
        for (const Cluster& cluster : meshes[i].clusters) {
            if (!binds[cluster.node].empty() || !scene.nodes[cluster.node].is_joint) continue;
            binds[cluster.node].push_back(bindings[i].is_skinned()
                                              ? bindings[i].mesh_to_world * glm::inverse(cluster.mesh_to_bone)
                                              : cluster.bone_to_world);
        }
    }
    bind_the_rest(scene, is_bone, recorded_bind_pose, binds);
    const std::vector<uint32_t> first_bones = add_bones(scene, binds);

    UniqueNames names;
    if (!meshes.empty()) scene.rig.skin.starts = {0};
    for (size_t i = 0; i < meshes.size(); ++i) {
        MeshBinding& binding = bindings[i];
        if (!binding.is_skinned()) {
            binding.own = {meshes[i].node, 0};
            binding.mesh_to_world = binds[meshes[i].node][0];
        }
        const std::string name = names.claim(scene.nodes[meshes[i].node].name);
        warn_of_weights(scene, name, binding);
        add_influences(scene.rig.skin, meshes[i], binding, first_bones);
        add_mesh(scene, name, meshes[i], binding.mesh_to_world);
    }
    add_curves(scene);
}

}  // namespace supple
