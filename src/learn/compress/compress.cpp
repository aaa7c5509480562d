#include "learn/compress/compress.h"

#include "base/parallel.h"
#include "learn/compress/budget.h"
#include "learn/compress/pack.h"
#include "learn/knob.h"

namespace supple::learn {
namespace {

// Before any patch is fitted, the data's own shapes say roughly what the model's will be worth.
std::vector<Column> guess_shape_benefits(const Examples& examples, const Driver& driver) {
    std::vector<Column> benefits;
    for (const Subspace& patch : examples.patches) {
        const float weight =
            driver.vertex_weights(patch.vertices).mean() / static_cast<float>(patch.coefficients.rows());
        benefits.emplace_back(patch.coefficients.colwise().squaredNorm() * weight);
    }
    return benefits;
}

}  // namespace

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

    Market market = {examples, networks, fitter, guess_shape_benefits(examples, driver), driver.remaining_error};
    auto bytes = static_cast<double>(max_bytes - least_model_bytes(rig, examples));
    std::vector<Index> latents;
    std::vector<PatchFit> fits(patch_count);
    for (int round = 0; round < kRounds; ++round) {
        latents = market.allocate(bytes).latents;
        parallel_for(patch_count, [&](size_t patch) {
            fits[patch] = fitter.fit(patch, latents);
            market.shape_benefits[patch] = fits[patch].benefits;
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
                patches[patch] = fitter.ship(patch, latents, fits[patch], shapes[patch]);
        });
        std::string file = pack(rig, examples, {driver.regions, networks, latents, patches});
        if (file.size() <= max_bytes) {
            if (knob("V", 0) > 0) {
                long hid = 0, lat = 0, mix = 0, shp = 0, nl = 0, ns = 0;
                for (size_t r = 0; r < networks.size(); ++r) {
                    for (auto& l : networks[r].layers) hid += l.weights.levels.size();
                    lat += latents[r] * networks[r].feature_count();
                    nl += latents[r];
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
