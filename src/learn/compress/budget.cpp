#include "learn/compress/budget.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

namespace supple::learn {
namespace {

// Spending stops where 1% more bytes would remove less than this many percent of the squared error.
constexpr double kLeastReturn = 0.1;

// A byte spent on latents takes longer to play than one spent on shapes, and a little fewer cost no accuracy.
constexpr double kLatentMarkup = 2;
constexpr float kUsualNarrowLoss = 0.03F;

constexpr Index kLayerBytes = sizeof(format::Layer) + sizeof(format::Span);
constexpr Index kPatchBytes = sizeof(format::Patch) + sizeof(format::Span);

Index even(Index count) { return count + count % 2; }

Index layer_bytes(const ShippedNetwork& network) {
    Index bytes = 2 * kLayerBytes;
    for (const GatedLayer& layer : network.layers) {
        bytes += kLayerBytes + layer.weights.levels.cols() * (even(layer.weights.levels.rows()) + 8);
    }
    return bytes;
}

Index latent_bytes(const ShippedNetwork& network) { return even(network.feature_count()) + 12; }

Index patch_bytes(const Market& market, size_t patch, Index latents, ShapeCount count) {
    const Index rows = market.examples.patches[patch].basis.rows();
    return count.all == 0 ? 0
                          : kLayerBytes + kPatchBytes + (even(count.all) - count.narrow / 2) * rows +
                                count.all * (even(latents) + 4);
}

Index latents_read(const Allocation& allocation, size_t patch) {
    return std::reduce(allocation.latents[patch].begin(), allocation.latents[patch].end());
}

// Shapes are stored in pairs, and narrow ones in fours.
ShapeCount best_shapes(const Market& market, size_t patch, Index latents, double price) {
    const PatchBenefits& benefits = market.benefits[patch];
    const Index most = benefits.shapes.size();
    ShapeCount best;
    double best_profit = 0;
    double wide_benefit = 0;
    for (Index wide = 0; wide <= even(most); wide += 2) {
        double benefit = wide_benefit, before = -HUGE_VAL;
        for (ShapeCount count = {std::min(wide, most)};; count = {count.all + 4, count.narrow + 4}) {
            const double profit = benefit - price * static_cast<double>(patch_bytes(market, patch, latents, count));
            if (profit > best_profit) std::tie(best, best_profit) = std::pair(count, profit);
            if (!market.may_narrow || count.all + 4 > most || profit < before) break;
            benefit += (benefits.shapes - benefits.narrow_losses).segment(count.all, 4).sum();
            before = profit;
        }
        if (wide < most) wide_benefit += benefits.shapes.segment(wide, std::min<Index>(2, most - wide)).sum();
    }
    return best;
}

void choose_shapes(const Market& market, double price, Allocation& allocation) {
    for (size_t patch = 0; patch < allocation.shapes.size(); ++patch)
        allocation.shapes[patch] = best_shapes(market, patch, latents_read(allocation, patch), price);
}

using Profits = Eigen::VectorXd;  // of taking none, the first, the first two, and so on

Profits feed_profits(const Table& benefits, Index shapes, double price) {
    const auto through_shapes = benefits.col(std::min(shapes, benefits.cols()) - 1);
    Profits profits = Profits::Zero(benefits.rows() + 1);
    for (Index i = 0; i < benefits.rows(); ++i)
        profits[i + 1] = profits[i] + through_shapes[i] - price * static_cast<double>(shapes);
    return profits;
}

Index best_count(const Profits& profits) { return std::ranges::max_element(profits) - profits.begin(); }

// A latent is paid for once where it is computed, and again by each shape that reads it.
void choose_latents(const Market& market, double price, Allocation& allocation) {
    price *= kLatentMarkup;
    std::vector<Profits> regions;
    for (const ShippedNetwork& network : market.networks) {
        const Index count = network.latents.cols();
        regions.emplace_back(
            Profits::LinSpaced(count + 1, 0, -price * static_cast<double>(count * latent_bytes(network))));
    }
    const auto for_each_feed = [&](auto visit) {
        for (size_t patch = 0; patch < allocation.shapes.size(); ++patch) {
            const std::vector<Feed>& feeds = market.fitter.feeds(patch);
            for (size_t i = 0; i < feeds.size() && allocation.shapes[patch].all > 0; ++i) {
                visit(feed_profits(market.benefits[patch].latents[i], allocation.shapes[patch].all, price),
                      regions[feeds[i].region], allocation.latents[patch][i]);
            }
        }
    };
    for_each_feed([](const Profits& feed, Profits& region, Index&) {
        double best = 0;
        for (Index count = 0; count < region.size(); ++count) {
            if (count < feed.size()) best = std::max(best, feed[count]);
            region[count] += best;
        }
    });
    for_each_feed([](const Profits& feed, const Profits& region, Index& count) {
        count = best_count(feed.head(std::min(feed.size(), best_count(region) + 1)));
    });
}

double total_bytes(const Market& market, const Allocation& allocation) {
    std::vector<Index> computed(market.networks.size());
    Index bytes = 0;
    for (size_t patch = 0; patch < allocation.shapes.size(); ++patch) {
        if (allocation.shapes[patch].all == 0) continue;
        bytes += patch_bytes(market, patch, latents_read(allocation, patch), allocation.shapes[patch]);
        for (size_t i = 0; i < allocation.latents[patch].size(); ++i) {
            Index& count = computed[market.fitter.feeds(patch)[i].region];
            count = std::max(count, allocation.latents[patch][i]);
        }
    }
    for (size_t region = 0; region < computed.size(); ++region) {
        const ShippedNetwork& network = market.networks[region];
        if (computed[region] > 0) bytes += layer_bytes(network) + computed[region] * latent_bytes(network);
    }
    return static_cast<double>(bytes);
}

}  // namespace

PatchBenefits guess_benefits(const Subspace& patch, Index training_count, const std::vector<Feed>& feeds,
                             const Column& vertex_weights) {
    const float weight = vertex_weights(patch.vertices).mean() / static_cast<float>(training_count);
    PatchBenefits benefits = {patch.coefficients.topRows(training_count).colwise().squaredNorm() * weight};
    benefits.narrow_losses = kUsualNarrowLoss * benefits.shapes;
    for (const Feed& feed : feeds) benefits.latents.emplace_back(feed.benefits);
    return benefits;
}

PatchBenefits benefits_of(const PatchFit& fit) {
    Table through_shapes = fit.moments.diagonal().asDiagonal() * fit.mixing.cwiseAbs2() * fit.benefits.asDiagonal();
    for (Index shape = 1; shape < through_shapes.cols(); ++shape)
        through_shapes.col(shape) += through_shapes.col(shape - 1);
    PatchBenefits benefits = {fit.benefits, fit.narrow_losses};
    Index first = 0;
    for (const Index count : fit.latent_counts) {
        benefits.latents.emplace_back(through_shapes.middleRows(first, count));
        first += count;
    }
    return benefits;
}

Allocation Market::allocate(double bytes, const LatentCounts* latents) const {
    const auto at_price = [&](double price) {
        Allocation allocation = {.shapes = std::vector<ShapeCount>(examples.patches.size())};
        for (size_t patch = 0; patch < examples.patches.size(); ++patch) {
            allocation.latents.push_back(latents != nullptr ? (*latents)[patch]
                                                            : std::vector<Index>(fitter.feeds(patch).size()));
        }
        // Each latent makes shapes dearer, and each shape latents.
        for (int round = 0; round < 3 && latents == nullptr; ++round) {
            choose_shapes(*this, price, allocation);
            choose_latents(*this, price, allocation);
        }
        choose_shapes(*this, price, allocation);
        return allocation;
    };
    double low = 1e-20;
    double high = 1e20;
    for (int round = 0; round < 24; ++round) {
        const double price = std::sqrt(low * high);
        const double spent = total_bytes(*this, at_price(price));
        (spent == 0 || (spent <= bytes && price * spent >= kLeastReturn * remaining_error) ? high : low) = price;
    }
    return at_price(high);
}

}  // namespace supple::learn
