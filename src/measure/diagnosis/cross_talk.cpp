#include "measure/diagnosis/cross_talk.h"

#include <algorithm>
#include <cmath>

#include "base/parallel.h"

namespace supple::diagnosis {
namespace {

// Both are shares of the character's size. Moving a bone rounds the matrices of those below it, which shows as less
// than the second.
constexpr double kDistantShare = 0.25, kStillShare = 2e-6;
constexpr float kLeastWeight = 0.1F;

double size_mm(const Rig& rig) { return size_of(rig) * mm_per_unit(rig); }

// How the way along the skeleton from one bone comes to another: at which joint, and after what distance.
struct Entry {
    Point joint{0};
    float distance = INFINITY;

    float distance_to(const Point& point) const { return distance + glm::distance(joint, point); }
};

// Within a bone the way is straight, as from the neck to a shoulder. A bone reaches to its children's joints.
std::vector<Entry> find_entries(const Controls& controls, size_t from) {
    std::vector<Entry> entries(controls.rig().bones.size());
    entries[from] = {controls.joint(from), 0};
    for (size_t bone = from; bone != controls.main_root(); bone = controls.parent(bone)) {
        entries[controls.parent(bone)] = {controls.joint(bone), entries[bone].distance_to(controls.joint(bone))};
    }
    for (size_t bone = 0; bone < entries.size(); ++bone) {
        if (std::isfinite(entries[bone].distance)) continue;
        const size_t parent = controls.parent(bone);
        entries[bone] = {controls.joint(bone), parent == from ? 0 : entries[parent].distance_to(controls.joint(bone))};
    }
    return entries;
}

// Along the skeleton to the nearest bone that carries the vertex, and from there straight.
std::vector<float> vertex_distances_mm(const Controls& controls, size_t from) {
    const Rig& rig = controls.rig();
    const std::vector<Entry> entries = find_entries(controls, from);
    std::vector<float> distances(rig.rest.size(), INFINITY);
    for (size_t vertex = 0; vertex < distances.size(); ++vertex) {
        const std::span<const Influence> influences = influences_of(rig, vertex);
        const float least = std::min(kLeastWeight, std::ranges::max(influences, {}, &Influence::weight).weight);
        for (const auto& [bone, weight] : influences) {
            if (weight < least) continue;
            distances[vertex] =
                std::min(distances[vertex], bone == from ? 0 : entries[bone].distance_to(rig.rest[vertex]));
        }
        distances[vertex] *= static_cast<float>(mm_per_unit(rig));
    }
    return distances;
}

}  // namespace

CrossTalk measure_cross_talk(const Probe& probe, Progress& progress, const ResponseListener& listener) {
    const Controls& controls = probe.controls();
    const double size = size_mm(controls.rig());
    CrossTalk talk{kDistantShare * size, std::vector<Leak>(controls.rig().bones.size())};
    const size_t count = listener ? controls.count() : talk.leaks.size();
    progress.begin("Moving each bone", count);
    parallel_for(count, [&](size_t control) {
        progress.advance(1);
        // It moves the character as a whole.
        if (control == controls.main_root()) return;
        const std::vector<float> response = probe.response_mm(control);
        if (listener) listener(control, response);
        if (!controls.is_bone(control)) return;
        const std::vector<float> distances = vertex_distances_mm(controls, control);
        Leak& leak = talk.leaks[control];
        for (uint32_t vertex = 0; vertex < response.size(); ++vertex) {
            if (distances[vertex] <= talk.distant_mm || response[vertex] <= leak.max_mm) continue;
            leak = {control, vertex, response[vertex], distances[vertex]};
        }
    });
    std::erase_if(talk.leaks, [&](const Leak& leak) { return leak.max_mm <= kStillShare * size; });
    std::ranges::stable_sort(talk.leaks, std::greater(), &Leak::max_mm);
    return talk;
}

std::vector<Reach> measure_reach(const Probe& probe, const SkinRegions& regions, size_t control) {
    const Controls& controls = probe.controls();
    const double still_mm = kStillShare * size_mm(controls.rig());
    const std::vector<float> response = probe.response_mm(control);
    const auto distances = controls.is_bone(control) ? vertex_distances_mm(controls, control) : std::vector<float>();
    std::vector<Reach> reaches;
    for (const SkinRegion& region : regions.list) {
        Reach reach{.region = reaches.size()};
        for (const uint32_t vertex : region.vertices) {
            reach.moved_vertices += response[vertex] > still_mm ? 1 : 0;
            reach.max_mm = std::max<double>(reach.max_mm, response[vertex]);
            if (distances.empty()) continue;
            reach.distance_mm = std::min<double>(reach.distance_mm.value_or(INFINITY), distances[vertex]);
        }
        reaches.push_back(reach);
    }
    std::ranges::stable_sort(reaches, std::greater(), &Reach::max_mm);
    return reaches;
}

}  // namespace supple::diagnosis
