#include "dataset/spoiled_export.h"

#include "base/file.h"

namespace supple::testing {
namespace {

Scene only_mesh(Scene scene, size_t mesh) {
    scene.rig.meshes = {scene.rig.meshes[mesh]};
    scene.mesh_nodes = {scene.mesh_nodes[mesh]};
    return scene;
}

std::filesystem::path write_remeshed(const TemporaryFolder& folder, Frames frames) {
    frames[frames.size() / 2].emplace_back(0);
    const std::filesystem::path sequence = folder / "sequence";
    std::filesystem::remove_all(sequence);
    for (size_t frame = 0; frame < frames.size(); ++frame) {
        std::string text;
        for (const Point& point : frames[frame]) text += fmt::format("v {} {} {}\n", point.x, point.y, point.z);
        write_file(sequence / fmt::format("sim.{:04}.obj", frame + 1), text);
    }
    return sequence / "sim.0001.obj";
}

}  // namespace

void SpoiledExport::simulate() {
    TubeExport::simulate();
    frames = bulge_tube(clean, poses);
}

DatasetSource SpoiledExport::write(const TemporaryFolder& folder) const {
    TubeExport files = *this;
    const size_t count = frames[0].size();
    if (!tracks_of_halves.empty()) {
        files.tracks = {{tracks_of_halves[0], count - kHalf}, {tracks_of_halves[1], kHalf}};
        for (std::vector<Point>& frame : files.frames) std::ranges::rotate(frame, frame.begin() + kHalf);
    } else if (has_floor || !faces.sizes.empty()) {
        files.tracks = {{"/sim:geo_Tube/sim:geo_TubeShape", count, faces}};
    }
    if (has_floor) {
        files.tracks.insert(files.tracks.begin(), {"/floor/floorShape", 4});
        for (std::vector<Point>& frame : files.frames) frame.insert(frame.begin(), 4, Point(1));
    }
    DatasetSource source = files.write(folder);
    source.rig_options = rig_options;
    if (remeshes) source.clips[0].cache = write_remeshed(folder, frames);
    if (is_modular) source.rigs.clear();
    for (size_t mesh = 0; is_modular && mesh < rig.rig.meshes.size(); ++mesh)
        write_fbx(source.rigs.emplace_back(folder / fmt::format("part{}.fbx", mesh)), only_mesh(rig, mesh));
    return source;
}

CheckedDataset SpoiledExport::check(const TemporaryFolder& folder) const {
    Progress silent;
    const DatasetSource source = write(folder);
    return check_dataset(read_character(source.rigs, source.rig_options), source, silent);
}

float SpoiledExport::worst_miss(const Dataset& data) const {
    float worst = 0;
    std::vector<Point> found(origin.size());
    const auto compare = [&](const Pose& pose, float bulge_cm) {
        std::vector<Point> right = bulge_tube(clean, {pose}, bulge_cm)[0];
        if (has_stuck_vertex) right[0] = clean.rest[0];
        for (size_t vertex = 0; vertex < origin.size(); ++vertex) {
            // No place is right for a vertex that only one side leaves behind.
            if (has_stuck_vertex && travels && origin[vertex] == 0) continue;
            worst = std::max(worst, furthest({&found[vertex], 1}, {&right[origin[vertex]], 1}));
        }
    };
    for (size_t frame = 0; frame < data.frame_count(); ++frame) {
        const Pose& pose = data.poses()[frame];
        data.read_truth(frame, found);
        compare(pose, 2);
        deform(data.rig(), pose, {}, found);
        compare(pose, 0);
    }
    return worst;
}

bool SpoiledExport::is_welded(const Dataset& data) const {
    const Mesh& last = rig.rig.meshes.back();
    const size_t tracked = last.name == "cap" ? last.first_vertex : origin.size();
    return std::ranges::equal(std::span(data.shared_vertices()).first(tracked), std::span(origin).first(tracked));
}

}  // namespace supple::testing
