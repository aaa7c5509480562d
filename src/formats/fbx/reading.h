#pragma once

#include "formats/fbx/objects.h"
#include "scene/scene.h"

namespace supple::fbx {

// What the steps of reading one file share.
struct Reading {
    const Document& document;
    const Objects& objects;
    Scene& scene;
    std::vector<const Object*> models;  // for each node
    ObjectIndex nodes, curves;
};

// The steps, in their order. Each throws Error.
void read_nodes(Reading& reading);
void read_meshes(Reading& reading);
void read_takes(Reading& reading);

}  // namespace supple::fbx
