#pragma once

#include "formats/gltf/document.h"
#include "scene/scene.h"

namespace supple::gltf {

// Where one of the file's nodes went.
struct PlacedNode {
    uint32_t node = 0;                          // in Scene::nodes
    uint32_t first_curve = 0, curve_count = 0;  // its morph targets, in Scene::curves
};

// What the steps of reading one file share.
struct Reading {
    const Document& document;
    Scene& scene;
    std::vector<PlacedNode> placed;  // in the file's order
    std::vector<size_t> shown;       // the file's nodes that are in its default scene, depth first
};

// The steps after the nodes, in their order. Each throws Error.
void read_meshes(Reading& reading);
void read_takes(Reading& reading);

}  // namespace supple::gltf
