#include "author/demo.h"

#include <fmt/core.h>

#include "cli/command.h"
#include "cli/measure_report.h"
#include "cli/training.h"
#include "dataset/open_dataset.h"
#include "measure/model_errors.h"
#include "measure/timing.h"

namespace supple::cli {
namespace {

class Demo final : public Command {
public:
    void declare(Options& options) override {
        options.output("-o,--output", "FOLDER", folder_, "Where to write the character and its model").required();
        options.flag("--small", small_, "A coarser character and fewer poses, in a few seconds");
    }

    Json run(Console& console) override {
        const DemoFiles files =
            write_demo(folder_, small_ ? DemoOptions{.resolution = 24, .train_frames = 400} : DemoOptions{}, console);
        console.print(
            fmt::format("Wrote a bear to {}: a rig with linear skinning, and caches of a costlier deformation\n"
                        "with dual quaternions, smoothing and bulging muscles.\n",
                        to_text(folder_)));
        const std::filesystem::path model = folder_ / "bear.supple";
        const Json trained = train_and_report(
            open_dataset({{files.rig}, {{files.train_animation, files.train_cache}}}, console), {}, model, console);

        const Dataset test = open_dataset({{files.rig}, {{files.test_animation, files.test_cache}}}, console);
        const Player player(model, test.rig());
        const SkinningAndModel errors = measure_model(test, player, console);
        const Timing timing = time_model(player, test.poses());
        console.print(fmt::format("\nOn a take of {} frames that it has not seen:", test.frame_count()));
        console.print(error_table(errors.skinning, errors.model));
        console.print(fmt::format("It takes {} and {:.1f} µs a frame on one thread ({}); skinning takes {:.1f} µs.",
                                  format_bytes(player.byte_count()), timing.deform_us, supple_instruction_set(),
                                  timing.skin_us));
        return Json::object({{"output", to_text(model)},
                             {"model", to_json(errors.model)},
                             {"skinning", to_json(errors.skinning)},
                             {"bytes", player.byte_count()},
                             {"deform_us", timing.deform_us},
                             {"skin_us", timing.skin_us},
                             {"train", trained}});
    }

private:
    std::filesystem::path folder_;
    bool small_ = false;
};

}  // namespace

CommandEntry demo_command() {
    return {"demo",
            "Generate a character, train a model of it, and score and time that",
            {"supple demo -o demo"},
            create<Demo>};
}

}  // namespace supple::cli
