#include "learn/driver/driver.h"

#include <algorithm>
#include <numeric>

#include "base/parallel.h"
#include "learn/driver/lesson.h"
#include "learn/knob.h"

namespace supple::learn {
namespace {

constexpr int kCheckpoints = 20;

// The size of one region's network, and the length of its training.
struct Plan {
    Index width = 0;
    Index depth = 0;
    Index outputs = 0;
    int steps = 0;

    Index layer_bytes(Index inputs) const { return depth * width * (2 * inputs + (depth - 1) * width + 16); }
    Index work(Index inputs) const { return (layer_bytes(inputs) + (inputs + depth * width) * outputs) * steps; }
};

const Plan kTrial = {.width = 16, .depth = 2, .outputs = 24, .steps = int(knob("TSTEPS", 400))};

struct Outcome {
    Network network;
    std::vector<Checkpoint> curve;
    std::vector<uint32_t> missed_controls;
};

Index input_count(const Examples& examples, const Region& region) {
    Index count = 0;
    for (const uint32_t control : region.controls) count += examples.controls[control].values.cols();
    return count;
}

// With `relevance`, also looks in the network's error for controls that it lacks.
Outcome train_region(const Examples& examples, const Region& region, const Column& vertex_weights, const Plan& plan,
                     const Relevance* relevance, Random random) {
    RegionTargets targets = find_targets(examples, region, vertex_weights, plan.outputs, random);
    const Index frames = examples.training_count();
    const Lesson lesson = {gather_inputs(examples, region).standardised(), std::move(targets.components), frames};
    const Index inputs = lesson.inputs.cols();
    Outcome outcome{Network(inputs, inputs > 0 ? plan.width : 0, plan.depth, lesson.targets.cols(), random)};
    if (targets.scale == 0) return outcome;

    outcome.curve = descend(outcome.network, lesson, plan.steps, relevance != nullptr ? 0 : kCheckpoints, random);
    for (Checkpoint& point : outcome.curve) {
        for (float* error : {&point.training, &point.validation})
            *error = (*error + targets.omitted) * targets.scale * targets.scale;
    }
    if (relevance != nullptr) {
        Table error = lesson.targets.topRows(frames);
        add_product(outcome.network.features(lesson.inputs.topRows(frames)), outcome.network.output, -1, error);
        const float least_gain = knob("MISS", 2e-3F) * error.squaredNorm() / static_cast<float>(frames);
        outcome.missed_controls =
            relevance->find_missed(error, 2 * lesson.inputs.topRows(frames), region.controls, least_gain);
    }
    return outcome;
}

void train_regions(const Examples& examples, const std::vector<Plan>& plans, const Relevance* relevance, uint64_t seed,
                   Driver& driver, Progress& progress) {
    const auto work = [&](size_t region) { return plans[region].work(input_count(examples, driver.regions[region])); };
    // The longest first, so that the threads finish together.
    std::vector<size_t> order(plans.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), work);
    progress.begin(relevance != nullptr ? "Trying small networks" : "Training",
                   std::transform_reduce(order.begin(), order.end(), size_t{0}, std::plus(), work));

    std::vector<Outcome> outcomes(plans.size());
    parallel_for(order.size(), [&](size_t turn) {
        const size_t region = order[turn];
        outcomes[region] = train_region(examples, driver.regions[region], driver.vertex_weights, plans[region],
                                        relevance, Random(seed, 1 + region));
        progress.advance(work(region));
    });

    driver.networks.clear();
    driver.curve.assign(kCheckpoints, {});
    const float total_weight = driver.vertex_weights.sum();
    for (size_t region = 0; region < outcomes.size(); ++region) {
        Outcome& outcome = outcomes[region];
        driver.networks.push_back(std::move(outcome.network));
        for (size_t point = 0; point < outcome.curve.size(); ++point) {
            driver.curve[point].training += outcome.curve[point].training / total_weight;
            driver.curve[point].validation += outcome.curve[point].validation / total_weight;
        }
        if (knob("V", 0) > 1) {
            const Region& r = driver.regions[region];
            std::fprintf(stderr, "region %2zu patches %2zu windows %2zu inputs %2ld w %2ld out %3ld", region,
                         r.patches.size(), r.windows.size(), input_count(examples, r), plans[region].width,
                         plans[region].outputs);
            if (!outcome.curve.empty())
                std::fprintf(stderr, " tr %.1f va %.1f", outcome.curve.back().training,
                             outcome.curve.back().validation);
            for (auto c : r.controls) std::fprintf(stderr, " %d", examples.controls[c].bone);
            for (auto c : outcome.missed_controls) std::fprintf(stderr, " +%d", examples.controls[c].bone);
            std::fprintf(stderr, "\n");
        }
        driver.missed.push_back(outcome.missed_controls);
    }
}

// Each vertex's mean distance from the truth, if each network had the best last layer.
Column vertex_errors(const Examples& examples, const Driver& driver) {
    constexpr Index kFittedFrames = 1536;
    constexpr Index kMeasuredFrames = 256;
    std::vector<std::vector<Column>> on_windows(driver.regions.size());
    parallel_for(driver.regions.size(), [&](size_t index) {
        const Region& region = driver.regions[index];
        const Index frames = examples.training_count();
        Table features = driver.networks[index].features(
            spread_rows(gather_inputs(examples, region).standardised(), frames, kFittedFrames));
        features = product(features, whitening(second_moments(features), 1e-4F)) /
                   std::sqrt(static_cast<float>(features.rows()));
        const Table measured = spread_rows(features, features.rows(), kMeasuredFrames);
        for (const Window& window : region.windows) {
            const Subspace& patch = examples.patches[window.patch];
            const Table truth = spread_rows(patch.coefficients, frames, kFittedFrames);
            Table miss = spread_rows(truth, truth.rows(), kMeasuredFrames);
            add_product(measured, transposed_product(features, truth), -1, miss);
            const Table offsets = product_transposed(patch.basis, miss);
            const Table lengths = offsets.reshaped(3, offsets.size() / 3).colwise().norm();
            on_windows[index].emplace_back(
                lengths.reshaped(window.shares.size(), miss.rows()).rowwise().mean().cwiseProduct(window.shares));
        }
    });
    Column errors = Column::Zero(count_of(examples.patch_of));
    for (size_t region = 0; region < on_windows.size(); ++region) {
        for (size_t i = 0; i < on_windows[region].size(); ++i) {
            errors(examples.patches[driver.regions[region].windows[i].patch].vertices) += on_windows[region][i];
        }
    }
    return errors;
}

Column importance_of(const Examples& examples) {
    return Eigen::Map<const Column>(examples.surface.importance.data(), count_of(examples.surface.importance));
}

// Least squares under these weights lowers the mean distance, not its square: vertices that no network can follow, such
// as those that the solver made jump, stop drawing effort from the rest.
Column weigh_vertices(const Examples& examples, const Column& errors, float floor) {
    const float mean = errors.mean();
    if (mean <= 0) return importance_of(examples);
    const Column weights = importance_of(examples).array() / (errors.array() / mean + floor).pow(knob("POW", 1));
    return weights / weights.mean();
}

std::vector<Plan> share_bytes(const Examples& examples, const Driver& driver, const Column& errors,
                              size_t layer_bytes) {
    const Column weighted = importance_of(examples).cwiseProduct(errors);
    std::vector<float> claims;
    for (const Region& region : driver.regions) {
        float error = 0;
        for (const Window& window : region.windows) error += window_weights(examples, window, weighted).sum();
        claims.push_back(region.controls.empty() ? 0 : std::pow(error, knob("CLAIM", 0.8F)));
    }
    const float total = std::max(std::reduce(claims.begin(), claims.end()), 1e-20F);
    // More weights than the frames can pin down only learn the frames by heart.
    const float most_bytes =
        std::min(knob("MOST", 60000), knob("PERFRAME", 16) * static_cast<float>(examples.training_count()));

    std::vector<Plan> plans;
    for (size_t region = 0; region < claims.size(); ++region) {
        const float bytes = std::min(most_bytes, static_cast<float>(layer_bytes) * claims[region] / total);
        const Index inputs = input_count(examples, driver.regions[region]);
        // Each layer costs the runtime a fixed delay, which a small network does not repay.
        Plan plan = {.width = Index(knob("MINW", 8)), .depth = bytes < knob("DEEP", 4000) ? 2 : 3, .steps = int(knob("STEPS", 2000))};
        for (Plan wider = plan; static_cast<float>(wider.layer_bytes(inputs)) <= bytes; wider.width += 4) plan = wider;
        plan.outputs = std::clamp<Index>(Index(knob("OUTS", 1.5F) * plan.width), 16, 112);
        plans.push_back(plan);
    }
    return plans;
}

}  // namespace

Driver fit_driver(const Rig& rig, const Examples& examples, size_t layer_bytes, uint64_t seed, Progress& progress) {
    progress.begin("Finding regions", 1);
    const Relevance relevance(rig, examples);
    Driver driver{.regions = find_regions(examples, relevance), .vertex_weights = importance_of(examples)};
    tick("regions");

    train_regions(examples, std::vector(driver.regions.size(), kTrial), &relevance, seed, driver, progress);
    tick("trial");
    Column errors = vertex_errors(examples, driver);
    for (size_t r = 0; r < driver.regions.size(); ++r) {
        auto& controls = driver.regions[r].controls;
        controls.insert(controls.end(), driver.missed[r].begin(), driver.missed[r].end());
        std::ranges::sort(controls);
    }
    driver.vertex_weights = weigh_vertices(examples, errors, knob("FLOOR1", 0.5F));
    tick("errors");

    train_regions(examples, share_bytes(examples, driver, errors, layer_bytes), nullptr, seed, driver, progress);
    tick("trained");
    errors = vertex_errors(examples, driver);
    if (knob("V", 0) > 0)
        std::fprintf(stderr, "teacher mean %.4f important %.4f\n", errors.mean() * examples.unit * 10,
                     errors.dot(importance_of(examples)) / errors.size() * examples.unit * 10);
    driver.vertex_weights = weigh_vertices(examples, errors, knob("FLOOR2", 1));
    driver.remaining_error = driver.vertex_weights.dot(errors.cwiseAbs2());
    return driver;
}

}  // namespace supple::learn
