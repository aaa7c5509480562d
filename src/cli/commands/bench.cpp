#include <fmt/core.h>

#include <algorithm>

#include "cli/dataset_options.h"
#include "cli/project.h"
#include "measure/timing.h"
#include "measure/trained_rig.h"

namespace supple::cli {
namespace {

constexpr size_t kPoses = 1000;

size_t parse_instances(std::string_view text) {
    const size_t count = parse_count(text);
    if (count > kMaxTimedInstances) throw UsageError(fmt::format("At most {} can be timed.", kMaxTimedInstances));
    return count;
}

class Bench final : public Command {
public:
    void declare(Options& options) override {
        options.input("MODEL", "", model_, "The .supple file to time").required();
        project_.declare_rig(options, "MODEL");
        options.input("--anim", "ANIM", animation_, "The poses to play; without it, random ones");
        options.text("--take", "NAME", take_, "The take of the animation file");
        declare_namespace_option(options, bone_namespace_);
        options.frames_per_second(frames_per_second_);
        options.input("--curves", "CSV", curves_, "A table of further inputs, with a row for each frame");
        options.value("--instances", "N", instances_, parse_instances, "Characters a frame, each in another pose");
    }

    Json run(Console& console) override {
        if (animation_.empty() && !take_.empty()) throw UsageError("--take needs --anim");
        if (animation_.empty() && !curves_.empty()) throw UsageError("--curves needs --anim");
        const Character character = read_character_for(model_, project_.rigs(), project_.rig_options());
        const Player player(model_, character.rig);
        Findings findings = character.findings;
        findings.insert(findings.end(), player.findings().begin(), player.findings().end());
        const std::vector<Pose> poses = choose_poses(character, player.is_physics(), findings);
        const Json reported = report_findings(findings, console);

        const Timing timing = time_model(player, poses, instances_);
        const double frame_us = (timing.deform_us + timing.surface_us) * static_cast<double>(instances_);
        const size_t vertices = character.rig.rest.size();
        console.print(fmt::format("{} ({}), {} vertices; medians over {} poses on one thread, {}", to_text(model_),
                                  format_bytes(player.byte_count()), vertices, poses.size(), supple_instruction_set()));
        console.print(fmt::format("deform {:9.1f} µs  pose to deltas", timing.deform_us));
        if (player.is_physics()) {
            console.print(fmt::format("step   {:9.1f} µs  of that, for a state of {} bytes", timing.step_us,
                                      player.model().state_bytes()));
        }
        console.print(fmt::format("skin   {:9.1f} µs  {} influences", timing.skin_us, timing.influences));
        if (player.surface())
            console.print(fmt::format("surface{:9.1f} µs  tangent frames, and adding the deltas", timing.surface_us));
        if (instances_ > 1) {
            console.print(fmt::format("Deforming all {} characters takes {:.2f} ms.", instances_, frame_us / 1000));
        }
        return Json::object({{"deform_us", timing.deform_us},
                             {"skin_us", timing.skin_us},
                             {"surface_us", timing.surface_us},
                             {"step_us", timing.step_us},
                             {"state_bytes", player.model().state_bytes()},
                             {"bytes", player.byte_count()},
                             {"instances", instances_},
                             {"deform_all_us", frame_us},
                             {"vertices", vertices},
                             {"influences", timing.influences},
                             {"poses", poses.size()},
                             {"instruction_set", supple_instruction_set()},
                             {"findings", reported}});
    }

private:
    std::vector<Pose> choose_poses(const Character& character, bool in_order, Findings& findings) const {
        if (animation_.empty()) return plausible_poses(character.rig, kPoses);
        const Motion motion(character, animation_, take_, frames_per_second_, bone_namespace_, curves_);
        findings.insert(findings.end(), motion.findings().begin(), motion.findings().end());
        std::vector<Pose> poses(std::min(motion.frame_count(), kPoses));
        for (size_t index = 0; index < poses.size(); ++index) {
            poses[index] = motion.pose_of(in_order ? index : index * motion.frame_count() / poses.size());
        }
        return poses;
    }

    std::filesystem::path model_, animation_, curves_;
    Project project_;
    std::optional<std::string> bone_namespace_;
    std::string take_;
    double frames_per_second_ = 0;
    size_t instances_ = 1;
};

}  // namespace

CommandEntry bench_command() {
    return {"bench",
            "Time a model and linear skinning on this machine",
            {"supple bench hero.supple --rig hero.fbx",
             "supple bench hero.supple --rig hero.fbx --anim walk.fbx --instances 100"},
            create<Bench>};
}

}  // namespace supple::cli
