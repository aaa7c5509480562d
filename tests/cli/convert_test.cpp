#include <gmock/gmock.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "base/file.h"
#include "cli/run_supple.h"
#include "support/caches.h"
#include "support/files.h"

namespace supple::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class Convert : public ::testing::Test {
protected:
    Convert() {
        layout.seconds = {4, 4.04, 4.08, 4.12};
        write_cache(input, layout, frames);
    }
    std::string in_folder(const char* name) const { return to_text(folder / name); }

    TemporaryFolder folder;
    std::string input = in_folder("the é sim.abc");
    CacheLayout layout = two_meshes();
    std::vector<std::vector<Point>> frames = distinct_frames(4, 7);
};

TEST_F(Convert, GoesToPc2AndBackWithoutLosingPointsOrTimes) {
    const auto result = run_supple_json({"convert", input, "-o", in_folder("new/a.pc2")});
    EXPECT_EQ(result["frames"], 4);
    EXPECT_EQ(result["vertices"], 7);
    EXPECT_TRUE(
        run_supple_json({"convert", in_folder("new/a.pc2"), "--fps", "25", "-o", in_folder("b.abc")})["warnings"]
            .empty());
    EXPECT_EQ(read_frames(folder / "b.abc"), frames);
    EXPECT_THAT(open_cache(folder / "b.abc")->layout().frame_numbers, ElementsAre(100, 101, 102, 103));
    EXPECT_EQ(run_supple_json({"convert", in_folder("new/a.pc2"), "-o", in_folder("c.abc")})["warnings"][0]["code"],
              "frame_rate_assumed");
}

TEST_F(Convert, TakesOneObjectAndSomeFrames) {
    const auto result =
        run_supple_json({"convert", input, "--object", "eye", "--frames", "2:3", "-o", in_folder("e.obj")});
    EXPECT_EQ(result["files"], nlohmann::json({in_folder("e.0002.obj"), in_folder("e.0003.obj")}));
    EXPECT_EQ(read_obj_points(folder / "e.0003.obj"), std::vector(frames[3].begin() + 4, frames[3].end()));
}

TEST_F(Convert, WritesTheSameFileAtAnyThreadCountAndAcrossBatches) {
    const auto large = distinct_frames(9, 200'000);
    write_cache(folder / "large.pc2", {{{"", 200'000}}}, large);
    run_supple_json({"convert", in_folder("large.pc2"), "-o", in_folder("one.abc"), "--threads", "1"});
    run_supple_json({"convert", in_folder("large.pc2"), "-o", in_folder("all.abc")});
    EXPECT_TRUE(read_file(folder / "one.abc") == read_file(folder / "all.abc"));
    EXPECT_TRUE(read_frames(folder / "all.abc") == large);
}

TEST_F(Convert, RefusesToOverwriteItsInputUnderAnyName) {
    std::filesystem::create_hard_link(input, folder / "link.abc");
    for (const std::string& output : {input, in_folder("link.abc"), in_folder("absent/../the é sim.abc")}) {
        EXPECT_THAT(run_supple_json({"convert", input, "-o", output}, 2)["error"]["message"],
                    HasSubstr("is also an input"));
    }
}

TEST_F(Convert, NamesABrokenFrameAndLeavesThePreviousOutput) {
    frames[2][5].y = NAN;
    write_cache(input, layout, frames);
    write_file(folder / "a.pc2", "previous");
    const Outcome outcome = run_supple({"convert", input, "--frames", "1:", "-o", in_folder("a.pc2")});
    EXPECT_EQ(outcome.exit_code, 1);
    EXPECT_THAT(outcome.errors, AllOf(HasSubstr("frame 2 (the file's frame 102)"), HasSubstr("vertex 5")));
    EXPECT_EQ(read_file(folder / "a.pc2"), "previous");
}

TEST_F(Convert, SaysWhatItCannotDoOrKeep) {
    EXPECT_EQ(run_supple_json({"convert", input, "-o", in_folder("a.usd")}, 1)["error"]["code"], "unknown_format");
    EXPECT_EQ(run_supple_json({"convert", in_folder("absent"), "-o", in_folder("a.abc")}, 1)["error"]["code"],
              "file_not_found");
    layout.seconds.back() = 9;
    write_cache(input, layout, frames);
    EXPECT_EQ(run_supple_json({"convert", input, "-o", in_folder("a.pc2")})["warnings"][0]["code"], "uneven_times");
}

}  // namespace
}  // namespace supple::testing
