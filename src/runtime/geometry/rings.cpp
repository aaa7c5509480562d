// Works out each vertex's ring and frame, as ShadedBlock has them.
#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

#include "runtime/geometry/geometry.h"
#include "runtime/vector.h"

namespace supple::runtime {
namespace {

using namespace vectors;

// About a quarter of a degree: more than an exporter's rounding, and less than any hard edge.
constexpr double kSameNormal = 0.99999;

// One triangle's corner.
struct Corner {
    uint32_t group, next_spot;  // sorted by these
    uint32_t next, last;
    bool is_taken, is_led_to;
};

struct Stretch {
    uint32_t first, count;
};

// Vertices in one place with one skin share a spot, and those of a spot with one normal share a group. Each is named by
// its lowest vertex.
class RingMaker {
public:
    RingMaker(const supple_geometry_mesh& mesh, supple_geometry& geometry)
        : mesh_(mesh), geometry_(geometry), count_(static_cast<uint32_t>(geometry.slots.size())) {}

    bool run() {
        const Allocator& allocator = geometry_.allocator;
        const size_t corners = size_t{3} * mesh_.triangle_count;
        if (!order_.make(allocator, count_) || !spots_.make(allocator, count_) || !groups_.make(allocator, count_) ||
            !corners_.make(allocator, corners) || !stretches_.make(allocator, count_) ||
            !rings_.make(allocator, 3 * corners) ||
            !geometry_.blocks.make(allocator, (count_ + kShadedAtOnce - 1) / kShadedAtOnce)) {
            return false;
        }
        find_groups();
        list_corners();
        for (Corner *first = corners_.begin(), *end = first; first != corners_.end(); first = end) {
            while (end != corners_.end() && end->group == first->group) ++end;
            chain({first, end});
        }
        if (!geometry_.entries.make(allocator, lay_out_blocks() * kShadedAtOnce)) return false;
        for (uint32_t vertex = 0; vertex < count_; ++vertex) fill_lane(vertex);
        return true;
    }

private:
    const float* rest(uint32_t vertex) const { return mesh_.rest + vertex * (mesh_.rest_stride / sizeof(float)); }

    static Vector direction(const float* triples, size_t stride, uint32_t vertex) {
        const float* triple = triples + vertex * (stride / sizeof(float));
        return unit({triple[0], triple[1], triple[2]});
    }

    Vector normal(uint32_t vertex) const { return direction(mesh_.normals, mesh_.normal_stride, vertex); }

    // Lips that touch at the bind pose part later.
    bool has_one_skin(size_t a, size_t b) const {
        const size_t each = mesh_.influences;
        for (size_t i = 0; i < each; ++i) {
            float difference = 0;
            for (size_t k = 0; k < each; ++k) {
                if (mesh_.bones[a * each + k] == mesh_.bones[a * each + i]) difference += mesh_.weights[a * each + k];
                if (mesh_.bones[b * each + k] == mesh_.bones[a * each + i]) difference -= mesh_.weights[b * each + k];
            }
            if (std::abs(difference) > 1e-3F) return false;
        }
        return true;
    }

    void find_groups() const {
        // Where very many vertices coincide, each is compared with the first few only.
        constexpr size_t kMostCompared = 64;
        const auto place = [&](uint32_t v) { return std::array{rest(v)[0], rest(v)[1], rest(v)[2]}; };
        std::iota(order_.begin(), order_.end(), 0U);
        std::ranges::sort(order_, {}, [&](uint32_t vertex) { return std::pair(place(vertex), vertex); });
        for (size_t i = 0, first = 0; i < count_; ++i) {
            const uint32_t vertex = order_[i];
            if (place(vertex) != place(order_[first])) first = i;
            spots_[vertex] = groups_[vertex] = vertex;
            for (const uint32_t other : std::span(order_.data() + first, std::min(i - first, kMostCompared))) {
                if (!has_one_skin(vertex, other)) continue;
                spots_[vertex] = spots_[other];
                if (mesh_.normals != nullptr && dot(normal(vertex), normal(other)) < kSameNormal) continue;
                groups_[vertex] = groups_[other];
                break;
            }
        }
    }

    void list_corners() const {
        for (size_t corner = 0; corner < corners_.size(); ++corner) {
            const uint32_t* triangle = mesh_.triangles + corner / 3 * 3;
            const uint32_t next = triangle[(corner + 1) % 3];
            corners_[corner] = {groups_[triangle[corner % 3]], spots_[next], next, triangle[(corner + 2) % 3]};
        }
        std::ranges::sort(corners_, {}, [](const Corner& c) { return std::array{c.group, c.next_spot, c.last}; });
    }

    // The corner that carries the fan on, or null.
    Corner* following(std::span<Corner> fan, const Corner& corner) const {
        const uint32_t spot = spots_[corner.last];
        const auto found = std::ranges::lower_bound(fan, spot, {}, &Corner::next_spot);
        return found != fan.end() && found->next_spot == spot && !found->is_taken ? &*found : nullptr;
    }

    void chain(std::span<Corner> fan) {
        for (const Corner& corner : fan) {
            if (Corner* next = following(fan, corner)) next->is_led_to = true;
        }
        const uint32_t group = fan[0].group, first = used_;
        size_t chains = 0;
        // Open chains are taken from their starts, and what is left is closed.
        for (const bool is_closed : {false, true}) {
            for (Corner& start : fan) {
                if (start.is_taken || start.is_led_to != is_closed) continue;
                ++chains;
                rings_[used_++] = start.next;
                for (Corner* corner = &start; corner != nullptr; corner = following(fan, *corner)) {
                    corner->is_taken = true;
                    rings_[used_++] = corner->last;
                }
                rings_[used_++] = group;
            }
        }
        if (chains == 1 && spots_[rings_[first]] == spots_[rings_[used_ - 2]]) used_ -= 2;
        stretches_[group] = {first, used_ - first};
        const std::span ring = ring_of(group);
        // The longest edge makes the steadiest frame.
        std::ranges::rotate(ring, std::ranges::max_element(ring, {}, [&](uint32_t other) {
                                return dot(between(rest(group), rest(other)), between(rest(group), rest(other)));
                            }));
    }

    std::span<uint32_t> ring_of(uint32_t vertex) const {
        return {rings_.data() + stretches_[groups_[vertex]].first, stretches_[groups_[vertex]].count};
    }

    // Returns how many rows of entries they take.
    size_t lay_out_blocks() const {
        for (uint32_t vertex = 0; vertex < count_; ++vertex) {
            uint32_t& length = geometry_.blocks[vertex / kShadedAtOnce].ring_length;
            length = std::max({length, 2U, static_cast<uint32_t>(ring_of(vertex).size() + 1) / 2 * 2});
        }
        size_t rows = 0;
        for (ShadedBlock& block : geometry_.blocks)
            block.first_entry =
                static_cast<uint32_t>(std::exchange(rows, rows + kEntriesBeforeRing + block.ring_length));
        return rows;
    }

    void fill_lane(uint32_t vertex) const {
        ShadedBlock& block = geometry_.blocks[vertex / kShadedAtOnce];
        const size_t lane = vertex % kShadedAtOnce;
        const std::span<const uint32_t> ring = ring_of(vertex).empty() ? std::span(&vertex, 1) : ring_of(vertex);
        const auto edge = [&](uint32_t other) { return between(rest(vertex), rest(other)); };
        Vector facing{};
        for (size_t i = 0; i < ring.size(); ++i)
            std::ranges::transform(facing, cross(edge(ring[i]), edge(ring[(i + 1) % ring.size()])), facing.begin(),
                                   std::plus());
        facing = unit(facing);
        const Vector first = edge(ring[0]), across = unit(cross(facing, first));
        const uint32_t other =
            std::ranges::max(ring, {}, [&](uint32_t each) { return std::abs(dot(edge(each), across)); });

        const auto set_entry = [&](size_t entry, uint32_t to) {
            geometry_.entries[(block.first_entry + entry) * kShadedAtOnce + lane] = geometry_.slots[to];
        };
        set_entry(0, vertex);
        set_entry(1, other);
        for (size_t i = 0; i < block.ring_length; ++i)
            set_entry(kEntriesBeforeRing + i, ring[std::min(i, ring.size() - 1)]);

        const Vector authored = mesh_.normals != nullptr ? normal(groups_[vertex]) : facing;
        const Vector frame[] = {facing, cross(across, facing), across};
        for (size_t axis = 0; axis < 3; ++axis)
            block.normal[axis][lane] = static_cast<float>(dot(authored, frame[axis]));
        if (mesh_.tangents == nullptr) return;
        // Seen along the normal, the mix of the two edges is the tangent.
        const Vector tangent = direction(mesh_.tangents, mesh_.tangent_stride, vertex);
        const double area = dot(authored, cross(first, edge(other)));
        const double scale = std::abs(area) > 1e-9 * dot(first, first) ? 1 / area : 0;
        block.tangent[0][lane] = static_cast<float>(dot(authored, cross(tangent, edge(other))) * scale);
        block.tangent[1][lane] = static_cast<float>(dot(authored, cross(first, tangent)) * scale);
    }

    const supple_geometry_mesh& mesh_;
    supple_geometry& geometry_;
    const uint32_t count_;
    List<uint32_t> order_, spots_, groups_;
    List<Corner> corners_;
    List<Stretch> stretches_;  // of the rings, for each group
    List<uint32_t> rings_;
    uint32_t used_ = 0;
};

}  // namespace

bool prepare_shading(const supple_geometry_mesh& mesh, supple_geometry& geometry) {
    geometry.has_normals = mesh.normals != nullptr;
    geometry.has_tangents = mesh.tangents != nullptr;
    return RingMaker(mesh, geometry).run();
}

}  // namespace supple::runtime
