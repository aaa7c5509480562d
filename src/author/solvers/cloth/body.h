#pragma once

#include "author/solvers/cloth/triangle_tree.h"

namespace supple::cloth {

// A plane that a point of the cloth stays in front of for a moment.
struct Contact {
    uint32_t point = 0;
    Vector normal{0};
    Vector from{0}, to{0};  // on the plane, at the start and the end of the moment
};

// The skinned surface that the cloth collides with.
class Body {
public:
    // The garment must outlive it.
    Body(const Garment& garment, double thickness);

    // For a moment in which the body goes from one shape to the other.
    std::vector<Contact> contacts(const Vectors& from, const Vectors& to, const Vectors& cloth) const;

private:
    struct Touch {
        Spot spot;
        Vector normal{0};
        double height = 0;  // negative inside
    };
    std::vector<std::optional<Touch>> touches(const Vectors& shape, const Vectors& cloth, double reach) const;

    const Garment* garment_;
    double thickness_, outwards_ = 1;
    TriangleTree tree_;
    std::vector<double> gaps_;  // for each point of the cloth: less than the thickness where it is modelled so
};

}  // namespace supple::cloth
