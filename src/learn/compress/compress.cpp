#include "learn/compress/compress.h"

#include "base/parallel.h"
#include "learn/compress/budget.h"
#include "learn/compress/pack.h"
#include "learn/model_file.h"

namespace supple::learn {

std::string compress(const Rig& rig, const Examples& examples, const Driver& driver, size_t max_bytes, bool may_narrow,
                     Progress& progress) {
    constexpr int kRounds = 2;
    const size_t patch_count = examples.patches.size();
    progress.begin("Compressing", driver.regions.size() + kRounds * patch_count);
    std::vector<ShippedNetwork> networks(driver.regions.size());
    parallel_for(networks.size(), [&](size_t region) {
        networks[region] = ship_network(examples, driver, region);
        progress.advance(1);
    });
    const ShapeFitter fitter(examples, driver, networks);

    Market market = {examples, networks, fitter, {}, driver.remaining_error, may_narrow};
    for (size_t patch = 0; patch < patch_count; ++patch) {
        market.benefits.push_back(guess_benefits(examples.patches[patch], examples.training_count(),
                                                 fitter.feeds(patch), driver.vertex_weights));
    }
    auto bytes = static_cast<double>(max_bytes) - static_cast<double>(least_model_bytes(rig, examples));
    LatentCounts latents;
    std::vector<PatchFit> fits(patch_count);
    for (int round = 0; round < kRounds; ++round) {
        // Generously at first, since a latent that is left out of a fit is never judged again.
        latents = market.allocate(round == 0 ? 1.5 * bytes : bytes).latents;
        parallel_for(patch_count, [&](size_t patch) {
            fits[patch] = fitter.fit(patch, latents[patch]);
            market.benefits[patch] = benefits_of(fits[patch]);
            progress.advance(1);
        });
    }

    // The market leaves out small things, such as inputs and padding; the packed file has the last word.
    std::vector<ShippedPatch> patches(patch_count);
    while (true) {
        const std::vector<ShapeCount> shapes = market.allocate(bytes, &latents).shapes;
        parallel_for(patch_count, [&](size_t patch) {
            if (patches[patch].count != shapes[patch]) patches[patch] = fitter.ship(patch, fits[patch], shapes[patch]);
        });
        std::string file = pack(rig, examples, {driver.regions, networks, patches});
        if (file.size() <= max_bytes || bytes <= 0) return file;
        bytes -= static_cast<double>(file.size() - max_bytes);
    }
}

}  // namespace supple::learn
