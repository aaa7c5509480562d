#include "author/posing/pose_space.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>
#include <map>
#include <utility>

#include "scene/names.h"
#include "scene/patterns.h"

namespace supple {
namespace {

constexpr size_t kEach = kJointAttributes.size();

using Limits = std::map<size_t, Limit>;  // by parameter

const std::string& name_of(const Posable& posable, size_t joint) {
    return posable.scene().rig.bones[posable.joints()[joint].bone].name;
}

// A pattern names a parameter, or all those of a joint.
bool is_named(const Posable& posable, size_t parameter, std::span<const std::string> patterns) {
    return std::ranges::any_of(patterns, [&](const std::string& pattern) {
        return matches(pattern, posable.names()[parameter]) ||
               (parameter < posable.first_curve() && matches(pattern, name_of(posable, parameter / kEach)));
    });
}

std::vector<size_t> parameters_of(const Limit& limit, Posable& posable) {
    std::vector<size_t> found;
    if (!limit.attribute.empty()) {
        const auto attribute = std::ranges::find(kJointAttributes, limit.attribute) - kJointAttributes.begin();
        for (size_t joint = 0; joint < posable.joints().size(); ++joint) {
            if (matches(limit.owner, name_of(posable, joint))) found.push_back(joint * kEach + attribute);
        }
        return found;
    }
    for (size_t curve = posable.first_curve(); curve < posable.names().size(); ++curve) {
        if (matches(limit.owner, posable.names()[curve])) found.push_back(curve);
    }
    if (found.empty() && limit.owner.find_first_of("*?") == std::string::npos)
        found.push_back(
            posable.add_control(limit.owner, limit.usual.value_or(std::clamp(0.0F, limit.least, limit.most))));
    return found;
}

std::optional<size_t> twin_of(const Posable& posable, size_t joint, const std::string& from, const std::string& to) {
    const std::string& name = name_of(posable, joint);
    for (size_t at = name.find(from); at != std::string::npos; at = name.find(from, at + 1)) {
        const std::string wanted = name.substr(0, at) + to + name.substr(at + from.size());
        for (size_t other = 0; other < posable.joints().size(); ++other) {
            if (name_of(posable, other) == wanted) return other;
        }
    }
    return std::nullopt;
}

// Rigs mirror their joints' axes in every possible way, so the bind pose says which axis answers to which.
std::pair<size_t, float> mirrored_attribute(const Posable& posable, size_t joint, size_t twin, size_t attribute) {
    const auto axes = [&](size_t index) {
        const Joint& own = posable.joints()[index];
        const int parent = posable.scene().rig.bones[own.bone].parent;
        const bool of_parent = attribute / 3 == 1 && parent >= 0;
        return glm::dmat3(posable.bind_matrix(of_parent ? Joint{.bone = static_cast<uint32_t>(parent)} : own));
    };
    const glm::dvec3 across(posable.bind_matrix(posable.joints()[twin])[3] -
                            posable.bind_matrix(posable.joints()[joint])[3]);
    glm::dvec3 axis = axes(joint)[static_cast<int>(attribute % 3)];
    if (glm::length(across) > 0) axis -= 2 * glm::dot(axis, across) / glm::dot(across, across) * across;
    const glm::dvec3 there = glm::inverse(axes(twin)) * axis;
    int nearest = 0;
    for (int other = 1; other < 3; ++other)
        nearest = std::abs(there[other]) > std::abs(there[nearest]) ? other : nearest;
    // A mirror reverses the sense of a turn, unless the twin's own axes are mirrored.
    const bool reverses = attribute < 3 && glm::determinant(axes(joint)) * glm::determinant(axes(twin)) > 0;
    const bool is_opposed = attribute < 6 && (there[nearest] < 0) != reverses;
    return {attribute / 3 * 3 + nearest, is_opposed ? -1 : 1};
}

// A joint with no limits of its own takes its twin's.
void mirror_limits(const Posable& posable, const std::string& from, const std::string& to, const Limits& given,
                   Limits& limits) {
    for (const auto& [parameter, limit] : given) {
        const size_t joint = parameter / kEach;
        const auto twin = parameter < posable.first_curve() ? twin_of(posable, joint, from, to) : std::nullopt;
        if (!twin || given.lower_bound(*twin * kEach) != given.lower_bound((*twin + 1) * kEach)) continue;
        const auto [attribute, sign] = mirrored_attribute(posable, joint, *twin, parameter % kEach);
        Limit& mirrored = limits[*twin * kEach + attribute] = limit;
        mirrored.least = std::min(sign * limit.least, sign * limit.most);
        mirrored.most = std::max(sign * limit.least, sign * limit.most);
        if (limit.usual) mirrored.usual = sign * *limit.usual;
    }
}

Limits find_limits(const PoseConfig& config, Posable& posable, Findings& findings) {
    Limits given;
    std::vector<std::string> missing;
    for (const Limit& limit : config.limits) {
        const std::vector<size_t> parameters = parameters_of(limit, posable);
        for (const size_t parameter : parameters) given[parameter] = limit;
        if (parameters.empty() && (missing.empty() || missing.back() != limit.owner)) missing.push_back(limit.owner);
    }
    if (!missing.empty()) {
        findings.push_back({"pose_names_missing", Severity::kWarning,
                            fmt::format("{} names what the rig lacks: {}", config.name, quote_list(missing))});
    }
    Limits limits = given;
    for (const auto& [first, second] : config.mirrors) {
        mirror_limits(posable, first, second, given, limits);
        mirror_limits(posable, second, first, given, limits);
    }
    std::erase_if(limits, [&](const auto& entry) { return is_named(posable, entry.first, config.ignored); });
    return limits;
}

// Moves the ranges that the patterns name out of `ranges`. A pattern that names none is an Error.
Mover take_named(const Posable& posable, const std::vector<std::string>& patterns, std::string_view of, Mover& ranges) {
    for (const std::string& pattern : patterns) {
        if (std::ranges::any_of(ranges, [&](const Range& range) {
                return is_named(posable, range.parameter, {&pattern, 1});
            }))
            continue;
        throw Error("name_not_found", fmt::format("{} of {} names nothing that is free to move", quote(pattern), of),
                    "", "Name a bone, a BONE.ATTRIBUTE or a curve that has a range, and is in no other group.");
    }
    const auto others = std::ranges::stable_partition(
        ranges, [&](const Range& range) { return is_named(posable, range.parameter, patterns); });
    Mover named(ranges.begin(), others.begin());
    ranges.erase(ranges.begin(), others.begin());
    return named;
}

}  // namespace

void PoseSpace::set(const Mover& mover, double share, Values& values) {
    for (const Range& range : mover)
        values[range.parameter] = std::lerp(range.least, range.most, static_cast<float>(share));
}

PoseSpace apply_config(const PoseConfig& config, const std::vector<std::string>& only, Posable& posable,
                       Findings& findings) {
    const Limits limits = find_limits(config, posable, findings);
    PoseSpace space = {posable.neutral()};
    Mover free;
    for (const auto& [parameter, limit] : limits) {
        space.usual[parameter] = limit.usual.value_or(std::clamp(space.usual[parameter], limit.least, limit.most));
        if (limit.least < limit.most) free.push_back({parameter, limit.least, limit.most});
    }
    if (Mover all = free; !only.empty()) take_named(posable, only, "--only", all);
    for (const std::vector<std::string>& group : config.groups)
        space.movers.push_back(take_named(posable, group, "a group in " + config.name, free));
    for (const Range& range : free) space.movers.push_back({range});
    std::erase_if(space.movers, [&](const Mover& mover) {
        return std::ranges::none_of(
            mover, [&](const Range& range) { return only.empty() || is_named(posable, range.parameter, only); });
    });
    if (!space.movers.empty()) return space;
    throw Error("nothing_to_pose", fmt::format("by {}, nothing of the rig can move", config.name),
                "No joint or curve has a range that is not ignored.",
                "Check the names, or give a rig with joints; `supple poses --init` writes a config for it.");
}

}  // namespace supple
