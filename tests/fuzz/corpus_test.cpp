#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <map>
#include <random>

#include "base/file.h"
#include "formats/fbx/sample.h"
#include "formats/gltf/reader.h"
#include "formats/samples.h"
#include "fuzz/targets.h"
#include "learn/model_writer.h"
#include "support/caches.h"
#include "support/files.h"

namespace supple::testing {
namespace {

std::string written_cache(const char* name) {
    const TemporaryFolder folder;
    write_cache(folder / name, two_meshes(), distinct_frames(name == std::string_view("a.obj") ? 1 : 2, 7));
    return read_file(folder / name);
}

std::string maya_cache(const MayaSample& sample) {
    return sample.description(1) + '\0' + sample.data(distinct_frames(1, 3));
}

std::string small_model() {
    learn::ModelWriter writer(read_gltf("a.glb", GltfSample().glb()).rig);
    const std::vector<format::Source> sources{{format::SourceKind::kRotationVector, 1, 0, {}, 1}};
    const std::vector<format::Input> inputs{{{1, 0, 0}, -100, 100}};
    writer.add_patch(std::vector<uint32_t>{0, 1, 2}, 0, {writer.add_inputs(sources, inputs)}, std::vector<int8_t>(9, 1),
                     1);
    return writer.finish();
}

std::map<std::string_view, std::vector<std::string>> corpus() {
    return {{"fbx", {sample_fbx(), to_binary(sample_fbx(), {7500, false, true}), sample_legacy_fbx()}},
            {"gltf", {GltfSample().glb()}},
            {"bvh", {sample_bvh()}},
            {"alembic", {written_cache("a.abc")}},
            {"pc2", {written_cache("a.pc2")}},
            {"mdd", {sample_mdd(distinct_frames(2, 2))}},
            {"obj", {written_cache("a.obj")}},
            {"maya", {maya_cache({}), maya_cache({true, true, false}), maya_cache({false, false, true})}},
            {"model", {small_model()}}};
}

// Also writes the corpus to the folder SUPPLE_FUZZ_CORPUS, if that is set.
TEST(Fuzz, EveryTargetReadsItsCorpusAndSurvivesChangesToIt) {
    constexpr std::string_view kLetters("\0\1\x7f\x80\xff{}[],:\"-e0129 \n", 20);
    const char* folder = std::getenv("SUPPLE_FUZZ_CORPUS");
    const auto seeds = corpus();
    std::mt19937 engine(7);
    for (const FuzzTarget& target : fuzz_targets()) {
        SCOPED_TRACE(target.name);
        size_t index = 0;
        for (const std::string& seed : seeds.at(target.name)) {
            if (folder != nullptr) write_file(fmt::format("{}/{}/{}", folder, target.name, index++), seed);
            EXPECT_TRUE(target.run(seed));
            int refused = 0;
            for (int trial = 0; trial < 500; ++trial) {
                std::string bytes = seed;
                const size_t at = engine() % bytes.size();
                bytes[at] = trial % 2 == 0 ? kLetters[engine() % kLetters.size()] : static_cast<char>(engine());
                if (trial % 10 == 0) bytes.resize(at);
                refused += target.run(bytes) ? 0 : 1;
            }
            EXPECT_GT(refused, 0);
        }
    }
}

}  // namespace
}  // namespace supple::testing
