#include "formats/fbx/writer.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/file.h"
#include "formats/fbx/binary_layout.h"
#include "formats/fbx/conventions.h"
#include "formats/fbx/object_writer.h"

namespace supple::fbx {
namespace {

void write_header(RecordWriter& out) {
    out.open("FBXHeaderExtension");
    out.add("FBXHeaderVersion", 1003);
    out.add("FBXVersion", RecordWriter::kVersion);
    out.add("EncryptionType", 0);
    out.add("Creator", "Supple");
    out.close();
    out.add_identity();
    out.add("Creator", "Supple");
}

void write_settings(RecordWriter& out, const Scene& scene) {
    const Space& space = scene.rig.space;
    out.open("GlobalSettings");
    out.add("Version", 1000);
    out.open("Properties70");
    for (const auto& [name, axis] :
         {std::pair("UpAxis", space.up), {"FrontAxis", space.front}, {"CoordAxis", space.right}}) {
        out.add("P", name, "int", "Integer", "", static_cast<int32_t>(axis) / 2);
        out.add("P", fmt::format("{}Sign", name), "int", "Integer", "", static_cast<int32_t>(axis) % 2 == 0 ? 1 : -1);
    }
    for (const char* name : {"UnitScaleFactor", "OriginalUnitScaleFactor"})
        out.add("P", name, "double", "Number", "", space.metres_per_unit * 100);
    // Mode 0 is "the default", which each program takes in its own way.
    const auto mode = std::find(kFramesPerSecond.begin() + 1, kFramesPerSecond.end(), scene.frames_per_second) -
                      kFramesPerSecond.begin();
    out.add("P", "TimeMode", "enum", "", "",
            mode == std::ssize(kFramesPerSecond) ? kCustomTimeMode : static_cast<int32_t>(mode));
    out.add("P", "CustomFrameRate", "double", "Number", "", scene.frames_per_second);
    if (!scene.takes.empty()) {
        out.add("P", "TimeSpanStart", "KTime", "Time", "", to_ticks(scene.takes[scene.default_take].start_seconds));
        out.add("P", "TimeSpanStop", "KTime", "Time", "", to_ticks(scene.takes[scene.default_take].stop_seconds));
    }
    out.close();
    out.close();
}

void write_documents(RecordWriter& out, const Scene& scene) {
    out.open("Documents");
    out.add("Count", 1);
    out.open("Document", Id{1}, "Scene", "Scene");
    out.open("Properties70");
    out.add("P", "ActiveAnimStackName", "KString", "", "",
            scene.takes.empty() ? "" : scene.takes[scene.default_take].name);
    out.close();
    out.add("RootNode", Id{0});
    out.close();
    out.close();
    out.open("References");
    out.close();
}

void write_definitions(RecordWriter& out, const std::map<std::string_view, int32_t>& counts) {
    int32_t total = 0;
    for (const auto& [class_name, count] : counts) total += count;
    out.open("Definitions");
    out.add("Version", 100);
    out.add("Count", total);
    for (const auto& [class_name, count] : counts) {
        out.open("ObjectType", class_name);
        out.add("Count", count);
        out.close();
    }
    out.close();
}

void write_transform(RecordWriter& out, const Node& node) {
    const auto fixed = [&](std::string_view name, const glm::dvec3& value) {
        if (value != glm::dvec3(0)) out.add("P", name, "Vector3D", "Vector", "", value.x, value.y, value.z);
    };
    const auto animatable = [&](Property property, const glm::dvec3& value) {
        const std::string_view name = kAnimatedProperties[static_cast<size_t>(property)];
        out.add("P", name, name, "", "A", value.x, value.y, value.z);
    };
    out.add("P", "RotationActive", "bool", "", "", 1);
    out.add("P", "RotationOrder", "enum", "", "", static_cast<int32_t>(node.rotation_order));
    out.add("P", "InheritType", "enum", "", "",
            static_cast<int32_t>(std::ranges::find(kScaleInheritances, node.scale_inheritance) -
                                 kScaleInheritances.begin()));
    out.add("P", "DefaultAttributeIndex", "int", "Integer", "", 0);
    fixed("PreRotation", node.pre_rotation_degrees);
    fixed("PostRotation", node.post_rotation_degrees);
    fixed("RotationOffset", node.rotation_offset);
    fixed("RotationPivot", node.rotation_pivot);
    fixed("ScalingOffset", node.scale_offset);
    fixed("ScalingPivot", node.scale_pivot);
    animatable(Property::kTranslation, node.placement.translation);
    animatable(Property::kRotation, node.placement.rotation_degrees);
    animatable(Property::kScale, node.placement.scale);
}

void write_limits(RecordWriter& out, const Scene& scene, size_t node) {
    for (const bool is_most : {false, true}) {
        const std::string name = is_most ? "RotationMax" : "RotationMin";
        glm::dvec3 ends(0);
        for (const RotationLimit& limit : scene.rotation_limits) {
            if (limit.node != node || limit.is_most != is_most) continue;
            out.add("P", name + "XYZ"[limit.axis], "bool", "", "", 1);
            ends[limit.axis] = limit.degrees;
        }
        if (ends != glm::dvec3(0)) out.add("P", name, "Vector3D", "Vector", "", ends.x, ends.y, ends.z);
    }
}

void write_nodes(ObjectWriter& writer, const Scene& scene) {
    RecordWriter& out = writer.out;
    std::vector<bool> is_mesh(scene.nodes.size());
    for (const uint32_t node : scene.mesh_nodes) is_mesh[node] = true;
    for (const Node& node : scene.nodes) {
        const std::string_view subclass = node.is_joint ? "LimbNode" : is_mesh[writer.nodes.size()] ? "Mesh" : "Null";
        const Id model = writer.open_object("Model", "Model", node.name, subclass);
        out.add("Version", 232);
        out.open("Properties70");
        write_transform(out, node);
        write_limits(out, scene, writer.nodes.size());
        for (const Attribute& attribute : scene.attributes) {
            if (attribute.node == writer.nodes.size())
                out.add("P", attribute.name, "Number", "", "A+U", double{attribute.value});
        }
        out.close();
        out.close();
        writer.connect(model, node.parent < 0 ? 0 : writer.nodes[node.parent]);
        writer.nodes.push_back(model);
        if (subclass == "Mesh") continue;
        writer.connect(writer.open_object("NodeAttribute", "NodeAttribute", node.name, subclass), model);
        out.add("TypeFlags", node.is_joint ? "Skeleton" : "Null");
        out.close();
    }
}

void write_objects(ObjectWriter& writer, const Scene& scene) {
    writer.out.open("Objects");
    write_nodes(writer, scene);
    write_meshes(writer, scene);
    write_takes(writer, scene);
    writer.out.close();
}

void write_connections(ObjectWriter& writer) {
    writer.out.open("Connections");
    for (const auto& [source, destination, property] : writer.connections) {
        if (property.empty()) {
            writer.out.add("C", "OO", source, destination);
        } else {
            writer.out.add("C", "OP", source, destination, property);
        }
    }
    writer.out.close();
}

}  // namespace

Id ObjectWriter::open_object(std::string_view class_name, std::string_view label, std::string_view name,
                             std::string_view subclass) {
    ++counts[class_name];
    // A zero in a name would end it for other readers.
    std::string full_name(name);
    std::ranges::replace(full_name, '\0', '_');
    out.open(class_name, ++last_id, full_name.append(kClassSeparator).append(label), subclass);
    return last_id;
}

}  // namespace supple::fbx

namespace supple {

void write_fbx(const std::filesystem::path& path, const Scene& scene) {
    // Objects are counted before they appear, and records hold their own offsets, so it takes a rehearsal.
    fbx::ObjectWriter rehearsal;
    fbx::write_objects(rehearsal, scene);

    fbx::ObjectWriter writer;
    fbx::write_header(writer.out);
    fbx::write_settings(writer.out, scene);
    fbx::write_documents(writer.out, scene);
    fbx::write_definitions(writer.out, rehearsal.counts);
    fbx::write_objects(writer, scene);
    fbx::write_connections(writer);
    const std::string bytes = writer.out.finish();
    if (bytes.size() > fbx::kMostFileBytes)
        throw Error("fbx_too_large",
                    fmt::format("{} would be larger than the 4 GB that an FBX file may have", to_text(path)), "",
                    "Write the animation as several clips.");
    write_file(path, bytes);
}

}  // namespace supple
