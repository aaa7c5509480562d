#include "runtime/driver.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/dynamics.h"

namespace supple::runtime {
namespace {

float along(const format::Input& input, const Reading& reading) {
    return input.direction[0] * reading[0] + input.direction[1] * reading[1] + input.direction[2] * reading[2];
}

void set_inputs(const supple_model& part, const Member& member) {
    int16_t* values = member.scratch->values;
    *values++ = format::kConstantValue;
    const Reading* reading = member.instance->readings + part.plan.first_source;
    const format::Input* input = part.file.inputs.data();
    for (const format::Source& source : part.file.sources) {
        for (const format::Input* end = input + source.input_count; input != end; ++input)
            *values++ = nearest_value(held(along(*input, *reading), input->low, input->high));
        ++reading;
    }
}

void keep_inputs(const supple_model& part, const Member& member) {
    std::copy_n(member.scratch->values + 1, part.file.inputs.size(), member.instance->inputs + part.plan.first_input);
}

// Puts back the kept inputs of each source that has hardly moved from them, and returns the others.
SourceSet hold_inputs(const supple_model& part, const Member& member, float tolerance) {
    const int16_t* kept = member.instance->inputs + part.plan.first_input;
    int16_t* values = member.scratch->values + 1;
    SourceSet moved = 0;
    for (size_t source = 0, end = 0; source < part.file.sources.size(); ++source) {
        const size_t first = std::exchange(end, end + part.file.sources[source].input_count);
        bool is_still = true;
        for (size_t i = first; i < end; ++i) {
            const auto range = static_cast<float>(part.file.inputs[i].high - part.file.inputs[i].low);
            is_still &= static_cast<float>(std::abs(values[i] - kept[i])) <= tolerance * range;
        }
        if (is_still) {
            std::copy(kept + first, kept + end, values + first);
        } else {
            moved |= source_bit(source, part.file.sources.size());
        }
    }
    return moved;
}

Lapse take_lapse(const Member& member) {
    const Pending taken = std::exchange(member.instance->pending, {.has_played = 1});
    return {taken.has_played != 0 ? member.pose.elapsed_seconds : 0, taken.teleports != 0, taken.settle_seconds};
}

void move_modes(const supple_model& part, const Member& member, const Lapse& lapse, bool shows) {
    if (part.file.dynamics.empty()) return;
    Stepper stepper(part, *member.instance->kernels, *member.scratch, member.instance->state + part.plan.first_state);
    stepper.advance(member.pose, lapse);
    if (shows) stepper.show();
}

// The members' inputs are set.
void run_part(const supple_model& part, std::span<const Member> members, const Lapse* lapses, size_t level,
              SourceSet sources, bool shows) {
    Scratch scratches[kGroup];
    Fade fades[kGroup];
    for (size_t i = 0; i < members.size(); ++i) {
        move_modes(part, members[i], lapses[i], shows);
        scratches[i] = *members[i].scratch;
        fades[i] = {members[i].instance->state + part.plan.first_state, lapses[i].seconds};
    }
    if (!shows && part.extents.faded == 0) return;
    members[0].instance->kernels->run_layers[members.size() == kGroup ? kTogether : kAlone](
        part, {first_driver_layer(part.file), part.file.layers.size(), level, sources}, scratches, fades);
}

void fade_out(const supple_model& part, const Choice& patches, float share, int16_t* shown) {
    for (const PatchPlan& patch : part.plan.patches) {
        if (!patches.takes(patch.sources)) continue;
        int16_t* values = shown + patch.first_shown;
        for (size_t i = patch.columns[patches.level + 1]; i < patch.columns[patches.level]; ++i)
            values[i] = nearest_value(static_cast<float>(values[i]) * (1 - share));
    }
}

void show(const supple_model& part, const Member& member, SourceSet sources) {
    const Shown& shown = member.instance->last;
    const Choice patches = {0, part.file.patches.size(), static_cast<size_t>(shown.level), sources};
    int16_t* values = shown.values + part.plan.first_shown;
    member.instance->kernels->show_values(part, patches, member.scratch->values, values);
    const float share = shown.level - static_cast<float>(patches.level);
    if (share > 0) fade_out(part, patches, share, values);
}

void begin_frame(const Member& member) {
    supple_instance& instance = *member.instance;
    instance.has_before = std::exchange(instance.follows_on, true);
    int16_t* values = std::exchange(instance.before, instance.last).values;
    instance.last = {values, instance.weight, instance.level, member.turns, member.turn};
}

bool find_turn(const Sections& file, Member& member) {
    constexpr Axes kNoTurn = {1, 0, 0, 0, 1, 0, 0, 0, 1};
    const bool follows_anchor = file.info[0].stage == SUPPLE_STAGE_AFTER_SKINNING;
    Axes anchor = kNoTurn;
    if (follows_anchor && !read_axes(member.pose, file.info[0].anchor, anchor)) return false;
    member.turn = anchor;
    for (size_t i = 0; i < anchor.size() && !file.binding.empty(); ++i) {
        const float* column = file.binding[0].turn + i / 3 * 3;
        member.turn[i] = anchor[i % 3] * column[0] + anchor[3 + i % 3] * column[1] + anchor[6 + i % 3] * column[2];
    }
    member.turns = follows_anchor || member.turn != kNoTurn;
    return true;
}

}  // namespace

supple_status admit(supple_instance* instance, const supple_pose* pose, Member& member, Reads reads) {
    if (instance == nullptr || !read_pose(pose, member.pose)) return SUPPLE_ERROR_ARGUMENT;
    const supple_model& model = *instance->model;
    if (member.pose.bone_count != model.file.bones.size() || member.pose.curve_count != model.file.curves.size() ||
        (!(member.pose.elapsed_seconds >= 0) && supple_has_state(&model) != 0)) {
        return SUPPLE_ERROR_ARGUMENT;
    }
    member.instance = instance;
    member.scratch = &instance->scratch;
    for (const supple_model* part = &model; part != nullptr; part = part->next_part) {
        if (reads == Reads::kForDynamics && part->file.dynamics.empty()) continue;
        if (!instance->kernels->read_sources(part->file.sources, member.pose,
                                             instance->readings + part->plan.first_source) ||
            (!part->file.dynamics.empty() && !can_sense(part->file, member.pose))) {
            return SUPPLE_ERROR_POSE;
        }
    }
    return find_turn(model.file, member) ? SUPPLE_OK : SUPPLE_ERROR_POSE;
}

void drive(std::span<const Member> members) {
    Lapse lapses[kGroup];
    size_t level = SUPPLE_LOWEST_LEVEL;
    bool shows = false;
    for (size_t i = 0; i < members.size(); ++i) {
        lapses[i] = take_lapse(members[i]);
        begin_frame(members[i]);
        if (members[i].instance->weight == 0) continue;
        level = std::min(level, static_cast<size_t>(members[i].instance->level));
        shows = true;
    }
    for (const supple_model* part = members[0].instance->model; part != nullptr; part = part->next_part) {
        if (!shows && !has_state(*part)) continue;
        for (const Member& member : members) {
            set_inputs(*part, member);
            keep_inputs(*part, member);
        }
        run_part(*part, members, lapses, level, kAllSources, shows);
        for (const Member& member : members) {
            if (member.instance->weight > 0) show(*part, member, kAllSources);
        }
    }
}

SourceSet drive_changes(const Member& member, float tolerance) {
    const supple_instance& instance = *member.instance;
    const Lapse lapse = take_lapse(member);
    begin_frame(member);
    std::copy_n(instance.before.values, shown_count(*instance.model), instance.last.values);
    SourceSet changed = 0;
    for (const supple_model* part = instance.model; part != nullptr; part = part->next_part) {
        set_inputs(*part, member);
        const SourceSet moved = has_state(*part) ? kAllSources : hold_inputs(*part, member, tolerance);
        if (moved == 0) continue;
        keep_inputs(*part, member);
        run_part(*part, {&member, 1}, &lapse, static_cast<size_t>(instance.level), moved, true);
        show(*part, member, moved);
        changed = instance.model->next_part == nullptr ? moved : kAllSources;
    }
    return instance.last.turn == instance.before.turn ? changed : kAllSources;
}

void step(const Member& member) {
    const Lapse lapse = take_lapse(member);
    member.instance->follows_on = false;
    for (const supple_model* part = member.instance->model; part != nullptr; part = part->next_part) {
        if (!has_state(*part)) continue;
        set_inputs(*part, member);
        run_part(*part, {&member, 1}, &lapse, SUPPLE_LOWEST_LEVEL, kAllSources, false);
    }
}

void step_dynamics(const Member& member, void* user, void (*visit)(void*, const int16_t*)) {
    const Lapse lapse = take_lapse(member);
    member.instance->follows_on = false;
    for (const supple_model* part = member.instance->model; part != nullptr; part = part->next_part) {
        if (part->file.dynamics.empty()) continue;
        set_inputs(*part, member);
        move_modes(*part, member, lapse, true);
        visit(user, member.scratch->values);
    }
}

}  // namespace supple::runtime

using namespace supple::runtime;

float supple_outside_training(const supple_instance* instance) {
    if (instance == nullptr) return 0;
    float most = 0;
    for (const supple_model* part = instance->model; part != nullptr; part = part->next_part) {
        const Reading* reading = instance->readings + part->plan.first_source;
        const supple::format::Input* input = part->file.inputs.data();
        for (const supple::format::Source& source : part->file.sources) {
            for (uint32_t i = 0; i < source.input_count; ++i, ++input)
                most = std::max(most, outside_by(along(*input, *reading), input->low, input->high));
            ++reading;
        }
        if (!part->file.dynamics.empty())
            most = std::max(most, last_step_outside(instance->state + part->plan.first_state));
    }
    return std::min(most, kLargest);
}
