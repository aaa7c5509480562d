#include <gmock/gmock.h>

#include "base/file.h"
#include "support/caches.h"
#include "support/files.h"

namespace supple::testing {
namespace {

TEST(Obj, NumbersVerticesAcrossMeshesAndKeepsNamesOnOneLine) {
    const TemporaryFolder folder;
    const CacheLayout layout{{{"", 1}, {"/a b/#c\nv 9 9 9", 3, {{2, 3}, {0, 1, 2, 1, 0}}}}};
    write_cache(folder / "a.obj", layout, {{{0, 0, 0}, {1, 0.5, 0}, {0, -2, 0}, {0, 0, 3}}});
    EXPECT_EQ(read_file(folder / "a.obj"),
              "o mesh\nv 0 0 0\n"
              "o a_b/_c_x0av_9_9_9\nv 1 0.5 0\nv 0 -2 0\nv 0 0 3\nf 4 3 2\n");
}

TEST(Obj, WritesSeveralFramesAsANumberedSequenceWithoutLoss) {
    const TemporaryFolder folder;
    CacheLayout layout = two_meshes();
    layout.first_frame = 9999;
    const auto frames = distinct_frames(2, 7);
    write_cache(folder / "shot.v2.obj", layout, frames);
    EXPECT_EQ(read_obj_points(folder / "shot.v2.09999.obj"), frames[0]);
    EXPECT_EQ(read_obj_points(folder / "shot.v2.10000.obj"), frames[1]);
    EXPECT_FALSE(exists(folder / "shot.v2.obj"));
}

}  // namespace
}  // namespace supple::testing
