#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "formats/frame_rate.h"
#include "formats/gltf/reading.h"
#include "scene/cache.h"
#include "scene/names.h"

namespace supple::gltf {
namespace {

// Keys that are further apart were set by hand, and say nothing of the frame rate.
constexpr double kSlowestBakedRate = 5;

using Times = std::shared_ptr<std::vector<double>>;

// The keys of one channel, with `width` numbers in each.
struct Sampler {
    Times times;
    std::vector<double> numbers;  // of a cubic key: its slopes in, its values, its slopes out
    Interpolation interpolation = Interpolation::kLinear;
    size_t width = 0;

    bool is_cubic() const { return interpolation == Interpolation::kCubic; }

    Keys keys(size_t part) const {
        const size_t stride = is_cubic() ? 3 * width : width;
        const auto at = [&](size_t key, size_t row) {
            return static_cast<float>(numbers[key * stride + row * width + part]);
        };
        Keys result{times};
        for (size_t key = 0; key < times->size(); ++key) {
            result.values.push_back(at(key, is_cubic() ? 1 : 0));
            if (key == 0 || interpolation == Interpolation::kLinear) continue;
            result.segments.push_back(is_cubic() ? Segment{interpolation, at(key - 1, 2), at(key, 0)}
                                                 : Segment{interpolation});
        }
        return result;
    }
};

class TakeReader {
public:
    explicit TakeReader(Reading& reading) : reading_(reading), document_(reading.document), scene_(reading.scene) {}

    void read() {
        UniqueNames names;
        for (const Item& animation : document_["animations"].items()) {
            Take take{names.claim(animation["name"].text_or(fmt::format("animation{}", scene_.takes.size()))),
                      HUGE_VAL,
                      -HUGE_VAL,
                      {Layer()}};
            for (const Item& channel : animation["channels"].items()) read_channel(animation, channel, take);
            if (take.stop_seconds < take.start_seconds) take.start_seconds = take.stop_seconds = 0;
            scene_.takes.push_back(std::move(take));
        }
        if (has_other_targets_)
            scene_.warnings.push_back(
                {"animation_ignored", "keys that reach their target through an extension are not played"});
        if (times_.empty()) return;

        // Single precision would put late frames between two keys, which may be unrelated poses.
        const double rate = scene_.frames_per_second = find_frame_rate();
        for (const auto& [accessor, times] : times_)
            for (double& seconds : *times) seconds = unrounded(seconds, rate);
        for (Take& take : scene_.takes)
            for (double* seconds : {&take.start_seconds, &take.stop_seconds}) *seconds = unrounded(*seconds, rate);
    }

private:
    double find_frame_rate() {
        const auto longest =
            std::ranges::max_element(times_, {}, [](const auto& entry) { return entry.second->size(); });
        const double baked = rate_of_even_times(*longest->second);
        if (baked >= kSlowestBakedRate) return baked;
        const auto holds_all_keys = [&](double rate) {
            return std::ranges::all_of(times_, [&](const auto& entry) {
                return std::ranges::all_of(
                    *entry.second, [&](double time) { return same_time(time, std::round(time * rate) / rate); });
            });
        };
        const auto usual = {30.0, 24.0, 25.0, 60.0, 50.0, 48.0, 120.0, 30 / 1.001, 24 / 1.001, 60 / 1.001};
        const auto* found = std::ranges::find_if(usual, holds_all_keys);
        const double rate = found == usual.end() ? 30 : *found;
        scene_.warnings.push_back(
            {"settings_assumed", fmt::format("glTF records no frame rate, and the keys are not one a frame; {:.5g} "
                                             "frames a second are assumed unless --fps is given",
                                             rate)});
        return rate;
    }

    Times read_times(const Item& reference) {
        Times& times = times_[reference.whole()];
        if (times) return times;
        times = std::make_shared<std::vector<double>>(document_.read(reference, "SCALAR"));
        if (times->empty()) reference.fail("has no keys");
        if (!std::ranges::is_sorted(*times)) reference.fail("goes back in time");
        return times;
    }

    Sampler read_sampler(const Item& item, std::string_view type, size_t width) {
        Sampler sampler{read_times(item["input"]), document_.read(item["output"], type), Interpolation::kLinear, width};
        const std::string kind = item["interpolation"].text_or("LINEAR");
        if (kind == "STEP") {
            sampler.interpolation = Interpolation::kHold;
        } else if (kind == "CUBICSPLINE") {
            sampler.interpolation = Interpolation::kCubic;
        } else if (kind != "LINEAR") {
            item["interpolation"].fail("is not LINEAR, STEP or CUBICSPLINE");
        }
        const size_t needed = sampler.times->size() * width * (sampler.is_cubic() ? 3 : 1);
        if (sampler.numbers.size() != needed)
            item["output"].fail(fmt::format("has {} numbers where its keys need {}", sampler.numbers.size(), needed));
        document_.spend(needed * sizeof(Segment) + width * sizeof(Channel));
        return sampler;
    }

    void read_channel(const Item& animation, const Item& channel, Take& take) {
        const Item target = channel["target"], source = animation["samplers"].at(channel["sampler"].whole());
        const Times times = read_times(source["input"]);
        take.start_seconds = std::min(take.start_seconds, times->front());
        take.stop_seconds = std::max(take.stop_seconds, times->back());
        if (!target["node"]) {
            has_other_targets_ = true;
            return;
        }
        const PlacedNode& placed = reading_.placed[target["node"].index_in("nodes")];
        const std::string path = target["path"].text_or("");
        std::vector<Channel>& channels = take.layers[0].channels;
        if (path == "weights") {
            if (placed.curve_count == 0) return;
            const Sampler sampler = read_sampler(source, "SCALAR", placed.curve_count);
            for (uint32_t part = 0; part < placed.curve_count; ++part)
                channels.push_back({Property::kCurve, placed.first_curve + part, {sampler.keys(part)}});
        } else if (path == "rotation") {
            const Sampler sampler = read_sampler(source, "VEC4", 4);
            channels.push_back({Property::kRotation,
                                placed.node,
                                {sampler.keys(0), sampler.keys(1), sampler.keys(2)},
                                sampler.keys(3)});
        } else if (path == "translation" || path == "scale") {
            const Sampler sampler = read_sampler(source, "VEC3", 3);
            channels.push_back({path == "scale" ? Property::kScale : Property::kTranslation,
                                placed.node,
                                {sampler.keys(0), sampler.keys(1), sampler.keys(2)}});
        } else {
            target["path"].fail("is not translation, rotation, scale or weights");
        }
    }

    Reading& reading_;
    const Document& document_;
    Scene& scene_;
    std::map<uint64_t, Times> times_;  // by accessor
    bool has_other_targets_ = false;
};

}  // namespace

void read_takes(Reading& reading) { TakeReader(reading).read(); }

}  // namespace supple::gltf
