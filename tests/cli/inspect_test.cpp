#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "base/file.h"
#include "cli/run_supple.h"
#include "support/caches.h"
#include "support/files.h"
#include "support/tube_files.h"

namespace supple::testing {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;

json inspect(const std::filesystem::path& file, int exit_code = 0) {
    return run_supple_json({"inspect", to_text(file)}, exit_code);
}

TEST(Inspect, DescribesAScene) {
    const TemporaryFolder folder;
    write_fbx(folder / "misnamed.abc", tube_scene(12));
    const json result = inspect(folder / "misnamed.abc");
    EXPECT_EQ(result["kind"], "scene");
    EXPECT_EQ(result["vertices"], 400);
    EXPECT_EQ(result["bones"][2], json::parse(R"({"name": "bone2", "parent": 1})"));
    EXPECT_EQ(result["skinning"], "linear");
    EXPECT_EQ(result["takes"][0]["frames"], 12);
    EXPECT_EQ(result["axes"]["up"], "+y");
    EXPECT_THAT(run_supple({"inspect", to_text(folder / "misnamed.abc")}).out,
                HasSubstr("tube: 400 vertices, 384 faces"));
}

TEST(Inspect, DescribesCachesWhateverTheyAreCalled) {
    const TemporaryFolder folder;
    for (const auto& [name, format] : {std::pair("a.abc", "alembic"), std::pair("a.pc2", "pc2")}) {
        CacheLayout layout = two_meshes();
        layout.frame_numbers = {5, 6, 7};
        write_cache(folder / name, layout, distinct_frames(3, 7));
        std::filesystem::rename(folder / name, folder / "cache.fbx");
        const json result = inspect(folder / "cache.fbx");
        EXPECT_EQ(result["format"], format);
        EXPECT_EQ(result["frames"], 3);
        EXPECT_EQ(result["vertices"], 7);
        EXPECT_EQ(result["last_frame_number"], 7);
        EXPECT_EQ(result["bounds"]["max"][2], 3);
        EXPECT_EQ(result["bytes"], file_size(folder / "cache.fbx"));
    }
}

TEST(Inspect, DescribesAModelAndRefusesItOnceAltered) {
    const TemporaryFolder folder;
    const Scene scene = tube_scene(60);
    const std::string rig = to_text(folder / "tube.fbx"), cache = to_text(folder / "tube.pc2");
    const std::filesystem::path model = folder / "model.bin";
    write_fbx(rig, scene);
    write_frames(cache, bulge_tube(scene.rig, poses_of(scene)));
    run_supple_json({"train", "--rig", rig, "--clip", rig, cache, "-o", to_text(model)});

    const json result = inspect(model);
    EXPECT_EQ(result["kind"], "model");
    EXPECT_EQ(result["meshes"][0]["name"], "tube");
    EXPECT_EQ(result["delta_stage"], "before_skinning");
    for (const char* key : {"vertices", "axes", "metres_per_unit", "skinning"})
        EXPECT_EQ(result[key], inspect(rig)[key]) << key;

    std::string bytes = read_file(model);
    bytes[bytes.size() / 2] ^= 1;
    write_file(model, bytes);
    EXPECT_EQ(inspect(model, 1)["error"]["code"], "model_damaged");
}

TEST(Inspect, NamesTheFormatWhateverTheExtension) {
    const TemporaryFolder folder;
    for (const auto& [format, bytes] :
         {std::pair("obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"),
          {"gltf", R"({"asset": {"version": "2.0"}})"},
          {"bvh", "HIERARCHY\nROOT a\n{ OFFSET 0 0 0 CHANNELS 1 Xposition }\nMOTION\nFrames: 1\nFrame Time: .1\n0"}}) {
        write_file(folder / "a.supple", bytes);
        EXPECT_EQ(inspect(folder / "a.supple", 0)["format"], format);
    }
}

TEST(Inspect, RefusesWhatItDoesNotKnow) {
    const TemporaryFolder folder;
    for (const char* bytes : {"", "x", "#VRML V2.0", "ply\nformat ascii 1.0\n"}) {
        write_file(folder / "a.supple", bytes);
        EXPECT_EQ(inspect(folder / "a.supple", 1)["error"]["code"], "unknown_format") << bytes;
    }
    write_file(folder / "a.abc", "\x89HDF\r\n\x1a\n");
    EXPECT_THAT(inspect(folder / "a.abc", 1)["error"]["message"], HasSubstr("HDF5"));
}

TEST(Inspect, DescribesArchivesThatCannotBeStreamed) {
    SKIP_WITHOUT_SHARED_DATA();
    const json mixed = inspect(shared_data() / "alembic/openframeworks_mixed.abc");
    EXPECT_EQ(mixed["meshes"][0]["topology_changes_at"], 1);
    EXPECT_TRUE(mixed["meshes"][1]["topology_changes_at"].is_null());
    EXPECT_EQ(mixed["meshes"][1]["transform_animated"], true);
    const json points = inspect(shared_data() / "alembic/maya2016_points_only.abc");
    EXPECT_TRUE(points["meshes"].empty());
    EXPECT_EQ(points["objects"]["AbcGeom_Points_v1"], 1);
}

}  // namespace
}  // namespace supple::testing
