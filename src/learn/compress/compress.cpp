#include "learn/compress/compress.h"

#include "base/parallel.h"
#include "learn/compress/budget.h"
#include "learn/compress/pack.h"
#include "learn/knob.h"

namespace supple::learn {

size_t least_model_bytes(const Rig& rig, const Examples& examples) { return pack(rig, examples, {}).size(); }

std::string compress(const Rig& rig, const Examples& examples, const Driver& driver, size_t max_bytes,
                     Progress& progress) {
    constexpr int kRounds = 2;
    const size_t patch_count = examples.patches.size();
    progress.begin("Compressing", driver.regions.size() + kRounds * patch_count);
    std::vector<ShippedNetwork> networks(driver.regions.size());
    parallel_for(networks.size(), [&](size_t region) {
        networks[region] = ship_network(examples, driver, region);
        progress.advance(1);
    });
    tick("latents");
    const ShapeFitter fitter(examples, driver, networks);
    tick("fitter");

    Market market = {examples, networks, fitter, {}, driver.remaining_error};
    for (size_t patch = 0; patch < patch_count; ++patch) {
        market.benefits.push_back(guess_benefits(examples.patches[patch], fitter.feeds(patch), driver.vertex_weights));
    }
    auto bytes = static_cast<double>(max_bytes - least_model_bytes(rig, examples));
    LatentCounts latents;
    std::vector<PatchFit> fits(patch_count);
    for (int round = 0; round < kRounds; ++round) {
        latents = market.allocate(round == 0 ? knob("GEN", 2) * bytes : bytes).latents;
        parallel_for(patch_count, [&](size_t patch) {
            fits[patch] = fitter.fit(patch, latents[patch]);
            market.benefits[patch] = benefits_of(fits[patch]);
            progress.advance(1);
        });
    }
    tick("fits");

    // The market leaves out small things, such as inputs and padding; the packed file has the last word.
    std::vector<ShippedPatch> patches(patch_count);
    while (true) {
        const std::vector<Index> shapes = market.allocate(bytes, &latents).shapes;
        parallel_for(patch_count, [&](size_t patch) {
            if (patches[patch].shapes.levels.cols() != shapes[patch])
                patches[patch] = fitter.ship(patch, fits[patch], shapes[patch]);
        });
        std::string file = pack(rig, examples, {driver.regions, networks, patches});
        if (file.size() <= max_bytes) {
            if (knob("V", 0) > 0) {
                long hid = 0, lat = 0, mix = 0, shp = 0, nl = 0, ns = 0;
                for (size_t r = 0; r < networks.size(); ++r) {
                    for (auto& l : networks[r].layers) hid += l.weights.levels.size();
                }
                for (auto& p : patches) {
                    mix += p.mixing.levels.size();
                    shp += p.shapes.levels.size();
                    ns += p.shapes.levels.cols();
                }
                std::fprintf(stderr,
                             "fixed %zu hidden %ld latent %ld mixing %ld shapes %ld; %zu regions %zu patches %ld "
                             "latents %ld shapes\n",
                             least_model_bytes(rig, examples), hid, lat, mix, shp, networks.size(), patch_count, nl,
                             ns);
            }
            tick("packed");
            return file;
        }
        bytes -= static_cast<double>(file.size() - max_bytes);
    }
}

}  // namespace supple::learn
