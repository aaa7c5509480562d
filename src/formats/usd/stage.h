#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "scene/faces.h"
#include "scene/math.h"

namespace supple::usd {

// A Mesh or a Points prim. Times are rising time codes.
struct Shape {
    std::vector<double> point_times;
    std::vector<double> face_times;
    std::vector<double> transform_times;  // of all that it inherits, too
    bool is_left_handed = false;
    bool is_skinned = false;  // UsdSkel deforms it, so its points are only those of its bind pose
};

struct Clock {
    double start = 0, codes_per_second = 0, frames_per_second = 0;
};

// A composed USD scene, without OpenUSD's types. Safe from several threads. Throws Error.
class Stage {
public:
    virtual ~Stage() = default;

    virtual Clock clock() const = 0;
    // Of the shapes, depth first. The other functions take an index into these.
    virtual std::span<const std::string> paths() const = 0;
    virtual Shape describe(size_t shape) const = 0;
    virtual size_t vertex_count(size_t shape, double time) const = 0;
    // As stored: neither checked nor turned.
    virtual Faces faces(size_t shape, double time) const = 0;
    virtual Matrix world_matrix(size_t shape, double time) const = 0;
    // Without transforms. `points` has the vertex count of that time.
    virtual void read_points(size_t shape, double time, std::span<Point> points) const = 0;
};

std::unique_ptr<Stage> open_stage(const std::filesystem::path& path);

}  // namespace supple::usd
