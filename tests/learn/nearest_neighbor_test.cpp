#include <gmock/gmock.h>

#include "base/parallel.h"
#include "learn/planted.h"
#include "support/errors.h"
#include "support/points.h"

namespace supple::testing {
namespace {

using ::testing::Contains;
using ::testing::Each;
using ::testing::HasSubstr;
using ::testing::Not;

// The two upper joints turn about z, by shares of one radian.
Pose turned(const Rig& rig, double middle, double tip) {
    Pose pose = rest_pose(rig);
    Matrix matrix(1);
    for (const size_t bone : {1, 2}) {
        const Matrix& unbind = rig.bones[bone].inverse_bind;
        matrix *= glm::inverse(unbind) * glm::rotate(Matrix(1), bone == 1 ? middle : tip, {0, 0, 1}) * unbind;
        pose.skinning[bone] = SkinningMatrix(glm::mat4(matrix));
    }
    return pose;
}

// The rest pose, then random ones.
std::vector<Pose> turns(const Rig& rig, size_t count, uint32_t seed, double tip_range = 0) {
    std::mt19937 random(seed);
    const auto share = [&] { return static_cast<double>(random()) / std::mt19937::max(); };
    std::vector<Pose> poses = {rest_pose(rig)};
    while (poses.size() < count) {
        const double middle = share();
        poses.push_back(turned(rig, middle, tip_range * share()));
    }
    return poses;
}

// A swelling, and folds that grow finer as it grows: no few shapes hold those.
Point folds(float turn, const Point& rest) {
    return Point(rest.x, 0, rest.z) / 8.0F * turn * (5 + std::sin(rest.y * (0.1F + 0.6F * std::abs(turn))));
}

Point wrinkled(const Pose& pose, const Point& rest) { return folds(-bend(pose, 0, 1), rest); }

TrainOptions cloth(const KeyPoseOptions& keys, std::optional<size_t> max_bytes = {}) {
    TrainOptions options = {
        .max_bytes = max_bytes, .kind = "nearest-neighbor", .quality = Quality::kDraft, .key_poses = keys};
    options.key_poses.base_shapes = 1;
    return options;
}

struct NearestNeighbor : ::testing::Test {
    Rig rig = make_tube();
    Dataset data = dataset_of(rig, turns(rig, 200, 1), wrinkled);
    Dataset unseen = dataset_of(rig, turns(rig, 50, 2), wrinkled);

    float miss_at(const TrainedModel& model, size_t frame) const {
        std::vector<Point> expected;
        for (const Point& rest : rig.rest) expected.push_back(wrinkled(data.poses()[frame], rest));
        return farthest_apart(deltas_of(model, rig, data.poses()[frame]), expected);
    }
};

TEST_F(NearestNeighbor, AddsTheFoldsThatItsBaseLeavesOutWithoutPopping) {
    const TrainedModel base = train(data, cloth({.count = 0}), silent),
                       model = train(data, cloth({.count = 60}), silent);
    EXPECT_LT(share_left(base, unseen), 0.2);
    EXPECT_LT(share_left(model, unseen), share_left(base, unseen) / 4);
    EXPECT_THAT(deltas_of(model, rig, rest_pose(rig)), Each(Point(0)));
    EXPECT_FALSE(Player(base.bytes, "base", rig).model().has_state());
    EXPECT_TRUE(Player(model.bytes, "model", rig).model().has_state());

    // With no clock. Keys are about 30 of these steps apart, and their folds differ by up to 0.5.
    std::vector<Point> last = deltas_of(model, rig, rest_pose(rig));
    for (int step = 1; step <= 2000; ++step) {
        const std::vector<Point> deltas = deltas_of(model, rig, turned(rig, step / 2000.0, 0));
        ASSERT_LT(farthest_apart(deltas, last), 0.06F) << step;
        last = deltas;
    }
}

TEST_F(NearestNeighbor, ShowsGivenKeyFramesAsTheyAreAndNeverValidatesOnThem) {
    const TrainedModel base = train(data, cloth({.count = 0}), silent);
    const size_t held =
        std::ranges::max(base.validation_frames, {}, [&](size_t frame) { return miss_at(base, frame); });
    const TrainedModel model = train(data, cloth({.frames = {{held, held}, {0, 1}}}), silent);
    EXPECT_EQ(model.counts.at("key_poses"), 3);
    const auto alike = ::testing::Field(&Finding::code, "key_frames_alike");
    EXPECT_THAT(model.findings, Not(Contains(alike)));
    EXPECT_THAT(train(data, cloth({.frames = {{0, 150}}}), silent).findings, Contains(alike));
    EXPECT_THAT(model.validation_frames, Not(Contains(held)));
    EXPECT_GT(miss_at(base, held), 0.5F);
    for (const size_t frame : {held, size_t{1}}) EXPECT_LT(miss_at(model, frame), 0.06F) << frame;
    EXPECT_THAT(error_of([&] { train(data, cloth({.frames = {{7, 200}}}), silent); }), HasSubstr("--key-frames"));
}

TEST_F(NearestNeighbor, KeepsToEverySizeAndGivesTheSameBytesOnOneThread) {
    double last_share = 1;
    for (const size_t size : {5000, 9000, 20'000}) {
        const TrainedModel model = train(data, cloth({.count = 60}, size), silent);
        EXPECT_LE(model.bytes.size(), size);
        EXPECT_LT(share_left(model, unseen), 0.9 * last_share) << size;
        last_share = share_left(model, unseen);
    }
    const std::string bytes = train(data, cloth({}), silent).bytes;
    limit_threads(1);
    EXPECT_EQ(train(data, cloth({}), silent).bytes, bytes);
    limit_threads(0);
}

TEST_F(NearestNeighbor, EachPieceHasItsOwnKeys) {
    // Without one band of faces, the tube is two pieces. Each follows its own joint.
    Faces& faces = rig.meshes[0].faces;
    constexpr ptrdiff_t kBand = 4 * ptrdiff_t{kTubeSides};
    faces.corners.erase(faces.corners.begin() + 12 * kBand, faces.corners.begin() + 13 * kBand);
    faces.sizes.resize(faces.corners.size() / 4);
    const Truth truth = [](const Pose& pose, const Point& rest) {
        return folds(rest.y < 1 ? -bend(pose, 0, 1) : -bend(pose, 1, 2), rest);
    };
    const Dataset both = dataset_of(rig, turns(rig, 300, 1, 1), truth),
                  others = dataset_of(rig, turns(rig, 50, 2, 1), truth);
    const TrainedModel model = train(both, cloth({.count = 30}), silent);
    EXPECT_EQ(model.counts.at("pieces"), 2);
    EXPECT_LT(share_left(model, others), share_left(train(both, cloth({.count = 0}), silent), others) / 3);
}

TEST_F(NearestNeighbor, CopesWithNothingToLearn) {
    const Truth none = [](const Pose&, const Point&) { return Point(0); };
    const Truth fixed = [](const Pose&, const Point& rest) { return folds(0.5F, rest); };
    EXPECT_THAT(deltas_of(train(dataset_of(rig, data.poses(), none), cloth({}), silent), rig, data.poses()[5]),
                Each(Point(0)));
    const Dataset still = dataset_of(rig, std::vector(20, rest_pose(rig)), fixed);
    EXPECT_LT(share_left(train(still, cloth({}), silent), still), 0.01);
}

}  // namespace
}  // namespace supple::testing
