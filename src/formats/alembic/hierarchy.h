#pragma once

#include <map>
#include <memory>

#include "formats/alembic/xform.h"

namespace supple::alembic {

// A polygon mesh, or the cage of a subdivision surface.
struct Geometry {
    bool is_subdivision = false;
    Property positions, face_sizes, face_corners;
};

// A transform, and those above it.
struct Placement {
    std::shared_ptr<const Xform> xform;
    std::shared_ptr<const Placement> parent;
};

struct PlacedMesh {
    std::string path;
    bool is_instance = false;
    std::shared_ptr<const Geometry> geometry;
    std::shared_ptr<const Placement> placement;  // null without transforms
};

// The objects of an archive, with each instance standing in for its source.
struct Hierarchy {
    std::vector<PlacedMesh> meshes;  // depth first
    std::map<std::string, size_t> objects_by_schema;
};

// Throws Damage, which names the object.
Hierarchy read_hierarchy(Store& store);

}  // namespace supple::alembic
