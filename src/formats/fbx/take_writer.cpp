#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <stdexcept>

#include "formats/fbx/conventions.h"
#include "formats/fbx/object_writer.h"

namespace supple::fbx {
namespace {

struct KeyAttribute {
    int32_t flags = 0;
    float right_slope = 0, next_left_slope = 0;
    uint32_t weights = 0;

    bool operator==(const KeyAttribute&) const = default;
};

KeyAttribute attribute_of(const Segment& segment, float scale) {
    const auto steps = [](float weight) { return static_cast<uint32_t>(std::lround(weight * kWeightSteps)); };
    KeyAttribute attribute{0, segment.start_slope * scale, segment.end_slope * scale,
                           steps(segment.start_weight) | steps(segment.end_weight) << 16U};
    // By Interpolation.
    constexpr std::array kFlags = {key_flag::kLinear | key_flag::kUser,
                                   key_flag::kCubic | key_flag::kUser | key_flag::kBroken, key_flag::kConstant,
                                   key_flag::kConstant | key_flag::kConstantNext};
    attribute.flags = kFlags[static_cast<size_t>(segment.interpolation)];
    if (segment.start_weight != Segment::kUnweighted) attribute.flags |= key_flag::kWeightedRight;
    if (segment.end_weight != Segment::kUnweighted) attribute.flags |= key_flag::kWeightedNextLeft;
    return attribute;
}

void write_attributes(RecordWriter& out, const Keys& keys, float scale) {
    std::vector<int32_t> flags, runs;
    std::vector<float> data;
    KeyAttribute last;
    for (size_t key = 0; key < keys.values.size(); ++key) {
        const KeyAttribute attribute = attribute_of(key < keys.segments.size() ? keys.segments[key] : Segment(), scale);
        if (attribute != last) {
            flags.push_back(attribute.flags);
            data.insert(data.end(),
                        {attribute.right_slope, attribute.next_left_slope, std::bit_cast<float>(attribute.weights), 0});
            runs.push_back(0);
            last = attribute;
        }
        ++runs.back();
    }
    out.add("KeyAttrFlags", flags);
    out.add("KeyAttrDataFloat", data);
    out.add("KeyAttrRefCount", runs);
}

void write_extrapolation(RecordWriter& out, std::string_view name, const Extrapolation& rule) {
    if (rule.kind == Extrapolation::Kind::kHold) return;
    out.open(name);
    out.add("Type", kExtrapolationLetters[static_cast<size_t>(rule.kind)]);
    out.add("Repetition", rule.repetitions);
    out.close();
}

Id write_curve(ObjectWriter& writer, const Take& take, const Keys& keys, float scale) {
    std::vector<int64_t> ticks;
    std::vector<float> values;
    for (size_t key = 0; key < keys.values.size(); ++key) {
        ticks.push_back(to_ticks(keys.values.size() == 1 ? take.start_seconds : (*keys.seconds)[key]));
        values.push_back(keys.values[key] * scale);
    }
    RecordWriter& out = writer.out;
    const Id curve = writer.open_object("AnimationCurve", "AnimCurve", "", "");
    out.add("Default", double{values[0]});
    out.add("KeyVer", 4008);
    out.add("KeyTime", ticks);
    out.add("KeyValueFloat", values);
    write_attributes(out, keys, scale);
    write_extrapolation(out, "Pre-Extrapolation", keys.before);
    write_extrapolation(out, "Post-Extrapolation", keys.after);
    out.close();
    return curve;
}

struct Component {
    std::string_view name;
    const Keys& keys;
};

Id write_curve_node(ObjectWriter& writer, const Take& take, std::string_view name,
                    std::initializer_list<Component> components, float scale) {
    const Id curve_node = writer.open_object("AnimationCurveNode", "AnimCurveNode", name, "");
    writer.out.open("Properties70");
    for (const Component& component : components)
        if (!component.keys.values.empty())
            writer.out.add("P", component.name, "Number", "", "A", double{component.keys.values[0] * scale});
    writer.out.close();
    writer.out.close();
    for (const Component& component : components)
        if (!component.keys.values.empty())
            writer.connect(write_curve(writer, take, component.keys, scale), curve_node, component.name);
    return curve_node;
}

void write_channel(ObjectWriter& writer, const Scene& scene, const Take& take, const Channel& channel, Id layer) {
    if (!channel.w.values.empty()) throw std::logic_error("FBX has no keys for quaternions");
    const auto index = static_cast<size_t>(channel.property);
    const auto& [x, y, z] = channel.components;
    const auto attach = [&](Id curve_node, Id target) {
        writer.connect(curve_node, layer);
        writer.connect(curve_node, target, kAnimatedProperties[index]);
    };
    if (channel.property == Property::kCurve && channel.target >= scene.curves.size()) {
        const Attribute& attribute = scene.attributes[channel.target - scene.curves.size()];
        const Id curve_node = write_curve_node(writer, take, attribute.name, {{"d|" + attribute.name, x}}, 1);
        writer.connect(curve_node, layer);
        writer.connect(curve_node, writer.nodes[attribute.node], attribute.name);
    } else if (channel.property == Property::kCurve) {
        for (const Id target : writer.curves[channel.target])
            attach(write_curve_node(writer, take, "DeformPercent", {{"d|DeformPercent", x}}, 100), target);
    } else {
        attach(write_curve_node(writer, take, std::string_view("TRS").substr(index, 1),
                                {{kComponents[0], x}, {kComponents[1], y}, {kComponents[2], z}}, 1),
               writer.nodes[channel.target]);
    }
}

Id write_layer(ObjectWriter& writer, const Scene& scene, const Take& take, const Layer& layer) {
    RecordWriter& out = writer.out;
    const Id id =
        writer.open_object("AnimationLayer", "AnimLayer", fmt::format("layer{}", &layer - take.layers.data()), "");
    out.open("Properties70");
    out.add("P", "Weight", "Number", "", "A", 100.0 * layer.weight.values[0]);
    out.add("P", "BlendMode", "enum", "", "",
            static_cast<int32_t>(std::ranges::find(kLayerBlends, layer.blend) - kLayerBlends.begin()));
    out.add("P", "RotationAccumulationMode", "enum", "", "", layer.composes_rotations ? 0 : 1);
    out.add("P", "ScaleAccumulationMode", "enum", "", "", layer.multiplies_scales ? 0 : 1);
    out.close();
    out.close();
    if (layer.weight.values.size() > 1) {
        const Id weight = write_curve_node(writer, take, "Weight", {{"d|Weight", layer.weight}}, 100);
        writer.connect(weight, id);
        writer.connect(weight, id, "Weight");
    }
    for (const Channel& channel : layer.channels) write_channel(writer, scene, take, channel, id);
    return id;
}

}  // namespace

int64_t to_ticks(double seconds) { return std::llround(seconds * kTicksPerSecond); }

void write_takes(ObjectWriter& writer, const Scene& scene) {
    RecordWriter& out = writer.out;
    for (const Take& take : scene.takes) {
        const Id stack = writer.open_object("AnimationStack", "AnimStack", take.name, "");
        out.open("Properties70");
        for (const char* name : {"LocalStart", "ReferenceStart"})
            out.add("P", name, "KTime", "Time", "", to_ticks(take.start_seconds));
        for (const char* name : {"LocalStop", "ReferenceStop"})
            out.add("P", name, "KTime", "Time", "", to_ticks(take.stop_seconds));
        out.close();
        out.close();
        for (const Layer& layer : take.layers) writer.connect(write_layer(writer, scene, take, layer), stack);
    }
}

}  // namespace supple::fbx
