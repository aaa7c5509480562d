#include "learn/physics/guards.h"

#include <algorithm>

#include "learn/network/shipping.h"

namespace supple::learn {
namespace {

constexpr Index kMostGuards = 96, kMostVertices = 3000, kMostFrames = 12'000, kFramesAtOnce = 1000,
                kProbedVertices = 250;
// Times a vertex's trained reach: where a guard stops it, and how far one that is no guard may go.
constexpr float kGuarded = 1.15F, kAllowed = 1.3F;
// One that hardly moves may go this share of the longest reach.
constexpr float kLeastReach = 0.01F;

Table training_places(const Trajectories& motion, Index frame_count) {
    std::vector<Index> frames;
    for (const FrameRange& stretch : motion.training) {
        for (auto frame = static_cast<Index>(stretch.first);
             frame <= static_cast<Index>(stretch.last) && frame < frame_count; ++frame)
            frames.push_back(frame);
    }
    return spread_rows(motion.places(Eigen::all, frames).transpose(), count_of(frames), kMostFrames).transpose();
}

Column find_reaches(const Modes& modes, const Table& places) {
    Column squares = Column::Zero(modes.mean.size() / 3);
    for (Index first = 0; first < places.cols(); first += kFramesAtOnce) {
        const Table deltas =
            product(modes.shapes, places.middleCols(first, std::min(kFramesAtOnce, places.cols() - first)));
        for (const auto& frame : deltas.colwise()) {
            const Column moved = frame + modes.mean;
            squares = squares.cwiseMax(moved.reshaped(3, squares.size()).colwise().squaredNorm().transpose());
        }
    }
    return squares.cwiseSqrt().cwiseMax(kLeastReach * std::sqrt(squares.maxCoeff()));
}

// The likeliest places that throw some vertex along some axis, as far out as the limits of the state let them be.
Table make_probes(const Modes& modes, const Table& places) {
    const Column variances = places.rowwise().squaredNorm().cwiseMax(1e-20F);
    const float radius = std::sqrt(transposed_product(variances.cwiseInverse(), places.cwiseAbs2()).maxCoeff());
    const Index vertices = modes.mean.size() / 3, count = std::min(vertices, kProbedVertices);
    Table probes(places.rows(), 6 * count);
    for (Index i = 0; i < probes.cols(); ++i) {
        const Column row = modes.shapes.row(i / 6 * vertices / count * 3 + i % 3);
        const float length = std::sqrt(row.cwiseAbs2().dot(variances)) + 1e-20F;
        probes.col(i) = row.cwiseProduct(variances) * ((i % 6 < 3 ? radius : -radius) / length);
    }
    return probes;
}

// The share of `move`, at most all, that keeps mean + move within the limit.
float share_within(const Eigen::Vector3f& mean, const Eigen::Vector3f& move, float limit) {
    if ((mean + move).squaredNorm() <= limit * limit) return 1;
    const float along = mean.dot(move), room = std::max(0.0F, limit * limit - mean.squaredNorm());
    return (std::sqrt(along * along + move.squaredNorm() * room) - along) / (move.squaredNorm() + 1e-30F);
}

}  // namespace

Guards choose_guards(const Modes& modes, const Trajectories& motion, Index frame_count) {
    const Index all = modes.mean.size() / 3, count = std::min(all, kMostVertices);
    std::vector<uint32_t> vertices;
    for (Index i = 0; i < count; ++i) vertices.push_back(static_cast<uint32_t>(i * all / count));
    const Modes some = {modes.mean(rows_of(vertices)), modes.shapes(rows_of(vertices), Eigen::all)};
    const Table places = training_places(motion, frame_count), moves = product(some.shapes, make_probes(some, places));
    const Column reaches = find_reaches(some, places);
    const auto share = [&](Index vertex, Index probe, float times) {
        return share_within(some.mean.segment<3>(3 * vertex), moves.col(probe).segment<3>(3 * vertex),
                            times * reaches[vertex]);
    };
    // For each probe: what the guards so far let through, and what its worst vertex allows.
    Column passed = Column::Ones(moves.cols()), allowed = passed;
    std::vector<uint32_t> worst(moves.cols()), chosen;
    for (Index probe = 0; probe < moves.cols(); ++probe) {
        for (Index vertex = 0; vertex < count; ++vertex) {
            const float own = share(vertex, probe, kAllowed);
            if (own < allowed[probe]) worst[probe] = static_cast<uint32_t>(vertex);
            allowed[probe] = std::min(allowed[probe], own);
        }
    }
    for (Index probe = 0;
         count_of(chosen) < kMostGuards && (passed.array() / allowed.array().max(1e-6F)).maxCoeff(&probe) > 1;) {
        chosen.push_back(worst[probe]);
        for (Index each = 0; each < moves.cols(); ++each)
            passed[each] = std::min(passed[each], share(chosen.back(), each, kGuarded));
    }
    const Column scales = per_coordinate(kGuarded * reaches(chosen)).cwiseInverse();
    return {scales.asDiagonal() * some.shapes(rows_of(chosen), Eigen::all),
            scales.cwiseProduct(some.mean(rows_of(chosen)))};
}

void add_guards(ModelWriter& writer, const Guards& guards, format::Span places, const Column& levels) {
    if (guards.means.size() == 0) return;
    const Column means = guards.means * format::kGuardLimit;
    writer.set_guards({reinterpret_cast<const format::Guard*>(means.data()), static_cast<size_t>(means.size() / 3)});
    add_linear_layer(
        writer, {places},
        round_to_nearest(levels.cwiseInverse().asDiagonal() * guards.shapes.transpose() * format::kGuardLimit));
}

}  // namespace supple::learn
