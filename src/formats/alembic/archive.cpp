#include "formats/alembic/archive.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/error.h"
#include "base/text.h"
#include "formats/alembic/bytes.h"

namespace supple::alembic {
namespace {

Error damaged(const std::filesystem::path& file, const std::string& place, const Damage& damage) {
    return {"cache_damaged", fmt::format("{} is damaged{}", to_text(file), place),
            fmt::format("The archive is not valid: {}.", damage.what()), "Copy or export it again."};
}

bool same_values(const Store& store, const Property& property, size_t first, size_t second) {
    if (property.stored_index(first) == property.stored_index(second)) return true;
    if (store.link(property, first) == store.link(property, second)) return true;
    return store.read<uint32_t>(property, first, kMaxCorners) == store.read<uint32_t>(property, second, kMaxCorners);
}

}  // namespace

Archive::Archive(const std::filesystem::path& path) {
    try {
        store_ = std::make_unique<Store>(path);
        hierarchy_ = read_hierarchy(*store_);
    } catch (const Damage& damage) {
        throw damaged(path, "", damage);
    }
}

// `sample` is read when the work fails, so a loop may move it.
template <class Work>
auto Archive::guard(const PlacedMesh& mesh, const size_t& sample, Work work) const {
    try {
        return work();
    } catch (const Damage& damage) {
        throw damaged(path(), fmt::format(" at sample {} of {}", sample, printable(mesh.path)), damage);
    }
}

size_t Archive::nearest_sample(const PlacedMesh& mesh, double seconds) const {
    return sampling(mesh).nearest(seconds, sample_count(mesh));
}

Clocks Archive::transform_clocks(const PlacedMesh& mesh) const {
    Clocks clocks;
    for (const Placement* above = mesh.placement.get(); above != nullptr; above = above->parent.get()) {
        const Xform& xform = *above->xform;
        for (const Property* property : {&xform.values, &xform.inherits}) {
            if (!property->changes()) continue;
            size_t& count = clocks[property->time_sampling];
            count = std::max<size_t>(count, property->sample_count);
        }
        if (!xform.inherits.changes() && !guard(mesh, 0, [&] { return inherits_at(*store_, xform, 0); })) break;
    }
    return clocks;
}

size_t Archive::vertex_count(const PlacedMesh& mesh, size_t sample) const {
    return guard(mesh, sample, [&] {
        return store_->count(store_->values(mesh.geometry->positions, sample), sizeof(Point), kMaxVertices);
    });
}

Faces Archive::faces(const PlacedMesh& mesh, size_t sample) const {
    const size_t vertices = vertex_count(mesh, sample);
    // An emptied mesh may keep the faces of the sample before.
    if (vertices == 0) return {};
    return guard(mesh, sample, [&] {
        Faces faces{store_->read<uint32_t>(mesh.geometry->face_sizes, sample, kMaxCorners),
                    store_->read<uint32_t>(mesh.geometry->face_corners, sample, kMaxCorners)};
        if (std::accumulate(faces.sizes.begin(), faces.sizes.end(), uint64_t{0}) > faces.corners.size()) {
            throw Damage("the faces have more corners than are stored");
        }
        if (std::ranges::any_of(faces.corners, [&](uint32_t corner) { return corner >= vertices; })) {
            throw Damage(fmt::format("a face uses a vertex beyond the mesh's {}", vertices));
        }
        return faces;
    });
}

std::optional<size_t> Archive::first_topology_change(const PlacedMesh& mesh, size_t first, size_t last) const {
    const Geometry& geometry = *mesh.geometry;
    const size_t vertices = vertex_count(mesh, first);
    // Only stored samples can differ.
    size_t sample = SIZE_MAX, last_change = 0;
    for (const Property* property : {&geometry.positions, &geometry.face_sizes, &geometry.face_corners}) {
        if (property->changes()) sample = std::min<size_t>(sample, property->first_change);
        last_change = std::max<size_t>(last_change, property->last_change);
    }
    return guard(mesh, sample, [&]() -> std::optional<size_t> {
        for (sample = std::max(sample, first + 1); sample <= std::min(last, last_change); ++sample) {
            if (vertex_count(mesh, sample) != vertices || !same_values(*store_, geometry.face_sizes, first, sample) ||
                !same_values(*store_, geometry.face_corners, first, sample)) {
                return sample;
            }
        }
        return std::nullopt;
    });
}

Matrix Archive::world_matrix(const PlacedMesh& mesh, double seconds) const {
    Matrix world(1);
    try {
        for (const Placement* above = mesh.placement.get(); above != nullptr; above = above->parent.get()) {
            world = local_matrix_at(*store_, *above->xform, seconds) * world;
            if (!inherits_at(*store_, *above->xform, seconds)) break;
        }
    } catch (const Damage& damage) {
        throw damaged(path(), fmt::format(" in a transform above {}, at {:.6g} s", printable(mesh.path), seconds),
                      damage);
    }
    return world;
}

void Archive::read_points(const PlacedMesh& mesh, size_t sample, double seconds, std::span<Point> points) const {
    guard(mesh, sample, [&] {
        const Block values = store_->values(mesh.geometry->positions, sample);
        if (values.size != points.size_bytes()) throw Damage("the vertex count is not what it was a moment ago");
        store_->read(values, points.data());
    });
    transform_points(world_matrix(mesh, seconds), points);
}

}  // namespace supple::alembic
