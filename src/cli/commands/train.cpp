#include "cli/dataset_options.h"
#include "cli/training.h"

namespace supple::cli {
namespace {

class Train final : public Command {
public:
    void declare(Options& options) override {
        declare_dataset_options(options, source_);
        options.output("-o,--output", "MODEL", output_, "The .supple file to write").required();
        options.value("--max-size", "SIZE", options_.max_bytes, parse_bytes,
                      "The largest file, such as 1MB or 300kB; by default 75 bytes a vertex, and at least 400kB");
        options.value("--seed", "N", options_.seed, parse_whole_number, "The same inputs and seed give the same file");
    }

    Json run(Console& console) override {
        return train_and_report(open_dataset(source_, console), options_, output_, console);
    }

private:
    DatasetSource source_;
    TrainOptions options_;
    std::filesystem::path output_;
};

}  // namespace

CommandEntry train_command() {
    return {
        "train",
        "Learn what skinning leaves out of a cache, and write a model",
        {"supple train --rig hero.fbx --clip rom.fbx rom.abc -o hero.supple",
         "supple train --rig hero.fbx --clip rom.fbx rom.abc --clip run.fbx run.abc --max-size 300kB -o hero.supple"},
        create<Train>};
}

}  // namespace supple::cli
