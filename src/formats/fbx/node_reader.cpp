#include <algorithm>

#include "formats/fbx/conventions.h"
#include "formats/fbx/reading.h"

namespace supple::fbx {
namespace {

Node read_node(const Object& model, int parent) {
    const Properties& properties = model.properties;
    Node node{model.name, parent, model.subclass == "LimbNode" || model.subclass == "Limb" || model.subclass == "Root"};
    node.placement = {properties.vector("Lcl Translation"), properties.vector("Lcl Rotation"),
                      properties.vector("Lcl Scaling", 1)};
    node.scale_inheritance = kScaleInheritances[properties.choice("InheritType", kScaleInheritances.size(), 1)];
    node.rotation_offset = properties.vector("RotationOffset");
    node.rotation_pivot = properties.vector("RotationPivot");
    node.scale_offset = properties.vector("ScalingOffset");
    node.scale_pivot = properties.vector("ScalingPivot");
    if (properties.integer("RotationActive", 1) != 0 && properties.integer("RotationSpaceForLimitOnly", 0) == 0) {
        // A seventh order, "spheric", turns as XYZ does.
        node.rotation_order = static_cast<RotationOrder>(properties.choice("RotationOrder", 7, 0) % 6);
        node.pre_rotation_degrees = properties.vector("PreRotation");
        node.post_rotation_degrees = properties.vector("PostRotation");
    }
    return node;
}

void read_limits(const Properties& properties, uint32_t node, Scene& scene) {
    for (const bool is_most : {false, true}) {
        const std::string name = is_most ? "RotationMax" : "RotationMin";
        for (int axis = 0; axis < 3; ++axis) {
            if (properties.integer(name + "XYZ"[axis], 0) != 0)
                scene.rotation_limits.push_back({node, axis, is_most, properties.vector(name)[axis]});
        }
    }
}

const Object* parent_of(const Document& document, const Object& model) {
    const Object* parent = nullptr;
    for (const Link& link : model.destinations) {
        if (!link.property.empty() || !link.object->is("Model")) continue;
        if (parent != nullptr) document.fail(model.record, "has two parents");
        parent = link.object;
    }
    if (parent == nullptr && !model.is_at_root && model.has_lost_destination)
        document.fail(model.record, "has a parent that is not in the file");
    return parent;
}

}  // namespace

void read_nodes(Reading& reading) {
    std::unordered_map<const Object*, std::vector<const Object*>> children;
    for (const Object& object : reading.objects.all())
        if (object.is("Model")) children[parent_of(reading.document, object)].push_back(&object);

    // Depth first, with siblings in the file's order.
    std::vector<std::pair<const Object*, int>> pending;
    const auto queue_children = [&](const Object* parent, int index) {
        const auto& list = children[parent];
        for (auto child = list.rbegin(); child != list.rend(); ++child) pending.emplace_back(*child, index);
    };
    queue_children(nullptr, -1);
    while (!pending.empty()) {
        const auto [model, parent] = pending.back();
        pending.pop_back();
        const auto index = static_cast<uint32_t>(reading.models.size());
        reading.nodes[model] = index;
        reading.models.push_back(model);
        reading.scene.nodes.push_back(read_node(*model, parent));
        read_limits(model->properties, index, reading.scene);
        queue_children(model, static_cast<int>(index));
    }
    for (const Object& object : reading.objects.all())
        if (object.is("Model") && !reading.nodes.contains(&object))
            reading.document.fail(object.record, "has parents that form a cycle");
}

}  // namespace supple::fbx
