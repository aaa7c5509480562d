#include "learn/run_folder.h"

#include <gmock/gmock.h>

#include <atomic>

#include "base/file.h"
#include "learn/network/teacher.h"
#include "learn/planted.h"
#include "support/errors.h"
#include "support/files.h"

namespace supple::testing {
namespace {

using namespace learn;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::IsSupersetOf;
using ::testing::StartsWith;

std::vector<std::string> codes(const TrainedModel& model) {
    std::vector<std::string> found;
    for (const Finding& finding : model.findings) found.push_back(finding.code);
    return found;
}

class CountedCache final : public Cache {
public:
    explicit CountedCache(const Frames& frames) : cache_(frames) {}
    const CacheLayout& layout() const override { return cache_.layout(); }
    void read(size_t frame, std::span<Point> points) const override {
        ++reads;
        cache_.read(frame, points);
    }

    mutable std::atomic<size_t> reads = 0;

private:
    MemoryCache cache_;
};

class Runs : public ::testing::Test {
protected:
    const TemporaryFolder folder;
    const Rig rig = make_tube(13);
    const std::vector<Pose> poses = rest_then_bends(rig, 400);
    const Dataset data = dataset_of(rig, poses, two_muscles);
    TrainOptions options = {.max_bytes = 20'000, .run = {folder / "tube.run"}};
};

TEST_F(Runs, ASecondRunReusesTheFirstAndGivesWhatAFreshOneDoes) {
    const TrainedModel first = train(data, options, silent);
    EXPECT_THAT(codes(first), IsEmpty());
    const TrainedModel second = train(data, options, silent);
    EXPECT_THAT(codes(second), ElementsAre("dataset_reused", "training_resumed"));
    EXPECT_TRUE(second.bytes == first.bytes);

    options.inputs.rotation = RotationInput::kTwoAxes;
    const TrainedModel other = train(data, options, silent);
    EXPECT_THAT(codes(other), ElementsAre("dataset_reused"));
    options.run.fresh = true;
    EXPECT_THAT(codes(train(data, options, silent)), IsEmpty());
    options.run = {};
    EXPECT_TRUE(train(data, options, silent).bytes == other.bytes);
}

TEST_F(Runs, OneChangedPointOrADamagedFileIsNeverReused) {
    Frames frames = bulge_tube(rig, poses);
    const auto train_frames = [&] {
        return train({rig, poses, std::make_shared<MemoryCache>(frames)}, options, silent);
    };
    train_frames();
    frames[123][45].x += 1e-3F;
    EXPECT_THAT(codes(train_frames()), ::testing::Not(::testing::Contains("dataset_reused")));
    const std::string bytes = train_frames().bytes;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(options.run.folder)) {
        if (entry.is_regular_file()) std::filesystem::resize_file(entry, entry.file_size() - 1);
    }
    const TrainedModel again = train_frames();
    EXPECT_THAT(codes(again), IsEmpty());
    options.run = {};
    EXPECT_TRUE(train_frames().bytes == again.bytes);
    EXPECT_TRUE(bytes == again.bytes);
}

TEST_F(Runs, AddedFramesStartFromTheLastModelAndKeepItsValidationFrames) {
    const TrainedModel first =
        train(dataset_of(rig, {poses.begin(), poses.begin() + 300}, two_muscles), options, silent);
    const TrainedModel warm = train(data, options, silent);
    EXPECT_THAT(codes(warm), ElementsAre("warm_start"));
    EXPECT_THAT(warm.validation_frames, IsSupersetOf(first.validation_frames));
    EXPECT_THAT(warm.training_frames, IsSupersetOf(first.training_frames));
    options.run = {};
    const TrainedModel cold = train(data, options, silent);
    EXPECT_LT(warm.curve.front().training_mm, cold.curve.front().training_mm);
    EXPECT_LT(share_left(warm, dataset_of(rig, bend_tube(rig, 100, 2), two_muscles)), 0.05);
}

TEST_F(Runs, CompressingAgainNeedsNeitherDataNorTraining) {
    for (const bool has_region : {false, true}) {
        if (has_region) options.regions = {{VertexWeights(rig.rest.size(), 0.5F)}};
        const std::string model = train(data, options, silent).bytes;
        const auto at = [&](size_t bytes) {
            return compress_again(
                model, options.run.folder, [&](TrainOptions& next) { next.max_bytes = bytes; }, silent);
        };
        EXPECT_TRUE(at(20'000).bytes == model);
        const TrainedModel smaller = at(model.size() * 9 / 10);
        EXPECT_LE(smaller.bytes.size(), model.size() * 9 / 10);
        EXPECT_LT(share_left(smaller, data), 0.7);
        EXPECT_THAT(error_of([&] { compress_again(smaller.bytes, options.run.folder, {}, silent); }),
                    StartsWith("run_folder_missing"));
    }
}

TEST_F(Runs, AFolderThatCannotBeWrittenCostsOnlyAWarning) {
    write_file(options.run.folder, "in the way");
    EXPECT_THAT(codes(train(data, options, silent)), ElementsAre("run_folder_unwritable"));
    EXPECT_EQ(read_file(options.run.folder), "in the way");
}

TEST_F(Runs, PreloadingReadsEachFrameOnceForTheSameModel) {
    const auto cache = std::make_shared<CountedCache>(bulge_tube(rig, poses));
    const Dataset counted(rig, poses, cache);
    const std::string streamed = train(counted, {.max_bytes = 20'000}, silent).bytes;
    EXPECT_GT(cache->reads.exchange(0), 700);
    EXPECT_TRUE(train(counted, {.max_bytes = 20'000, .run = {.preload = true}}, silent).bytes == streamed);
    EXPECT_EQ(cache->reads, 400);
}

struct Interruption : Progress {
    int calls = 0, last_call = -1;

    void advance(size_t /*steps*/) override {
        if (++calls == last_call) throw std::runtime_error("interrupted");
    }
};

TEST_F(Runs, AnInterruptedNetworkCarriesOnToTheSameWeights) {
    Random random(1, 0);
    const Lesson lesson = {random_table(200, 3, random), random_table(200, 2, random), 180};
    const Examples examples = {.holdout = {.fold_starts = {0, 180}}, .frame_hashes = std::vector<uint64_t>(200)};
    const Network start(3, {8, 8}, 2, random);
    const auto teach = [&](const RunOptions& kept, Interruption& progress) {
        RunFolder run(kept);
        Teacher teacher(examples, options, "", run);
        teacher.time_between_saves = {};
        Network network = start;
        teacher.teach("only", network, lesson, {.steps = 200, .dropout = 0.1F}, random, progress, 100);
        return hash_of(network);
    };
    Interruption whole, cut, rest;
    cut.last_call = 15;
    const uint64_t uninterrupted = teach({}, whole);
    EXPECT_THROW(teach(options.run, cut), std::runtime_error);
    EXPECT_EQ(teach(options.run, rest), uninterrupted);
    EXPECT_EQ(rest.calls, whole.calls - 15);
}

}  // namespace
}  // namespace supple::testing
