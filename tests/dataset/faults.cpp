#include "dataset/faults.h"

#include <glm/gtc/packing.hpp>

#include "dataset/samples.h"

namespace supple::testing {
namespace {

using Random = std::mt19937;

std::vector<Channel>& channels(SpoiledExport& files) { return files.animation.takes[0].layers[0].channels; }

// Gives the frames `from` onwards, for `count` frames, the poses that `source` says.
void repeat_poses(SpoiledExport& files, size_t from, size_t count, size_t (*source)(size_t)) {
    for (Channel& channel : channels(files)) {
        for (Keys& keys : channel.components) {
            for (size_t key = from; key < std::min(from + count, keys.values.size()); ++key)
                keys.values[key] = keys.values[source(key)];
        }
    }
    files.simulate();
}

void swell(std::vector<Point>& frame, float share) {
    const Point centre = std::accumulate(frame.begin(), frame.end(), Point(0)) / static_cast<float>(frame.size());
    for (Point& point : frame) point += (point - centre) * share;
}

std::span<Influence> influences_of(Skin& skin, size_t vertex) {
    return std::span(skin.influences).subspan(skin.starts[vertex], skin.starts[vertex + 1] - skin.starts[vertex]);
}

void weight_bits(SpoiledExport& files, Random&) {
    files.rig_options.weight_bits = 3;
    Skin& skin = files.clean.skin;
    for (size_t vertex = 0; vertex < files.clean.rest.size(); ++vertex) {
        const std::span<Influence> two = influences_of(skin, vertex);
        // Of two that lie halfway between steps, the first is rounded up.
        two[0].weight = std::round(two[0].weight * 7 + 1e-3F) / 7;
        two[1].weight = 1 - two[0].weight;
    }
    files.simulate();
}

void dual_quaternions(SpoiledExport& files, Random&) {
    files.rig_options.skinning = SkinningMethod::kDualQuaternion;
    files.clean.skin.dual_quaternion_share.assign(files.clean.rest.size(), 1);
    files.simulate();
}

void third_influence(SpoiledExport& files, Random&) {
    files.rig_options.influences = 2;
    Skin& skin = files.rig.rig.skin;
    Skin more{.starts = {0}};
    for (size_t vertex = 0; vertex + 1 < skin.starts.size(); ++vertex) {
        const std::span<Influence> two = influences_of(skin, vertex);
        const float third = std::min(two[0].weight, two[1].weight) > 0.2F ? 0.125F : 0;
        for (const Influence& influence : two)
            more.influences.push_back({influence.bone, influence.weight * (1 - third)});
        if (third > 0) more.influences.push_back({3 - two[0].bone - two[1].bone, third});
        more.starts.push_back(static_cast<uint32_t>(more.influences.size()));
    }
    skin = more;
}

void blend_shape(SpoiledExport& files, Random&) {
    BlendTarget target;
    for (uint32_t vertex = 304; vertex < 352; ++vertex) {
        target.vertices.push_back(vertex);
        target.offsets.push_back(files.clean.rest[vertex] * Point(0.2, 0, 0.2));
    }
    for (Rig* rig : {&files.clean, &files.rig.rig, &files.animation.rig}) {
        rig->curves = {{"swell"}};
        rig->blend_shapes = {{0, {target}}};
    }
    files.rig.curves = files.animation.curves = {{"swell"}};
    Channel channel{.property = Property::kCurve, .components = {channels(files)[1].components[0]}};
    for (float& value : channel.components[0].values) value = 0.5F + value / 80;
    channels(files).push_back(channel);
    files.simulate();
}

void still_bone(SpoiledExport& files, Random&) {
    channels(files).erase(channels(files).begin() + 2);
    files.simulate();
}

void root_motion_in_animation(SpoiledExport& files, Random&) {
    Channel travel{.property = Property::kTranslation, .target = 0};
    Keys& keys = travel.components[0] = channels(files)[0].components[0];
    for (size_t key = 0; key < keys.values.size(); ++key) keys.values[key] = 4 * static_cast<float>(key);
    channels(files).push_back(travel);
    files.travels = true;
}

void fifty_a_second(SpoiledExport& files, Random&) {
    files.animation.frames_per_second = 50;
    files.simulate();
    files.animation.frames_per_second = 30;
    for (double& frame : files.clock) frame = 1 + 0.6 * (frame - 1);
}

// A joint of the rig that the animation lacks. It carries the last ring, and follows its parent.
void missing_tip(SpoiledExport& files, Random&) {
    Scene& scene = files.rig;
    scene.bone_nodes.push_back(static_cast<uint32_t>(scene.nodes.size()));
    scene.nodes.push_back({.name = "end", .parent = 2, .is_joint = true});
    scene.rig.bones.push_back({"end", 2, scene.rig.bones[2].inverse_bind});
    for (size_t vertex = 384; vertex < 400; ++vertex) influences_of(scene.rig.skin, vertex)[1].bone = 3;
}

void add_mesh(Scene& scene, Mesh mesh) {
    scene.mesh_nodes.push_back(static_cast<uint32_t>(scene.nodes.size()));
    scene.nodes.push_back({.name = mesh.name});
    scene.rig.meshes.push_back(std::move(mesh));
}

// Makes each half of the tube a mesh of its own.
void cut(SpoiledExport& files, Random&) {
    constexpr uint32_t kHalf = SpoiledExport::kHalf;
    if (files.rig.rig.meshes.size() > 1) return;
    std::array<Mesh, 2> halves = {{{"tube", 0, kHalf}, {"upper", kHalf, kHalf}}};
    const std::vector<uint32_t> corners = files.rig.rig.meshes[0].faces.corners;
    for (size_t first = 0; first < corners.size(); first += 4) {
        const auto quad = std::span(corners).subspan(first, 4);
        const auto [least, most] = std::ranges::minmax(quad);
        if (least / kHalf != most / kHalf) continue;
        Faces& faces = halves[least / kHalf].faces;
        faces.sizes.push_back(4);
        for (const uint32_t corner : quad) faces.corners.push_back(corner % kHalf);
    }
    files.rig.rig.meshes = {halves[0]};
    add_mesh(files.rig, halves[1]);
}

// Appends it to the last mesh, and returns its index there.
uint32_t copy_vertex(SpoiledExport& files, uint32_t vertex) {
    Rig& rig = files.rig.rig;
    for (BlendShape& shape : rig.blend_shapes) {
        BlendTarget& target = shape.targets[0];
        const auto found = std::ranges::find(target.vertices, vertex);
        if (found == target.vertices.end()) continue;
        target.offsets.push_back(target.offsets[found - target.vertices.begin()]);
        target.vertices.push_back(static_cast<uint32_t>(rig.rest.size()));
    }
    rig.rest.push_back(rig.rest[vertex]);
    for (uint32_t entry = rig.skin.starts[vertex]; entry < rig.skin.starts[vertex + 1]; ++entry)
        rig.skin.influences.push_back(rig.skin.influences[entry]);
    rig.skin.starts.push_back(static_cast<uint32_t>(rig.skin.influences.size()));
    files.origin.push_back(files.origin[vertex]);
    return rig.meshes.back().vertex_count++;
}

void contradiction(SpoiledExport& files, Random&) {
    repeat_poses(files, 41, 3, [](size_t key) { return key - 30; });
    for (size_t frame = 40; frame < 43; ++frame) swell(files.frames[frame], 0.03F);
}

void inertia(SpoiledExport& files, Random&) {
    repeat_poses(files, 22, 4, [](size_t) { return size_t{21}; });
    for (size_t frame = 21; frame < 25; ++frame) swell(files.frames[frame], frame % 2 == 0 ? 0.03F : -0.03F);
}

void lost_frame(SpoiledExport& files, Random&) {
    files.frames.erase(files.frames.begin() + 50);
    files.frames.push_back(files.frames.back());
}

void split_every(SpoiledExport& files, size_t step) {
    Mesh& mesh = files.rig.rig.meshes.back();
    std::vector<uint32_t>& corners = mesh.faces.corners;
    for (size_t corner = 0; corner < corners.size(); corner += step)
        corners[corner] = copy_vertex(files, mesh.first_vertex + corners[corner]);
}

void split_both(SpoiledExport& files, Random&) {
    split_every(files, 11);
    for (std::vector<Point>& frame : files.frames) {
        while (frame.size() < files.origin.size()) frame.push_back(frame[files.origin[frame.size()]]);
    }
}

void split_cache(SpoiledExport& files, Random&) {
    for (std::vector<Point>& frame : files.frames) {
        for (size_t vertex = SpoiledExport::kHalf; vertex < 400; vertex += 9) frame.push_back(frame[vertex]);
    }
}

// On the last ring, where the tube hardly bulges.
void untracked_mesh(SpoiledExport& files, Random&) {
    add_mesh(files.rig, {"cap", static_cast<uint32_t>(files.origin.size()), 0, {.sizes = {kTubeSides}}});
    for (uint32_t vertex = 384; vertex < 400; ++vertex)
        files.rig.rig.meshes.back().faces.corners.push_back(copy_vertex(files, vertex));
}

void lose_weights(SpoiledExport& files) {
    for (Influence& influence : influences_of(files.rig.rig.skin, 0)) influence.weight = 0;
}

void unweighted_in_the_rig(SpoiledExport& files, Random&) {
    lose_weights(files);
    files.rig_options.unweighted = Unweighted::kFollowRoot;
}

void unweighted_in_both(SpoiledExport& files, Random&) {
    if (files.rig_options.unweighted == Unweighted::kFollowRoot) return;
    lose_weights(files);
    files.has_stuck_vertex = true;
    for (std::vector<Point>& frame : files.frames) frame[0] = files.clean.rest[0];
}

void subdivide(SpoiledExport& files, Random&) {
    // A point for each edge and face, of the tube or of its upper half.
    const size_t added = files.tracks_of_halves.empty() ? 784 + 384 : 383 + 183;
    for (std::vector<Point>& frame : files.frames) {
        for (size_t index = 0; index < added; ++index)
            frame.push_back(
                glm::mix(frame[index % 384], frame[index % 384 + 16], 0.2F + 0.0005F * static_cast<float>(index)));
    }
}

void late(SpoiledExport& files, Random& random) {
    for (size_t frames = 1 + random() % 3; frames > 0; --frames) {
        files.frames.insert(files.frames.begin(), files.frames.front());
        files.frames.pop_back();
    }
}

void early(SpoiledExport& files, Random& random) {
    const size_t lost = 1 + random() % 5;
    files.frames.erase(files.frames.begin(), files.frames.begin() + static_cast<ptrdiff_t>(lost));
    files.clock.resize(files.frames.size());
}

void pre_roll(SpoiledExport& files, Random& random) {
    const size_t count = 5 + random() % 40;
    const double start = random() % 2 == 0 ? 1 : 1 - static_cast<double>(count);
    for (size_t frame = 0; frame < count; ++frame) {
        files.frames.insert(files.frames.begin(), files.frames.front());
        swell(files.frames.front(), 0.001F);
    }
    files.clock.resize(files.frames.size());
    std::iota(files.clock.begin(), files.clock.end(), start);
}

void sub_frames(SpoiledExport& files, Random&) {
    if (files.clock[1] - files.clock[0] != 1) return;  // it has them already
    for (auto frame = std::ssize(files.frames) - 1; frame > 0; --frame) {
        std::vector<Point> between = files.frames[frame];
        std::ranges::transform(between, files.frames[frame - 1], between.begin(),
                               [](Point a, Point b) { return (a + b) / 2.0F; });
        files.frames.insert(files.frames.begin() + frame, between);
        files.clock.insert(files.clock.begin() + frame, (files.clock[frame] + files.clock[frame - 1]) / 2);
    }
}

// Its clock counts samples, as PC2's often does.
void half_rate(SpoiledExport& files, Random&) {
    for (ptrdiff_t frame = 1; frame < std::ssize(files.frames); ++frame)
        files.frames.erase(files.frames.begin() + frame);
    files.clock.resize(files.frames.size());
}

// Each vertex stays in its track.
void shuffle(SpoiledExport& files, Random& random) {
    std::vector<uint32_t> places(files.frames[0].size());
    std::iota(places.begin(), places.end(), 0);
    const auto middle = places.begin() + (files.tracks_of_halves.empty() ? 0 : SpoiledExport::kHalf);
    std::shuffle(places.begin(), middle, random);
    std::shuffle(middle, places.end(), random);
    for (std::vector<Point>& frame : files.frames) {
        const std::vector<Point> before = frame;
        for (size_t point = 0; point < places.size(); ++point) frame[places[point]] = before[point];
    }
    for (uint32_t& corner : files.faces.corners) corner = places[corner];
}

// By no right angles, so the option that undoes it is given.
void given_transform(SpoiledExport& files, Random&) {
    const Matrix transform =
        glm::scale(glm::rotate(glm::translate(Matrix(1), {5, 0, 9}), 0.4, {1, 2, 3}), glm::dvec3(1.1));
    files.options.cache.transform = transform;
    files.move_points(
        [back = glm::inverse(transform)](Point point, size_t) { return Point(back * glm::dvec4(point, 1)); });
}

void turning_root(SpoiledExport& files, Random&) {
    files.move_points([](Point point, size_t frame) {
        const auto time = static_cast<float>(frame);
        return glm::mat3(glm::rotate(glm::mat4(1), 0.07F * time, Point(0, 1, 0))) * point + Point(3 * time, 0, 0);
    });
}

// To a millimetre, in whatever unit the cache has by now.
void round_off(SpoiledExport& files, Random&) {
    const std::vector<Point>& last = files.frames.back();
    const auto step = static_cast<float>(radius_of({last.begin(), last.end()}, 1) / 300);
    files.move_points([&](Point point, size_t) { return glm::round(point / step) * step; });
}

void realign(SpoiledExport& files, const Alignment& alignment) {
    for (std::vector<Point>& frame : files.frames) align(alignment, frame);
}

}  // namespace

const std::vector<Fault>& all_faults() {
    static const std::vector<Fault> faults = {
        {"weight bits", "info game_skinning", weight_bits},
        {"dual quaternions", "info game_skinning", dual_quaternions},
        {"third influence", "info game_skinning", third_influence},
        {"blend shape", "", blend_shape},
        {"still bone", "info still_inputs", still_bone},
        {"contradiction", "warning contradictory_frames", contradiction, 60, 3},
        {"inertia", "warning inertia", inertia, 60, 3},
        {"50 a second", "info cache_rate", fifty_a_second, 20},
        {"wrong animation", "error wrong_animation",
         [](SpoiledExport& files, Random&) {
             files.frames = TubeExport(false, 999).frames;
             files.clock.resize(files.frames.size());
         },
         0, INFINITY},
        {"root motion in the animation", "info root_motion", root_motion_in_animation},
        {"missing still bone", "warning missing_bones", missing_tip},
        {"missing moving bone", "warning missing_bones",
         [](SpoiledExport& files, Random&) { files.animation.nodes[2].name = "other"; }, 0, INFINITY},
        {"namespace", "info bone_namespace",
         [](SpoiledExport& files, Random&) {
             for (Node& node : files.animation.nodes) node.name = "hero:" + node.name;
         }},
        {"extra bone", "info extra_bones",
         [](SpoiledExport& files, Random&) {
             files.animation.nodes.push_back({.name = "tip", .parent = 2, .is_joint = true});
         }},
        {"heavy weights", "warning weights_normalised",
         [](SpoiledExport& files, Random&) {
             for (Influence& influence : files.rig.rig.skin.influences) influence.weight *= 2;
         }},
        {"unweighted in the rig", "info unweighted_vertices", unweighted_in_the_rig},
        {"unweighted in both", "warning unweighted_vertices", unweighted_in_both},
        {"merged tracks", "", cut},
        {"modular", "",
         [](SpoiledExport& files, Random& random) {
             cut(files, random);
             files.is_modular = true;
         }},
        {"renamed tracks", "",
         [](SpoiledExport& files, Random& random) {
             cut(files, random);
             files.tracks_of_halves = {"/sim:UPPERShape", "/geo_Tube/geo_TubeShape"};
         }},
        {"nameless tracks", "info matched_by_shape",
         [](SpoiledExport& files, Random& random) {
             cut(files, random);
             files.tracks_of_halves = {"/a", "/b"};
         }},
        {"split in both", "info split_vertices", split_both},
        {"split vertices", "info split_vertices", [](SpoiledExport& files, Random&) { split_every(files, 7); }},
        {"split cache", "info split_vertices", split_cache},
        {"mesh without a track", "warning meshes_without_track", untracked_mesh},
        {"NaN", "warning cache_not_finite",
         [](SpoiledExport& files, Random& random) { files.frames[random() % 50][77].y = NAN; }, 59},
        {"exploded", "warning frame_exploded",
         [](SpoiledExport& files, Random& random) { swell(files.frames[random() % 50], 30); }, 59},
        {"spike", "warning frame_exploded",
         [](SpoiledExport& files, Random& random) { files.frames[random() % 50][5].x += 1e4F; }, 59},
        {"frozen", "warning frame_frozen",
         [](SpoiledExport& files, Random&) { std::fill_n(&files.frames[31], 6, files.frames[30]); }, 54},
        {"lost frame", "warning frames_out_of_step", lost_frame, 50},
        {"subdivided", "error cache_subdivided", subdivide, 0, INFINITY},
        {"changing topology", "error topology_changes", [](SpoiledExport& files, Random&) { files.remeshes = true; }, 0,
         INFINITY},
        {"late", "info frame_offset", late, 57},
        {"early", "info frame_offset", early, 55},
        {"pre-roll", "info frame_offset", pre_roll},
        {"sub-frames", "info cache_rate", sub_frames},
        {"half rate", "info cache_rate", half_rate, 30},
        {"shuffled with faces", "info vertex_order",
         [](SpoiledExport& files, Random& random) {
             files.faces = files.clean.meshes[0].faces;
             shuffle(files, random);
         }},
        {"shuffled", "info vertex_order", shuffle},
        {"root motion in the cache", "info root_motion", turning_root},
        {"given transform", "info cache_aligned", given_transform},
        {"offset", "info cache_offset",
         [](SpoiledExport& files, Random& random) {
             if (files.options.cache.transform) return;  // which says that there is no other
             const Point offset = Point(1, 2, -1) * std::array{0.2F, 10.0F, 900.0F}[random() % 3];
             files.move_points([&](Point point, size_t) { return point + offset; });
         }},
        {"units", "info cache_units",
         [](SpoiledExport& files, Random& random) {
             realign(files, {std::array{10.0, 0.01, 1 / 30.48}[random() % 3]});
         }},
        {"axes", "info cache_axes",
         [](SpoiledExport& files, Random&) {
             realign(files, {1, {Axis::kPlusY, Axis::kPlusZ, Axis::kPlusX}});
         }},
        {"handedness", "info cache_axes",
         [](SpoiledExport& files, Random&) {
             realign(files, {1, {Axis::kMinusX, Axis::kPlusY, Axis::kPlusZ}});
         }},
        // Beyond ten metres, their steps are a centimetre.
        {"half floats", "warning cache_quantised",
         [](SpoiledExport& files, Random&) {
             files.move_points([](Point point, size_t) { return Point(glm::unpackHalf(glm::packHalf(point))); });
         },
         60, 1.5F},
        {"rounded", "warning cache_quantised", round_off, 60, 0.2F},
        {"extra track", "info unused_tracks", [](SpoiledExport& files, Random&) { files.has_floor = true; }},
    };
    return faults;
}

}  // namespace supple::testing
