#include "author/solvers/flesh/tissue.h"

#include <Eigen/Geometry>

namespace supple::flesh {
namespace {

// The fourth float is zero. It lets each operation on a point be one instruction.
using Vector = Eigen::Vector4f;
using Field = Eigen::VectorXf;

constexpr int kMostIterations = 300, kMostHalvings = 12, kRemembered = 3;

Field field_of(std::span<const Point> points) {
    Field field(4 * std::ssize(points));
    for (Eigen::Index node = 0; const Point& point : points)
        field.segment<4>(4 * node++) << point.x, point.y, point.z, 0;
    return field;
}

class Energy {
public:
    Energy(std::span<const Cell> cells, const Load& load, float firmness)
        : cells_(cells),
          volumes_(load.volumes),
          firmness_(firmness),
          goals_(field_of(load.goals)),
          springs_(goals_.size()) {
        for (Eigen::Index node = 0; const float spring : load.springs)
            springs_.segment<4>(4 * node++).setConstant(spring);
    }

    // The inverse of its second derivative for each node alone, at rest.
    Field compliance() const {
        Field stiffness = springs_;
        for (const Cell& cell : cells_) {
            for (const Eigen::Index node : cell.nodes)
                stiffness.segment<4>(4 * node).array() += cell.fill * (0.75F + firmness_ / 16);
        }
        return stiffness.cwiseInverse();
    }

    double at(const Field& nodes, Field& gradient) const {
        gradient = springs_.cwiseProduct(nodes - goals_);
        double energy = gradient.dot(nodes - goals_) / 2;
        for (size_t cell = 0; cell < cells_.size(); ++cell)
            energy += add_cell(cells_[cell], volumes_[cell], nodes.data(), gradient.data());
        return energy;
    }

private:
    // Stretch is measured on the twelve edges, which leaves no free modes, and volume at the centre, which does not
    // lock.
    float add_cell(const Cell& cell, float volume, const float* nodes, float* gradient) const {
        const auto at = [&](int corner) { return Vector::MapAligned(nodes + size_t{4} * cell.nodes[corner]); };
        const Vector x[] = {at(1) - at(0), at(3) - at(2), at(5) - at(4), at(7) - at(6)};
        const Vector y[] = {at(2) - at(0), at(3) - at(1), at(6) - at(4), at(7) - at(5)};
        const Vector z[] = {at(4) - at(0), at(5) - at(1), at(6) - at(2), at(7) - at(3)};
        const auto mean = [](const Vector* edges) -> Vector {
            return (edges[0] + edges[1] + edges[2] + edges[3]) * 0.25F;
        };
        const auto squares = [](const Vector* edges) -> Vector {
            return edges[0].cwiseAbs2() + edges[1].cwiseAbs2() + edges[2].cwiseAbs2() + edges[3].cwiseAbs2();
        };
        const Vector along_x = mean(x), along_y = mean(y), along_z = mean(z), face_x = along_y.cross3(along_z);
        const float now = along_x.dot(face_x), pressure = firmness_ * (now - volume) - 1;
        const Vector push_x = pressure * face_x, push_y = pressure * along_z.cross3(along_x),
                     push_z = pressure * along_x.cross3(along_y);

        const float share = cell.fill / 4;
        const auto add = [&](int corner, const Vector& force) {
            Vector::MapAligned(gradient + size_t{4} * cell.nodes[corner]) += share * force;
        };
        add(0, -(x[0] + push_x) - (y[0] + push_y) - (z[0] + push_z));
        add(1, (x[0] + push_x) - (y[1] + push_y) - (z[1] + push_z));
        add(2, (y[0] + push_y) - (x[1] + push_x) - (z[2] + push_z));
        add(3, (x[1] + push_x) + (y[1] + push_y) - (z[3] + push_z));
        add(4, (z[0] + push_z) - (x[2] + push_x) - (y[2] + push_y));
        add(5, (x[2] + push_x) - (y[3] + push_y) + (z[1] + push_z));
        add(6, (y[2] + push_y) - (x[3] + push_x) + (z[2] + push_z));
        add(7, (x[3] + push_x) + (y[3] + push_y) + (z[3] + push_z));
        const float stretch = ((squares(x) + squares(y) + squares(z)).sum() - 12) / 8;
        return cell.fill * (stretch - (now - 1) + firmness_ / 2 * (now - volume) * (now - volume));
    }

    std::span<const Cell> cells_;
    std::span<const float> volumes_;
    float firmness_;
    Field goals_, springs_;
};

// The last few steps, which stand in for the inverse of the second derivative (L-BFGS).
class Curvature {
public:
    explicit Curvature(Field compliance) : compliance_(std::move(compliance)) {}

    void direction(const Field& gradient, Field& out) {
        out = -gradient;
        for (int age = 0; age < count_; ++age) {
            Step& step = steps_[age];
            step.share = step.move.dot(out) / step.product;
            out -= step.share * step.change;
        }
        out = scale_ * compliance_.cwiseProduct(out);
        for (int age = count_; age-- > 0;) {
            const Step& step = steps_[age];
            out += (step.share - step.change.dot(out) / step.product) * step.move;
        }
    }

    void remember(const Field& from, const Field& to, const Field& gradient_from, const Field& gradient_to) {
        std::rotate(steps_.begin(), steps_.end() - 1, steps_.end());
        Step& step = steps_[0];
        step.move = to - from;
        step.change = gradient_to - gradient_from;
        step.product = step.move.dot(step.change);
        count_ = step.product > 0 ? std::min(count_ + 1, kRemembered) : 0;
        if (count_ > 0) scale_ = step.product / step.change.dot(compliance_.cwiseProduct(step.change));
    }

    float largest_move(const Field& gradient) const { return compliance_.cwiseProduct(gradient).cwiseAbs().maxCoeff(); }

private:
    struct Step {
        Field move, change;
        float product = 0, share = 0;
    };

    Field compliance_;
    std::array<Step, kRemembered> steps_;  // the latest first
    int count_ = 0;
    float scale_ = 0.5F;
};

}  // namespace

void relax(std::span<const Cell> cells, const Load& load, float firmness, float tolerance, std::vector<Point>& nodes) {
    const Energy energy(cells, load, firmness);
    Curvature curvature(energy.compliance());
    Field now = field_of(nodes), gradient, direction, next, next_gradient;
    double least = energy.at(now, gradient);
    for (int iteration = 0; iteration < kMostIterations && curvature.largest_move(gradient) > tolerance; ++iteration) {
        curvature.direction(gradient, direction);
        // Rounding in the sum must not pass for a rise.
        const double ceiling = least + 1e-6 * std::abs(least) + 1e-7 * static_cast<double>(cells.size());
        for (int halvings = 0; halvings <= kMostHalvings; ++halvings) {
            next = now + std::ldexp(1.0F, -halvings) * direction;
            least = energy.at(next, next_gradient);
            if (least <= ceiling) break;
        }
        if (!(least <= ceiling)) break;
        curvature.remember(now, next, gradient, next_gradient);
        now.swap(next);
        gradient.swap(next_gradient);
    }
    for (const float* place = now.data(); Point & node : nodes) {
        node = {place[0], place[1], place[2]};
        place += 4;
    }
}

}  // namespace supple::flesh
