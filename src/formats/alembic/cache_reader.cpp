#include <fmt/core.h>

#include <algorithm>
#include <glm/matrix.hpp>
#include <numeric>

#include "base/error.h"
#include "formats/alembic/alembic.h"
#include "formats/alembic/timeline.h"
#include "formats/tracks.h"

namespace supple {
namespace alembic {
namespace {

std::vector<PlacedMesh> select_meshes(const Archive& archive, const std::string& object) {
    std::vector<std::string> paths;
    for (const PlacedMesh& mesh : archive.meshes()) paths.push_back(mesh.path);
    std::vector<PlacedMesh> meshes;
    for (const size_t index : select_paths(archive.path(), paths, object)) meshes.push_back(archive.meshes()[index]);
    return meshes;
}

class AlembicCache final : public Cache {
public:
    AlembicCache(const std::filesystem::path& path, const CacheOptions& options) : archive_(path) {
        if (archive_.meshes().empty()) refuse_as_empty("It holds no polygon mesh or subdivision surface.");
        const std::vector<PlacedMesh> selected = select_meshes(archive_, options.object);
        layout_ = timeline_of(archive_, selected, options.frames_per_second);
        if (layout_.frame_count == 0) refuse_as_empty("Its meshes have no samples.");
        const size_t frames_in_file = layout_.frame_count;
        layout_.keep_frames(within(options.frames, frames_in_file, to_text(path)));
        for (const PlacedMesh& mesh : selected) add_track(mesh, frames_in_file);
        if (meshes_.empty()) refuse_as_empty(fmt::format("Its meshes are empty at {}.", layout_.describe_frame(0)));
    }

    const CacheLayout& layout() const override { return layout_; }

    void read(size_t frame, std::span<Point> points) const override {
        layout_.require_frame(frame, points.size());
        const double seconds = layout_.seconds[frame];
        for (size_t track = 0; track < meshes_.size(); ++track) {
            const size_t count = layout_.tracks[track].vertex_count;
            archive_.read_points(meshes_[track], sample_at(meshes_[track], frame), seconds, points.first(count));
            points = points.subspan(count);
        }
    }

private:
    size_t sample_at(const PlacedMesh& mesh, size_t frame) const {
        return archive_.nearest_sample(mesh, layout_.seconds[frame]);
    }

    void add_track(const PlacedMesh& mesh, size_t frames_in_file) {
        const size_t first = sample_at(mesh, 0);
        if (const auto change = archive_.first_topology_change(mesh, first, sample_at(mesh, layout_.frame_count - 1))) {
            refuse_changing_topology(mesh, first, *change);
        }
        Track track{mesh.path, archive_.vertex_count(mesh, first), archive_.faces(mesh, first)};
        if (track.vertex_count == 0) return;
        track.faces.corners.resize(std::accumulate(track.faces.sizes.begin(), track.faces.sizes.end(), size_t{0}));
        size_.add(archive_.path(), track);
        // Stored faces are clockwise, unless a transform mirrors them.
        if (!(glm::determinant(archive_.world_matrix(mesh, layout_.seconds[0])) < 0)) reverse_winding(track.faces);
        size_t own_frames = 0;
        for (const auto& [sampling, count] : clocks_of(archive_, mesh)) own_frames = std::max(own_frames, count);
        track.skips_frames = own_frames > 1 && own_frames < frames_in_file;
        layout_.tracks.push_back(std::move(track));
        meshes_.push_back(mesh);
    }

    [[noreturn]] void refuse_as_empty(const std::string& evidence) const {
        throw Error("cache_empty", fmt::format("{} has no vertices to read", to_text(archive_.path())), evidence,
                    "Export the deforming meshes; points, curves and cameras are not read.");
    }

    [[noreturn]] void refuse_changing_topology(const PlacedMesh& mesh, size_t first, size_t changed) const {
        size_t frame = 0;
        while (frame + 1 < layout_.frame_count && sample_at(mesh, frame) < changed) ++frame;
        throw changing_topology(archive_.path(), mesh.path, layout_.describe_frame(frame),
                                archive_.vertex_count(mesh, first), archive_.vertex_count(mesh, changed));
    }

    Archive archive_;
    std::vector<PlacedMesh> meshes_;  // one for each track
    CacheLayout layout_;
    GeometrySize size_;
};

}  // namespace
}  // namespace alembic

std::unique_ptr<Cache> open_alembic(const std::filesystem::path& path, const CacheOptions& options) {
    return std::make_unique<alembic::AlembicCache>(path, options);
}

}  // namespace supple
