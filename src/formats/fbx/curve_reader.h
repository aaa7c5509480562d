#pragma once

#include <unordered_map>

#include "formats/fbx/document.h"
#include "scene/keys.h"

namespace supple::fbx {

// Turns AnimationCurve records into keys with explicit tangents. Throws Error.
class CurveReader {
public:
    explicit CurveReader(const Document& document);

    double seconds(int64_t ticks) const { return static_cast<double>(ticks) / ticks_per_second_; }
    // Multiplies the values by `scale`. A curve without keys has no values.
    Keys read(const Record& curve, float scale);

private:
    std::shared_ptr<const std::vector<double>> read_times(const Record& record);

    const Document& document_;
    double ticks_per_second_;
    // By their encoded bytes, so that a baked take unpacks its times once.
    std::unordered_map<std::string_view, std::shared_ptr<const std::vector<double>>> times_;
};

}  // namespace supple::fbx
