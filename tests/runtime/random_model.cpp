#include "runtime/random_model.h"

#include <algorithm>
#include <stdexcept>

#include "learn/model_writer.h"
#include "learn/numeric/random.h"
#include "measure/player.h"
#include "runtime/kernels.h"
#include "runtime/pose.h"
#include "support/tube.h"

namespace supple::testing {
namespace {

using format::LayerKind;
using format::SourceKind;

// Each patch is a region, and they differ enough for the levels to tell them apart.
constexpr float kPatchScales[] = {1e-6F, 1e-6F, 2e-6F, 2e-7F};

std::vector<float> random_constants(LayerKind kind, size_t rows, learn::Random& random) {
    std::vector<float> constants(rows * format::constants_per_row(kind));
    for (size_t row = 0; row < rows; ++row) {
        const bool is_gate = kind == LayerKind::kGated && row < rows / 2;
        constants[row] = random.centred() * (is_gate ? 3e-7F : 2e-3F);
        if (kind == LayerKind::kGated) constants[rows + row] = random.centred() * (is_gate ? 1.0F : 3000.0F);
        if (kind == LayerKind::kClamped) {
            constants[rows + row] = -4000;
            constants[2 * rows + row] = 6000;
        }
    }
    return constants;
}

float activate(LayerKind kind, const std::vector<float>& sums, const std::vector<float>& constants, size_t row) {
    const size_t rows = sums.size();
    const float scaled = sums[row] * constants[row];
    if (kind == LayerKind::kLinear) return scaled;
    if (kind == LayerKind::kClamped) return std::clamp(scaled, constants[rows + row], constants[2 * rows + row]);
    const auto gate = [](float a, float b) { return a * b / std::sqrt(a * a + 1); };
    const size_t other = row + rows / 2;
    return gate(scaled + constants[rows + row], sums[other] * constants[other] + constants[rows + other]) -
           gate(constants[rows + row], constants[rows + other]);
}

std::vector<int> read_spans(const std::vector<format::Span>& spans, const std::vector<int>& values) {
    std::vector<int> columns;
    for (const format::Span& span : spans) {
        columns.insert(columns.end(), values.begin() + span.first, values.begin() + span.first + span.count);
    }
    return columns;
}

std::vector<float> multiply(const std::vector<int8_t>& weights, size_t rows, const std::vector<int>& columns) {
    std::vector<float> sums;
    for (size_t row = 0; row < rows; ++row) {
        int sum = 0;
        for (size_t column = 0; column < columns.size(); ++column)
            sum += weights[row * columns.size() + column] * columns[column];
        sums.push_back(static_cast<float>(sum));
    }
    return sums;
}

// Returns how many of the last columns.
uint16_t make_narrow(std::vector<int8_t>& weights, size_t rows, learn::Random& random) {
    const size_t columns = weights.size() / rows;
    const size_t narrow = columns % 2 == 0 ? 4 * random.below(columns / 4 + 1) : 0;
    for (size_t end = columns; end <= weights.size() && narrow > 0; end += columns) {
        for (size_t four = end - narrow; four < end; four += 4) {
            for (const size_t stored : {four, four + 1}) weights[stored + 2] = format::narrow_twin(weights[stored]);
        }
    }
    return static_cast<uint16_t>(narrow);
}

}  // namespace

RandomModel::RandomModel(uint32_t seed, const DeltaSpace& space) : rig_(make_tube(6)) {
    rig_.curves = {{"flex", 0.25F}};
    learn::Random random(seed, 0);
    learn::ModelWriter writer(rig_, space);
    sources_ = {{SourceKind::kRotationVector, 1, 0, {}, 3},
                {SourceKind::kAxis, 2, 1, {0, 1, 0}, 3},
                {SourceKind::kTranslation, 2, 0, {0, 1, 0}, 1},
                {SourceKind::kScale, 2, 1, {}, 1},
                {SourceKind::kCurve, 0, 0, {0.25F}, 1}};
    for (int i = 0; i < 9; ++i) {
        const float size = i == 6 ? 500 : 9000;
        inputs_.push_back({{random.centred() * size, random.centred() * size, random.centred() * size}, -9000, 12000});
    }
    uint32_t value_count = 1 + writer.add_inputs(sources_, inputs_).count;

    // Never the constant, so that the rest pose gives zeros.
    const auto random_step = [&](size_t rows, size_t span_count) {
        Step step{.rows = rows};
        for (size_t i = 0; i < span_count; ++i) {
            const auto first = static_cast<uint32_t>(1 + random.below(value_count - 1));
            step.read.push_back({first, static_cast<uint32_t>(1 + random.below(std::min(20U, value_count - first)))});
            for (size_t k = 0; k < rows * step.read.back().count; ++k)
                step.weights.push_back(static_cast<int8_t>(random.below(256)));
        }
        return step;
    };
    for (size_t layer = 0; layer < 8; ++layer) {
        const auto kind = static_cast<LayerKind>(layer % 4);
        Step step = random_step((1 + random.below(70)) * (kind == LayerKind::kGated ? 2 : 1), 1 + random.below(3));
        step.kind = kind;
        if (kind != LayerKind::kCopy) step.constants = random_constants(kind, step.rows, random);
        value_count += (kind == LayerKind::kCopy ? writer.add_copy(step.read)
                                                 : writer.add_layer(kind, step.read, step.weights, step.constants))
                           .count;
        layers_.push_back(std::move(step));
    }
    // A tiny patch, one with no shapes, and two large ones.
    std::vector<std::vector<uint32_t>> groups(4);
    for (uint32_t vertex = 0; vertex < rig_.rest.size(); ++vertex) {
        if (vertex > 7 && vertex % 40 != 7 && random.below(6) == 0) {
            copies_.emplace_back(vertex, random.below(vertex));
        } else {
            groups[vertex % 40 == 7 ? 0 : 1 + random.below(3)].push_back(vertex);
        }
    }
    for (size_t patch = 0; patch < groups.size(); ++patch) {
        Step step = random_step(3 * groups[patch].size(), patch == 1 ? 0 : 1 + random.below(3));
        step.vertices = groups[patch];
        for (size_t i = 0; i < step.weights.size(); ++i) {
            const auto column = static_cast<int>(i % (step.weights.size() / step.rows));
            step.weights[i] = static_cast<int8_t>(step.weights[i] / (1 + column / 2));
        }
        const uint16_t narrow = make_narrow(step.weights, step.rows, random);
        writer.add_patch(step.vertices, patch, step.read, step.weights, kPatchScales[patch], narrow);
        patches_.push_back(std::move(step));
    }
    for (const auto& [vertex, original] : copies_) writer.add_copied_vertex(vertex, original);
    bytes_ = writer.finish();
}

std::vector<Pose> RandomModel::poses(size_t count) const {
    std::vector<Pose> poses = bend_tube(rig_, count, 5);
    for (size_t i = 0; i < count; ++i) {
        poses[i].curves = {static_cast<float>(i % 5) / 4};
        poses[i].skinning[2][0] *= 1 + static_cast<float>(i % 3) / 10;
    }
    return poses;
}

std::vector<Point> RandomModel::plain_deltas(const Pose& pose) const {
    const supple_pose given = view_of(pose);
    supple_pose view;
    runtime::read_pose(&given, view);
    std::vector<int> values = {format::kConstantValue};
    for (const format::Source& source : sources_) {
        runtime::Reading reading{};
        runtime::best_kernels().read_sources({&source, 1}, view, &reading);
        for (uint32_t i = 0; i < source.input_count; ++i) {
            const auto& [direction, low, high] = inputs_[values.size() - 1];
            const float value = direction[0] * reading[0] + direction[1] * reading[1] + direction[2] * reading[2];
            values.push_back(static_cast<int>(std::lround(std::clamp<float>(value, low, high))));
        }
    }
    for (const Step& layer : layers_) {
        std::vector<int> outputs = read_spans(layer.read, values);
        if (layer.kind != LayerKind::kCopy) {
            const std::vector<float> sums = multiply(layer.weights, layer.rows, outputs);
            outputs.resize(layer.kind == LayerKind::kGated ? layer.rows / 2 : layer.rows);
            for (size_t row = 0; row < outputs.size(); ++row) {
                outputs[row] = static_cast<int>(
                    std::lrint(std::clamp(activate(layer.kind, sums, layer.constants, row), -32768.0F, 32767.0F)));
            }
        }
        values.insert(values.end(), outputs.begin(), outputs.end());
    }
    std::vector<Point> deltas(rig_.rest.size());
    for (const Step& patch : patches_) {
        const std::vector<float> sums = multiply(patch.weights, patch.rows, read_spans(patch.read, values));
        for (size_t i = 0; i < patch.vertices.size(); ++i)
            deltas[patch.vertices[i]] =
                Point(sums[3 * i], sums[3 * i + 1], sums[3 * i + 2]) * kPatchScales[&patch - patches_.data()];
    }
    for (const auto& [vertex, original] : copies_) deltas[vertex] = deltas[original];
    return deltas;
}

Loaded::Loaded(const std::string& bytes, const supple_load_options* options) {
    if (model.load(bytes_of(bytes), options) != SUPPLE_OK || instance.create(model) != SUPPLE_OK)
        throw std::runtime_error("The model was refused");
}

std::vector<Point> Loaded::deltas(const Pose& pose) {
    std::vector<Point> deltas(model.vertex_count(), Point(NAN));
    const supple_pose view = view_of(pose);
    if (supple_evaluate(instance.get(), &view, &deltas[0].x, 0) != SUPPLE_OK)
        throw std::runtime_error("The pose was refused");
    return deltas;
}

}  // namespace supple::testing
