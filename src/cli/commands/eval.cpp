#include <fmt/core.h>

#include "cli/dataset_options.h"
#include "cli/measure_report.h"
#include "cli/project.h"
#include "dataset/open_dataset.h"
#include "measure/model_parts.h"
#include "measure/trained_rig.h"

namespace supple::cli {
namespace {

class Eval final : public Command {
public:
    void declare(Options& options) override {
        options.input("MODEL", "", model_, "The .supple file to score").required();
        project_.declare_rig(options, "MODEL");
        project_.declare_clips(options, Project::Clips::kEvaluation);
        options.flag("--seams", seams_,
                     "Also compare the error in normals at the model's inner borders with that beside them");
    }

    Json run(Console& console) override {
        const Character character = read_character_for(model_, project_.rigs(), project_.rig_options());
        const Player player(model_, character.rig);
        CheckedDataset checked = check_dataset(character, project_.evaluation(), console);
        checked.findings.insert(checked.findings.end(), player.findings().begin(), player.findings().end());
        const Json reported = report_findings(checked.findings, console);
        const Dataset& data = usable(checked.data);
        player.require_base(data.has_base());

        const Deformer model = [&](const Pose& pose, std::span<Point> out) { player.deform(pose, out); };
        const std::vector<ErrorFigures> errors = measure_errors(data, {skinning_alone(data.rig()), model}, console);
        console.print(fmt::format("{} ({}) on {} frames of {} vertices", to_text(model_),
                                  format_bytes(player.byte_count()), data.frame_count(), data.rig().rest.size()));
        console.print(error_table(errors[0], errors[1]));
        Json result = Json::object({{"model", to_json(errors[1])},
                                    {"skinning", to_json(errors[0])},
                                    {"frames", data.frame_count()},
                                    {"vertices", data.rig().rest.size()},
                                    {"bytes", player.byte_count()},
                                    {"findings", reported}});
        if (seams_) result.set("seams", report_seams(data, model, model_parts(player), console));
        return result;
    }

private:
    static Json report_seams(const Dataset& data, const Deformer& model, const ModelParts& parts, Console& console) {
        const std::vector<SeamFigures> seams = measure_seams(data, model, {parts.patches, parts.regions}, console);
        console.print(seam_line("patch", seams[0]) + "\n" + seam_line("region", seams[1]));
        return Json::object({{"patch", to_json(seams[0])}, {"region", to_json(seams[1])}});
    }

    std::filesystem::path model_;
    Project project_;
    bool seams_ = false;
};

}  // namespace

CommandEntry eval_command() {
    return {"eval",
            "Measure how far a model, and skinning alone, are from a cache",
            {"supple eval hero.supple --rig hero.fbx --clip walk.fbx walk.abc",
             "supple eval hero.supple --rig hero.fbx --clip rom.fbx rom.abc --frames 320:399 --json"},
            create<Eval>};
}

}  // namespace supple::cli
