#include "author/demo.h"

#include <fmt/core.h>

#include <algorithm>

#include "author/bear.h"
#include "base/error.h"
#include "base/parallel.h"
#include "formats/cache_file.h"
#include "formats/fbx/writer.h"
#include "scene/animation.h"

namespace supple {
namespace {

void write_cache(const std::filesystem::path& path, const Rig& rig, const Animation& animation,
                 const SoftSkin& soft_skin, Progress& progress) {
    const Mesh& mesh = rig.meshes[0];
    CacheLayout layout{{{fmt::format("/{0}/{0}Shape", mesh.name), mesh.vertex_count, mesh.faces}},
                       animation.frame_count()};
    for (size_t frame = 0; frame < layout.frame_count; ++frame) {
        layout.seconds.push_back(animation.seconds_of(frame));
        layout.frame_numbers.push_back(static_cast<double>(frame));
    }
    const auto writer = create_cache(path, layout);
    std::vector<std::vector<Point>> batch(64);
    for (size_t first = 0; first < layout.frame_count; first += batch.size()) {
        const size_t count = std::min(batch.size(), layout.frame_count - first);
        parallel_for(count,
                     [&](size_t i) { batch[i] = soft_skin.deform(animation.pose_at(layout.seconds[first + i])); });
        for (size_t i = 0; i < count; ++i) writer->write(batch[i]);
        progress.advance(count);
    }
    writer->finish();
}

}  // namespace

DemoFiles write_demo(const std::filesystem::path& folder, const DemoOptions& options, Progress& progress) {
    if (options.resolution < 16 || options.resolution > 400 || options.train_frames == 0 || options.test_frames == 0)
        throw Error("bad_demo_options",
                    fmt::format("the demo cannot be made at resolution {} with {} and {} frames", options.resolution,
                                options.train_frames, options.test_frames),
                    "", "Choose a resolution from 16 to 400, and at least one frame for each clip.");
    DemoFiles files{folder / "rig.fbx", folder / "train.fbx", folder / "train.abc", folder / "test.fbx",
                    folder / "test.abc"};
    progress.begin("Making the demo's data", options.train_frames + options.test_frames);

    const Bear bear = make_bear(options.resolution);
    const auto character = std::make_shared<const Scene>(bear.scene);
    const SoftSkin soft_skin(character->rig, bear.muscles, bear.smoothing_cm);
    write_fbx(files.rig, *character);

    const auto write_clip = [&](Take take, const std::filesystem::path& animation, const std::filesystem::path& cache) {
        const auto animated =
            std::make_shared<const Scene>(Scene{.nodes = character->nodes, .takes = {std::move(take)}});
        write_fbx(animation, *animated);
        write_cache(cache, character->rig, Animation(character, animated), soft_skin, progress);
    };
    const double rate = character->frames_per_second;
    write_clip(random_poses(bear.limits, options.train_frames, rate, options.seed), files.train_animation,
               files.train_cache);
    write_clip(swaying_motion(bear.limits, options.test_frames, rate, options.seed), files.test_animation,
               files.test_cache);
    return files;
}

}  // namespace supple
