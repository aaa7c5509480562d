#include "measure/diagnosis/survey.h"

#include <cmath>

#include "measure/diagnosis/enclosure.h"
#include "measure/normals.h"

namespace supple::diagnosis {
namespace {

// `later` holds later frames, so that the first of equal ones is named.
void merge_into(VolumeChange& sums, const VolumeChange& later) {
    sums.mean_cm3 += later.mean_cm3;
    sums.mean_size_cm3 += later.mean_size_cm3;
    if (later.lowest_cm3 < sums.lowest_cm3) {
        sums.lowest_cm3 = later.lowest_cm3;
        sums.lowest_frame = later.lowest_frame;
    }
    if (later.highest_cm3 > sums.highest_cm3) {
        sums.highest_cm3 = later.highest_cm3;
        sums.highest_frame = later.highest_frame;
    }
}

void merge_into(RegionFigures& sums, const RegionFigures& later) {
    sums.mean_mm += later.mean_mm;
    sums.normals_degrees += later.normals_degrees;
    merge_into(sums.volume, later.volume);
    if (later.max_mm > sums.max_mm) {
        sums.max_mm = later.max_mm;
        sums.max_frame = later.max_frame;
    }
}

struct Sums {
    ErrorSums distances, angles;
    VolumeChange volume;
    std::vector<RegionFigures> regions;
    std::vector<FrameFigures> frames;
};

// One deformer against the cache in one frame, at each vertex.
struct Differences {
    std::vector<double> mm, degrees;
    std::vector<float> volumes;
};

struct Totals {
    const Dataset* data;
    const SkinRegions* regions;
    const Enclosure* enclosure;
    const std::vector<Deformer>* deformers;
    std::vector<Sums> sums;

    void add(size_t frame, std::span<const Point> truth, std::span<Point> predicted) {
        const Rig& rig = data->rig();
        const size_t count = truth.size();
        const std::vector<Point> true_areas = vertex_areas(rig, truth), true_normals = directions(true_areas);
        Differences differences{std::vector<double>(count), std::vector<double>(count), std::vector<float>(count)};
        for (size_t index = 0; index < sums.size(); ++index) {
            (*deformers)[index](*data, frame, predicted);
            distances_mm(rig, predicted, truth, differences.mm);
            std::vector<Point> areas = vertex_areas(rig, predicted);
            // What the surface sweeps on its way from the cache, which needs no closed mesh.
            for (size_t vertex = 0; vertex < count; ++vertex) {
                differences.volumes[vertex] =
                    glm::dot(predicted[vertex] - truth[vertex], areas[vertex] + true_areas[vertex]) / 2;
            }
            const std::vector<Point> normals = directions(std::move(areas));
            for (size_t vertex = 0; vertex < count; ++vertex) {
                differences.degrees[vertex] = degrees_of(normals[vertex] - true_normals[vertex]);
            }
            add(frame, differences, sums[index]);
        }
    }

    void add(size_t frame, const Differences& differences, Sums& sum) const {
        sum.distances.add(differences.mm);
        sum.angles.add(differences.degrees);
        const auto change = [&](double cm3) { return VolumeChange{cm3, std::abs(cm3), cm3, cm3, frame, frame}; };
        const double to_cm3 = cm3_per_cubic_unit(data->rig());
        FrameFigures figures;
        double all_mm = 0, all_degrees = 0, all_cm3 = 0, worst_mm = 0;
        for (uint32_t index = 0; index < sum.regions.size(); ++index) {
            const SkinRegion& region = regions->list[index];
            double mm = 0, degrees = 0, cm3 = 0;
            uint32_t furthest = region.vertices[0];
            for (const uint32_t vertex : region.vertices) {
                mm += differences.mm[vertex];
                degrees += differences.degrees[vertex];
                cm3 += differences.volumes[vertex];
                if (differences.mm[vertex] > differences.mm[furthest]) furthest = vertex;
            }
            cm3 *= to_cm3 * enclosure->outward[region.mesh];
            merge_into(sum.regions[index], {mm, differences.mm[furthest], frame, degrees, change(cm3)});
            all_mm += mm;
            all_degrees += degrees;
            all_cm3 += cm3;
            if (differences.mm[furthest] > differences.mm[figures.max_vertex]) figures.max_vertex = furthest;
            if (mm > worst_mm) figures.worst_region = index;
            worst_mm = std::max(worst_mm, mm);
        }
        const auto count = static_cast<double>(differences.mm.size());
        figures.mean_mm = static_cast<float>(all_mm / count);
        figures.max_mm = static_cast<float>(differences.mm[figures.max_vertex]);
        figures.normals_degrees = static_cast<float>(all_degrees / count);
        sum.frames.push_back(figures);
        merge_into(sum.volume, change(all_cm3));
    }

    void merge(const Totals& other) {
        for (size_t index = 0; index < sums.size(); ++index) {
            Sums& sum = sums[index];
            const Sums& later = other.sums[index];
            sum.distances.merge(later.distances);
            sum.angles.merge(later.angles);
            merge_into(sum.volume, later.volume);
            for (size_t region = 0; region < sum.regions.size(); ++region) {
                merge_into(sum.regions[region], later.regions[region]);
            }
            sum.frames.insert(sum.frames.end(), later.frames.begin(), later.frames.end());
        }
    }
};

Survey averaged(Sums sums, const Rig& rig, const SkinRegions& regions) {
    const auto frames = static_cast<double>(std::max<size_t>(sums.frames.size(), 1));
    const auto average = [&](VolumeChange& volume) {
        volume.mean_cm3 /= frames;
        volume.mean_size_cm3 /= frames;
    };
    average(sums.volume);
    for (size_t index = 0; index < sums.regions.size(); ++index) {
        const double samples = frames * static_cast<double>(regions.list[index].vertices.size());
        sums.regions[index].mean_mm /= samples;
        sums.regions[index].normals_degrees /= samples;
        average(sums.regions[index].volume);
    }
    const ErrorFigures angles = sums.angles.figures(rig);
    return {sums.distances.figures(rig),
            {angles.mean_mm, angles.area_mean_mm, angles.p99_mm},
            sums.volume,
            std::move(sums.regions),
            std::move(sums.frames)};
}

}  // namespace

std::vector<Survey> survey(const Dataset& data, const SkinRegions& regions, const std::vector<Deformer>& deformers,
                           Progress& progress) {
    const Rig& rig = data.rig();
    const Enclosure enclosure = find_enclosure(rig);
    const ErrorSums none(rig.rest.size());
    const Sums zero{none, none, {}, std::vector<RegionFigures>(regions.list.size())};
    progress.begin("Measuring", data.frame_count());
    Totals total =
        total_over_frames(data, Totals{&data, &regions, &enclosure, &deformers, {deformers.size(), zero}}, progress);
    std::vector<Survey> surveys;
    for (Sums& sums : total.sums) surveys.push_back(averaged(std::move(sums), rig, regions));
    return surveys;
}

}  // namespace supple::diagnosis
