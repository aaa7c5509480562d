#include "formats/bvh/bvh.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>

#include "base/error.h"
#include "base/text.h"
#include "formats/frame_rate.h"
#include "formats/text_lines.h"
#include "scene/cache.h"
#include "scene/names.h"

namespace supple {
namespace {

// One column of the motion.
struct Column {
    Property property = Property::kTranslation;
    int axis = 0;
};

// The columns of one joint, and the keys that they fill.
struct JointMotion {
    std::vector<Column> columns;
    Channel translation{Property::kTranslation}, rotation{Property::kRotation}, scale{Property::kScale};
};

class BvhReader {
public:
    BvhReader(const std::filesystem::path& path, std::string_view text) : lines_(text), scene_{path, "BVH"} {
        scene_.is_bare_skeleton = true;
    }

    Scene read() {
        expect("hierarchy");
        read_hierarchy();
        const size_t frame_count = read_timing();
        size_t frame = 0;
        for (; next_line(); ++frame) {
            if (frame == frame_count) fail(fmt::format("there are more than the {} frames declared", frame_count));
            read_frame();
        }
        if (frame < frame_count)
            cut_short(fmt::format("It has {} of the {} frames that it declares.", frame, frame_count));
        add_take(frame_count);
        for (uint32_t node = 0; node < scene_.nodes.size(); ++node) add_bone(node);
        return std::move(scene_);
    }

private:
    [[noreturn]] void fail(const std::string& cause) const {
        throw Error("bvh_damaged", fmt::format("{} is not a valid BVH file", to_text(scene_.file)),
                    fmt::format("At line {}, {}.", lines_.number(), cause), "Export or copy it again.");
    }

    [[noreturn]] void cut_short(const std::string& evidence) const {
        throw Error("file_truncated", fmt::format("{} is cut short", to_text(scene_.file)), evidence,
                    "Export or copy it again.");
    }

    bool next_line() {
        while (lines_.next(line_))
            if (!line_.starts_with('#')) return true;
        return false;
    }

    std::string_view word() {
        if (line_.empty() && !next_line()) cut_short("It ends before its motion begins.");
        return take_word(line_);
    }

    void expect(std::string_view keyword) {
        if (const std::string_view found = word(); lower_case(found) != keyword)
            fail(fmt::format("{} stands where \"{}\" should", quote(found), keyword));
    }

    double number(std::string_view text) const {
        const std::optional<double> found = parse_number(text);
        if (!found || !(std::abs(*found) < 1e30))
            fail(fmt::format("{} stands where a finite number should, with a point for its decimals", quote(text)));
        return *found;
    }

    size_t count(std::string_view text, size_t most, std::string_view what) const {
        const double found = number(text);
        if (found < 0 || found > static_cast<double>(most) || found != std::floor(found))
            fail(fmt::format("{} {} are declared, and there may be up to {}", found, what, most));
        return static_cast<size_t>(found);
    }

    glm::dvec3 read_offset() {
        expect("offset");
        return {number(word()), number(word()), number(word())};
    }

    void read_columns(JointMotion& joint) {
        for (size_t left = count(word(), 9, "channels"); left > 0; --left) {
            const std::string name = lower_case(word()), kind = name.substr(1);
            const size_t axis = std::string_view("xyz").find(name[0]);
            if (axis == std::string_view::npos || (kind != "position" && kind != "rotation" && kind != "scale"))
                fail(fmt::format("{} is no kind of channel", quote(name)));
            Column column{Property::kTranslation, static_cast<int>(axis)};
            if (kind != "position") column.property = kind == "scale" ? Property::kScale : Property::kRotation;
            for (const Column& other : joint.columns)
                if (other.property == column.property && other.axis == column.axis && kind != "rotation")
                    fail(fmt::format("a joint has {} twice", quote(name)));
            joint.columns.push_back(column);
            ++column_count_;
        }
    }

    int open_joint(int parent) {
        // A name may have spaces.
        const size_t brace = std::min(line_.find('{'), line_.size());
        Node node{std::string(trimmed(line_.substr(0, brace))), parent, true};
        line_.remove_prefix(brace);
        if (node.name.empty()) fail("a joint has no name");
        expect("{");
        node.placement.translation = read_offset();
        scene_.nodes.push_back(std::move(node));
        joints_.emplace_back();
        return static_cast<int>(joints_.size()) - 1;
    }

    void read_hierarchy() {
        for (int open = -1;;) {
            const std::string_view found = word();
            const std::string keyword = lower_case(found);
            if (keyword == (open < 0 ? "root" : "joint")) {
                open = open_joint(open);
            } else if (keyword == "channels" && open >= 0 && open + 1 == std::ssize(joints_)) {
                read_columns(joints_.back());
            } else if (keyword == "end" && open >= 0) {
                line_.remove_prefix(std::min(line_.find('{'), line_.size()));
                expect("{");
                read_offset();
                expect("}");
            } else if (keyword == "}" && open >= 0) {
                open = scene_.nodes[open].parent;
            } else if (keyword == "motion" && open < 0 && column_count_ > 0) {
                return;
            } else {
                fail(fmt::format("{} is out of place", quote(found)));
            }
        }
    }

    // What follows the label and its colon, on the next line.
    std::string_view labelled(std::string_view label) {
        if (!next_line()) cut_short("It ends before its motion begins.");
        const size_t colon = line_.find(':');
        if (colon == std::string_view::npos || lower_case(trimmed(line_.substr(0, colon))) != lower_case(label))
            fail(fmt::format("{} stands where \"{}:\" should", quote(line_), label));
        return trimmed(line_.substr(colon + 1));
    }

    size_t read_timing() {
        const size_t frame_count = count(labelled("Frames"), kMaxCacheFrames, "frames");
        const std::string_view text = labelled("Frame Time");
        const double step = number(text);
        if (step < 1e-6 || step > 1e6) fail(fmt::format("a frame takes {} s", step));
        // The last digit is rounded or cut off, and at best that of single precision.
        const size_t digits = text.size() - std::min(text.find('.'), text.size() - 1) - 1;
        const double rounding = std::clamp(std::pow(0.1, digits), 1e-4 * step, 1e-2 * step);
        scene_.frames_per_second = rate_of_step(step, rounding);
        return frame_count;
    }

    void read_frame() {
        size_t found = 0;
        for (JointMotion& joint : joints_) {
            glm::dquat turn(1, 0, 0, 0);
            for (const Column& column : joint.columns) {
                if (line_.empty()) fail(fmt::format("a frame has {} numbers for {} channels", found, column_count_));
                const double value = number(take_word(line_));
                ++found;
                glm::dvec3 axis(0);
                axis[column.axis] = 1;
                if (column.property == Property::kRotation) {
                    turn *= glm::angleAxis(glm::radians(value), axis);
                } else {
                    Channel& channel = column.property == Property::kScale ? joint.scale : joint.translation;
                    channel.components[column.axis].values.push_back(static_cast<float>(value));
                }
            }
            if (joint.columns.empty()) continue;
            for (int axis = 0; axis < 3; ++axis)
                joint.rotation.components[axis].values.push_back(
                    static_cast<float>(glm::dvec3(turn.x, turn.y, turn.z)[axis]));
            joint.rotation.w.values.push_back(static_cast<float>(turn.w));
        }
        if (!line_.empty()) fail(fmt::format("a frame has more numbers than the {} channels", column_count_));
    }

    void add_take(size_t frame_count) {
        if (frame_count == 0) return;
        const auto times = std::make_shared<std::vector<double>>(frame_count);
        for (size_t frame = 0; frame < frame_count; ++frame)
            (*times)[frame] = static_cast<double>(frame) / scene_.frames_per_second;
        Layer layer;
        for (uint32_t node = 0; node < joints_.size(); ++node) {
            for (Channel* channel : {&joints_[node].translation, &joints_[node].rotation, &joints_[node].scale}) {
                if (std::ranges::all_of(channel->components, [](const Keys& keys) { return keys.values.empty(); }))
                    continue;
                channel->target = node;
                channel->w.seconds = times;
                for (Keys& keys : channel->components) keys.seconds = times;
                layer.channels.push_back(std::move(*channel));
            }
        }
        scene_.takes.push_back({to_text(scene_.file.stem()), 0, times->back()});
        scene_.takes[0].layers.push_back(std::move(layer));
    }

    void add_bone(uint32_t index) {
        const Node& node = scene_.nodes[index];
        Bone bone{names_.claim(node.name), node.parent};
        if (node.parent >= 0) bone.inverse_bind = scene_.rig.bones[node.parent].inverse_bind;
        bone.inverse_bind[3] -= glm::dvec4(node.placement.translation, 0);
        scene_.rig.bones.push_back(std::move(bone));
        scene_.bone_nodes.push_back(index);
    }

    TextLines lines_;
    std::string_view line_;  // what is left of it
    Scene scene_;
    std::vector<JointMotion> joints_;  // for each node
    size_t column_count_ = 0;
    UniqueNames names_;
};

}  // namespace

bool looks_like_bvh(std::string_view start) {
    TextLines lines(start);
    for (std::string_view line; lines.next(line);)
        if (!line.starts_with('#')) return lower_case(take_word(line)) == "hierarchy";
    return false;
}

Scene read_bvh(const std::filesystem::path& path, std::string_view text) { return BvhReader(path, text).read(); }

}  // namespace supple
