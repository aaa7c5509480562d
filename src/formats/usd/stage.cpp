// The one file that includes OpenUSD.
#include "formats/usd/stage.h"

#include <fmt/core.h>

#include "base/error.h"

#ifndef SUPPLE_HAS_USD

namespace supple::usd {

std::unique_ptr<Stage> open_stage(const std::filesystem::path& path) {
    throw Error("unsupported_format", fmt::format("{} is a USD file", to_text(path)),
                "This build of Supple was made without OpenUSD.",
                "Run `./run build-usd` and use build-usd/bin/supple, or export the cache as Alembic.");
}

}  // namespace supple::usd

#else

#include <pxr/base/tf/diagnosticMgr.h>
#include <pxr/base/tf/errorMark.h>
#include <pxr/usd/pcp/errors.h>
#include <pxr/usd/usd/primRange.h>
#include <pxr/usd/usd/stage.h>
#include <pxr/usd/usdGeom/mesh.h>
#include <pxr/usd/usdGeom/points.h>

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <mutex>

#include "base/text.h"

namespace supple::usd {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostPrims = 1'000'000;

// OpenUSD only prints that it lacks a clip or a transform's attribute, and goes on without.
class Warnings final : public pxr::TfDiagnosticMgr::Delegate {
public:
    // All since the last call, from any of OpenUSD's threads.
    static std::vector<std::string> take() {
        static auto* const listener = new Warnings();  // for as long as OpenUSD may call it
        const std::lock_guard lock(listener->mutex_);
        return std::exchange(listener->texts_, {});
    }

    void IssueError(const pxr::TfError& error) override { keep(error.GetCommentary()); }
    void IssueWarning(const pxr::TfWarning& warning) override { keep(warning.GetCommentary()); }
    void IssueStatus(const pxr::TfStatus& /*status*/) override {}
    void IssueFatalError(const pxr::TfCallContext& /*context*/, const std::string& message) override {
        fmt::print(stderr, "error: OpenUSD cannot go on: {}\n", printable(message));
    }

private:
    Warnings() { pxr::TfDiagnosticMgr::GetInstance().AddDelegate(this); }

    void keep(const std::string& text) {
        const std::lock_guard lock(mutex_);
        texts_.push_back(text);
    }

    std::mutex mutex_;
    std::vector<std::string> texts_;
};

Error damaged(const fs::path& path, std::string_view place, std::string_view report) {
    report = report.substr(0, std::min<size_t>(report.find_last_not_of(". \n") + 1, 600));
    return {"cache_damaged", fmt::format("{} cannot be read{}", to_text(path), place),
            fmt::format("OpenUSD reports: {}.", printable(report)),
            "Export or copy it again, with all the files that it refers to."};
}

std::string take_error(pxr::TfErrorMark& mark) {
    std::string text = mark.IsClean() ? "" : mark.begin()->GetCommentary();
    mark.Clear();
    return text;
}

pxr::UsdStageRefPtr compose(const fs::path& path) {
    const std::string name = to_text(fs::absolute(path));
    Warnings::take();
    pxr::TfErrorMark mark;
    if (!pxr::UsdStage::IsSupportedFile(name)) {
        mark.Clear();
        throw Error("unknown_format", fmt::format("{} is a USD file under another name", to_text(path)),
                    "OpenUSD goes by the extension.", "End its name with .usd.");
    }
    pxr::UsdStageRefPtr stage = pxr::UsdStage::Open(name);
    const std::string error = take_error(mark);
    if (!stage || !error.empty()) throw damaged(path, "", error.empty() ? "it cannot be opened" : error);
    const std::vector<std::string> warnings = Warnings::take();
    // The layer or clip that is missing may be the one with the animation.
    for (const pxr::PcpErrorBasePtr& fault : stage->GetCompositionErrors()) throw damaged(path, "", fault->ToString());
    for (const std::string& warning : warnings)
        if (warning.find("clip") != std::string::npos) throw damaged(path, "", warning);
    return stage;
}

bool is_skinned(pxr::UsdPrim prim) {
    bool is_bound = false;
    for (; prim; prim = prim.GetParent()) {
        for (const char* name : {"primvars:skel:jointWeights", "skel:blendShapes"}) {
            const pxr::UsdAttribute attribute = prim.GetAttribute(pxr::TfToken(name));
            is_bound |= attribute && attribute.HasAuthoredValue();
        }
        if (is_bound && prim.GetTypeName() == "SkelRoot") return true;
    }
    return false;
}

std::vector<double> times_of(const std::vector<pxr::UsdAttribute>& attributes) {
    std::vector<double> times;
    pxr::UsdAttribute::GetUnionedTimeSamples(attributes, &times);
    return times;
}

std::vector<double> transform_times(pxr::UsdPrim prim) {
    std::vector<pxr::UsdAttribute> attributes;
    for (bool resets = false; prim && !resets; prim = prim.GetParent()) {
        const pxr::UsdGeomXformable xformable(prim);
        if (!xformable) continue;
        for (const pxr::UsdGeomXformOp& operation : xformable.GetOrderedXformOps(&resets))
            attributes.push_back(operation.GetAttr());
    }
    return times_of(attributes);
}

class OpenUsdStage final : public Stage {
public:
    explicit OpenUsdStage(fs::path path) : path_(std::move(path)), stage_(compose(path_)) {
        const pxr::UsdPrimRange all = stage_->Traverse(pxr::UsdTraverseInstanceProxies());
        size_t count = 0;
        for (auto prim = all.begin(); prim != all.end(); ++prim) {
            if (++count > kMostPrims)
                throw Error("cache_too_large", fmt::format("{} has more than {} prims", to_text(path_), kMostPrims), "",
                            "Export only the character.");
            // Its prototypes are not where they are drawn.
            if (prim->GetTypeName() == "PointInstancer") prim.PruneChildren();
            if (!prim->IsA<pxr::UsdGeomMesh>() && !prim->IsA<pxr::UsdGeomPoints>()) continue;
            shapes_.emplace_back(*prim);
            paths_.push_back(prim->GetPath().GetString());
        }
    }

    Clock clock() const override {
        const double codes = stage_->GetTimeCodesPerSecond();
        const bool has_rate = stage_->HasAuthoredMetadata(pxr::TfToken("framesPerSecond"));
        return {stage_->GetStartTimeCode(), codes, has_rate ? stage_->GetFramesPerSecond() : codes};
    }

    std::span<const std::string> paths() const override { return paths_; }

    Shape describe(size_t shape) const override {
        return guard<Shape>(shape, [&](const pxr::UsdGeomPointBased& prim) {
            const pxr::UsdGeomMesh mesh(prim);
            pxr::TfToken orientation;
            prim.GetOrientationAttr().Get(&orientation);
            return Shape{
                times_of({prim.GetPointsAttr()}),
                mesh ? times_of({mesh.GetFaceVertexCountsAttr(), mesh.GetFaceVertexIndicesAttr()}) : times_of({}),
                transform_times(prim.GetPrim()), orientation == pxr::UsdGeomTokens->leftHanded,
                is_skinned(prim.GetPrim())};
        });
    }

    size_t vertex_count(size_t shape, double time) const override { return points_of(shape, time).size(); }

    Faces faces(size_t shape, double time) const override {
        const pxr::UsdGeomMesh mesh(shapes_[shape]);
        if (!mesh) return {};
        const auto sizes = array<pxr::VtIntArray>(shape, mesh.GetFaceVertexCountsAttr(), time);
        const auto corners = array<pxr::VtIntArray>(shape, mesh.GetFaceVertexIndicesAttr(), time);
        return {{sizes.begin(), sizes.end()}, {corners.begin(), corners.end()}};
    }

    Matrix world_matrix(size_t shape, double time) const override {
        return guard<Matrix>(shape, [&](const pxr::UsdGeomPointBased& prim) {
            return glm::make_mat4(prim.ComputeLocalToWorldTransform(time).GetArray());
        });
    }

    void read_points(size_t shape, double time, std::span<Point> points) const override {
        const pxr::VtVec3fArray stored = points_of(shape, time);
        if (stored.size() != points.size()) throw damaged(path_, place(shape), "its vertex count has changed");
        std::ranges::transform(stored, points.begin(), [](const pxr::GfVec3f& p) { return Point(p[0], p[1], p[2]); });
    }

private:
    std::string place(size_t shape) const { return " at " + printable(paths_[shape]); }

    template <class Result, class Work>
    Result guard(size_t shape, Work work) const {
        pxr::TfErrorMark mark;
        Result result = work(shapes_[shape]);
        std::vector<std::string> reports = Warnings::take();
        if (!mark.IsClean()) reports.push_back(take_error(mark));
        if (!reports.empty()) throw damaged(path_, place(shape), reports.back());
        return result;
    }

    // Empty where the attribute has no value.
    template <class Array>
    Array array(size_t shape, const pxr::UsdAttribute& attribute, double time) const {
        auto value = guard<pxr::VtValue>(shape, [&](const pxr::UsdGeomPointBased&) {
            pxr::VtValue found;
            attribute.Get(&found, time);
            return found;
        });
        if (value.IsEmpty()) return {};
        const std::string type = value.GetTypeName();
        if (value.template Cast<Array>().IsEmpty())
            throw damaged(path_, place(shape), fmt::format("{} has the type {}", attribute.GetName().GetText(), type));
        return value.template UncheckedGet<Array>();
    }

    pxr::VtVec3fArray points_of(size_t shape, double time) const {
        return array<pxr::VtVec3fArray>(shape, shapes_[shape].GetPointsAttr(), time);
    }

    fs::path path_;
    pxr::UsdStageRefPtr stage_;
    std::vector<pxr::UsdGeomPointBased> shapes_;
    std::vector<std::string> paths_;
};

}  // namespace

std::unique_ptr<Stage> open_stage(const fs::path& path) { return std::make_unique<OpenUsdStage>(path); }

}  // namespace supple::usd

#endif
