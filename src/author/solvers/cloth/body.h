#pragma once

#include "author/solvers/cloth/triangle_tree.h"

namespace supple::cloth {

// A plane that a point of the cloth stays in front of for a moment.
struct Contact {
    uint32_t point = 0;
    Vector normal{0};
    Vector from{0}, to{0};  // on the plane, at the start and the end of the moment
};

// The skinned surface that the cloth collides with. The limbs that wear the cloth, such as the legs under a skirt,
// always push it out. Others, such as a hand, push it until they have passed through: animation drives those into the
// body.
class Body {
public:
    // The garment must outlive it.
    Body(const Garment& garment, double thickness);

    // For a moment in which the body goes from one shape to the other. Those of the wearer come last.
    std::vector<Contact> contacts(const Vectors& from, const Vectors& to, const Vectors& cloth) const;

private:
    struct Touch {
        Spot spot;
        Vector normal{0};
        double height = 0;  // negative inside
    };
    std::vector<std::optional<Touch>> touches(const TriangleTree& tree, const Vectors& shape, const Vectors& normals,
                                              const Vectors& cloth, double reach) const;

    const Garment* garment_;
    double thickness_, outwards_ = 1;
    std::vector<TriangleTree> trees_;  // of the others, then of the wearer
    std::vector<double> gaps_;         // for each point of the cloth: less than the thickness where it is modelled so
};

}  // namespace supple::cloth
