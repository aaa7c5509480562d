#include "dataset/faults.h"

#include <glm/gtc/packing.hpp>

#include "dataset/samples.h"

namespace supple::testing {
namespace {

using Random = std::mt19937;

std::vector<Channel>& channels(TubeExport& files) { return files.animation.takes[0].layers[0].channels; }

// Gives the frames `from` onwards, for `count` frames, the poses that `source` says.
void repeat_poses(TubeExport& files, size_t from, size_t count, size_t (*source)(size_t)) {
    for (Channel& channel : channels(files)) {
        for (Keys& keys : channel.components) {
            for (size_t key = from; key < from + count; ++key) keys.values[key] = keys.values[source(key)];
        }
    }
    files.simulate();
}

void swell(std::vector<Point>& frame, float share) {
    const Point centre = std::accumulate(frame.begin(), frame.end(), Point(0)) / static_cast<float>(frame.size());
    for (Point& point : frame) point += (point - centre) * share;
}

void still_bone(TubeExport& files, Random&) {
    channels(files).pop_back();
    files.simulate();
}

void root_motion_in_animation(TubeExport& files, Random&) {
    Channel travel{.property = Property::kTranslation, .target = 0};
    Keys& keys = travel.components[0] = channels(files)[0].components[0];
    for (size_t key = 0; key < keys.values.size(); ++key) keys.values[key] = 4 * static_cast<float>(key);
    channels(files).push_back(travel);
}

void contradiction(TubeExport& files, Random&) {
    repeat_poses(files, 41, 3, [](size_t key) { return key - 30; });
    for (size_t frame = 40; frame < 43; ++frame) swell(files.frames[frame], 0.03F);
}

void inertia(TubeExport& files, Random&) {
    repeat_poses(files, 22, 4, [](size_t) { return size_t{21}; });
    for (size_t frame = 21; frame < 25; ++frame) swell(files.frames[frame], frame % 2 == 0 ? 0.03F : -0.03F);
}

void lost_frame(TubeExport& files, Random&) {
    files.frames.erase(files.frames.begin() + 50);
    files.frames.push_back(files.frames.back());
}

void split_rig(TubeExport& files, Random&) {
    Rig& rig = files.rig.rig;
    std::vector<uint32_t>& corners = rig.meshes[0].faces.corners;
    for (size_t corner = 0; corner < corners.size(); corner += 7) {
        const uint32_t vertex = corners[corner];
        corners[corner] = rig.meshes[0].vertex_count++;
        rig.rest.push_back(rig.rest[vertex]);
        for (uint32_t entry = 0; entry < 2; ++entry)
            rig.skin.influences.push_back(rig.skin.influences[2 * vertex + entry]);
        rig.skin.starts.push_back(rig.skin.starts.back() + 2);
        files.origin.push_back(vertex);
    }
}

void unweighted(TubeExport& files, Random&) {
    Skin& skin = files.rig.rig.skin;
    skin.influences[0].weight = skin.influences[1].weight = 0;
}

void subdivide(TubeExport& files, Random&) {
    // A point for each of the 784 edges and 384 faces.
    for (std::vector<Point>& frame : files.frames) {
        for (size_t index = 0; index < 784 + 384; ++index)
            frame.push_back(
                glm::mix(frame[index % 384], frame[index % 384 + 16], 0.2F + 0.0005F * static_cast<float>(index)));
    }
}

void late(TubeExport& files, Random& random) {
    for (size_t frames = 1 + random() % 3; frames > 0; --frames) {
        files.frames.insert(files.frames.begin(), files.frames.front());
        files.frames.pop_back();
    }
}

void early(TubeExport& files, Random& random) {
    const size_t lost = 1 + random() % 5;
    files.frames.erase(files.frames.begin(), files.frames.begin() + static_cast<ptrdiff_t>(lost));
    files.clock.resize(files.frames.size());
}

void pre_roll(TubeExport& files, Random& random) {
    const size_t count = 5 + random() % 40;
    const double start = random() % 2 == 0 ? 1 : 1 - static_cast<double>(count);
    for (size_t frame = 0; frame < count; ++frame) {
        files.frames.insert(files.frames.begin(), files.frames.front());
        swell(files.frames.front(), 0.001F);
    }
    files.clock.resize(files.frames.size());
    std::iota(files.clock.begin(), files.clock.end(), start);
}

void sub_frames(TubeExport& files, Random&) {
    for (auto frame = std::ssize(files.frames) - 1; frame > 0; --frame) {
        std::vector<Point> between = files.frames[frame];
        std::ranges::transform(between, files.frames[frame - 1], between.begin(),
                               [](Point a, Point b) { return (a + b) / 2.0F; });
        files.frames.insert(files.frames.begin() + frame, between);
        files.clock.insert(files.clock.begin() + frame, (files.clock[frame] + files.clock[frame - 1]) / 2);
    }
}

// Its clock counts samples, as PC2's often does.
void half_rate(TubeExport& files, Random&) {
    for (ptrdiff_t frame = 1; frame < std::ssize(files.frames); ++frame)
        files.frames.erase(files.frames.begin() + frame);
    files.clock.resize(files.frames.size());
}

void shuffle(TubeExport& files, Random& random) {
    const auto seed = random();
    for (std::vector<Point>& frame : files.frames) std::shuffle(frame.begin(), frame.end(), Random(seed));
}

void turning_root(TubeExport& files, Random&) {
    files.move_points([](Point point, size_t frame) {
        const auto time = static_cast<float>(frame);
        return glm::mat3(glm::rotate(glm::mat4(1), 0.07F * time, Point(0, 1, 0))) * point + Point(3 * time, 0, 0);
    });
}

// To a millimetre, in whatever unit the cache has by now.
void round_off(TubeExport& files, Random&) {
    const std::vector<Point>& last = files.frames.back();
    const auto step = static_cast<float>(radius_of({last.begin(), last.end()}, 1) / 300);
    files.move_points([&](Point point, size_t) { return glm::round(point / step) * step; });
}

void extra_track(TubeExport& files, Random&) {
    files.tracks = {{"/floor/floorShape", 4}, {"/sim:geo_Tube/sim:geo_TubeShape", files.frames[0].size()}};
    for (std::vector<Point>& frame : files.frames) frame.insert(frame.begin(), 4, Point(1));
}

void realign(TubeExport& files, const Alignment& alignment) {
    for (std::vector<Point>& frame : files.frames) align(alignment, frame);
}

}  // namespace

const std::vector<Fault>& all_faults() {
    static const std::vector<Fault> faults = {
        {"still bone", "info still_inputs", true, still_bone},
        {"contradiction", "warning contradictory_frames", false, contradiction},
        {"inertia", "warning inertia", false, inertia},
        {"wrong animation", "error wrong_animation", false,
         [](TubeExport& files, Random&) { files.frames = TubeExport(false, 999).frames; }},
        {"root motion in the animation", "info root_motion", true, root_motion_in_animation},
        {"namespace", "info bone_namespace", true,
         [](TubeExport& files, Random&) {
             for (Node& node : files.animation.nodes) node.name = "hero:" + node.name;
         }},
        {"extra bone", "info extra_bones", true,
         [](TubeExport& files, Random&) {
             files.animation.nodes.push_back({.name = "tip", .parent = 2, .is_joint = true});
         }},
        {"heavy weights", "warning weights_normalised", true,
         [](TubeExport& files, Random&) {
             for (Influence& influence : files.rig.rig.skin.influences) influence.weight *= 1.5F;
         }},
        {"unweighted", "warning unweighted_vertices", true, unweighted},
        {"split vertices", "info split_vertices", true, split_rig},
        {"NaN", "warning cache_not_finite", true,
         [](TubeExport& files, Random& random) { files.frames[random() % 50][77].y = NAN; }},
        {"exploded", "warning frame_exploded", true,
         [](TubeExport& files, Random& random) { swell(files.frames[random() % 50], 30); }},
        {"spike", "warning frame_exploded", true,
         [](TubeExport& files, Random& random) { files.frames[random() % 50][5].x += 1e4F; }},
        {"frozen", "warning frame_frozen", true,
         [](TubeExport& files, Random&) { std::fill_n(&files.frames[31], 6, files.frames[30]); }},
        {"lost frame", "warning frames_out_of_step", true, lost_frame},
        {"subdivided", "error cache_subdivided", false, subdivide},
        {"late", "info frame_offset", true, late},
        {"early", "info frame_offset", true, early},
        {"pre-roll", "info frame_offset", true, pre_roll},
        {"sub-frames", "info cache_rate", true, sub_frames},
        {"half rate", "info cache_rate", true, half_rate},
        {"shuffled", "info vertex_order", true, shuffle},
        {"root motion in the cache", "info root_motion", true, turning_root},
        {"offset", "info cache_offset", true,
         [](TubeExport& files, Random& random) {
             const Point offset = Point(1, 2, -1) * std::array{0.2F, 10.0F, 900.0F}[random() % 3];
             files.move_points([&](Point point, size_t) { return point + offset; });
         }},
        {"units", "info cache_units", true,
         [](TubeExport& files, Random& random) {
             realign(files, {std::array{10.0, 0.01, 1 / 30.48}[random() % 3]});
         }},
        {"axes", "info cache_axes", true,
         [](TubeExport& files, Random&) {
             realign(files, {1, {Axis::kPlusY, Axis::kPlusZ, Axis::kPlusX}});
         }},
        {"handedness", "info cache_axes", true,
         [](TubeExport& files, Random&) {
             realign(files, {1, {Axis::kMinusX, Axis::kPlusY, Axis::kPlusZ}});
         }},
        {"half floats", "warning cache_quantised", false,
         [](TubeExport& files, Random&) {
             files.move_points([](Point point, size_t) { return Point(glm::unpackHalf(glm::packHalf(point))); });
         }},
        {"rounded", "warning cache_quantised", false, round_off},
        {"extra track", "info unused_tracks", true, extra_track},
    };
    return faults;
}

}  // namespace supple::testing
