#include <gmock/gmock.h>
#include <sys/resource.h>
#include <unistd.h>

#include <map>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/file.h"
#include "cli/run_supple.h"
#include "support/files.h"
#include "support/tube_files.h"

// Every command that writes, where it cannot.
namespace supple::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::HasSubstr;
using Arguments = std::vector<std::string>;

// Stands in for a full disk, which only root could make.
class FileSizeLimit {
public:
    explicit FileSizeLimit(rlim_t bytes) {
        getrlimit(RLIMIT_FSIZE, &before_);
        const rlimit limit{bytes, before_.rlim_max};
        EXPECT_EQ(setrlimit(RLIMIT_FSIZE, &limit), 0);
    }
    ~FileSizeLimit() { setrlimit(RLIMIT_FSIZE, &before_); }

private:
    rlimit before_{};
};

// Root may write anywhere, so it becomes another user meanwhile.
class ReadOnly {
public:
    explicit ReadOnly(fs::path folder) : folder_(std::move(folder)) {
        constexpr uid_t kNobody = 65534;
        fs::permissions(folder_.parent_path(), static_cast<fs::perms>(0755));
        for (const auto& entry : fs::directory_iterator(folder_.parent_path()))
            fs::permissions(entry, static_cast<fs::perms>(0555));
        was_root_ = geteuid() == 0 && seteuid(kNobody) == 0;
    }
    ~ReadOnly() {
        EXPECT_TRUE(!was_root_ || seteuid(0) == 0);
        fs::permissions(folder_, fs::perms::owner_all);
    }

private:
    fs::path folder_;
    bool was_root_ = false;
};

class Outputs : public ::testing::Test {
protected:
    Outputs() {
        const Scene scene = tube_scene(40);
        write_fbx(rig, scene);
        write_frames(cache, bulge_tube(scene.rig, poses_of(scene)));
        for (const char* name : {"é a.supple", "é a.abc", "é a.pc2", "é a.0000.obj", "rig.fbx"})
            write_file(out / name, "previous");
    }

    std::string output(const char* name) const { return to_text(out / name); }

    std::vector<Arguments> commands() const {
        std::vector<Arguments> all{{"train", "--rig", rig, "--clip", rig, cache, "-o", output("é a.supple")}};
        for (const char* name : {"é a.abc", "é a.pc2", "é a.obj"}) {
            all.push_back({"bake", "--rig", rig, "--anim", rig, "-o", output(name)});
            all.push_back({"convert", cache, "-o", output(name)});
        }
        return all;
    }

    std::map<fs::path, std::string> contents() const {
        std::map<fs::path, std::string> files;
        for (const auto& entry : fs::directory_iterator(out)) files[entry] = read_file(entry);
        return files;
    }

    void expect_all_to_fail(const std::string& fix) const {
        const auto before = contents();
        std::vector<Arguments> all = commands();
        all.push_back({"demo", "--small", "-o", to_text(out)});
        // Before it so much as opens its inputs.
        all.push_back({"train", "--rig", rig, "--clip", rig, cache + ".absent", "-o", output("é a.supple")});
        for (const Arguments& command : all) {
            SCOPED_TRACE(command[0] + " " + command.back());
            const auto error = run_supple_json(command, 1)["error"];
            EXPECT_EQ(error["code"], "file_unwritable");
            EXPECT_THAT(error["message"], AllOf(HasSubstr(to_text(out)), HasSubstr(fix)));
            EXPECT_TRUE(contents() == before);
        }
    }

    TemporaryFolder folder;
    fs::path out = folder / "déjà vu 熊";
    std::string rig = to_text(folder / "le héros.fbx"), cache = to_text(folder / "le héros.pc2");
};

TEST_F(Outputs, GoToPathsWithSpacesAndAccents) {
    for (const Arguments& command : commands()) EXPECT_EQ(run_supple_json(command)["output"], command.back());
    for (const char* name : {"é a.supple", "é a.abc", "é a.pc2", "é a.0000.obj"})
        EXPECT_EQ(run_supple_json({"inspect", output(name)})["file"], output(name));
}

TEST_F(Outputs, StayAsTheyWereWhenThereIsNoRoom) {
    const FileSizeLimit limit(1000);
    expect_all_to_fail("ulimit -f");
}

TEST_F(Outputs, StayAsTheyWereInAReadOnlyFolder) {
    const ReadOnly read_only(out);
    if (geteuid() == 0 || !std::filesystem::exists(rig)) GTEST_SKIP() << "Root cannot become another user here";
    expect_all_to_fail("allowed to write");
}

}  // namespace
}  // namespace supple::testing
