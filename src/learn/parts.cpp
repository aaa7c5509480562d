#include "learn/parts.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/parallel.h"
#include "learn/inputs/selection.h"

namespace supple::learn {
namespace {

// Less is rounding.
constexpr float kFaintestMask = 1e-3F;
constexpr uint64_t kHardMaskFeather = 2;

// Both ways, so that masks that sum to one still do.
Column feathered(const VertexWeights& weights, std::optional<uint64_t> rounds, const Surface& surface) {
    const Column mask = welded(weights, surface);
    const bool is_hard = (mask.array() == 0 || mask.array() == 1).all();
    return blurred(surface, mask, rounds.value_or(is_hard ? kHardMaskFeather : 0));
}

void apply_importance(const VertexWeights& importance, Surface& surface) {
    if (importance.empty()) return;
    Eigen::Map<Column> weights(surface.importance.data(), count_of(surface.importance));
    const Column factors = welded(importance, surface);
    const float sum = weights.sum();
    // A vertex that counted for nothing could go anywhere.
    weights.array() *= factors.array().max(kFaintestMask * factors.maxCoeff());
    weights *= sum / weights.sum();
}

// `frame` is the whole without its patches.
Examples masked(Examples frame, const std::vector<Subspace>& patches, const Column& mask) {
    frame.patches.resize(patches.size());
    parallel_for(patches.size(), [&](size_t patch) {
        frame.patches[patch] = scaled(patches[patch], mask(patches[patch].vertices), frame.training_count());
    });
    return frame;
}

// Where regions overlap by more than their soft edges, they share the vertex.
std::vector<Column> part_masks(const TrainOptions& options, const Surface& surface) {
    std::vector<Column> masks;
    Column total = Column::Zero(count_of(surface.originals));
    for (const RegionOptions& region : options.regions)
        total += masks.emplace_back(feathered(region.mask, options.feather, surface));
    for (Column& mask : masks) mask.array() /= total.array().max(1);
    masks.emplace_back((total.array() < 1 - kFaintestMask).select(1 - total.array(), 0));
    Column whole = feathered(options.mask, options.feather, surface);
    for (Index vertex = 0; vertex < whole.size(); ++vertex) {
        if (surface.is_copy(vertex)) whole[vertex] = 0;
    }
    for (Column& mask : masks) mask.array() *= whole.array();
    return masks;
}

// Whatever the user put in a group or gave a mask is wanted, even if it seems idle.
Patterns named_inputs(const MorphOptions& options) {
    Patterns names;
    const auto add = [&](const std::vector<MorphInputs>& list) {
        for (const MorphInputs& inputs : list) names.insert(names.end(), inputs.names.begin(), inputs.names.end());
    };
    add(options.masks);
    if (options.groups) add(*options.groups);
    return names;
}

}  // namespace

std::vector<Examples> split_into_parts(const Dataset& data, Examples whole, const TrainOptions& options,
                                       Findings& findings) {
    const ModelKind& kind = find_kind(options.kind);
    InputOptions inputs = options.inputs;
    inputs.rotation = inputs.rotation.value_or(kind.rotation);
    whole.controls = find_controls(data.rig(), data.poses(), whole.holdout, inputs);
    apply_importance(options.importance, whole.surface);

    const Patterns kept = named_inputs(options.morphs);
    std::vector<Examples> parts;
    const auto add_part = [&](Examples examples, const Patterns& own) {
        const Patterns& include = own.empty() ? inputs.include : own;
        apply_lists(include, inputs.exclude, examples.controls);
        if (include.empty()) drop_followers(data.rig(), kept, examples, findings);
        if (include.empty() && !kind.picks_its_inputs) drop_idle_controls(data.rig(), kept, examples, findings);
        parts.push_back(std::move(examples));
    };
    if (options.mask.empty() && options.regions.empty()) {
        add_part(std::move(whole), {});
        return parts;
    }
    const std::vector<Subspace> patches = std::exchange(whole.patches, {});
    const std::vector<Column> masks = part_masks(options, whole.surface);
    for (size_t part = 0; part < masks.size(); ++part) {
        if (masks[part].maxCoeff() == 0) continue;
        add_part(masked(whole, patches, masks[part]),
                 part < options.regions.size() ? options.regions[part].include : Patterns{});
    }
    return parts;
}

std::vector<double> share_bytes(const std::vector<Examples>& parts, double bytes) {
    struct Shape {
        float worth;  // a byte
        Index bytes;
        size_t part;
    };
    std::vector<Shape> shapes;
    for (size_t part = 0; part < parts.size(); ++part) {
        const Column importance = parts[part].importance();
        for (const Subspace& patch : parts[part].patches) {
            const float weight = importance(patch.vertices).mean() / static_cast<float>(patch.basis.rows());
            for (const auto& weights : patch.coefficients.colwise())
                shapes.push_back(
                    {weights.head(parts[part].training_count()).squaredNorm() * weight, patch.basis.rows(), part});
        }
    }
    std::ranges::stable_sort(shapes, std::greater(), &Shape::worth);
    // A little for each, since a small part needs a network too.
    std::vector<double> shares(parts.size(), 1 + bytes / static_cast<double>(10 * parts.size()));
    for (const Shape& shape : shapes) {
        if (bytes <= 0) break;
        shares[shape.part] += static_cast<double>(shape.bytes);
        bytes -= static_cast<double>(shape.bytes);
    }
    const double total = std::reduce(shares.begin(), shares.end());
    for (double& share : shares) share /= total;
    return shares;
}

}  // namespace supple::learn
