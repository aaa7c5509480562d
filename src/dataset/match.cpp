#include "dataset/match.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <string_view>

#include "base/text.h"
#include "dataset/wording.h"
#include "scene/names.h"

namespace supple {
namespace {

constexpr size_t kUnmatched = SIZE_MAX;

std::string_view after_last(std::string_view text, std::string_view separators) {
    return text.substr(text.find_last_of(separators) + 1);
}

// Without the namespace and the case, and without what Alembic exporters replace by underscores.
std::string loose_name(std::string_view name) {
    std::string loose = lower_case(after_last(name, ":|"));
    std::erase_if(loose, [](char letter) { return letter == '.' || letter == ' ' || letter == '_' || letter == '-'; });
    return loose;
}

// A track's path ends in the shape; rigs name a mesh after either that or the transform above it.
std::string_view shape_of(const Track& track) { return after_last(track.path, "/"); }
std::string_view transform_of(const Track& track) {
    const size_t slash = track.path.rfind('/');
    return slash == std::string::npos ? "" : after_last(std::string_view(track.path).substr(0, slash), "/");
}

bool same_name(const Mesh& mesh, const Track& track) {
    return !mesh.name.empty() && (mesh.name == shape_of(track) || mesh.name == transform_of(track));
}

bool similar_name(const Mesh& mesh, const Track& track) {
    const std::string name = loose_name(mesh.name);
    const std::string shape = loose_name(shape_of(track));
    return !name.empty() && (name == shape || name + "shape" == shape || name == loose_name(transform_of(track)));
}

bool same_count(const Mesh& mesh, const Track& track) { return mesh.vertex_count == track.vertex_count; }

std::string describe(const Mesh& mesh) { return fmt::format("{} ({})", quote(mesh.name), mesh.vertex_count); }
std::string describe(const Track& track) {
    return track.path.empty() ? fmt::format("one unnamed mesh ({})", track.vertex_count)
                              : fmt::format("{} ({})", quote(track.path), track.vertex_count);
}

template <class Item>
std::string list_all(const std::vector<Item>& items) {
    std::vector<std::string> texts;
    texts.reserve(items.size());
    for (const Item& item : items) texts.push_back(describe(item));
    return list_some(texts);
}

class Matcher {
public:
    using Rule = std::function<bool(const Mesh&, const Track&)>;

    Matcher(const Rig& rig, const std::vector<Track>& tracks)
        : meshes_(rig.meshes), tracks_(tracks), track_of_(meshes_.size(), kUnmatched), taken_(tracks.size()) {}

    // Pairs each free mesh and free track that the rule allows no other partner. Returns the meshes.
    std::vector<size_t> pair_up(const Rule& rule) {
        std::vector<std::vector<size_t>> choices(meshes_.size());
        std::vector<size_t> suitors(tracks_.size());
        for (size_t mesh = 0; mesh < meshes_.size(); ++mesh) {
            if (track_of_[mesh] == kUnmatched) choices[mesh] = free_tracks(mesh, rule);
            for (const size_t track : choices[mesh]) ++suitors[track];
        }
        std::vector<size_t> paired;
        for (size_t mesh = 0; mesh < meshes_.size(); ++mesh) {
            if (choices[mesh].size() != 1 || suitors[choices[mesh][0]] != 1) continue;
            track_of_[mesh] = choices[mesh][0];
            taken_[choices[mesh][0]] = true;
            paired.push_back(mesh);
        }
        return paired;
    }

    std::vector<size_t> free_tracks(size_t mesh, const Rule& rule) const {
        std::vector<size_t> found;
        for (size_t track = 0; track < tracks_.size(); ++track) {
            if (!taken_[track] && rule(meshes_[mesh], tracks_[track])) found.push_back(track);
        }
        return found;
    }

    size_t track_of(size_t mesh) const { return track_of_[mesh]; }
    bool is_taken(size_t track) const { return taken_[track]; }

private:
    const std::vector<Mesh>& meshes_;
    const std::vector<Track>& tracks_;
    std::vector<size_t> track_of_;
    std::vector<bool> taken_;
};

[[noreturn]] void refuse(const Rig& rig, size_t mesh, const std::vector<Track>& tracks, const Matcher& matcher,
                         const PairNames& names) {
    const Mesh& lost = rig.meshes[mesh];
    const std::string contents =
        fmt::format("Vertices of the rig: {}. Of the cache: {}.", list_all(rig.meshes), list_all(tracks));
    const std::vector<size_t> namesakes = matcher.free_tracks(mesh, similar_name);
    const bool changed = namesakes.size() == 1 && !same_count(lost, tracks[namesakes[0]]);
    if (!changed && !matcher.free_tracks(mesh, same_count).empty()) {
        throw Error("ambiguous_tracks",
                    fmt::format("cannot tell which mesh of {} is {} of {}", names.cache, quote(lost.name), names.rig),
                    "Several have the same vertex count, and their names do not decide. " + contents,
                    "Give the meshes the same names in both files, or choose among the cache's with --object.");
    }
    const std::string fix =
        "Export both from the same meshes, without subdividing, merging or splitting vertices, and leave meshes "
        "that have no cache out of the rig.";
    size_t total = 0;
    for (const Track& track : tracks) total += track.vertex_count;
    std::string problem =
        fmt::format("{} has {} vertices, but {} has {}", names.cache, total, names.rig, rig.rest.size());
    if (changed) {
        const Track& track = tracks[namesakes[0]];
        problem = fmt::format("{} has {} vertices in {}, but {} has {} in {}", quote(track.path), track.vertex_count,
                              names.cache, quote(lost.name), lost.vertex_count, names.rig);
    } else if (tracks.size() > 1) {
        problem = fmt::format("no mesh of {} has the {} vertices of {} in {}", names.cache, lost.vertex_count,
                              quote(lost.name), names.rig);
    }
    throw Error("vertex_count_mismatch", problem, contents, fix);
}

}  // namespace

std::vector<VertexRun> match_tracks(const Rig& rig, const std::vector<Track>& tracks, const PairNames& names,
                                    Findings& findings) {
    if (tracks.size() == 1 && tracks[0].vertex_count == rig.rest.size()) return {{.count = rig.rest.size()}};

    Matcher matcher(rig, tracks);
    for (const auto by_name : {same_name, similar_name}) {
        matcher.pair_up(
            [&](const Mesh& mesh, const Track& track) { return same_count(mesh, track) && by_name(mesh, track); });
    }
    // A mesh whose namesake has another count was changed: some third mesh of its size is no answer.
    const auto by_count = matcher.pair_up([&](const Mesh& mesh, const Track& track) {
        const auto index = static_cast<size_t>(&mesh - rig.meshes.data());
        return same_count(mesh, track) && matcher.free_tracks(index, similar_name).empty();
    });

    std::vector<size_t> starts = {0};
    for (const Track& track : tracks) starts.push_back(starts.back() + track.vertex_count);
    std::vector<VertexRun> runs;
    for (size_t index = 0; index < rig.meshes.size(); ++index) {
        const Mesh& mesh = rig.meshes[index];
        if (mesh.vertex_count == 0) continue;
        if (matcher.track_of(index) == kUnmatched) refuse(rig, index, tracks, matcher, names);
        runs.push_back({mesh.first_vertex, starts[matcher.track_of(index)], mesh.vertex_count});
    }

    std::vector<std::string> guessed, unused;
    guessed.reserve(by_count.size());
    for (const size_t mesh : by_count) {
        guessed.push_back(
            fmt::format("{} is {}", quote(rig.meshes[mesh].name), quote(tracks[matcher.track_of(mesh)].path)));
    }
    for (size_t track = 0; track < tracks.size(); ++track) {
        if (!matcher.is_taken(track)) unused.push_back(describe(tracks[track]));
    }
    if (!guessed.empty()) {
        findings.push_back({"matched_by_count", Severity::kInfo,
                            fmt::format("going by vertex counts, in {}: {}", names.cache, list_some(guessed))});
    }
    if (!unused.empty()) {
        findings.push_back(
            {"unused_tracks", Severity::kInfo,
             fmt::format("meshes of {} that the rig lacks are ignored: {}", names.cache, list_some(unused))});
    }
    return runs;
}

}  // namespace supple
