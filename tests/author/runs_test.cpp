#include "author/simulation/runs.h"

#include <gmock/gmock.h>

#include "support/tube.h"

namespace supple::testing {
namespace {

using ::testing::ElementsAre;

TEST(Runs, EndAtCutsAndAfterEachOfUnrelatedPoses) {
    const Rig rig = make_tube();
    EXPECT_EQ(find_runs(rig, bend_tube(rig, 50, 1, 5), {}).size(), 50);

    std::vector<Pose> walk(50, rest_pose(rig));
    for (size_t frame = 0; frame < walk.size(); ++frame) {
        for (SkinningMatrix& matrix : walk[frame].skinning) matrix[3].x = static_cast<float>(10 * (frame % 30));
    }
    EXPECT_THAT(find_runs(rig, walk, {}), ElementsAre(FrameRange{0, 29}, FrameRange{30, 49}));
    EXPECT_THAT(find_runs(rig, walk, 0), ElementsAre(FrameRange{0, 49}));
    EXPECT_THAT(find_runs(rig, walk, 40), ElementsAre(FrameRange{0, 39}, FrameRange{40, 49}));
    EXPECT_THAT(find_runs(rig, std::vector(9, rest_pose(rig)), {}), ElementsAre(FrameRange{0, 8}));
}

TEST(Runs, AreEachGivenToOneShardInOrderAndEvenly) {
    std::mt19937 random(5);
    for (size_t count = 1; count < 40; ++count) {
        std::vector<std::vector<FrameRange>> clips(1 + random() % 4);
        size_t total = 0;
        for (std::vector<FrameRange>& runs : clips) {
            for (size_t first = random() % 9, left = 1 + random() % 30; left > 0; --left, first = runs.back().last + 1)
                total += runs.emplace_back(FrameRange{first, first + random() % 5}).count();
        }
        const std::vector<std::span<const FrameRange>> views(clips.begin(), clips.end());
        std::vector<std::vector<FrameRange>> joined(clips.size());
        for (size_t number = 1; number <= count; ++number) {
            size_t frames = 0;
            for (size_t clip = 0; const std::span<const FrameRange> share : share_out(views, {number, count})) {
                for (const FrameRange& run : share) frames += joined[clip].emplace_back(run).count();
                ++clip;
            }
            EXPECT_LE(frames, total / count + 5);
        }
        EXPECT_EQ(joined, clips);
    }
}

}  // namespace
}  // namespace supple::testing
