#include "measure/diagnosis/survey.h"

#include <gmock/gmock.h>

#include "measure/diagnosis/enclosure.h"
#include "measure/diagnosis/tongs.h"

namespace supple::testing {
namespace {

using namespace diagnosis;

// Of the tube's cross-section, a polygon of radius 8 cm.
const double kSection = kTubeSides * 32 * std::sin(glm::radians(360.0) / kTubeSides);

Survey skinning_against(const Rig& rig, const Frames& truth) {
    const Dataset data(rig, std::vector(truth.size(), rest_pose(rig)), std::make_shared<MemoryCache>(truth));
    Progress silent;
    return survey(data, find_skin_regions(rig), {skinning_alone(rig)}, silent)[0];
}

std::vector<Point> thickened(const Rig& rig, float factor) {
    std::vector<Point> points = rig.rest;
    for (Point& point : points) point *= Point(factor, 1, factor);
    return points;
}

std::vector<std::string> region_names(const Rig& rig) {
    std::vector<std::string> names;
    for (const SkinRegion& region : find_skin_regions(rig).list) names.push_back(region.name);
    return names;
}

TEST(Survey, NamesRegionsByBoneOrMesh) {
    EXPECT_THAT(region_names(make_tube()), ::testing::ElementsAre("bone0", "bone1", "bone2"));
    Rig rig = make_tongs();
    for (Influence& influence : rig.skin.influences) influence.bone = std::min(influence.bone, 4U);
    EXPECT_THAT(region_names(rig),
                ::testing::ElementsAre("left_arm on left", "left_elbow on left", "left_wrist on left", "right"));
}

TEST(Survey, MeasuresVolumeOnAnOpenMeshWhicheverWayItFaces) {
    Rig rig = make_tube();
    for (int flips = 0; flips < 2; ++flips) {
        const VolumeChange volume =
            skinning_against(rig, {rig.rest, thickened(rig, 1.5F), thickened(rig, 0.5F)}).volume;
        EXPECT_NEAR(volume.lowest_cm3, -1.25 * 100 * kSection, 1);
        EXPECT_NEAR(volume.highest_cm3, 0.75 * 100 * kSection, 1);
        EXPECT_NEAR(volume.mean_cm3, -0.5 / 3 * 100 * kSection, 1);
        EXPECT_NEAR(volume.mean_size_cm3, 2.0 / 3 * 100 * kSection, 1);
        EXPECT_EQ(volume.lowest_frame, 1);
        EXPECT_EQ(volume.highest_frame, 2);
        std::ranges::reverse(rig.meshes[0].faces.corners);
    }
}

TEST(Survey, KnowsTheVolumeOfAClosedMeshOnly) {
    Rig rig = make_tube(2);
    EXPECT_FALSE(find_enclosure(rig).cm3);
    Faces& faces = rig.meshes[0].faces;
    faces.sizes.insert(faces.sizes.end(), {kTubeSides, kTubeSides});
    for (uint32_t side = kTubeSides; side-- > 0;) faces.corners.push_back(side);
    for (uint32_t side = 0; side < kTubeSides; ++side) faces.corners.push_back(kTubeSides + side);
    EXPECT_NEAR(find_enclosure(rig).cm3.value_or(0), 100 * kSection, 1);
    rig.space.metres_per_unit = 0.001;
    EXPECT_NEAR(find_enclosure(rig).cm3.value_or(0), 0.1 * kSection, 0.001);
}

TEST(Survey, FindsTheRegionAndFrameOfABulge) {
    const Rig rig = make_tube();
    Frames truth(70, rig.rest);
    const size_t first = size_t{21} * kTubeSides;
    for (size_t vertex = first; vertex < first + kTubeSides; ++vertex) truth[66][vertex] *= Point(1.25F, 1, 1.25F);
    truth[66][first + 3] *= Point(1.2F, 1, 1.2F);
    const Survey found = skinning_against(rig, truth);
    EXPECT_EQ(found.frames[66].worst_region, 2);
    EXPECT_EQ(found.frames[66].max_vertex, first + 3);
    EXPECT_NEAR(found.frames[66].mean_mm, (15 * 20 + 40) / 400.0, 1e-4);
    EXPECT_EQ(found.frames[65].mean_mm, 0);
    EXPECT_EQ(found.regions[2].max_frame, 66);
    EXPECT_NEAR(found.regions[2].max_mm, 40, 1e-3);
    EXPECT_LT(found.regions[2].volume.lowest_cm3, -100);
    EXPECT_GT(found.regions[2].normals_degrees, 0.01);
    EXPECT_EQ(found.regions[0].mean_mm + found.regions[0].volume.mean_size_cm3 + found.regions[0].normals_degrees, 0);
}

TEST(Survey, MeasuresTheAngleOfNormalsAndNotDistance) {
    const Rig rig = make_tube();
    Frames truth(2, rig.rest);
    for (Point& point : truth[0]) point = glm::mat3(glm::rotate(Matrix(1), glm::radians(10.0), {0, 1, 0})) * point;
    for (Point& point : truth[1]) point.x += 5;
    const Survey found = skinning_against(rig, truth);
    EXPECT_NEAR(found.frames[0].normals_degrees, 10, 0.01);
    EXPECT_NEAR(found.frames[1].normals_degrees, 0, 0.01);
    EXPECT_NEAR(found.normals.mean_degrees, 5, 0.01);
    EXPECT_NEAR(found.normals.p99_degrees, 10, 0.03);
}

}  // namespace
}  // namespace supple::testing
