#include "fuzz/seeds.h"

#include <algorithm>
#include <stdexcept>

#include "base/file.h"
#include "formats/fbx/sample.h"
#include "formats/samples.h"
#include "support/caches.h"
#include "support/files.h"
#include "support/source.h"

namespace supple::testing {
namespace {

constexpr std::string_view kProject = R"(rig = ["hero.fbx", 'cape é.glb']
influences = 4
[train]
max_size = "300kB"
[[clip]]
animation = "rom.fbx"
cache = "rom.abc"
frames = "10:19"
fps = "30000/1001"
[eval_clip]
numbers = [1.5, true, "0.02 in", "cm", "2s"]
)";

std::string written_cache(const char* name, size_t frame_count) {
    const TemporaryFolder folder;
    write_cache(folder / name, two_meshes(), distinct_frames(frame_count, 7));
    return read_file(folder / name);
}

std::string maya_cache(const MayaSample& sample) {
    return sample.description(1) + '\0' + sample.data(distinct_frames(1, 3));
}

std::vector<std::string> stored_models() {
    std::vector<std::string> models;
    for (const auto& entry : std::filesystem::directory_iterator(source_folder() / "tests/runtime/stored"))
        if (entry.path().extension() == ".supple") models.push_back(read_file(entry.path()));
    std::ranges::sort(models);
    return models;
}

}  // namespace

std::vector<std::string> fuzz_seeds(std::string_view target) {
    if (target == "fbx") return {sample_fbx(), to_binary(sample_fbx(), {7500, false, true}), sample_legacy_fbx()};
    if (target == "gltf") return {GltfSample().glb()};
    if (target == "bvh") return {sample_bvh()};
    if (target == "alembic") return {written_cache("a.abc", 2)};
    if (target == "pc2") return {written_cache("a.pc2", 2)};
    if (target == "mdd") return {sample_mdd(distinct_frames(2, 2))};
    if (target == "obj") return {written_cache("a.obj", 1) + '\0' + written_cache("a.obj", 1)};
    if (target == "maya") return {maya_cache({}), maya_cache({true, true, false}), maya_cache({false, false, true})};
    if (target == "project") return {std::string(kProject)};
    if (target == "tables")
        return {"vertex;weight\n0:2;0,5\n['|a|b:coat.vtx[1:2]']\n", "frame,\"a\"\"b\",'=c\n1,0.5,2\n2,1,3\n"};
    if (target == "model") return stored_models();
    throw std::logic_error("A fuzz target has no seeds");
}

}  // namespace supple::testing
