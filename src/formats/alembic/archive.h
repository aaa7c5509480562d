#pragma once

#include "formats/alembic/hierarchy.h"
#include "scene/faces.h"

namespace supple::alembic {

// Sample counts by time sampling.
using Clocks = std::map<uint32_t, size_t>;

// The meshes of an Ogawa archive, sample by sample, even where their topology changes.
// Safe from several threads. Throws Error.
class Archive {
public:
    explicit Archive(const std::filesystem::path& path);

    const std::filesystem::path& path() const { return store_->file().path(); }
    std::string_view metadata(std::string_view key) const { return metadata_value(store_->root().metadata, key); }
    const std::vector<TimeSampling>& time_samplings() const { return store_->time_samplings(); }
    const std::vector<PlacedMesh>& meshes() const { return hierarchy_.meshes; }
    const std::map<std::string, size_t>& objects_by_schema() const { return hierarchy_.objects_by_schema; }

    size_t sample_count(const PlacedMesh& mesh) const { return mesh.geometry->positions.sample_count; }
    const TimeSampling& sampling(const PlacedMesh& mesh) const { return store_->sampling(mesh.geometry->positions); }
    size_t nearest_sample(const PlacedMesh& mesh, double seconds) const;
    // When the transforms that move the mesh are sampled; empty if none does.
    Clocks transform_clocks(const PlacedMesh& mesh) const;

    size_t vertex_count(const PlacedMesh& mesh, size_t sample) const;
    // In the stored order, which is clockwise. Some exporters store more corners than the faces use.
    Faces faces(const PlacedMesh& mesh, size_t sample) const;
    // The first sample after `first`, up to `last`, whose vertex count or faces differ from those of `first`.
    std::optional<size_t> first_topology_change(const PlacedMesh& mesh, size_t first, size_t last) const;

    Matrix world_matrix(const PlacedMesh& mesh, double seconds) const;
    // One sample, under the transforms at `seconds`. `points` has the sample's vertex count.
    void read_points(const PlacedMesh& mesh, size_t sample, double seconds, std::span<Point> points) const;

private:
    template <class Work>
    auto guard(const PlacedMesh& mesh, const size_t& sample, Work work) const;

    std::unique_ptr<Store> store_;
    Hierarchy hierarchy_;
};

}  // namespace supple::alembic
