#include "cli/training.h"

#include <fmt/core.h>

#include <chrono>

#include "base/file.h"
#include "cli/dataset_options.h"
#include "cli/measure_report.h"
#include "dataset/subset.h"
#include "measure/model_errors.h"

namespace supple::cli {
namespace {

// Now, not after the training.
void check_output(const std::filesystem::path& output) {
    static_cast<void>(OutputFile(output));
    if (output.extension() == ".supple" || !exists(output) || file_size(output) == 0 || is_model_file(output)) return;
    throw Error("output_not_a_model", to_text(output) + " exists, and is not a model", "Training would replace it.",
                "Name the output NAME.supple, or remove that file first.");
}

// On an even sample, since the cache may be very long.
SkinningAndModel score(const Dataset& data, const std::vector<size_t>& frames, const Player& player,
                       Progress& progress) {
    constexpr size_t kMostFrames = 400;
    std::vector<size_t> sample(std::min(frames.size(), kMostFrames));
    for (size_t i = 0; i < sample.size(); ++i) sample[i] = frames[i * frames.size() / sample.size()];
    return measure_model(subset(data, sample), player, progress);
}

Json to_json(const SkinningAndModel& scores, size_t frame_count) {
    return Json::object(
        {{"frames", frame_count}, {"model", cli::to_json(scores.model)}, {"skinning", cli::to_json(scores.skinning)}});
}

Json report_curve(const std::vector<CurvePoint>& curve, Console& console) {
    constexpr size_t kColumns = 5;
    std::string progress = fmt::format("{:<14}", "Training, %");
    std::string training = fmt::format("{:<14}", "  training");
    std::string validation = fmt::format("{:<14}", "  validation");
    Json points = Json::array();
    for (size_t i = 0; i < curve.size(); ++i) {
        const CurvePoint& point = curve[i];
        points.push(Json::object({{"progress", point.progress},
                                  {"training_mm", point.training_mm},
                                  {"validation_mm", point.validation_mm}}));
        if ((i + 1) * kColumns / curve.size() == i * kColumns / curve.size()) continue;
        progress += fmt::format("{:>8.0f}", 100 * point.progress);
        training += fmt::format(" {:>#7.3g}", point.training_mm);
        validation += fmt::format(" {:>#7.3g}", point.validation_mm);
    }
    console.print(fmt::format("The networks' weighted RMS error in mm, before compression:\n{}\n{}\n{}\n", progress,
                              training, validation));
    return points;
}

}  // namespace

Json train_and_report(const Dataset& data, const TrainOptions& options, const std::filesystem::path& output,
                      Console& console) {
    check_output(output);
    const auto start = std::chrono::steady_clock::now();
    const TrainedModel model = train(data, options, console);
    const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    const Player player(model.bytes, to_text(output), data.rig());
    write_file(output, model.bytes);

    const SkinningAndModel training = score(data, model.training_frames, player, console);
    const SkinningAndModel validation = score(data, model.validation_frames, player, console);
    Findings findings = data.findings();
    findings.insert(findings.end(), model.findings.begin(), model.findings.end());
    const Json reported = report_findings(findings, console);
    console.print(fmt::format("Trained on {} frames of {} vertices in {:.1f} s: {} patches in {} regions.\n",
                              model.training_frames.size(), data.rig().rest.size(), seconds, model.patch_count,
                              model.region_count));
    const Json curve = report_curve(model.curve, console);
    console.print(fmt::format("On {} frames held out for validation:", model.validation_frames.size()));
    console.print(error_table(validation.skinning, validation.model));
    console.print(
        fmt::format("On the frames that it trained on, its mean error is {:.3f} mm.", training.model.mean_mm));
    console.print(model.rest_is_exact
                      ? "The rest pose is exact."
                      : "The rest pose is not pinned: no frame has it, or the cache differs from the rig there.");
    console.print(fmt::format("Wrote {} ({}).", to_text(output), format_bytes(model.bytes.size())));
    return Json::object({{"output", to_text(output)},
                         {"bytes", model.bytes.size()},
                         {"seconds", seconds},
                         {"seed", options.seed},
                         {"vertices", data.rig().rest.size()},
                         {"patches", model.patch_count},
                         {"regions", model.region_count},
                         {"rest_is_exact", model.rest_is_exact},
                         {"training", to_json(training, model.training_frames.size())},
                         {"validation", to_json(validation, model.validation_frames.size())},
                         {"curve", curve},
                         {"findings", reported}});
}

}  // namespace supple::cli
