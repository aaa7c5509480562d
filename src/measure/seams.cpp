#include "measure/seams.h"

#include <array>
#include <cmath>
#include <glm/trigonometric.hpp>

#include "scene/edges.h"

namespace supple {
namespace {

using Edge = std::array<uint32_t, 2>;

std::vector<Edge> edges_of(const Rig& rig) {
    std::vector<Edge> edges;
    for_each_side(rig, [&](uint32_t from, uint32_t to) { edges.push_back({std::min(from, to), std::max(from, to)}); });
    std::sort(edges.begin(), edges.end());
    edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
    return edges;
}

// As shading has them: the polygons around each vertex, weighed by area.
std::vector<Point> vertex_normals(const Rig& rig, std::span<const Point> points) {
    std::vector<Point> normals(points.size(), Point(0));
    for (const Mesh& mesh : rig.meshes) {
        const Point* own = points.data() + mesh.first_vertex;
        const uint32_t* corners = mesh.faces.corners.data();
        for (const uint32_t size : mesh.faces.sizes) {
            Point area(0);
            for (uint32_t corner = 2; corner < size; ++corner) {
                area += glm::cross(own[corners[corner - 1]] - own[corners[0]], own[corners[corner]] - own[corners[0]]);
            }
            for (uint32_t corner = 0; corner < size; ++corner) normals[mesh.first_vertex + corners[corner]] += area;
            corners += size;
        }
    }
    for (Point& normal : normals) {
        const float length = glm::length(normal);
        if (length > 0) normal /= length;
    }
    return normals;
}

struct EdgeSets {
    std::vector<Edge> border, beside;
};

EdgeSets split_edges(const std::vector<Edge>& edges, const Partition& parts) {
    EdgeSets sets;
    std::vector<bool> on_border(parts.size());
    for (const Edge& edge : edges) {
        if (parts.at(edge[0]) == parts.at(edge[1])) continue;
        sets.border.push_back(edge);
        on_border[edge[0]] = on_border[edge[1]] = true;
    }
    // Edges that run along the border share all its error, and would hide it.
    for (const Edge& edge : edges) {
        if (on_border[edge[0]] != on_border[edge[1]]) sets.beside.push_back(edge);
    }
    return sets;
}

// Between two unit vectors that are this far apart.
double degrees_of(const Point& difference) {
    return glm::degrees(2 * std::asin(std::min(glm::length(difference) / 2, 1.0F)));
}

struct Totals {
    const Rig* rig;
    const Deformer* deformer;
    const std::vector<EdgeSets>* sets;
    std::vector<SeamFigures> sums;

    void add(const Pose& pose, std::span<const Point> truth, std::span<Point> predicted) {
        (*deformer)(pose, predicted);
        std::vector<Point> errors = vertex_normals(*rig, predicted);
        const std::vector<Point> true_normals = vertex_normals(*rig, truth);
        for (size_t vertex = 0; vertex < errors.size(); ++vertex) errors[vertex] -= true_normals[vertex];
        const auto add_edges = [&](const std::vector<Edge>& edges, double& normals, double& crease) {
            for (const auto& [from, to] : edges) {
                normals += (degrees_of(errors[from]) + degrees_of(errors[to])) / 2;
                crease += degrees_of(errors[from] - errors[to]);
            }
        };
        for (size_t index = 0; index < sums.size(); ++index) {
            SeamFigures& sum = sums[index];
            add_edges((*sets)[index].border, sum.normals.border_degrees, sum.crease.border_degrees);
            add_edges((*sets)[index].beside, sum.normals.beside_degrees, sum.crease.beside_degrees);
        }
    }

    void merge(const Totals& other) {
        for (size_t index = 0; index < sums.size(); ++index) {
            for (const auto kind : {&SeamFigures::normals, &SeamFigures::crease}) {
                (sums[index].*kind).border_degrees += (other.sums[index].*kind).border_degrees;
                (sums[index].*kind).beside_degrees += (other.sums[index].*kind).beside_degrees;
            }
        }
    }
};

}  // namespace

std::vector<SeamFigures> measure_seams(const Dataset& data, const Deformer& deformer,
                                       const std::vector<Partition>& partitions, Progress& progress) {
    const std::vector<Edge> edges = edges_of(data.rig());
    std::vector<EdgeSets> sets;
    sets.reserve(partitions.size());
    for (const Partition& partition : partitions) sets.push_back(split_edges(edges, partition));

    progress.begin("Measuring seams", data.frame_count());
    const Totals empty{&data.rig(), &deformer, &sets, std::vector<SeamFigures>(sets.size())};
    std::vector<SeamFigures> figures = total_over_frames(data, empty, progress).sums;
    const auto samples = [&](size_t count) {
        return static_cast<double>(std::max<size_t>(count * data.frame_count(), 1));
    };
    for (size_t index = 0; index < figures.size(); ++index) {
        SeamFigures& figure = figures[index];
        figure.border_edges = sets[index].border.size();
        figure.beside_edges = sets[index].beside.size();
        for (SeamError* error : {&figure.normals, &figure.crease}) {
            error->border_degrees /= samples(figure.border_edges);
            error->beside_degrees /= samples(figure.beside_edges);
        }
    }
    return figures;
}

}  // namespace supple
