#include "measure/bake.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/parallel.h"
#include "dataset/like.h"
#include "dataset/wording.h"
#include "formats/cache_file.h"
#include "formats/mesh_tracks.h"
#include "formats/scene_file.h"
#include "measure/gpu_player.h"
#include "measure/trained_rig.h"
#include "scene/skinning.h"

namespace supple {
namespace {

constexpr size_t kMostTakesToTry = 16;
constexpr double kMostRememberedFrames = 10'000;

// The cache may show another take than the one to bake, of the animation's file or of the rig's.
std::optional<CacheMapping> map_by_another_take(const Character& character, const Cache& cache,
                                                const BakeRequest& request, Findings& findings) {
    std::vector<std::filesystem::path> files{request.animation};
    if (request.rigs.front() != request.animation) files.push_back(request.rigs.front());
    for (const std::filesystem::path& file : files) {
        const std::vector<Take> takes = read_scene(file).takes;
        for (const Take& take : std::span(takes).first(std::min(takes.size(), kMostTakesToTry))) {
            try {
                const Motion motion(character, file, take.name, request.frames_per_second);
                if (motion.frame_count() != cache.layout().frame_count) continue;
                return map_like(character, motion, cache, request.like, findings, request.like_overrides);
            } catch (const Error&) {
                continue;  // the caller reports why the chosen take does not fit
            }
        }
    }
    return std::nullopt;
}

// Drops the tracks that no run fills, closes the gaps in the runs, and returns the dropped tracks' paths.
std::vector<std::string> keep_mapped_tracks(std::vector<Track>& tracks, std::vector<VertexRun>& runs) {
    std::ranges::sort(runs, {}, &VertexRun::cache_vertex);
    std::vector<Track> kept;
    std::vector<std::string> dropped;
    size_t end = 0, dropped_vertices = 0;
    auto run = runs.begin();
    for (Track& track : tracks) {
        end += track.vertex_count;
        const auto first_run = run;
        for (; run != runs.end() && run->cache_vertex < end; ++run) run->cache_vertex -= dropped_vertices;
        if (run == first_run) {
            dropped_vertices += track.vertex_count;
            dropped.push_back(track.path);
        } else {
            kept.push_back(std::move(track));
        }
    }
    tracks = std::move(kept);
    return dropped;
}

// The rig's faces on the cache's vertices.
Faces mapped_faces(const Rig& rig, const CacheMapping& mapping) {
    const std::vector<uint32_t> places = cache_points(mapping.runs, rig.rest.size());
    Faces faces;
    for (const Mesh& mesh : rig.meshes) {
        if (mesh.vertex_count == 0 || places[mesh.first_vertex] == kNoPoint) continue;
        faces.sizes.insert(faces.sizes.end(), mesh.faces.sizes.begin(), mesh.faces.sizes.end());
        for (const uint32_t corner : mesh.faces.corners) faces.corners.push_back(places[mesh.first_vertex + corner]);
    }
    if (mirrors(mapping.alignment)) reverse_winding(faces);
    return faces;
}

}  // namespace

Bake::Bake(const BakeRequest& request)
    : character_(request.model.empty() ? read_character(request.rigs, request.rig_options)
                                       : read_character_for(request.model, request.rigs, request.rig_options)),
      motion_(character_, request.animation, request.take, request.frames_per_second, request.bone_namespace,
              request.curves),
      findings_(character_.findings) {
    findings_.insert(findings_.end(), motion_.findings().begin(), motion_.findings().end());
    if (!request.model.empty()) {
        Player& player = player_.emplace(request.model, character_.rig);
        if (request.uses_gpu) play_on_gpu(player);
        findings_.insert(findings_.end(), player.findings().begin(), player.findings().end());
        if (!request.cuts) memory_seconds_ = player.memory_seconds();
        player.require_base(!request.base.empty());
    }
    if (!request.base.empty()) {
        const ClipOptions options = {.frames = request.frames,
                                     .take = request.take,
                                     .object = request.base_object,
                                     .frames_per_second = request.frames_per_second,
                                     .bone_namespace = request.bone_namespace};
        Progress silent;
        base_.emplace(character_, ClipSource{request.animation, {}, options, request.base, request.curves}, findings_,
                      silent);
        throw_first_error(findings_);
    }
    choose_frames(request);
    if (player_ && player_->is_physics() && !request.cuts) roll_out();
    if (!request.props.empty()) props_.emplace(request.props, character_.rig, player_ ? &*player_ : nullptr);
    if (request.like.empty()) {
        layout_.tracks = tracks_of(character_.rig.meshes);
    } else {
        lay_out_like(request);
    }
}

void Bake::choose_frames(const BakeRequest& request) {
    const std::string file = to_text(request.animation);
    const double rate = motion_.frames_per_second();
    if (request.seconds) {
        const double seconds = *request.seconds;
        const double start = motion_.seconds_of(0), stop = motion_.seconds_of(motion_.frame_count() - 1);
        if (seconds < start - 1 / rate || seconds > stop + 1 / rate) {
            findings_.push_back(make_finding(
                Severity::kWarning, "time_outside_take", fmt::format("{} s lies outside the take of {}", seconds, file),
                fmt::format("It runs from {:.6g} s to {:.6g} s.", start, stop), "--time is in seconds, not frames."));
        }
        layout_.seconds = {seconds};
    } else {
        const FrameRange frames = within(request.frames, motion_.frame_count(), file);
        for (size_t frame = frames.first; frame <= frames.last; ++frame)
            layout_.seconds.push_back(motion_.seconds_of(frame));
        layout_.first_frame = frames.first;
    }
    layout_.frame_count = layout_.seconds.size();
    layout_.set_frame_rate(rate);
}

void Bake::lay_out_like(const BakeRequest& request) {
    const std::unique_ptr<Cache> cache = open_cache(request.like, {request.like_object, request.frames_per_second});
    std::optional<CacheMapping> mapping;
    try {
        mapping = map_like(character_, motion_, *cache, request.like, findings_, request.like_overrides);
    } catch (const Error&) {
        mapping = map_by_another_take(character_, *cache, request, findings_);
        if (!mapping) throw;
    }
    std::vector<Track>& tracks = layout_.tracks = cache->layout().tracks;
    const std::vector<std::string> dropped = keep_mapped_tracks(tracks, mapping->runs);
    if (!dropped.empty()) {
        std::erase_if(findings_, [](const Finding& finding) { return finding.code == "unused_tracks"; });
        findings_.push_back({"tracks_not_baked", Severity::kWarning,
                             fmt::format("meshes of {} that the rig lacks are left out: {}", to_text(request.like),
                                         list_some(dropped))});
    }
    for (Finding& finding : findings_) {
        if (finding.code == "meshes_without_track") finding.message += "\n  They are left out of the bake.";
    }
    for (Track& track : tracks) track.skips_frames = false;
    if (tracks.size() == 1 && tracks[0].faces.sizes.empty()) tracks[0].faces = mapped_faces(character_.rig, *mapping);
    like_ = std::move(mapping);
}

// From the animation's first frame, so that a frame is the same whichever others are baked.
void Bake::roll_out() {
    if (!player_) return;
    poses_.resize(motion_.frame_count());
    parallel_for(poses_.size(), [&](size_t frame) { poses_[frame] = motion_.pose_of(frame); });
    rollout_.emplace(*player_, poses_, find_shots(character_.rig, poses_, 1 / motion_.frames_per_second()));
}

double Bake::frame_at(double seconds) const { return (seconds - motion_.seconds_of(0)) * motion_.frames_per_second(); }

Pose Bake::pose_at(double seconds) const {
    Pose pose = motion_.pose_at(seconds);
    const double frame = frame_at(seconds);
    if (!base_ || base_->attach(frame, pose)) return pose;
    throw Error("base_frames_missing", fmt::format("the base cache has no sound sample at frame {:.7g}", frame), "",
                "Bake only the frames that it has, with --frames.");
}

// Each frame replays its own past, so that it is the same whichever frames are read, in whatever order.
std::vector<Pose> Bake::poses_before(double seconds) const {
    const double rate = motion_.frames_per_second();
    const double frames_so_far = std::round(frame_at(seconds));
    const double count = std::min({std::ceil(memory_seconds_ * rate), frames_so_far, kMostRememberedFrames});
    std::vector<Pose> poses;
    for (auto back = static_cast<int>(std::max(count, 0.0)); back > 0; --back)
        poses.push_back(motion_.pose_at(seconds - back / rate));
    return poses;
}

void Bake::read(size_t frame, std::span<Point> points) const {
    layout_.require_frame(frame, points.size());
    const Pose pose = pose_at(layout_.seconds[frame]);
    std::vector<Point> unmapped(like_ ? character_.rig.rest.size() : 0);
    const std::span<Point> rig_points = like_ ? unmapped : points;
    if (rollout_) {
        rollout_->deform(frame_at(layout_.seconds[frame]), pose, rig_points);
    } else if (player_) {
        const auto step_seconds = static_cast<float>(1 / motion_.frames_per_second());
        player_->deform(pose, rig_points, {poses_before(layout_.seconds[frame]), step_seconds});
    } else {
        deform(character_.rig, pose, {}, rig_points);
    }
    if (props_) props_->push_out(pose, rig_points);
    if (like_) map_to_cache(*like_, rig_points, points);
}

}  // namespace supple
