#include <gtest/gtest.h>

#include "dataset/faults.h"
#include "learn/train.h"
#include "measure/model_errors.h"

namespace supple::testing {
namespace {

TEST(SplitVertices, MoveAsOneAndCostNoAccuracy) {
    const TemporaryFolder folder;
    Progress silent;
    SpoiledExport files;
    const Dataset clean = open_dataset(files.write(folder), silent);
    const Player clean_model(train(clean, {.max_bytes = 20'000}, silent).bytes, "clean", clean.rig());
    const double clean_mm = measure_model(clean, clean_model, silent).model.mean_mm;

    std::mt19937 random(1);
    for (const Fault& fault : all_faults()) {
        if (std::string_view(fault.name) == "split vertices") fault.spoil(files, random);
    }
    const Dataset split = open_dataset(files.write(folder), silent);
    ASSERT_GT(split.rig().rest.size(), clean.rig().rest.size());
    const Player model(train(split, {.max_bytes = 20'000}, silent).bytes, "split", split.rig());
    EXPECT_LT(measure_model(split, model, silent).model.mean_mm, 1.05 * clean_mm);
    std::vector<Point> deltas(split.rig().rest.size());
    model.deltas(split.poses()[5], deltas);
    for (size_t vertex = 0; vertex < deltas.size(); ++vertex)
        EXPECT_EQ(deltas[vertex], deltas[split.shared_vertices()[vertex]]);
}

}  // namespace
}  // namespace supple::testing
