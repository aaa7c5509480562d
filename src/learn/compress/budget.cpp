#include "learn/compress/budget.h"

#include <cmath>

#include "learn/knob.h"

namespace supple::learn {
namespace {

// Spending stops where 1% more bytes would remove less than this many percent of the squared error.
const double kLeastReturn = knob("RETURN", 0.1F);

constexpr Index kLayerBytes = sizeof(format::Layer) + sizeof(format::Span);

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
    Index latents = 0;
    for (const Feed& feed : market.fitter.feeds(patch)) latents += allocation.latents[feed.region];
    return market.examples.patches[patch].basis.rows() + even(latents) + 4;
}

// Shapes are stored in pairs.
void choose_shapes(const Market& market, double price, Allocation& allocation) {
    for (size_t patch = 0; patch < allocation.shapes.size(); ++patch) {
        const Column& benefits = market.shape_benefits[patch];
        const double cost = 2 * price * static_cast<double>(shape_bytes(market, patch, allocation));
        Index& count = allocation.shapes[patch] = 0;
        while (count < benefits.size() &&
               benefits.segment(count, std::min<Index>(2, benefits.size() - count)).sum() > cost) {
            count = std::min(count + 2, benefits.size());
        }
    }
}

void choose_latents(const Market& market, double price, Allocation& allocation) {
    std::vector<Index> readers(market.networks.size());
    for (size_t patch = 0; patch < allocation.shapes.size(); ++patch) {
        for (const Feed& feed : market.fitter.feeds(patch)) readers[feed.region] += allocation.shapes[patch];
    }
    for (size_t region = 0; region < readers.size(); ++region) {
        const ShippedNetwork& network = market.networks[region];
        const double cost = knob("LCOST", 1) * price * static_cast<double>(latent_bytes(network) + readers[region]);
        allocation.latents[region] = readers[region] > 0 ? (network.benefits.cast<double>().array() > cost).count() : 0;
    }
}

double total_bytes(const Market& market, const Allocation& allocation) {
    Index bytes = 0;
    for (size_t region = 0; region < allocation.latents.size(); ++region) {
        const ShippedNetwork& network = market.networks[region];
        if (allocation.latents[region] > 0)
            bytes += layer_bytes(network) + allocation.latents[region] * latent_bytes(network);
    }
    for (size_t patch = 0; patch < allocation.shapes.size(); ++patch) {
        if (allocation.shapes[patch] > 0)
            bytes += kLayerBytes + even(allocation.shapes[patch]) * shape_bytes(market, patch, allocation);
    }
    return static_cast<double>(bytes);
}

}  // namespace

Allocation Market::allocate(double bytes, const std::vector<Index>* latents) const {
    const auto at_price = [&](double price) {
        Allocation allocation = {latents != nullptr ? *latents : std::vector<Index>(networks.size()),
                                 std::vector<Index>(examples.patches.size())};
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
        (spent <= bytes && (spent == 0 || price * spent >= kLeastReturn * remaining_error) ? high : low) = price;
    }
    return at_price(high);
}

}  // namespace supple::learn
