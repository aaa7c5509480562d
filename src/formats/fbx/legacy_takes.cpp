#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "formats/fbx/conventions.h"
#include "formats/fbx/legacy.h"
#include "scene/names.h"

namespace supple::fbx {
namespace {

// One list holds all keys of a curve: a time, a value, and letters that say which numbers follow.
class KeyList {
public:
    KeyList(const Document& document, const Record& list) : document_(document), list_(list) {
        while (at_ < list_.values.size()) read_key();
    }

    std::vector<Record> records(Upgrade& upgrade) const {
        return {upgrade.array(list_, "KeyTime", ticks_), upgrade.array(list_, "KeyValueFloat", values_),
                upgrade.array(list_, "KeyAttrFlags", flags_), upgrade.array(list_, "KeyAttrDataFloat", data_),
                upgrade.array(list_, "KeyAttrRefCount", std::vector<int32_t>(ticks_.size(), 1))};
    }

    size_t size() const { return ticks_.size(); }

private:
    float number() { return static_cast<float>(document_.real(list_, at_++)); }

    // 0 if a number comes next. Binary files store a letter as a small integer, and no time is so small but 0.
    char next_letter() const {
        if (at_ >= list_.values.size()) return 0;
        const Value& value = list_.values[at_];
        if (value.kind == Value::Kind::kText) return value.bytes.size() == 1 ? value.bytes[0] : '?';
        return value.integer >= 'A' && value.integer <= 'z' ? static_cast<char>(value.integer) : '\0';
    }

    char letter(std::string_view allowed) {
        const char found = next_letter();
        if (allowed.find(found) == std::string_view::npos)
            document_.fail(list_, fmt::format("has {} in key {}, where Supple reads one of the letters {}",
                                              found == 0 ? "no letter" : quote({&found, 1}), size(), allowed));
        ++at_;
        return found;
    }

    uint32_t weight() { return static_cast<uint32_t>(std::lround(std::clamp(number(), 0.0F, 1.0F) * kWeightSteps)); }

    int32_t read_tangents(std::array<float, 4>& data) {
        using namespace key_flag;
        const char kind = letter("sbat");
        if (kind == 't') {
            data = {number(), number(), number(), 0};
            return kCubic | kTcb;
        }
        int32_t flags = kCubic | (kind == 'a' ? kTimeIndependent | kClampProgressive : kUser);
        if (kind != 'a') data = {number(), number(), 0, 0};
        if (next_letter() == 0) return flags;
        const char weighted = letter("nalrc");
        uint32_t weights = 0;
        if (weighted == 'a' || weighted == 'r') {
            flags |= kWeightedRight;
            weights |= weight();
        }
        if (weighted == 'a' || weighted == 'l') {
            flags |= kWeightedNextLeft;
            weights |= weight() << 16;
        }
        data[2] = std::bit_cast<float>(weights);
        return flags;
    }

    void read_key() {
        ticks_.push_back(document_.integer(list_, at_++));
        values_.push_back(number());
        std::array<float, 4> data{};
        const char kind = letter("LCU");
        int32_t flags = key_flag::kLinear;
        if (kind == 'U') flags = read_tangents(data);
        if (kind == 'C') flags = key_flag::kConstant;
        if (kind == 'C' && next_letter() != 0 && letter("sn") == 'n') flags |= key_flag::kConstantNext;
        flags_.push_back(flags);
        data_.insert(data_.end(), data.begin(), data.end());
    }

    const Document& document_;
    const Record& list_;
    size_t at_ = 0;
    std::vector<int64_t> ticks_;
    std::vector<float> values_, data_;
    std::vector<int32_t> flags_;
};

// Empty for a record that is no channel.
std::string_view channel_name(const Record& record) {
    return record.name == "Channel" && !record.values.empty() ? record.values[0].bytes : "";
}

void add_curve(Upgrade& upgrade, const Record& channel, int64_t curve_node, std::string_view component) {
    const Document& document = upgrade.document;
    if (const Record* value = channel.find("Default"))
        upgrade.objects.children[curve_node - 1].children[0].children.push_back(
            Upgrade::property(channel, component, Upgrade::real(document.real(*value))));
    const Record* list = channel.find("Key");
    if (list == nullptr) return;
    const KeyList keys(document, *list);
    const int64_t declared = document.integer(document.child(channel, "KeyCount"));
    if (declared != static_cast<int64_t>(keys.size()))
        document.fail(channel, fmt::format("claims {} keys and holds {}", declared, keys.size()));
    std::vector<Record> records = keys.records(upgrade);
    for (const std::string_view side : {"Pre-Extrapolation", "Post-Extrapolation"})
        if (const Record* rule = channel.find(side)) records.push_back(*rule);
    upgrade.connect(channel, upgrade.add(channel, "AnimationCurve", "", "", std::move(records)), curve_node, component);
}

void add_channel(Upgrade& upgrade, const Record& channel, int64_t layer, int64_t target, std::string_view property) {
    const int64_t curve_node = upgrade.add(channel, "AnimationCurveNode", "", "", {{"Properties70"}});
    upgrade.connect(channel, curve_node, layer);
    upgrade.connect(channel, curve_node, target, property);
    if (property == "DeformPercent" || channel.find("Key") != nullptr)
        add_curve(upgrade, channel, curve_node, property == "DeformPercent" ? "d|DeformPercent" : "d|Value");
    for (const Record& part : channel.children)
        for (const std::string_view component : kComponents)
            if (channel_name(part) == component.substr(2)) add_curve(upgrade, part, curve_node, component);
}

void add_model(Upgrade& upgrade, const Record& model, int64_t id, int64_t layer) {
    for (const Record& channel : model.children) {
        const std::string_view name = channel_name(channel);
        if (const auto shape = upgrade.shape_channels.find({id, name}); shape != upgrade.shape_channels.end()) {
            add_channel(upgrade, channel, layer, shape->second, "DeformPercent");
        } else if (name == "Transform") {
            for (const Record& part : channel.children)
                for (size_t property = 0; property < 3; ++property)
                    if (channel_name(part) == std::string_view("TRS").substr(property, 1))
                        add_channel(upgrade, part, layer, id, kAnimatedProperties[property]);
        } else if (!name.empty()) {
            add_channel(upgrade, channel, layer, id, name);
        }
    }
}

}  // namespace

void upgrade_take(Upgrade& upgrade, const Record& take) {
    if (take.values.empty()) upgrade.document.fail(take, "has no name");
    const int64_t stack = upgrade.add(take, "AnimationStack", take.values[0].bytes, "");
    const int64_t layer = upgrade.add(take, "AnimationLayer", "", "");
    upgrade.connect(take, layer, stack);
    for (const Record& model : take.children) {
        if ((model.name != "Model" && model.name != "Geometry") || model.values.empty()) continue;
        const auto id = upgrade.ids.find(model.values[0].bytes);
        if (id != upgrade.ids.end()) add_model(upgrade, model, id->second, layer);
    }
}

}  // namespace supple::fbx
