#include "dataset/masks.h"

#include <gmock/gmock.h>

#include "base/file.h"
#include "scene/patterns.h"
#include "support/errors.h"
#include "support/files.h"
#include "support/tube.h"

namespace supple::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::vector<float> read_text(const std::string& text) {
    const TemporaryFolder folder;
    write_file(folder / "mask.txt", text);
    const Rig rig = {.meshes = {{"hero:body", 0, 3}, {"coat", 3, 2}}, .rest = std::vector<Point>(5)};
    return read_mask(folder / "mask.txt", rig, 0, 1);
}

TEST(Masks, EveryWayOfWritingOneGivesTheSameWeights) {
    for (const char* text : {"0\n1\n1\n0\n0.5\n", "weight\r\n0.0\r\n1.0\r\n1\r\n0\r\n5e-1", "1:2\n4 0.5 # the hem\n",
                             "\xef\xbb\xbfvertex,weight\n1-2,1\n\n\"4\",\"0.5\"\n", "1;1\n2;1,0\n4;0,5\n",
                             "1:2\t1\r4\t0,5\r", "['|all|hero:body.vtx[1]', 'bodyShape.vtx[2]']\ncoat.vtx[1] 0.5\n"}) {
        EXPECT_THAT(read_text(text), ElementsAre(0, 1, 1, 0, 0.5F)) << text;
    }
    EXPECT_THAT(read_text("4\n3\n2\n1\n0\n"), ::testing::Each(1));
}

TEST(Masks, WhatCouldBeMisreadIsRefusedWithItsLine) {
    const std::pair<std::string, const char*> cases[] = {{"0\n1\n1\n0\n", "line 3: vertex 1 is named twice"},
                                                         {"0.5\n0.25\n", "A bare column of weights needs 5 lines"},
                                                         {"1\n5\n", "line 2: \"5\" is no vertex or range from 0 to 4"},
                                                         {"coat.vtx[2]", "no vertex or range from 0 to 1"},
                                                         {"hat.vtx[0]", "no one mesh called \"hat\""},
                                                         {"1 0,5\n", "it has 3 columns"},
                                                         {"1 255\n", "\"255\" is no weight from 0 to 1"},
                                                         {"1,0.5\n2,\n", "line 2: its weight is empty"},
                                                         {"1 nan\n", "is no weight"},
                                                         {"# nothing\n", "names no vertex"},
                                                         {std::string("\xff\xfe"
                                                                      "1\0\n\0",
                                                                      6),
                                                          "not UTF-8"}};
    for (const auto& one : cases) EXPECT_THAT(error_of([&] { read_text(one.first); }), HasSubstr(one.second));
}

TEST(Masks, BonesGiveTheirSkinWeights) {
    const Rig rig = make_tube(7);
    const std::vector<std::string> middle = {"*1"};
    const std::vector<float> alone = mask_of_bones(rig, middle, false), below = mask_of_bones(rig, middle, true);
    EXPECT_THAT((std::array{alone[0], alone[32], alone[48], alone[96]}), ElementsAre(0, 0.5F, 1, 0));
    EXPECT_THAT((std::array{below[0], below[32], below[48], below[96]}), ElementsAre(0, 0.5F, 1, 1));
}

TEST(Patterns, MatchWholeNamesInAnyCaseWithOrWithoutANamespace) {
    for (const char* pattern : {"Épaule_L", "?paule_l", "*_l", "rig:*", "*a*e_*", "É**_L*"})
        EXPECT_TRUE(matches(pattern, "rig:Épaule_L")) << pattern;
    for (const char* pattern : {"", "Épaule", "??paule_L", "*_r", "rig", "*_L?"})
        EXPECT_FALSE(matches(pattern, "rig:Épaule_L")) << pattern;
}

}  // namespace
}  // namespace supple::testing
