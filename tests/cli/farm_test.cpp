#include <gmock/gmock.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/file.h"
#include "base/shell.h"
#include "cli/run_supple.h"
#include "support/files.h"
#include "support/tube_files.h"

// With stand-ins for Slurm's programs. tests/farm/slurm.sh uses the real ones.
namespace supple::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

struct FarmCommand : ::testing::Test {
    TemporaryFolder temporary;
    std::filesystem::path folder = temporary / "it's $(a) 100% `folder`";
    std::string rig = in("rig.fbx"), earlier_path = std::getenv("PATH");

    void SetUp() override {
        write_fbx(rig, tube_scene(40));
        stand_in("sbatch", "echo '41;cluster'");
        stand_in("squeue", "");
        stand_in("scancel", "");
        setenv("PATH", to_text(temporary / "bin").c_str(), 1);
    }
    void TearDown() override { setenv("PATH", earlier_path.c_str(), 1); }

    std::string in(const std::string& name) const { return to_text(folder / name); }

    void stand_in(const char* name, const std::string& body) const {
        write_file(temporary / "bin" / name, "#!/bin/sh\n" + body + "\n");
        permissions(temporary / "bin" / name, std::filesystem::perms::owner_all);
    }

    nlohmann::json farm(const Words& more = {}, int exit_code = 0) const {
        Words words = {
            "farm",     "--rig", rig,  "--clip",       rig,         in("rom.abc"),  "--solver", "smooth",
            "--shards", "4",     "-o", in("m.supple"), "--program", SUPPLE_PROGRAM, "--train",  "quality=draft"};
        words.insert(words.end(), more.begin(), more.end());
        return run_supple_json(words, exit_code);
    }

    int run_script(const char* script, const std::string& shard = "") const {
        setenv("SLURM_ARRAY_TASK_ID", shard.c_str(), 1);
        return run_words({"/bin/sh", in("m.farm/") + script}).status;
    }
};

TEST_F(FarmCommand, SubmitsOnlyWhatIsNeitherDoneNorQueuedAndThenNothing) {
    const auto first = farm({"--slurm", "partition=sim", "--train-slurm", "mem=8G"});
    ASSERT_THAT(first["commands"],
                ElementsAre(AllOf(HasSubstr("--array=1-4"), HasSubstr("--partition=sim"), Not(HasSubstr("--mem"))),
                            AllOf(HasSubstr("--dependency=afterok:41 "), HasSubstr("--partition=sim --mem=8G"))));
    EXPECT_EQ(run_script("shard.sh", "1"), 0);
    const std::string array = first["commands"][0];
    stand_in("squeue", "case $* in *-train*) echo 42 old;; *) echo 7_3 " +
                           array.substr(array.find("--comment=") + 10, 16) + ";; esac");
    const auto second = farm();
    EXPECT_THAT(second["done"], ElementsAre(1));
    EXPECT_THAT(second["queued"], ElementsAre(3));
    EXPECT_THAT(second["commands"],
                ElementsAre(HasSubstr("--array=2,4"), HasSubstr("scancel"), HasSubstr("afterok:7_3:41 ")));
    EXPECT_EQ(farm({"--smoothing", "9cm"}, 1)["error"]["code"], "farm_busy");

    stand_in("squeue", "");
    for (const char* shard : {"2", "3", "4"}) EXPECT_EQ(run_script("shard.sh", shard), 0);
    EXPECT_THAT(farm()["commands"], ElementsAre(AllOf(HasSubstr("train.sh"), Not(HasSubstr("dependency")))));
    EXPECT_EQ(run_script("train.sh"), 0);
    const auto last = farm();
    EXPECT_EQ(last["training"], "done");
    EXPECT_THAT(last["commands"], IsEmpty());
    EXPECT_EQ(farm({"--train", "max-size=50kB"})["training"], "submitted");
    EXPECT_THAT(farm({"--smoothing", "9cm"})["submitted"], ElementsAre(1, 2, 3, 4));
}

TEST_F(FarmCommand, RefusesASlipInTheTrainingBeforeItSubmits) {
    EXPECT_THAT(farm({"--train", "max-sise=1MB"}, 2)["error"]["message"], HasSubstr("max-sise"));
    EXPECT_FALSE(exists(folder / "m.farm"));
}

TEST_F(FarmCommand, SaysWhenSlurmFailsOrIsAbsentAndCanDoWithoutIt) {
    stand_in("sbatch", "exit 1");
    EXPECT_EQ(farm({}, 1)["error"]["code"], "slurm_failed");
    remove_all(temporary / "bin");
    EXPECT_EQ(farm({}, 1)["error"]["code"], "slurm_missing");
    EXPECT_EQ(farm({"--dry-run"})["commands"].size(), 2);
}

}  // namespace
}  // namespace supple::testing
