#pragma once

#include <map>
#include <string>
#include <vector>

#include "formats/fbx/record_writer.h"
#include "scene/scene.h"

namespace supple::fbx {

using Id = int64_t;

// Writes the Objects section, and keeps what the sections before and after it must say.
struct ObjectWriter {
    struct Connection {
        Id source, destination;
        std::string property;
    };

    RecordWriter out;
    std::vector<Connection> connections;
    std::map<std::string_view, int32_t> counts;  // by class
    std::vector<Id> nodes;
    std::vector<std::vector<Id>> curves;  // each curve's channels
    Id last_id = 1000;

    // The caller adds its records and closes it. `label` is the class as it appears in the object's name.
    Id open_object(std::string_view class_name, std::string_view label, std::string_view name,
                   std::string_view subclass);
    void connect(Id source, Id destination, std::string_view property = "") {
        connections.push_back({source, destination, std::string(property)});
    }
};

int64_t to_ticks(double seconds);

// After the nodes.
void write_meshes(ObjectWriter& writer, const Scene& scene);
// After the meshes.
void write_takes(ObjectWriter& writer, const Scene& scene);

}  // namespace supple::fbx
