#include <gmock/gmock.h>

#include <cstring>
#include <new>

#include "base/file.h"
#include "dataset/fingerprint.h"
#include "learn/join_models.h"
#include "learn/model_writer.h"
#include "learn/numeric/random.h"
#include "runtime/counting_allocator.h"
#include "runtime/edited_file.h"
#include "scene/triangles.h"
#include "support/source.h"
#include "support/tube.h"

namespace supple::testing {
namespace {

TEST(Load, DescribesTheRig) {
    const RandomModel source(1);
    const Loaded loaded(source.bytes());
    const runtime::Model& model = loaded.model;
    EXPECT_STREQ(model.bone_name(2), "bone2");
    EXPECT_EQ(model.bone_name(3), nullptr);
    EXPECT_EQ(model.bone_parent(2), 1);
    EXPECT_STREQ(model.curve_name(0), "flex");
    EXPECT_EQ(model.delta_stage(), SUPPLE_STAGE_BEFORE_SKINNING);
    EXPECT_FALSE(model.has_state());
    EXPECT_EQ(model.description().metres_per_unit, 0.01);
    EXPECT_EQ(model.description().up, SUPPLE_AXIS_PLUS_Y);
    EXPECT_EQ(model.description().max_influences, 2);
    EXPECT_EQ(model.mesh(0).vertex_count, source.rig().rest.size());
    EXPECT_EQ(model.mesh(0).topology_fingerprint, topology_fingerprint(source.rig().meshes[0]));

    supple_description older = {.size = offsetof(supple_description, max_influences), .max_influences = 99};
    ASSERT_EQ(supple_describe(model.get(), &older), SUPPLE_OK);
    EXPECT_EQ(older.front, SUPPLE_AXIS_PLUS_Z);
    EXPECT_EQ(older.max_influences, 99);
}

TEST(Load, RefusesEveryAlteredByteAndEveryOtherLength) {
    const std::string whole = RandomModel(2).bytes();
    for (size_t at = 0; at < whole.size(); at += at < 2000 ? 1 : 7) {
        std::string altered = whole;
        altered[at] = static_cast<char>(altered[at] ^ (1 << at % 8));
        ASSERT_EQ(status_of(altered), at < 6 ? SUPPLE_ERROR_NOT_A_MODEL : SUPPLE_ERROR_DAMAGED) << at;
        ASSERT_EQ(status_of(whole.substr(0, at)), at == 0 ? SUPPLE_ERROR_NOT_A_MODEL : SUPPLE_ERROR_DAMAGED) << at;
    }
    EXPECT_EQ(status_of(whole + '\0'), SUPPLE_ERROR_DAMAGED);
}

// Most telling under the sanitizers.
TEST(Load, RefusesOrSafelyPlaysDamageBehindASoundChecksum) {
    const RandomModel source(3);
    const Pose pose = source.poses(1)[0];
    const size_t end = section_of(source.bytes(), "CNST") + 64;
    learn::Random random(1, 0);
    int refused = 0;
    for (int trial = 0; trial < 6000; ++trial) {
        const std::string bytes = edited<uint32_t>(source.bytes(), 12 + 4 * random.below(end / 4), [&](uint32_t& word) {
            const uint32_t choices[] = {
                0, word + 1, word - 1, word * 2, ~0U, 0x7FFFFFFF, word ^ 1U << random.below(32)};
            word = choices[random.below(std::size(choices))];
        });
        if (status_of(bytes) != SUPPLE_OK) {
            ++refused;
            continue;
        }
        Loaded loaded(bytes);
        if (loaded.model.bone_count() != 3 || loaded.model.curve_count() != 1) continue;
        for (const Point& delta : loaded.deltas(pose)) ASSERT_TRUE(std::isfinite(delta.x + delta.y + delta.z)) << trial;
    }
    EXPECT_GT(refused, 1000);
    EXPECT_LT(refused, 5000);
}

TEST(Load, ChecksEachPartAsItChecksAFile) {
    const std::string whole = learn::join_models(std::vector{RandomModel(1).bytes(), RandomModel(2).bytes()});
    const size_t start = section_of(whole, "PART");
    const std::string part = whole.substr(start);
    const auto status_with = [&](const std::string& other) {
        return status_of(edited<format::Header>(whole.substr(0, start) + other, 0, [](auto&) {}));
    };
    const auto status_with_layer = [&](auto change) {
        return status_with(edited<format::Layer>(part, section_of(part, "LAYR"), change));
    };
    EXPECT_EQ(status_with(part), SUPPLE_OK);
    EXPECT_EQ(status_with_layer([](auto& layer) { layer.kind = format::LayerKind::kCount; }), SUPPLE_ERROR_TOO_NEW);
    EXPECT_EQ(status_with_layer([](auto& layer) { ++layer.product.rows; }), SUPPLE_ERROR_DAMAGED);
    EXPECT_EQ(status_with(edited<format::Section>(part, entry_of(part, "COPY"),
                                                  [](auto& section) { section.tag = format::Tag::kParts; })),
              SUPPLE_ERROR_DAMAGED);
    for (const uint64_t length : {uint64_t{0}, uint64_t{part.size() - 64}, uint64_t{part.size() + 1}, ~uint64_t{0}}) {
        EXPECT_EQ(status_with(edited<format::Header>(part, 0, [&](auto& header) { header.file_bytes = length; })),
                  SUPPLE_ERROR_DAMAGED);
    }
}

TEST(Load, TellsANewerFileFromADamagedOne) {
    const std::string bytes = read_file(source_folder() / "tests/runtime/stored/version1.supple");
    EXPECT_EQ(status_of(edited<format::Header>(bytes, 0, [](auto&) {})), SUPPLE_OK);
    EXPECT_EQ(status_of(edited<format::Header>(bytes, 0, [](auto& header) { ++header.version; })),
              SUPPLE_ERROR_TOO_NEW);
    EXPECT_EQ(status_of(edited<format::Layer>(bytes, section_of(bytes, "LAYR"),
                                              [](auto& layer) { layer.kind = format::LayerKind::kCount; })),
              SUPPLE_ERROR_TOO_NEW);
    EXPECT_EQ(status_of(edited<format::Info>(bytes, section_of(bytes, "INFO"),
                                             [](auto& info) { info.stage = SUPPLE_STAGE_SURFACE + 1; })),
              SUPPLE_ERROR_TOO_NEW);

    EXPECT_EQ(status_of(edited<format::Info>(bytes, section_of(bytes, "INFO"),
                                             [](auto& info) {
                                                 info.stage = SUPPLE_STAGE_AFTER_SKINNING;
                                                 info.anchor = 3;
                                             })),
              SUPPLE_ERROR_DAMAGED);

    // The padding after the table has room for one more entry.
    ASSERT_GE(section_of(bytes, "INFO"), entry_of(bytes, "WGHT") + 2 * sizeof(format::Section));
    const std::string longer = edited<format::Header>(bytes, 0, [](auto& header) { ++header.section_count; });
    const auto with_unknown_section = [&](uint32_t flags) {
        return edited<format::Section>(longer, entry_of(bytes, "WGHT") + sizeof(format::Section), [&](auto& section) {
            section = {static_cast<format::Tag>(format::tag("NEXT")), flags, 64, 5};
        });
    };
    EXPECT_EQ(status_of(with_unknown_section(0)), SUPPLE_OK);
    EXPECT_EQ(status_of(with_unknown_section(format::kRequired)), SUPPLE_ERROR_TOO_NEW);
}

TEST(Load, UsesAlignedBytesInPlace) {
    const RandomModel source(5);
    const Pose pose = source.poses(1)[0];
    std::vector<std::byte> memory(source.bytes().size() + SUPPLE_MODEL_ALIGNMENT);
    const size_t skip = -reinterpret_cast<uintptr_t>(memory.data()) % SUPPLE_MODEL_ALIGNMENT;
    const std::span aligned = std::span(memory).subspan(skip, source.bytes().size());
    std::memcpy(aligned.data(), source.bytes().data(), aligned.size());
    const supple_load_options options = {.size = sizeof options, .in_place = 1};
    Loaded loaded(source.bytes());
    const std::vector<Point> expected = loaded.deltas(pose);

    runtime::Model model;
    EXPECT_EQ(model.load({aligned.data() + 1, aligned.size()}, &options), SUPPLE_ERROR_ARGUMENT);
    ASSERT_EQ(model.load(aligned, &options), SUPPLE_OK);
    EXPECT_EQ(static_cast<const void*>(model.bone_name(0)), &aligned[source.bytes().find("bone0")]);
    ASSERT_EQ(loaded.instance.create(model), SUPPLE_OK);
    EXPECT_EQ(loaded.deltas(pose), expected);
    loaded.instance = {};
}

TEST(Load, UsesTheCallersAllocatorAndNeverWhileEvaluating) {
    const RandomModel source(6);
    const std::string bytes = learn::join_models(std::vector{source.bytes(), RandomModel(7).bytes()});
    CountingAllocator allocator;
    const supple_load_options options = allocator.options();
    {
        Loaded loaded(bytes, &options);
        const int made = allocator.made;
        EXPECT_GT(allocator.live, 0);
        for (const Pose& pose : source.poses(3)) loaded.deltas(pose);
        EXPECT_EQ(allocator.made, made);
    }
    EXPECT_EQ(allocator.live, 0);
    for (int allowed = allocator.made - 2; allowed >= 0; --allowed) {
        allocator = {.allowed = allowed};
        EXPECT_EQ(status_of(bytes, &options), SUPPLE_ERROR_MEMORY);
        EXPECT_EQ(allocator.live, 0);
    }
}

TEST(Load, ASurfaceUsesTheCallersAllocatorAndNeverWhileApplying) {
    const Rig rig = make_tube(4);
    const auto corners = triangles(rig);
    CountingAllocator allocator;
    const supple_load_options options = allocator.options();
    const Loaded loaded(learn::ModelWriter(rig, {SUPPLE_STAGE_SURFACE, 2}).finish(), &options);
    const int live = allocator.live;
    runtime::Surface surface;
    for (int allowed = 0; !surface; ++allowed) {
        ASSERT_EQ(allocator.live, live);
        allocator = {.allowed = allowed, .live = live};
        const supple_status status =
            surface.create<Point>(loaded.model, rig.rest, {corners[0].data(), 3 * corners.size()});
        ASSERT_EQ(status, surface ? SUPPLE_OK : SUPPLE_ERROR_MEMORY);
    }
    const int made = allocator.made;
    std::vector<Point> points = rig.rest;
    std::vector<float> scratch(surface.scratch_floats());
    EXPECT_EQ(surface.apply<Point>(rig.rest, points, scratch), SUPPLE_OK);
    EXPECT_EQ(allocator.made, made);
    surface = {};
    EXPECT_EQ(allocator.live, live);
}

// The files were written once, and must never be made again: a model, then a pose and its deltas.
TEST(Load, PlaysAStoredFileOfVersionOneAsItAlwaysDid) {
    const std::string stored = read_file(source_folder() / "tests/runtime/stored/version1.floats");
    Pose pose = {std::vector<SkinningMatrix>(3), {0}};
    std::vector<Point> expected((stored.size() - 148) / sizeof(Point));
    std::memcpy(&pose.skinning[0][0].x, stored.data(), 144);
    std::memcpy(pose.curves.data(), &stored[144], 4);
    std::memcpy(&expected[0].x, &stored[148], stored.size() - 148);
    EXPECT_EQ(Loaded(read_file(source_folder() / "tests/runtime/stored/version1.supple")).deltas(pose), expected);
}

}  // namespace
}  // namespace supple::testing
