#include "dataset/fingerprint.h"

#include <gtest/gtest.h>

#include "support/tube.h"

namespace supple::testing {
namespace {

uint64_t skin_of(const Rig& rig) { return skin_fingerprint(rig, rig.meshes[0]); }

TEST(Fingerprint, NeverChangesBecauseModelsStoreIt) {
    const Rig rig = make_tube();
    EXPECT_EQ(topology_fingerprint(rig.meshes[0]), 4873781663925287837U);
    EXPECT_EQ(skin_of(rig), 10332399128210914310U);
}

TEST(Fingerprint, IgnoresWindingButNotVertexOrder) {
    const Mesh mesh = make_tube().meshes[0];
    Mesh mirrored = mesh, renumbered = mesh;
    std::reverse(mirrored.faces.corners.begin(), mirrored.faces.corners.end());
    for (uint32_t& corner : renumbered.faces.corners) {
        if (corner == 3 || corner == 50) corner = 53 - corner;
    }
    EXPECT_EQ(topology_fingerprint(mirrored), topology_fingerprint(mesh));
    EXPECT_NE(topology_fingerprint(renumbered), topology_fingerprint(mesh));
}

TEST(Fingerprint, IgnoresRoundingAndTheOrderOfBones) {
    const Rig rig = make_tube(1000);
    std::mt19937 random(1);
    for (int round = 0; round < 20; ++round) {
        Rig noisy = rig;
        std::swap(noisy.bones[0], noisy.bones[2]);
        for (Influence& influence : noisy.skin.influences) {
            influence = {2 - influence.bone, influence.weight + 1e-7F * (static_cast<float>(random() % 11) - 5)};
        }
        EXPECT_EQ(skin_of(noisy), skin_of(rig));
    }
}

TEST(Fingerprint, NoticesRepaintedWeightsAndAnotherKindOfSkinning) {
    const Rig rig = make_tube();
    Rig repainted = rig, dual = rig;
    repainted.skin.influences[256].weight += 0.15F;
    repainted.skin.influences[257].weight -= 0.15F;
    dual.skin.dual_quaternion_share.assign(rig.rest.size(), 1);
    EXPECT_NE(skin_of(repainted), skin_of(rig));
    EXPECT_NE(skin_of(dual), skin_of(rig));
}

}  // namespace
}  // namespace supple::testing
