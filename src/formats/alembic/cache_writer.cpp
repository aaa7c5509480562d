#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "formats/alembic/alembic.h"
#include "formats/alembic/bytes.h"
#include "formats/alembic/schemas.h"
#include "formats/alembic/store_writer.h"
#include "scene/bounds.h"

namespace supple {
namespace alembic {
namespace {

constexpr uint32_t kFrames = 1;  // the time sampling

static_assert(sizeof(Bounds) == 6 * sizeof(double), "It is written as it is");

OpenProperty bounds_property(std::string name) {
    return {{std::move(name), "interpretation=box", PropertyKind::kScalar, ValueType::kDouble, 6, kFrames}};
}

struct OpenMesh {
    OpenProperty bounds = bounds_property(".selfBnds");
    OpenProperty positions{
        {"P", "geoScope=vtx;interpretation=point", PropertyKind::kArray, ValueType::kFloat, 3, kFrames}};
    OpenProperty corners{{".faceIndices", "", PropertyKind::kArray, ValueType::kInt32, 1, kFrames}};
    OpenProperty sizes{{".faceCounts", "", PropertyKind::kArray, ValueType::kInt32, 1, kFrames}};
};

// A mesh, or else a transform.
struct Branch {
    std::string name, wanted_name;
    const OpenMesh* mesh = nullptr;
    std::vector<Branch> children;
    std::set<std::string> child_names;

    // A name that is taken gets a number.
    Branch& add(const std::string& wanted) {
        std::string unique = wanted;
        for (size_t number = 2; !child_names.insert(unique).second; ++number)
            unique = fmt::format("{}_{}", wanted, number);
        return children.emplace_back(Branch{unique, wanted});
    }
};

// Readers go depth first, so only the latest branch can grow without changing the order of the vertices.
void add_mesh(Branch& top, const std::string& track_path, const OpenMesh& mesh) {
    std::vector<std::string> names;
    for (size_t start = 0, end = 0; start < track_path.size(); start = end + 1) {
        end = std::min(track_path.find('/', start), track_path.size());
        if (end > start) names.push_back(printable(track_path.substr(start, end - start)));
    }
    if (names.empty()) names = {"mesh", "meshShape"};
    Branch* parent = &top;
    for (const std::string& name : std::span(names).first(names.size() - 1)) {
        const bool is_latest = !parent->children.empty() && parent->children.back().wanted_name == name;
        parent = is_latest ? &parent->children.back() : &parent->add(name);
    }
    parent->add(names.back()).mesh = &mesh;
}

double frame_rate(const CacheLayout& layout) {
    return layout.frames_per_second > 0 ? layout.frames_per_second : kAssumedFramesPerSecond;
}

TimeSampling sampling_of(const CacheLayout& layout) {
    std::vector<double> seconds = layout.seconds;
    for (size_t frame = seconds.size(); frame < layout.frame_count; ++frame) {
        const double number = layout.frame_numbers.empty() ? static_cast<double>(frame) : layout.frame_numbers[frame];
        seconds.push_back(number / frame_rate(layout));
    }
    return sampling_through(seconds, frame_rate(layout));
}

class AlembicWriter final : public CacheWriter {
public:
    AlembicWriter(const std::filesystem::path& path, const CacheLayout& layout)
        : CacheWriter(layout), store_(path, {sampling_of(layout)}), meshes_(layout.tracks.size()) {}

private:
    void write_frame(size_t frame, std::span<const Point> points) override {
        Bounds all;
        for (size_t index = 0; index < meshes_.size(); ++index) {
            const Track& track = layout().tracks[index];
            OpenMesh& mesh = meshes_[index];
            const auto own = points.first(track.vertex_count);
            points = points.subspan(track.vertex_count);
            store_.add_sample(mesh.positions, bytes_of_all(own));
            if (frame == 0) {
                Faces clockwise = track.faces;
                reverse_winding(clockwise);
                store_.add_sample(mesh.corners, bytes_of_all(clockwise.corners));
                store_.add_sample(mesh.sizes, bytes_of_all(clockwise.sizes));
            } else {
                store_.repeat_sample(mesh.corners);
                store_.repeat_sample(mesh.sizes);
            }
            const Bounds box = bounds_of(own);
            store_.add_sample(mesh.bounds, bytes_of(box));
            all = merged(all, box);
        }
        store_.add_sample(bounds_, bytes_of(all));
    }

    void commit() override {
        Branch top;
        for (size_t index = 0; index < meshes_.size(); ++index)
            add_mesh(top, layout().tracks[index].path, meshes_[index]);
        // No date, so that the same frames give the same file.
        std::string metadata = "_ai_AlembicVersion=Alembic 1.7.0 layout;_ai_Application=Supple";
        if (layout().frames_per_second > 0) metadata += fmt::format(";_ai_DCC_FPS={}", layout().frames_per_second);
        const std::vector<WrittenObject> children = write_children(top);
        store_.commit(store_.add_object({"ABC", metadata}, std::array{store_.close(bounds_)}, children));
    }

    std::vector<WrittenObject> write_children(const Branch& parent) {
        std::vector<WrittenObject> written;
        for (const Branch& branch : parent.children) {
            const std::vector<WrittenObject> children = write_children(branch);
            const OpenMesh* mesh = branch.mesh;
            // A transform without properties is the identity.
            std::vector<WrittenProperty> members;
            std::string schema = fmt::format("schema={}", kXformSchema);
            if (mesh != nullptr) {
                members = {store_.close(mesh->bounds), store_.close(mesh->positions), store_.close(mesh->corners),
                           store_.close(mesh->sizes)};
                schema = fmt::format("schema={};schemaBaseType=AbcGeom_GeomBase_v1", kPolyMeshSchema);
            }
            const char* compound = mesh != nullptr ? ".geom" : ".xform";
            const std::array properties{store_.add_compound(compound, schema, members)};
            const std::string title = fmt::format("{}:{}", metadata_value(schema, "schema"), compound);
            written.push_back(store_.add_object({branch.name, fmt::format("{};schemaObjTitle={}", schema, title)},
                                                properties, children));
        }
        return written;
    }

    StoreWriter store_;
    std::vector<OpenMesh> meshes_;
    OpenProperty bounds_ = bounds_property(".childBnds");
};

}  // namespace
}  // namespace alembic

std::unique_ptr<CacheWriter> create_alembic(const std::filesystem::path& path, const CacheLayout& layout) {
    return std::make_unique<alembic::AlembicWriter>(path, layout);
}

}  // namespace supple
