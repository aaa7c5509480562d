#include "cli/dataset_options.h"

namespace supple::cli {

void declare_rig_options(Options& options, Paths& rigs, double& metres_per_unit) {
    const auto latest = std::make_shared<std::filesystem::path>();
    Option& rig = options.input("--rig", "RIG", *latest, "The skinned meshes; several files join on one skeleton");
    rig.required().repeats = true;
    rig.take = [take = rig.take, latest, &rigs](std::span<const std::string> values) {
        take(values);
        rigs.push_back(*latest);
    };
    options.units(metres_per_unit, "The rig's unit, such as m or cm, where its file states the wrong one");
}

void declare_dataset_options(Options& options, DatasetSource& source) {
    declare_rig_options(options, source.rigs, source.metres_per_unit);
    options.input_pairs("--clip", "ANIM CACHE", source.clips, "An animation and its cache, frame for frame").required();
    options.frames(source.frames);
    options.text("--take", "NAME", source.take, "The take of each animation file");
    options.text("--object", "PATH", source.object, "Only this mesh or group of each cache, by path or name");
    options.frames_per_second(source.frames_per_second);
}

Json report_findings(const Findings& findings, Console& console) {
    Json list = Json::array();
    for (const Finding& finding : findings) {
        if (finding.severity == Severity::kInfo) {
            console.print("note: " + finding.message);
        } else {
            console.warn(finding.code, finding.message);
        }
        list.push(Json::object(
            {{"code", finding.code}, {"severity", to_text(finding.severity)}, {"message", finding.message}}));
    }
    return list;
}

}  // namespace supple::cli
