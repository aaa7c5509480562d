#include "learn/training.h"
#include "learn/gpu/gpu.h"
#include "learn/numeric/blas.h"

#include <fmt/core.h>

#include <algorithm>

#include "learn/examples/kept_examples.h"
#include "learn/join_models.h"
#include "learn/model_file.h"
#include "learn/parts.h"
#include "measure/player.h"
#include "scene/rig_fields.h"

namespace supple::learn {
namespace {

constexpr size_t kLeastFrames = 10;
// At most, for the padding and the section that joining adds.
constexpr size_t kJoiningBytes = 3 * format::kSectionAlignment;
constexpr const char* kFile = "model";
constexpr std::string_view kFileKind = "model 3";

void check_frames(const Dataset& data) {
    if (data.frame_count() >= kLeastFrames) return;
    throw Error("too_few_frames", fmt::format("{} frames are too few to train on", data.frame_count()),
                fmt::format("The last is {}.", data.describe_frame(data.frame_count() - 1)),
                fmt::format("Give at least {} frames; a character needs hundreds or thousands.", kLeastFrames));
}

void check_size(size_t bytes, size_t max_bytes, const char* what) {
    if (bytes <= max_bytes) return;
    throw Error("size_too_small", fmt::format("no such model of this rig fits in {} bytes", max_bytes),
                fmt::format("{} {} bytes.", what, bytes), "Raise --max-size.");
}

// Now, since they are joined only after training.
void check_lower_model(const Dataset& data, const TrainOptions& options) {
    if (options.over.empty()) return;
    const std::string name = "the model of --over";
    if (Player(options.over, name, data.rig()).model().has_state()) {
        throw Error("lower_model_has_state", name + " remembers earlier poses", "",
                    "Give one that depends on the pose alone.");
    }
    const Examples none = {.weight_bits = data.weight_bits(), .space = options.space, .has_base = data.has_base()};
    blend_models(std::array{WeightedModel{name, options.over},
                            WeightedModel{"the new one", begin_model(data.rig(), none).finish()}});
}

std::vector<size_t> sorted(std::span<const size_t> frames) {
    std::vector<size_t> list(frames.begin(), frames.end());
    std::ranges::sort(list);
    return list;
}

void add_new(const Findings& findings, Findings& all) {
    for (const Finding& finding : findings) {
        if (std::ranges::find(all, finding.message, &Finding::message) == all.end()) all.push_back(finding);
    }
}

// Parts hardly overlap, so their squared errors add.
std::vector<CurvePoint> joint_curve(const std::vector<FitReport>& reports, double mm) {
    std::vector<CurvePoint> curve(kCheckpoints);
    for (size_t i = 0; i < curve.size(); ++i) {
        Checkpoint sum;
        for (const FitReport& report : reports) {
            if (report.curve.empty()) continue;
            sum.training += report.curve[i].training;
            sum.validation += report.curve[i].validation;
        }
        curve[i] = {static_cast<double>(i + 1) / kCheckpoints, std::sqrt(sum.training) * mm,
                    std::sqrt(sum.validation) * mm};
    }
    return curve;
}

std::vector<float> joint_errors(const std::vector<FitReport>& reports, const Examples& examples) {
    std::vector<float> errors(examples.patch_of.size());
    for (const FitReport& report : reports) {
        if (report.vertex_errors.size() == 0) return {};
        for (size_t vertex = 0; vertex < errors.size(); ++vertex)
            errors[vertex] += report.vertex_errors[examples.surface.originals[vertex]] * examples.unit;
    }
    return errors;
}

}  // namespace

Training::Training(const Dataset& data, const TrainOptions& options, Progress& progress)
    : data_(&data), rig_(data.rig()), options_(options), run_(options.run) {
    check_frames(data);
    check_options(rig_, options);
    check_lower_model(data, options);
    prepare_blas();
    if (options.run.uses_gpu && !options.run.gpu) options_.run.gpu = std::make_shared<const Gpu>();
    if (options_.run.gpu)
        findings_.push_back({"trained_on_gpu", Severity::kInfo, "training uses " + options_.run.gpu->device.name()});
    parts_ = split_into_parts(data, reuse_or_extract(data, options_, run_, progress), options, findings_);
    if (parts_.empty()) {
        throw Error("bad_mask", "the mask and the regions share no vertex", "", "Check that they are of one mesh.");
    }
    check_size(least_bytes(), usual_bytes(), "Its names and its list of vertices alone take");
    if (!kind().has_inertia &&
        std::ranges::all_of(parts_, [](const Examples& part) { return part.controls.empty(); })) {
        findings_.push_back(
            make_finding(Severity::kWarning, "nothing_moves", "no bone or curve that the model reads moves in training",
                         "Moving the character as a whole does not count. The model can only add one fixed shape.",
                         "Check --include and --exclude, and that the animation and --take are those of the cache."));
    }
}

Training::Training(std::string_view model, const std::filesystem::path& folder) : run_({folder}) {
    prepare_blas();
    bool is_loaded = false;
    run_.load(kFile, kFileKind, [&](Archive& archive) {
        uint64_t source_of = 0;
        archive(source_of);
        is_loaded = source_of == hash_bytes(model.data(), model.size()) && pass_parts(archive);
    });
    if (is_loaded) return;
    throw Error("run_folder_missing", fmt::format("{} does not hold the training of this model", to_text(folder)),
                "It is absent, damaged, from another version of Supple, or from another training.",
                "Give the model that `supple train` wrote, and its --run-folder if that was moved; or train again.");
}

bool Training::pass_parts(Archive& archive) {
    const bool loads = parts_.empty();
    size_t count = parts_.size();
    uint64_t dataset = loads ? 0 : hash_of(parts_[0].dataset_hash, parts_[0].holdout);
    archive(rig_, options_, count, dataset);
    parts_.resize(count);
    if (options_.mask.empty() && options_.regions.empty()) {
        // The one part is what the dataset's file holds already, but for these.
        if (loads) parts_[0] = load_examples(run_);
        if (dataset != hash_of(parts_[0].dataset_hash, parts_[0].holdout)) return false;
        archive(parts_[0].controls, parts_[0].surface.importance);
    } else {
        archive(parts_);
    }
    while (models_.size() < count) models_.push_back(kind().create());
    for (const std::unique_ptr<Fitted>& model : models_) model->pass(archive);
    return true;
}

void Training::save(std::string_view model) {
    run_.save(kFile, kFileKind, [&](Archive& archive) {
        const uint64_t source_of = hash_bytes(model.data(), model.size());
        archive(source_of);
        pass_parts(archive);
    });
}

std::vector<size_t> Training::validation_frames() const {
    return sorted(std::span(parts_[0].holdout.frames).subspan(parts_[0].training_count()));
}

size_t Training::usual_bytes() const {
    return options_.max_bytes.value_or(kind().default_bytes != nullptr ? kind().default_bytes(rig_) + lower_bytes()
                                                                       : kAnySize);
}

size_t Training::lower_bytes() const { return options_.over.empty() ? 0 : options_.over.size() + kJoiningBytes; }

size_t Training::least_bytes() const {
    return parts_.size() * (least_model_bytes(rig_, parts_[0]) + kJoiningBytes) - kJoiningBytes + lower_bytes();
}

Job Training::job(size_t part, size_t max_bytes, Progress& progress) const {
    if ((parts_.size() > 1 || !options_.over.empty()) && max_bytes != kAnySize) {
        const auto spare = static_cast<double>(max_bytes - std::min(max_bytes, least_bytes()));
        max_bytes =
            least_model_bytes(rig_, parts_[part]) + static_cast<size_t>(spare * share_bytes(parts_, spare)[part]);
    }
    return {rig_, parts_[part], options_, max_bytes, progress, data_};
}

void Training::fit(size_t max_bytes, Progress& progress) {
    models_.clear();
    reports_.assign(parts_.size(), {});
    for (size_t part = 0; part < parts_.size(); ++part) {
        const Teacher teacher(parts_[part], options_, std::to_string(part), run_);
        models_.emplace_back(kind().create())->fit(job(part, max_bytes, progress), teacher, reports_[part]);
    }
}

std::string Training::pack(size_t max_bytes, Progress& progress) const {
    std::vector<std::string> files;
    for (size_t part = 0; part < parts_.size(); ++part)
        files.push_back(models_[part]->pack(job(part, max_bytes, progress)));
    if (!options_.over.empty()) files.insert(files.begin(), options_.over);
    return join_models(files);
}

TrainedModel Training::describe(std::string bytes, size_t max_bytes) const {
    check_size(bytes.size(), max_bytes, "The smallest that these settings allow takes");
    const Examples& first = parts_[0];
    TrainedModel model = {.bytes = std::move(bytes),
                          .training_frames = sorted(std::span(first.holdout.frames).first(first.training_count())),
                          .validation_frames = validation_frames(),
                          .patch_count = first.patches.size(),
                          .rest_is_exact = first.rest_is_exact && !kind().has_inertia,
                          .findings = run_.findings(),
                          .kind = options_.kind};
    add_new(findings_, model.findings);
    model.has_bytes_to_spare =
        kind().default_bytes != nullptr && !options_.max_error && model.bytes.size() < max_bytes - max_bytes / 10;
    if (reports_.empty()) return model;
    model.curve = joint_curve(reports_, first.unit * rig_.space.metres_per_unit * 1000);
    model.uncompressed_errors = joint_errors(reports_, first);
    for (const FitReport& report : reports_) {
        model.region_count += report.region_count;
        for (const auto& [name, count] : report.counts) model.counts[name] += count;
        model.series.insert(report.series.begin(), report.series.end());
        add_new(report.findings, model.findings);
    }
    return model;
}

}  // namespace supple::learn
