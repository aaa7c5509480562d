#include "author/binding/bind_model.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "author/binding/sources.h"
#include "base/text.h"
#include "dataset/fingerprint.h"
#include "measure/diagnosis/skin_regions.h"
#include "runtime/model.h"
#include "scene/bounds.h"
#include "scene/names.h"

namespace supple {
namespace {

// Shares of the character's size. The first is more than an exporter rounds by.
constexpr float kSamePlace = 2e-4F, kUsualReach = 0.03F;
constexpr float kOtherSkin = 0.05F;

class Binder {
public:
    Binder(const Player& player, const Character& target, const BindOptions& options)
        : player_(player),
          target_(target),
          rig_(target.rig),
          options_(options),
          mm_(diagnosis::mm_per_unit(player.rig())) {}

    BoundModel run() {
        const Rig& source = player_.rig();
        std::vector<Point> points = rig_.rest;
        align(alignment_between(rig_.space, source.space), points);
        const Bounds bounds = bounds_of(source.rest);
        reach_ = static_cast<float>(glm::distance(bounds.low, bounds.high)) *
                 (options_.transfers ? kUsualReach : kSamePlace);
        if (options_.reach_mm) reach_ = static_cast<float>(*options_.reach_mm / mm_);
        sources_ = (options_.transfers ? find_nearest_surface : find_same_vertices)(source, rig_, points, reach_);
        for (const Mesh& mesh : rig_.meshes) judge(mesh);
        if (result_.bound_vertices == 0) refuse(fmt::format("Few or none of its {} vertices lie", rig_.rest.size()));
        const std::vector<uint32_t> rig_vertices = player_.rig_vertices();
        std::vector<uint32_t> model_vertices(rig_vertices.size());
        for (uint32_t vertex = 0; vertex < rig_vertices.size(); ++vertex) model_vertices[rig_vertices[vertex]] = vertex;
        for (uint32_t& vertex : sources_.vertices)
            vertex = vertex != SUPPLE_NO_VERTEX ? model_vertices[vertex] : vertex;
        result_.bytes = with_meshes(*bind().get());
        return result_;
    }

private:
    [[noreturn]] void refuse(const std::string& which) const {
        throw Error("mesh_mismatch", fmt::format("{} is not the mesh of {}", target_.name, player_.name()),
                    fmt::format("{} within {:.3g} mm of the trained {} at the bind pose.", which, reach_ * mm_,
                                options_.transfers ? "surface" : "vertices"),
                    options_.transfers ? "Export both in one bind pose, check --mesh-units, or raise --reach."
                                       : "For another topology, give --transfer. Otherwise export both in one bind "
                                         "pose, and check --mesh-units.");
    }

    void judge(const Mesh& mesh) {
        const std::span gaps(sources_.gaps.data() + mesh.first_vertex, mesh.vertex_count);
        const auto lost = static_cast<size_t>(std::ranges::count(gaps, INFINITY));
        if (2 * lost > gaps.size()) {
            const size_t each = options_.transfers ? 3 : 1;
            std::fill_n(sources_.vertices.data() + each * mesh.first_vertex, each * gaps.size(), SUPPLE_NO_VERTEX);
            result_.findings.push_back(
                make_finding(Severity::kWarning, "mesh_not_bound",
                             fmt::format("mesh {} of {} is no part of the trained character, and is only skinned",
                                         quote(mesh.name), target_.name),
                             "",
                             options_.transfers ? "If it should follow, raise --reach."
                                                : "If it is a lower level of detail, give --transfer."));
            return;
        }
        if (lost > 0) {
            refuse(fmt::format("Vertex {} of {} and {} more do not lie",
                               std::ranges::find(gaps, INFINITY) - gaps.begin(), quote(mesh.name), lost - 1));
        }
        result_.bound_vertices += gaps.size();
        for (const float gap : gaps) result_.furthest_mm = std::max(result_.furthest_mm, gap * mm_);
        const auto differing =
            std::ranges::count_if(std::span(sources_.skin_gaps.data() + mesh.first_vertex, gaps.size()),
                                  [](float gap) { return gap > kOtherSkin; });
        if (differing == 0 || options_.transfers) return;
        result_.findings.push_back(make_finding(Severity::kWarning, "skin_differs",
                                                fmt::format("{} of {} are weighted otherwise than in training",
                                                            counted(differing, "vertex", "vertices"), quote(mesh.name)),
                                                "The model corrects the skinning that it was trained on.",
                                                "Train with the engine's --influences and --weight-bits."));
    }

    runtime::Model bind() const {
        std::vector<const char*> bones, curves;
        std::vector<int32_t> parents;
        for (const Bone& bone : rig_.bones) {
            bones.push_back(bone.name.c_str());
            parents.push_back(bone.parent);
        }
        for (const Curve& curve : rig_.curves) curves.push_back(curve.name.c_str());
        // Attributes and wind come from the animation, and are in no mesh's file.
        for (uint32_t curve = 0; curve < player_.model().curve_count(); ++curve) {
            const std::string name = player_.model().curve_name(curve);
            if (name.find('.') != std::string::npos && std::ranges::count(rig_.curves, name, &Curve::name) == 0)
                curves.push_back(player_.model().curve_name(curve));
        }
        const auto curve_count = static_cast<uint32_t>(curves.size());
        curves.push_back("");  // so that an empty list is not taken for none
        const supple_binding binding = {sizeof binding,
                                        static_cast<uint32_t>(rig_.rest.size()),
                                        &rig_.rest[0].x,
                                        0,
                                        sources_.vertices.data(),
                                        options_.transfers ? sources_.shares.data() : nullptr,
                                        bones.data(),
                                        static_cast<uint32_t>(bones.size()),
                                        parents.data(),
                                        curves.data(),
                                        curve_count,
                                        rig_.space.metres_per_unit,
                                        static_cast<supple_axis>(rig_.space.right),
                                        static_cast<supple_axis>(rig_.space.up),
                                        static_cast<supple_axis>(rig_.space.front)};
        runtime::Model bound;
        supple_mismatch mismatch = {sizeof mismatch};
        const supple_status status = bound.bind(player_.model(), binding, &mismatch);
        if (status == SUPPLE_OK) return bound;
        if (mismatch.missing_name != nullptr) {
            throw Error(
                "rig_mismatch",
                fmt::format("{} lacks {}, which {} reads", target_.name, quote(mismatch.missing_name), player_.name()),
                "Bones and curves are matched by their names.", "Export it with that one, or train with --exclude.");
        }
        throw Error("rig_mismatch", fmt::format("{} cannot be bound to {}", player_.name(), target_.name),
                    supple_status_text(status), "Give --rig the very rig that it was trained on.");
    }

    // The tools know a model's rig by these.
    std::string with_meshes(const supple_model& bound) const {
        runtime::Sections file = bound.file;
        std::string text(file.text.begin(), file.text.end());
        std::vector<format::Mesh> meshes;
        for (const Mesh& mesh : rig_.meshes) {
            meshes.push_back({topology_fingerprint(mesh), skin_fingerprint(rig_, mesh),
                              static_cast<uint32_t>(text.size()), mesh.first_vertex, mesh.vertex_count});
            text += mesh.name + '\0';
        }
        format::Info info = file.info[0];
        info.weight_bits = static_cast<uint8_t>(target_.weight_bits);
        info.max_influences = 0;
        for (size_t vertex = 0; vertex < rig_.rest.size(); ++vertex)
            info.max_influences =
                std::max(info.max_influences, rig_.skin.starts[vertex + 1] - rig_.skin.starts[vertex]);
        file.info = {&info, 1};
        file.text = text;
        file.meshes = meshes;
        std::string bytes(runtime::file_size(file), '\0');
        runtime::write_file(file, reinterpret_cast<std::byte*>(bytes.data()));
        return bytes;
    }

    const Player& player_;
    const Character& target_;
    const Rig& rig_;
    const BindOptions& options_;
    const double mm_;  // in one of the trained rig's units
    float reach_ = 0;
    Sources sources_;
    BoundModel result_;
};

}  // namespace

BoundModel bind_model(const Player& player, const Character& target, const BindOptions& options) {
    return Binder(player, target, options).run();
}

}  // namespace supple
