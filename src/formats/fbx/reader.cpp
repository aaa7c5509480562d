#include "formats/fbx/reader.h"

#include <fmt/core.h>

#include "base/text.h"
#include "formats/fbx/conventions.h"
#include "formats/fbx/reading.h"
#include "scene/names.h"

namespace supple::fbx {
namespace {

Axis read_axis(const Properties& settings, const std::string& name, int otherwise) {
    return static_cast<Axis>(2 * settings.choice(name, 3, otherwise) +
                             (settings.integer(name + "Sign", 1) < 0 ? 1 : 0));
}

void read_settings(const Document& document, Scene& scene) {
    const Record* record = document.root().find("GlobalSettings");
    if (record == nullptr) {
        scene.warnings.push_back(
            {"settings_assumed", "the file has no settings; centimetres, Y up and 30 frames a second are assumed"});
        return;
    }
    const Properties settings(document, record);
    Space& space = scene.rig.space;
    space = {settings.real("UnitScaleFactor", 1) / 100, read_axis(settings, "CoordAxis", 0),
             read_axis(settings, "UpAxis", 1), read_axis(settings, "FrontAxis", 2)};
    if (space.metres_per_unit < 1e-12 || space.metres_per_unit > 1e12)
        document.fail(*record, fmt::format("has a unit of {} m", space.metres_per_unit));
    const auto bit = [](Axis axis) { return 1 << (static_cast<int>(axis) / 2); };
    if ((bit(space.right) | bit(space.up) | bit(space.front)) != 7)
        document.fail(*record, "uses one axis for two directions");

    const int mode = settings.choice("TimeMode", kFramesPerSecond.size(), 0);
    const double rate = mode == kCustomTimeMode ? settings.real("CustomFrameRate", 0) : kFramesPerSecond[mode];
    if (rate > 0) {
        scene.frames_per_second = rate;
    } else {
        scene.warnings.push_back(
            {"settings_assumed", "the file's custom frame rate is not set; 30 frames a second are assumed"});
    }
}

void warn_of_what_is_left_out(const Objects& objects, Scene& scene) {
    std::vector<std::string> surfaces, constraints, caches;
    for (const Object& object : objects.all()) {
        if (object.is("Model", "NurbsSurface") || object.is("Model", "TrimNurbsSurface") ||
            object.is("Model", "Nurb") || object.is("Model", "Patch"))
            surfaces.push_back(object.name);
        if (object.is("Constraint") && object.subclass != "Character") constraints.push_back(object.name);
        if (object.is("Deformer", "VertexCacheDeformer")) caches.push_back(object.name);
    }
    const auto warn = [&](const char* code, std::string_view what, const std::vector<std::string>& names) {
        if (!names.empty()) scene.warnings.push_back({code, fmt::format("{}: {}", what, quote_list(names))});
    };
    warn("surfaces_ignored", "surfaces that are not polygons are left out", surfaces);
    warn("constraints_ignored", "constraints have no effect unless they were baked into keys", constraints);
    warn("vertex_caches_ignored", "vertex caches that the file refers to are not played", caches);
    if (objects.lost_link_count() > 0)
        scene.warnings.push_back({"lost_connections", fmt::format("the file has {} to objects that are not in it",
                                                                  counted(objects.lost_link_count(), "connection"))});
}

}  // namespace
}  // namespace supple::fbx

namespace supple {

Scene read_fbx(const std::filesystem::path& path, std::string bytes) {
    const fbx::Document document(path, std::move(bytes));
    const fbx::Objects objects(document);
    Scene scene{path, fmt::format("FBX {}, {}", document.version(), document.is_binary() ? "binary" : "text")};
    fbx::read_settings(document, scene);
    fbx::Reading reading{document, objects, scene};
    fbx::read_nodes(reading);
    fbx::read_meshes(reading);
    fbx::read_takes(reading);
    fbx::warn_of_what_is_left_out(objects, scene);
    return scene;
}

}  // namespace supple
