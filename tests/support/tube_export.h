#pragma once

#include <fmt/core.h>

#include <functional>
#include <numeric>

#include "dataset/open_dataset.h"
#include "support/files.h"
#include "support/tube_files.h"

namespace supple::testing {

// The tube's rig, animation and cache on their way to files, for a test to spoil.
struct TubeExport {
    Scene rig, animation;
    std::vector<Pose> poses;
    Frames frames;
    std::vector<double> clock;     // of the frames, at 30 a second
    std::vector<uint32_t> origin;  // the clean vertex for each of the rig's
    std::vector<Track> tracks;     // empty for PC2
    ClipOptions options;

    // Random poses, or one flowing movement. Neither starts at rest.
    explicit TubeExport(bool smooth = false, uint32_t seed = 1) : animation(tube_scene(61, seed)) {
        animation.takes[0].start_seconds = 1.0 / 30;
        double phase = seed;
        for (Channel& channel : animation.takes[0].layers[0].channels) {
            for (Keys& keys : channel.components) {
                phase += 1.7;
                for (size_t key = 0; smooth && key < keys.values.size(); ++key) {
                    keys.values[key] = static_cast<float>(
                        35 * std::sin(phase + static_cast<double>(key) * (0.08 + 0.03 * std::sin(phase))));
                }
            }
        }
        rig = animation;
        origin.resize(rig.rig.rest.size());
        std::iota(origin.begin(), origin.end(), 0);
        TubeExport::simulate();
    }
    virtual ~TubeExport() = default;

    virtual void simulate() {
        poses = poses_of(animation);
        frames = bulge_tube(rig.rig, poses);
        clock.resize(frames.size());
        std::iota(clock.begin(), clock.end(), 1);
    }

    void move_points(const std::function<Point(Point, size_t frame)>& move) {
        for (size_t frame = 0; frame < frames.size(); ++frame) {
            for (Point& point : frames[frame]) point = move(point, frame);
        }
    }

    virtual DatasetSource write(const TemporaryFolder& folder) const {
        write_fbx(folder / "rig.fbx", rig);
        write_fbx(folder / "anim.fbx", animation);
        CacheLayout layout{tracks.empty() ? std::vector<Track>{{"", frames[0].size()}} : tracks, frames.size()};
        for (const double frame : clock) layout.seconds.push_back(frame / 30);
        layout.set_frame_rate(30);
        const std::filesystem::path cache = folder / (tracks.empty() ? "sim.pc2" : "sim.abc");
        const auto writer = create_cache(cache, layout);
        for (const std::vector<Point>& frame : frames) writer->write(frame);
        writer->finish();
        return {{folder / "rig.fbx"}, {{folder / "anim.fbx", cache, options}}};
    }

    virtual CheckedDataset check(const TemporaryFolder& folder) const {
        Progress silent;
        const DatasetSource source = write(folder);
        return check_dataset(read_character(source.rigs), source, silent);
    }

    // How far, in centimetres, any vertex of any frame is from where the clean cache has it in that pose.
    virtual float worst_miss(const Dataset& data) const {
        float worst = 0;
        std::vector<Point> points(origin.size()), expected(origin.size());
        for (size_t frame = 0; frame < data.frame_count(); ++frame) {
            data.read_truth(frame, points);
            const std::vector<Point> clean = bulge_tube(make_tube(), {data.poses()[frame]})[0];
            for (size_t vertex = 0; vertex < origin.size(); ++vertex) expected[vertex] = clean[origin[vertex]];
            worst = std::max(worst, furthest(points, expected));
        }
        return worst;
    }
};

// One line for each, such as "info cache_units: sim.pc2 is ...".
inline std::string to_lines(const Findings& findings) {
    std::string text;
    for (const Finding& finding : findings)
        text += fmt::format("{} {}: {}\n", to_text(finding.severity), finding.code, finding.message);
    return text;
}

}  // namespace supple::testing
