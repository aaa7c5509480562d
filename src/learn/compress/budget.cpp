#include "learn/compress/budget.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace supple::learn {
namespace {

// Spending stops where 1% more bytes would remove less than this many percent of the squared error.
constexpr double kLeastReturn = 0.1;

// A byte spent on latents takes longer to play than one spent on shapes, and a little fewer cost no accuracy.
constexpr double kLatentMarkup = 2;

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

Index shape_bytes(const Market& market, size_t patch, const Allocation& allocation) {
    const Index latents = std::reduce(allocation.latents[patch].begin(), allocation.latents[patch].end());
    return market.examples.patches[patch].basis.rows() + even(latents) + 4;
}

// Shapes are stored in pairs.
void choose_shapes(const Market& market, double price, Allocation& allocation) {
    for (size_t patch = 0; patch < allocation.shapes.size(); ++patch) {
        const Column& benefits = market.benefits[patch].shapes;
        const double cost = 2 * price * static_cast<double>(shape_bytes(market, patch, allocation));
        Index& count = allocation.shapes[patch] = 0;
        while (count < benefits.size() &&
               benefits.segment(count, std::min<Index>(2, benefits.size() - count)).sum() > cost) {
            count = std::min(count + 2, benefits.size());
        }
    }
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
            for (size_t i = 0; i < feeds.size() && allocation.shapes[patch] > 0; ++i) {
                visit(feed_profits(market.benefits[patch].latents[i], allocation.shapes[patch], price),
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
        if (allocation.shapes[patch] == 0) continue;
        bytes += kLayerBytes + kPatchBytes + even(allocation.shapes[patch]) * shape_bytes(market, patch, allocation);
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
    for (const Feed& feed : feeds) benefits.latents.emplace_back(feed.benefits);
    return benefits;
}

PatchBenefits benefits_of(const PatchFit& fit) {
    Table through_shapes = fit.moments.diagonal().asDiagonal() * fit.mixing.cwiseAbs2() * fit.benefits.asDiagonal();
    for (Index shape = 1; shape < through_shapes.cols(); ++shape)
        through_shapes.col(shape) += through_shapes.col(shape - 1);
    PatchBenefits benefits = {fit.benefits};
    Index first = 0;
    for (const Index count : fit.latent_counts) {
        benefits.latents.emplace_back(through_shapes.middleRows(first, count));
        first += count;
    }
    return benefits;
}

Allocation Market::allocate(double bytes, const LatentCounts* latents) const {
    const auto at_price = [&](double price) {
        Allocation allocation = {.shapes = std::vector<Index>(examples.patches.size())};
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
