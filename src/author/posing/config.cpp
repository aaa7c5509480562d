#include "author/posing/config.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <set>

#include "author/posing/posable.h"
#include "base/error.h"
#include "base/file.h"
#include "scene/names.h"

namespace supple {
namespace {

using Json = nlohmann::ordered_json;

constexpr uint64_t kMostBytes = 16'000'000;
constexpr int kMostDepth = 16;
constexpr double kLargestValue = 1e6;

class ConfigReader {
public:
    explicit ConfigReader(const std::filesystem::path& file) : config_{to_text(file)} {
        if (InputFile(file).size() > kMostBytes) fail("the file", "is larger than 16 MB", "Give a pose config.");
        const Json root = parse(read_file(file));
        for (const auto& [key, value] : members(root, "the file")) read_part(key, value);
    }

    const PoseConfig& config() const { return config_; }

private:
    [[noreturn]] void fail(const std::string& place, const std::string& problem, const std::string& fix) const {
        throw Error("bad_pose_config", fmt::format("{}: {} {}", config_.name, place, problem), "", fix);
    }

    // The library would keep the last of two equal keys in silence.
    Json parse(const std::string& text) const {
        std::vector<std::set<std::string>> keys;
        const auto watch = [&](int depth, Json::parse_event_t event, const Json& parsed) {
            if (depth > kMostDepth) fail("the file", "is nested too deeply", "Give a pose config.");
            if (event == Json::parse_event_t::object_start) keys.emplace_back();
            if (event == Json::parse_event_t::object_end) keys.pop_back();
            if (event == Json::parse_event_t::key && !keys.back().insert(parsed.get<std::string>()).second)
                fail(quote(parsed.get<std::string>()), "is given twice", "Keep one.");
            return true;
        };
        if (text.find('\0') != std::string::npos) fail("the file", "is not UTF-8 text", "Save it as UTF-8.");
        try {
            return Json::parse(text, watch, /*allow_exceptions=*/true, /*ignore_comments=*/true);
        } catch (const Json::exception& error) {
            const std::string what = error.what();
            fail("the file", "is not JSON: " + what.substr(what.find("] ") + 2), "Look for a missing or extra comma.");
        }
    }

    const Json::object_t& members(const Json& value, const std::string& place) const {
        if (!value.is_object()) fail(place, "must be an object in braces", "`supple poses --init` writes an example.");
        return value.get_ref<const Json::object_t&>();
    }

    std::span<const Json> list(const Json& value, const std::string& place) const {
        if (!value.is_array()) fail(place, "must be a list in brackets", "");
        return value.get_ref<const Json::array_t&>();
    }

    std::vector<std::string> names(const Json& value, const std::string& place) const {
        std::vector<std::string> all;
        for (const Json& name : list(value, place)) {
            if (!name.is_string() || all.emplace_back(name.get<std::string>()).empty())
                fail(place, "must hold names in quotes", "");
        }
        return all;
    }

    float number(const Json& value, const std::string& place) const {
        if (!value.is_number() || std::abs(value.get<double>()) > kLargestValue)
            fail(place, "must hold numbers of at most a million", "Write them without quotes, and with a point.");
        return value.get<float>();
    }

    void read_limit(Limit limit, const Json& value) {
        const std::string place = quote(limit.attribute.empty() ? limit.owner : limit.owner + "." + limit.attribute);
        const bool is_pair = value.is_array() && value.size() == 2;
        const bool has_default = value.is_object() && value.contains("default");
        if (!is_pair && !(value.is_object() && value.contains("min") && value.contains("max") &&
                          value.size() == (has_default ? 3 : 2)))
            fail(place, "is no range", R"(Give [MIN, MAX], or {"min": MIN, "max": MAX, "default": VALUE}.)");
        limit.least = number(is_pair ? value[0] : value["min"], place);
        limit.most = number(is_pair ? value[1] : value["max"], place);
        if (has_default) limit.usual = number(value["default"], place);
        if (limit.least > limit.usual.value_or(limit.least) || limit.usual.value_or(limit.least) > limit.most)
            fail(place, "is out of order", "The minimum comes first, and the default lies between the two.");
        if (limit.attribute.starts_with('s') && limit.least <= 0)
            fail(place, "reaches zero", "Scales are factors: 1 is no change.");
        config_.limits.push_back(std::move(limit));
    }

    void read_bone(const std::string& bone, const Json& attributes) {
        for (const auto& [attribute, value] : members(attributes, quote(bone))) {
            if (std::ranges::count(kJointAttributes, attribute) == 0)
                fail(quote(bone), "has no attribute " + quote(attribute), "Give rx, ry, rz, tx, ty, tz, sx, sy or sz.");
            read_limit({bone, attribute}, value);
        }
    }

    void read_part(const std::string& key, const Json& value) {
        if (key == "bones") {
            for (const auto& [bone, attributes] : members(value, key)) read_bone(bone, attributes);
        } else if (key == "curves") {
            for (const auto& [curve, range] : members(value, key)) read_limit({curve}, range);
        } else if (key == "ignore") {
            config_.ignored = names(value, key);
        } else if (key == "groups") {
            for (const Json& group : list(value, key)) config_.groups.push_back(names(group, "each group"));
        } else if (key == "mirror") {
            for (const Json& pair : list(value, key)) {
                const std::vector<std::string> sides = names(pair, "each mirror");
                if (sides.size() != 2) fail("each mirror", "must have two names", R"(Give such as [["_l", "_r"]].)");
                config_.mirrors.emplace_back(sides[0], sides[1]);
            }
        } else {
            fail(quote(key), "is no part of a pose config", "Give bones, curves, ignore, groups or mirror.");
        }
    }

    PoseConfig config_;
};

std::string text_of(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

// A line for each bone or curve, which is easier to edit than the library's layout.
std::string lines_of(const PoseConfig& config, bool of_bones) {
    std::string text;
    const Limit* last = nullptr;
    for (const Limit& limit : config.limits) {
        if (limit.attribute.empty() == of_bones) continue;
        const std::string range = limit.usual ? fmt::format(R"({{"min": {}, "max": {}, "default": {}}})", limit.least,
                                                            limit.most, *limit.usual)
                                              : fmt::format("[{}, {}]", limit.least, limit.most);
        if (of_bones && last != nullptr && last->owner == limit.owner) {
            text.back() = ',';
            text += " ";
        } else {
            text +=
                fmt::format("{}\n    {}: {}", last != nullptr ? "," : "", text_of(limit.owner), of_bones ? "{" : "");
        }
        text += of_bones ? fmt::format(R"("{}": {}}})", limit.attribute, range) : range;
        last = &limit;
    }
    return text.empty() ? text : text + "\n  ";
}

}  // namespace

PoseConfig read_pose_config(const std::filesystem::path& file) { return ConfigReader(file).config(); }

void write_pose_config(const std::filesystem::path& file, const PoseConfig& config) {
    Json mirrors = Json::array();
    for (const auto& [first, second] : config.mirrors) mirrors.push_back(Json::array({first, second}));
    write_file(file, fmt::format("{{\n  \"bones\": {{{}}},\n  \"curves\": {{{}}},\n  \"ignore\": {},\n  \"groups\": "
                                 "{},\n  \"mirror\": {}\n}}\n",
                                 lines_of(config, true), lines_of(config, false), text_of(config.ignored),
                                 text_of(config.groups), text_of(mirrors)));
}

}  // namespace supple
