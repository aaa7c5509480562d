#pragma once

#include "support/tube_export.h"

namespace supple::testing {

// The tube's export, with the ways of writing it that only the faults need, and what a right reading of it gives.
struct SpoiledExport : TubeExport {
    // Where a rig that is cut in two meshes has the first vertex of the second.
    static constexpr uint32_t kHalf = 200;

    using TubeExport::TubeExport;

    Rig clean = make_tube();  // as the game has it
    RigOptions rig_options;
    bool has_stuck_vertex = false;  // no bone moves vertex 0, on either side
    bool travels = false;           // the animation has root motion that the cache lacks

    bool is_modular = false;                    // a rig file for each mesh
    std::vector<std::string> tracks_of_halves;  // the upper comes first
    bool has_floor = false;
    Faces faces;            // of a cache that has one track
    bool remeshes = false;  // an OBJ sequence, of which one frame has another vertex

    void simulate() override;
    DatasetSource write(const TemporaryFolder& folder) const override;
    CheckedDataset check(const TemporaryFolder& folder) const override;

    // How far, in centimetres, the skin or the truth of any vertex in any frame is from the clean pair's in that pose.
    float worst_miss(const Dataset& data) const override;
    // Whether the copies of each vertex move as one.
    bool is_welded(const Dataset& data) const;
};

}  // namespace supple::testing
