#include <gmock/gmock.h>

#include "learn/planted.h"
#include "support/errors.h"

namespace supple::testing {
namespace {

using ::testing::StartsWith;

// Dual quaternions and a bulge, which take many shapes to follow.
Dataset rich_data(const Rig& rig, const std::vector<Pose>& poses) {
    Rig smooth = rig;
    smooth.skin.dual_quaternion_share.assign(rig.rest.size(), 1);
    return {rig, poses, std::make_shared<MemoryCache>(bulge_tube(smooth, poses))};
}

class Budgets : public ::testing::Test {
protected:
    const Rig rig = make_tube();
    const Dataset data = rich_data(rig, rest_then_bends(rig, 600));
    const Dataset unseen = rich_data(rig, bend_tube(rig, 300, 2));

    ErrorFigures errors(const TrainedModel& model) const {
        return measure_model(unseen, Player(model.bytes, "model", rig), silent).model;
    }
};

TEST_F(Budgets, MaxErrorGivesAModelThatMeetsItAndNoSmallerOneWould) {
    for (const ErrorBudget budget : {ErrorBudget{0.5}, ErrorBudget{3, true}}) {
        const auto figure = [&](const TrainedModel& model) {
            return budget.is_p99 ? errors(model).p99_mm : errors(model).mean_mm;
        };
        const TrainedModel model = train(data, {.max_error = budget, .validation_share = 0.3}, silent);
        EXPECT_LT(figure(model), 1.15 * budget.mm);
        EXPECT_GT(figure(train(data, {.max_bytes = model.bytes.size() * 3 / 4}, silent)), budget.mm);
    }
}

TEST_F(Budgets, AnErrorThatNoModelReachesIsSaidPlainly) {
    const auto attempt = [&](std::optional<size_t> max_bytes, double mm) {
        return error_of([&] { train(data, {max_bytes, 1, ErrorBudget{mm}, "default", Quality::kDraft}, silent); });
    };
    EXPECT_THAT(attempt({}, 1e-4), StartsWith("error_not_reached: no model keeps its mean error within 0.0001 mm"));
    EXPECT_THAT(attempt(4000, 0.3), ::testing::HasSubstr("Raise --max-size"));
}

TEST_F(Budgets, NarrowShapesErrLessInATightBudget) {
    const auto error_with = [&](bool narrow) {
        const TrainedModel model = train(data, {.max_bytes = 10'000, .narrow_shapes = narrow}, silent);
        EXPECT_EQ(model.bytes.find("NARW") != std::string::npos, narrow);
        return errors(model).mean_mm;
    };
    EXPECT_LT(error_with(true), 0.95 * error_with(false));
}

TEST_F(Budgets, EachQualityErrsLessThanTheOneBefore) {
    const auto error_at = [&](Quality quality) {
        return train(data, {.max_bytes = 40'000, .quality = quality}, silent).curve.back().training_mm;
    };
    const double normal = error_at(Quality::kNormal);
    EXPECT_LT(normal, error_at(Quality::kDraft));
    EXPECT_LT(error_at(Quality::kFinal), normal);
}

TEST_F(Budgets, ASweepGivesWhatTrainingAtEachSizeDoes) {
    std::vector<TrainedModel> models;
    sweep(data, {}, {20'000, 100, 8'000}, silent, [&](size_t, const TrainedModel& model) { models.push_back(model); });
    ASSERT_EQ(models.size(), 2);
    EXPECT_TRUE(models[0].bytes == train(data, {.max_bytes = 8'000}, silent).bytes);
    EXPECT_LT(errors(models[1]).mean_mm, errors(models[0]).mean_mm);
}

}  // namespace
}  // namespace supple::testing
