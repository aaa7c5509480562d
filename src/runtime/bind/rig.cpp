#include "runtime/bind/rig.h"

#include <algorithm>
#include <cstring>

#include "runtime/bind/landmarks.h"

namespace supple::runtime {
namespace {

// A C caller can store any number in an enum.
uint32_t number_of(const supple_axis& axis) {
    uint32_t number = 0;
    std::memcpy(&number, &axis, sizeof number);
    return number;
}

// Null names keep the order. Where several have one name, the first is taken for the first, and so on.
bool find_name(const supple_model& model, const char* (*name_of)(const supple_model*, uint32_t),
               const char* const* names, uint32_t count, uint32_t& index) {
    if (names == nullptr) return true;
    const char* wanted = name_of(&model, index);
    uint32_t earlier = 0;
    for (uint32_t i = 0; i < index; ++i) earlier += std::strcmp(name_of(&model, i), wanted) == 0 ? 1 : 0;
    for (uint32_t i = 0; i < count; ++i) {
        if (std::strcmp(names[i], wanted) != 0 || earlier-- > 0) continue;
        index = i;
        return true;
    }
    return false;
}

template <class Item>
bool copy(const Allocator& allocator, std::span<const Item>& items, List<Item>& to) {
    if (!to.make(allocator, items.size())) return false;
    std::ranges::copy(items, to.begin());
    items = to;
    return true;
}

}  // namespace

bool BoundRig::find_space() {
    const format::Info& own = model_.file.info[0];
    info_ = own;
    info_.vertex_count = binding_.vertex_count;
    if (binding_.metres_per_unit != 0) {
        const uint32_t axes[] = {number_of(binding_.right), number_of(binding_.up), number_of(binding_.front)};
        const double scale = own.metres_per_unit / binding_.metres_per_unit;
        if (!(scale >= 1e-7 && scale <= 1e7) || std::ranges::max(axes) > SUPPLE_AXIS_MINUS_Z ||
            (1 << axes[0] / 2 | 1 << axes[1] / 2 | 1 << axes[2] / 2) != 7) {
            return false;
        }
        scale_ = static_cast<float>(scale);
        info_.metres_per_unit = binding_.metres_per_unit;
        info_.right = static_cast<uint8_t>(axes[0]);
        info_.up = static_cast<uint8_t>(axes[1]);
        info_.front = static_cast<uint8_t>(axes[2]);
    }
    for (const auto& [from, to] : {std::pair(own.right, info_.right), {own.up, info_.up}, {own.front, info_.front}})
        turn_[3 * (from / 2) + to / 2] = from % 2 == to % 2 ? 1.0F : -1.0F;
    const float* t = turn_;
    handedness_ =
        t[0] * (t[4] * t[8] - t[5] * t[7]) + t[1] * (t[5] * t[6] - t[3] * t[8]) + t[2] * (t[3] * t[7] - t[4] * t[6]);
    record_ = model_.file.binding.empty() ? format::Binding{{1, 0, 0, 0, 1, 0, 0, 0, 1}, 1, model_.checksum}
                                          : model_.file.binding[0];
    for (size_t column = 0; column < 3; ++column) turn(record_.turn + 3 * column, 1);
    record_.scale *= scale_;
    return true;
}

bool BoundRig::copy_names() {
    const bool has_bones = binding_.bone_names != nullptr, has_curves = binding_.curve_names != nullptr;
    const auto bone_name = [&](uint32_t i) {
        return has_bones ? binding_.bone_names[i] : supple_bone_name(&model_, i);
    };
    const auto curve_name = [&](uint32_t i) {
        return has_curves ? binding_.curve_names[i] : supple_curve_name(&model_, i);
    };
    if (!bones_.make(model_.allocator, has_bones ? binding_.bone_count : supple_bone_count(&model_)) ||
        !curves_.make(model_.allocator, has_curves ? binding_.curve_count : supple_curve_count(&model_))) {
        return false;
    }
    size_t bytes = 1;
    for (uint32_t i = 0; i < bones_.size(); ++i) bytes += std::strlen(bone_name(i)) + 1;
    for (uint32_t i = 0; i < curves_.size(); ++i) bytes += std::strlen(curve_name(i)) + 1;
    if (!text_.make(model_.allocator, bytes)) return false;
    char* end = text_.data() + 1;
    const auto add = [&](const char* name) {
        const auto offset = static_cast<uint32_t>(end - text_.data());
        end = std::copy_n(name, std::strlen(name) + 1, end);
        return offset;
    };
    for (uint32_t i = 0; i < bones_.size(); ++i) {
        int32_t parent = has_bones ? -1 : supple_bone_parent(&model_, i);
        if (has_bones && binding_.bone_parents != nullptr) parent = binding_.bone_parents[i];
        bones_[i] = {add(bone_name(i)), static_cast<uint32_t>(parent) < i ? parent : -1};
    }
    for (uint32_t i = 0; i < curves_.size(); ++i) curves_[i] = {add(curve_name(i))};
    return true;
}

supple_status BoundRig::prepare() {
    const auto has_null = [](const char* const* names, size_t count) {
        return names != nullptr && std::find(names, names + count, nullptr) != names + count;
    };
    if (has_null(binding_.bone_names, binding_.bone_count) || has_null(binding_.curve_names, binding_.curve_count) ||
        !find_space()) {
        return SUPPLE_ERROR_ARGUMENT;
    }
    if (info_.stage == SUPPLE_STAGE_AFTER_SKINNING && !find_bone(info_.anchor)) return SUPPLE_ERROR_MISMATCH;
    mesh_.vertex_count = binding_.vertex_count;
    landmark_count_ = choose_landmarks(binding_.rest, binding_.rest_stride, binding_.vertex_count, landmarks_);
    return copy_names() ? SUPPLE_OK : SUPPLE_ERROR_MEMORY;
}

void BoundRig::describe(Sections& file) const {
    file.info = {&info_, 1};
    file.text = text_;
    file.bones = bones_;
    file.curves = curves_;
    file.meshes = {&mesh_, 1};
    file.landmarks = {landmarks_, landmark_count_};
    file.binding = {&record_, 1};
}

void BoundRig::turn(float* vector, float factor) const {
    const float x = vector[0], y = vector[1], z = vector[2];
    for (size_t row = 0; row < 3; ++row)
        vector[row] = (x * turn_[row] + y * turn_[3 + row] + z * turn_[6 + row]) * factor;
}

void BoundRig::convert_point(const float* point, float* to) const {
    std::copy_n(point, 3, to);
    turn(to, scale_);
}

bool BoundRig::find_bone(uint32_t& bone) {
    if (find_name(model_, supple_bone_name, binding_.bone_names, binding_.bone_count, bone)) return true;
    missing_name_ = supple_bone_name(&model_, bone);
    return false;
}

bool BoundRig::find_curve(uint32_t& curve) {
    if (find_name(model_, supple_curve_name, binding_.curve_names, binding_.curve_count, curve)) return true;
    missing_name_ = supple_curve_name(&model_, curve);
    return false;
}

// A reading in the engine's space is the model's, turned. Turning each direction alike leaves the inputs as they were.
bool BoundRig::convert(format::Source& source, std::span<format::Input> inputs) {
    using format::SourceKind;
    if (source.kind == SourceKind::kCurve) return find_curve(source.index);
    const bool is_length = source.kind == SourceKind::kTranslation;
    const bool is_turn = source.kind == SourceKind::kRotationVector || source.kind == SourceKind::kQuaternion;
    turn(source.rest, is_length ? scale_ : 1);
    for (format::Input& input : inputs) {
        if (source.kind == SourceKind::kQuaternionW) continue;
        turn(input.direction, is_length ? 1 / scale_ : (is_turn ? handedness_ : 1));
        // A scale has no sign.
        for (size_t row = 0; row < 3 && source.kind == SourceKind::kScale; ++row)
            input.direction[row] *= turn_[row] + turn_[3 + row] + turn_[6 + row];
    }
    return find_bone(source.index) && find_bone(source.reference);
}

supple_status BoundRig::convert(Sections& file, Senses& senses) {
    if (!copy(model_.allocator, file.sources, senses.sources) || !copy(model_.allocator, file.inputs, senses.inputs) ||
        !copy(model_.allocator, file.bearings, senses.bearings)) {
        return SUPPLE_ERROR_MEMORY;
    }
    format::Input* inputs = senses.inputs.data();
    for (format::Source& source : senses.sources) {
        if (!convert(source, {inputs, source.input_count})) return SUPPLE_ERROR_MISMATCH;
        inputs += source.input_count;
    }
    for (format::Bearing& bearing : senses.bearings) {
        for (uint32_t& curve : bearing.curves) {
            if (curve != format::Bearing::kNoCurve && !find_curve(curve)) return SUPPLE_ERROR_MISMATCH;
        }
    }
    if (file.dynamics.empty()) return SUPPLE_OK;
    senses.dynamics = file.dynamics[0];
    file.dynamics = {&senses.dynamics, 1};
    turn(senses.dynamics.pivot, scale_);
    return find_bone(senses.dynamics.anchor) ? SUPPLE_OK : SUPPLE_ERROR_MISMATCH;
}

}  // namespace supple::runtime
