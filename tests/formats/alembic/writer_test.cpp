#include <gmock/gmock.h>

#include "formats/alembic/archive.h"
#include "formats/alembic/bytes.h"
#include "formats/alembic/store_writer.h"
#include "support/caches.h"
#include "support/files.h"

namespace supple::testing {
namespace {

namespace fs = std::filesystem;
using namespace alembic;
using ::testing::ElementsAre;

class AlembicWriter : public ::testing::Test {
protected:
    TemporaryFolder folder;
    fs::path path = folder / "a.abc";
};

// Every byte beneath a link, without the places where they lie.
std::string flatten(const OgawaReader& ogawa, Link link) {
    if ((link & kDataBit) != 0) return std::string("<").append(ogawa.read_record(ogawa.block(link))).append(">");
    const Group group = ogawa.group(link);
    std::string text = "(";
    for (uint64_t index = 0; index < group.count; ++index) text += flatten(ogawa, ogawa.link(group, index));
    return text + ")";
}

// The digests of an object's properties and of its children.
std::array<Digest, 2> stored_digests(const OgawaReader& ogawa, Group object) {
    const Block listing = ogawa.block(object, object.count - 1);
    return ogawa.file().read_at<std::array<Digest, 2>>(listing.offset + listing.size - kObjectDigestBytes);
}

// Returns the object's own digest, after checking the one that it stores for its children.
Digest check_digests(Store& store, const OgawaReader& ogawa, const Object& object, size_t& most_children) {
    std::vector<Digest> children;
    for (const Object& child : store.children(object))
        children.push_back(check_digests(store, ogawa, child, most_children));
    most_children = std::max(most_children, children.size());
    const auto [of_properties, of_children] = stored_digests(ogawa, object.group);
    EXPECT_EQ(children.empty() ? Digest{} : structure_digest(bytes_of_all(children)), of_children) << object.name;
    return object_digest(object, of_properties, children);
}

size_t check_digests(const fs::path& file) {
    Store store(file);
    size_t most_children = 0;
    check_digests(store, OgawaReader(file), store.root(), most_children);
    return most_children;
}

Object object_at(Store& store, const std::vector<std::string>& names) {
    Object object = store.root();
    for (const std::string& name : names) {
        const std::vector<Object> children = store.children(object);
        object = *std::ranges::find(children, name, &Object::name);
    }
    return object;
}

// Writes one mesh of a real archive again, untransformed, and compares what is stored for it.
void expect_stored_alike(const fs::path& real, const std::vector<std::string>& names, const fs::path& ours) {
    Store store(real);
    const Object object = object_at(store, names);
    const Property geometry = store.properties(object)[0];
    const std::vector<Property> members = store.properties(geometry);
    std::string mesh_path;
    for (const std::string& name : names) mesh_path.append("/").append(name);
    const CacheLayout layout = open_cache(real, {mesh_path})->layout();
    std::vector<std::vector<Point>> frames(layout.frame_count);
    for (size_t frame = 0; frame < frames.size(); ++frame)
        frames[frame] = store.read<Point>(members[1], frame, kMaxVertices);
    write_cache(ours, layout, frames);

    Store our_store(ours);
    const Object our_object = object_at(our_store, names);
    const Property our_geometry = our_store.properties(our_object)[0];
    const OgawaReader real_ogawa(real), our_ogawa(ours);
    EXPECT_EQ(our_object.metadata, object.metadata);
    EXPECT_EQ(our_geometry.metadata, geometry.metadata);
    EXPECT_EQ(stored_digests(our_ogawa, our_object.group), stored_digests(real_ogawa, object.group));
    for (uint64_t member = 0; member < members.size(); ++member) {
        EXPECT_TRUE(flatten(our_ogawa, our_ogawa.link(our_geometry.group, member)) ==
                    flatten(real_ogawa, real_ogawa.link(geometry.group, member)))
            << members[member].name;
    }
    if (members[1].time_sampling != 1) return;
    EXPECT_EQ(flatten(our_ogawa, our_ogawa.link(our_geometry.group, 4)),
              flatten(real_ogawa, real_ogawa.link(geometry.group, 4)));
}

TEST_F(AlembicWriter, StoresAMeshByteForByteAsTheReferenceLibraryDoes) {
    SKIP_WITHOUT_SHARED_DATA();
    expect_stored_alike(shared_data() / "dem-bones/Bone_Anim.abc", {"Bone", "BoneShape"}, path);
    expect_stored_alike(shared_data() / "alembic/made_instances_sampling.abc", {"root", "held_ends"}, path);
    expect_stored_alike(shared_data() / "alembic/made_instances_sampling.abc", {"root", "no_inherit", "acyclic"}, path);
}

TEST_F(AlembicWriter, HashesObjectsAsEveryRealArchiveDoes) {
    SKIP_WITHOUT_SHARED_DATA();
    size_t most_children = 0;
    for (const auto& entry : fs::directory_iterator(shared_data() / "alembic")) {
        const fs::path& file = entry.path();
        if (file.extension() != ".abc" || !read_file(file).starts_with("Ogawa")) continue;
        SCOPED_TRACE(file);
        most_children = std::max(most_children, check_digests(file));
    }
    EXPECT_GE(most_children, 12) << "It takes 192 bytes to reach the hash's second form";
}

TEST_F(AlembicWriter, KeepsPathsFacesPointsAndTimes) {
    CacheLayout layout = two_meshes();
    layout.seconds = {1001 / 30.0, 1002 / 30.0, 1003 / 30.0};
    layout.frames_per_second = 30;
    const auto frames = distinct_frames(3, 7);
    write_cache(path, layout, frames);
    EXPECT_EQ(read_frames(path), frames);
    const CacheLayout read = open_cache(path)->layout();
    EXPECT_THAT(read.frame_numbers, ElementsAre(1001, 1002, 1003));
    EXPECT_EQ(read.tracks[1].path, "/hero/eye/eyeShape");
    EXPECT_EQ(read.tracks[0].faces.corners, layout.tracks[0].faces.corners);

    const Archive archive(path);
    EXPECT_THAT(archive.faces(archive.meshes()[0], 0).corners, ElementsAre(3, 2, 1, 0));
    EXPECT_EQ(archive.sampling(archive.meshes()[0]).kind(), "uniform");
    EXPECT_EQ(check_digests(path), 2);
}

TEST_F(AlembicWriter, KeepsUnevenTimesAndSubframes) {
    for (const std::vector<double>& seconds : {std::vector{-1.0, 0.0, 0.3}, std::vector{0.0, 0.125, 0.25}}) {
        CacheLayout layout = two_meshes();
        layout.seconds = seconds;
        layout.frames_per_second = 2;
        write_cache(path, layout, distinct_frames(3, 7));
        EXPECT_EQ(open_cache(path)->layout().seconds, seconds);
        EXPECT_EQ(open_cache(path)->layout().frames_per_second, 2);
    }
}

TEST_F(AlembicWriter, KeepsEveryPatternOfRepeatedFrames) {
    const auto poses = distinct_frames(2, 7);
    for (unsigned pattern = 0; pattern < 32; ++pattern) {
        std::vector<std::vector<Point>> frames(5);
        for (size_t frame = 0; frame < frames.size(); ++frame) frames[frame] = poses[pattern >> frame & 1];
        write_cache(path, two_meshes(), frames);
        EXPECT_EQ(read_frames(path), frames) << pattern;
    }
}

TEST_F(AlembicWriter, CountsFramesInOneTwoOrFourBytes) {
    for (const size_t count : {255, 256, 65536}) {
        const auto frames = distinct_frames(count, 1);
        write_cache(path, {{{"/m", 1}}}, frames);
        EXPECT_EQ(open_cache(path)->layout().frame_count, count);
        EXPECT_EQ(read_frame(*open_cache(path), count - 1), frames.back());
    }
}

TEST_F(AlembicWriter, MakesValidMeshesOfTracksWithoutFacesOrUniqueNames) {
    const auto frames = distinct_frames(2, 5);
    write_cache(path, {{{"", 2}, {"", 2}, {"/mesh", 1}}}, frames);
    const CacheLayout layout = open_cache(path)->layout();
    ASSERT_EQ(layout.tracks.size(), 3);
    EXPECT_EQ(read_frames(path), frames);
    EXPECT_EQ(layout.frames_per_second, 24);
}

TEST_F(AlembicWriter, KeepsTheOrderOfTracksWhosePathsInterleave) {
    const auto frames = distinct_frames(1, 3);
    write_cache(path, {{{"/a/x", 1}, {"/b/y", 1}, {"/a/z", 1}}}, frames);
    EXPECT_EQ(read_frames(path), frames);
}

}  // namespace
}  // namespace supple::testing
