#include <gmock/gmock.h>

#include <glm/ext/matrix_transform.hpp>

#include "base/file.h"
#include "learn/join_models.h"
#include "learn/model_writer.h"
#include "learn/numeric/random.h"
#include "measure/player.h"
#include "runtime/edited_file.h"
#include "runtime/kernels.h"
#include "runtime/senses.h"
#include "support/sheet.h"
#include "support/source.h"

namespace supple::testing {
namespace {

constexpr float kStep = 1.0F / 30, kCarry = 0.9F, kPull = 0.1F, kLimit = 30'000;

// Four vertices, of which the first two are pinned. The others are on two springs, a thousand values to the metre.
// Along y, the curve pulls with 1,000 times its value. Along x, they lag behind the bone.
std::string springs(float carry = kCarry, float sleep_steps = 0, uint32_t settle_steps = 0, bool is_guarded = false) {
    Rig rig = make_sheet(2, 2, [](double u, double v) { return glm::dvec3(u, v, 0); });
    rig.curves = {{"pull"}};
    learn::ModelWriter writer(rig);
    writer.add_inputs(std::array{format::Source{format::SourceKind::kCurve, 0, 0, {}, 1}},
                      std::array{format::Input{{1000, 0, 0}, -2000, 2000}});
    std::vector<format::Gauge> gauges(runtime::feature_count(1), {0, 0, 0, 0, 0});
    constexpr uint32_t kAcceleration = 2 + runtime::kTwist;
    gauges[0] = {0, 1, -2000, 2000, 0};
    gauges[kAcceleration] = {0, 10'000, -10'000, 10'000, 0.001F};
    const std::array modes = {format::Mode{0, -kLimit, kLimit, carry, kPull, -0.1F, 1, {}},
                              format::Mode{0, -kLimit, kLimit, carry, kPull, kPull, 1, {}}};
    const format::Span state =
        writer.add_dynamics({0, {}, 1, settle_steps, sleep_steps / 2, sleep_steps}, 30, {}, gauges, modes);
    writer.add_layer(format::LayerKind::kLinear, {{state.first + kAcceleration, 1}, {state.first, 1}},
                     std::array<int8_t, 4>{1, 0, 0, 1}, std::array{1.0F, 1.0F});
    if (is_guarded) {
        // The limit is at 800 values, and the mean is a quarter of that along y.
        writer.set_guards(std::array{format::Guard{{0, format::kGuardLimit / 4, 0}}});
        writer.add_layer(format::LayerKind::kLinear, {{state.first + static_cast<uint32_t>(gauges.size()), 2}},
                         std::array<int8_t, 6>{1, 0, 0, 1, 0, 0}, std::vector(3, format::kGuardLimit / 800));
    }
    writer.add_patch(std::array{2U, 3U}, 0, {{state.first + static_cast<uint32_t>(gauges.size()), 2}},
                     std::array<int8_t, 12>{1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0}, 0.001F);
    return writer.finish();
}

Pose pose_of(float x, float pull, const glm::mat4& world = glm::mat4(1)) {
    return {{SkinningMatrix(glm::translate(world, {x, 0, 0}))}, {pull}};
}

Pose swaying(float seconds, const glm::mat4& world = glm::mat4(1)) {
    return pose_of(0.5F - 0.5F * std::cos(3 * seconds), std::sin(2 * seconds), world);
}

struct Played : Loaded {
    explicit Played(const std::string& bytes = springs()) : Loaded(bytes), all(model.vertex_count()) {}

    Point play(const Pose& pose, float seconds = kStep) {
        EXPECT_EQ(instance.evaluate<Point>(view_of(pose, seconds), all), SUPPLE_OK);
        return all.back();
    }

    Point sway(int first, int last, const glm::mat4& world = glm::mat4(1)) {
        for (int frame = first; frame <= last; ++frame) play(swaying(static_cast<float>(frame) * kStep, world));
        return all.back();
    }

    std::vector<std::byte> state() const {
        std::vector<std::byte> bytes(model.state_bytes());
        EXPECT_EQ(instance.save_state(bytes), SUPPLE_OK);
        return bytes;
    }

    std::vector<Point> all;
};

TEST(Dynamics, StepsAsTheFormatSaysAndLeavesPinsAlone) {
    Played played;
    EXPECT_EQ(played.model.description().steps_per_second, 30);
    EXPECT_EQ(played.play(swaying(0)), Point(0));
    Point place(0), speed(0);
    float last_x = 0, last_move = 0;
    for (int frame = 1; frame < 200; ++frame) {
        const Pose pose = swaying(static_cast<float>(frame) * kStep);
        const float move = pose.skinning[0][3].x - std::exchange(last_x, pose.skinning[0][3].x);
        speed =
            kCarry * speed - kPull * place + Point(std::exchange(last_move, move) - move, kPull * pose.curves[0], 0);
        place += speed;
        ASSERT_LT(glm::distance(played.play(pose), place), 0.003F) << frame;
        ASSERT_EQ(played.all[1], Point(0));
    }
    std::array<uint8_t, 4> pinned{};
    ASSERT_EQ(played.model.find_pins(pinned), SUPPLE_OK);
    EXPECT_THAT(pinned, ::testing::ElementsAre(1, 1, 0, 0));
}

TEST(Dynamics, FeelsTheSameWhereverTheCharacterStandsAndFaces) {
    const glm::mat4 elsewhere = glm::rotate(glm::translate(glm::mat4(1), {40, 3, -7}), 2.0F, {0, 1, 0});
    const Point here = Played().sway(0, 50);
    EXPECT_GT(std::abs(here.x), 0.01F);
    EXPECT_LT(glm::distance(Played().sway(0, 50, elsewhere), here), 0.002F);
}

TEST(Dynamics, AnyFrameRateGivesTheSameMotionWithNoJumpBetweenSteps) {
    for (const int rate : {24, 60, 144, 1000}) {
        Played stepped, played;
        Point last(0);
        for (int frame = 0; frame <= 4 * rate; ++frame) {
            const Point now = played.play(swaying(static_cast<float>(frame) / static_cast<float>(rate)),
                                          1 / static_cast<float>(rate));
            ASSERT_LT(glm::distance(now, std::exchange(last, now)), 0.002F + 4.0F / static_cast<float>(rate)) << rate;
        }
        EXPECT_LT(glm::distance(last, stepped.sway(0, 120)), 0.01F) << rate;
    }
}

TEST(Dynamics, ATeleportKeepsTheSwingWhereAJumpWouldThrowIt) {
    const glm::mat4 elsewhere = glm::rotate(glm::translate(glm::mat4(1), {500, 0, 0}), 1.0F, {0, 1, 0});
    Played teleported, thrown;
    teleported.sway(0, 40);
    thrown.sway(0, 40);
    ASSERT_EQ(teleported.instance.teleport(), SUPPLE_OK);
    const Point undisturbed = Played().sway(0, 45);
    EXPECT_LT(glm::distance(teleported.sway(41, 45, elsewhere), undisturbed), 0.05F);
    EXPECT_EQ(teleported.instance.outside_training(), 0);
    EXPECT_GT(glm::distance(thrown.sway(41, 41, elsewhere), Played().sway(0, 41)), 0.5F);
    EXPECT_GT(thrown.instance.outside_training(), 100);
}

TEST(Dynamics, AResetACutAndALongPauseAllStartAfresh) {
    Played played;
    for (const float seconds : {kStep, 0.0F, 2.5F}) {
        ASSERT_NE(played.sway(0, 20), Point(0));
        if (seconds == kStep) {
            ASSERT_EQ(played.instance.reset(), SUPPLE_OK);
        }
        EXPECT_EQ(played.play(pose_of(9, 1), seconds), Point(0));
    }
    ASSERT_EQ(played.instance.reset(10), SUPPLE_OK);
    EXPECT_NEAR(played.play(pose_of(0, 1)).y, 1, 0.002);
    EXPECT_NEAR(Played(springs(kCarry, 0, 300)).play(pose_of(0, 1)).y, 1, 0.002);
    for (const float seconds : {-1.0F, 11.0F, NAN}) EXPECT_EQ(played.instance.reset(seconds), SUPPLE_ERROR_ARGUMENT);
}

TEST(Dynamics, SaysHowFarOutsideItsTrainingAnInputIs) {
    Played played;
    played.play(pose_of(0, 2));
    EXPECT_EQ(played.instance.outside_training(), 0);
    played.play(pose_of(0, 5));
    EXPECT_FLOAT_EQ(played.instance.outside_training(), 1.5F);
}

TEST(Dynamics, EvenAnUnstableStepStaysInRangeAndFallsAsleep) {
    Played restless(springs(1.2F)), sleepy(springs(1.2F, 100));
    for (Played* played : {&restless, &sleepy}) {
        played->sway(0, 100);
        for (int frame = 0; frame < 150; ++frame) ASSERT_LE(std::abs(played->play(pose_of(0, 0)).x), 0.00101F * kLimit);
    }
    const auto speed = [](Played& played) {
        const Point before = played.all.back();
        return glm::distance(played.play(pose_of(0, 0)), before);
    };
    EXPECT_GT(speed(restless), 1);
    EXPECT_LT(speed(sleepy), 0.05F);
}

TEST(Dynamics, ABadPoseChangesNothing) {
    Played played;
    played.sway(0, 10);
    const std::vector<std::byte> before = played.state();
    EXPECT_EQ(played.instance.step(view_of(pose_of(NAN, 0), kStep)), SUPPLE_ERROR_POSE);
    EXPECT_EQ(played.instance.step(view_of(pose_of(0, INFINITY), kStep)), SUPPLE_ERROR_POSE);
    EXPECT_EQ(played.instance.step(view_of(pose_of(0, 0), -kStep)), SUPPLE_ERROR_ARGUMENT);
    EXPECT_EQ(played.state(), before);
    for (const float scale : {0.0F, 1e-30F, 1e30F, -1.0F, 1.0F})
        EXPECT_LE(std::abs(played.play(pose_of(1, 0, glm::scale(glm::mat4(1), Point(scale)))).x), 30.1F) << scale;
}

TEST(State, ARestoredOneReplaysExactlyWhetherOrNotFramesWereDrawn) {
    const std::string both = learn::join_models(std::vector{springs(), springs(0.5F)});
    Played first(both), second(both);
    first.sway(0, 30);
    first.play(swaying(1.01F), 0.01F);
    ASSERT_EQ(second.instance.restore_state(first.state()), SUPPLE_OK);
    for (int frame = 31; frame < 60; ++frame)
        ASSERT_EQ(second.instance.step(view_of(swaying(static_cast<float>(frame) * kStep), kStep)), SUPPLE_OK);
    EXPECT_EQ(first.sway(31, 60), second.sway(60, 60));
    EXPECT_EQ(first.state(), second.state());
}

TEST(State, RefusesAnotherModelsAndSurvivesAnyNumbers) {
    Played played;
    std::vector<std::byte> state = played.state();
    EXPECT_EQ(Played(springs(0.5F)).instance.restore_state(state), SUPPLE_ERROR_ARGUMENT);
    EXPECT_EQ(played.instance.restore_state(std::span(state).first(state.size() - 1)), SUPPLE_ERROR_ARGUMENT);
    learn::Random random(1, 0);
    for (int trial = 0; trial < 2000; ++trial) {
        constexpr float kOdd[] = {0, -1, 1, 3e38F, -3e38F, 1e-40F, NAN};
        const float number = kOdd[random.below(std::size(kOdd))];
        state = played.state();
        std::memcpy(&state[4 + 4 * random.below(state.size() / 4 - 1)], &number, sizeof number);
        ASSERT_EQ(played.instance.restore_state(state), std::isnan(number) ? SUPPLE_ERROR_DAMAGED : SUPPLE_OK);
        ASSERT_LT(glm::length(played.play(swaying(random.share()), random.share() / 20)), 50) << trial;
    }
}

TEST(Dynamics, LoadingChecksEveryRecord) {
    const std::string bytes = springs();
    const auto with = [&]<class Record>(const char* tag, void (*change)(Record&)) {
        return status_of(edited<Record>(bytes, section_of(bytes, tag), change));
    };
    EXPECT_EQ(with(
                  "DYNA", +[](format::Dynamics& record) { record.settle_steps = 5; }),
              SUPPLE_OK);
    const supple_status statuses[] = {with(
                                          "DYNA", +[](format::Dynamics& record) { record.anchor = 1; }),
                                      with(
                                          "DYNA", +[](format::Dynamics& record) { record.step_layers = 2; }),
                                      with(
                                          "DYNA", +[](format::Dynamics& record) { record.step_layers = 0; }),
                                      with(
                                          "DYNA", +[](format::Dynamics& record) { record.settle_steps = ~0U; }),
                                      with(
                                          "INFO", +[](format::Info& record) { record.steps_per_second = 1e6F; }),
                                      with(
                                          "INFO", +[](format::Info& record) { record.steps_per_second = 0; }),
                                      with(
                                          "GAUG", +[](format::Gauge& record) { record.high = 40'000; }),
                                      with(
                                          "MODE", +[](format::Mode& record) { record.speed_scale = 0; }),
                                      with(
                                          "MODE", +[](format::Mode& record) { record.carry = NAN; })};
    EXPECT_THAT(statuses, ::testing::Each(SUPPLE_ERROR_DAMAGED));
}

TEST(Dynamics, AGuardStopsWhatIsShownAtItsLimitAndLeavesTheStateAlone) {
    Played free, guarded(springs(kCarry, 0, 0, true));
    for (const float pull : {0.2F, 2.0F, -2.0F}) {
        for (int frame = 0; frame < 300; ++frame) {
            const float unguarded = free.play(pose_of(0, pull)).y;
            ASSERT_NEAR(guarded.play(pose_of(0, pull)).y, std::clamp(unguarded, -1.0F, 0.6F), 2e-3F) << pull;
        }
    }
}

TEST(Dynamics, EveryInstructionSetGivesTheSameBits) {
    const std::string bytes = read_file(source_folder() / "tests/runtime/stored/version1-physics.supple");
    const auto finish = [&](const runtime::Kernels& kernels) {
        Played played(bytes);
        runtime::choose_kernels(*played.instance.get(), kernels);
        for (int frame = 0; frame < 1000; ++frame) {
            Pose pose = swaying(static_cast<float>(frame) / 50);
            pose.curves.resize(played.model.curve_count(), 5 * pose.curves[0]);
            played.play(pose, 0.02F);
        }
        return std::pair(played.state(), played.all);
    };
    const auto best = finish(runtime::best_kernels());
    EXPECT_NE(best.second.back(), Point(0));
    for (const runtime::Kernels& kernels : runtime::supported_kernels())
        EXPECT_TRUE(finish(kernels) == best) << kernels.name;
}

}  // namespace
}  // namespace supple::testing
