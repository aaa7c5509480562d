#pragma once

#include "runtime/model.h"

namespace supple::runtime {

// A part's patches, laid out again for the engine's vertices.
class BoundShapes {
public:
    // Both must outlive it. The binding is settled and checked.
    BoundShapes(const supple_model& part, const supple_binding& binding) : part_(part), binding_(binding) {}

    // `scale` is the engine's units in one of the part's. `file` then points into this object.
    supple_status convert(Sections& file, float scale);

private:
    // The rows of one patch that a vertex is made of. The shares sum to one, or are all zero for a still vertex.
    struct Mix {
        uint32_t places[3];
        float shares[3];
        uint32_t patch, strongest;
    };

    Mix mix_of(size_t vertex) const;
    void assign_vertices(const List<uint32_t>& lasts, const List<uint32_t>& earlier);
    size_t lay_out_patches(float scale);
    void write_rows(size_t vertex, size_t row) const;
    void write_weights(const List<uint32_t>& fronts, const List<uint32_t>& backs) const;
    size_t write_runs() const;

    const supple_model& part_;
    const supple_binding& binding_;
    // A vertex's patch is the part's, or one of two more: that of the still vertices, and that of the copies.
    List<uint32_t> patch_of_, numbers_;  // the second gives each patch's in the new file
    List<format::Patch> patches_;
    List<uint16_t> narrow_;
    List<format::Copy> copies_;
    List<uint8_t> runs_;
    List<int8_t> weights_;
    size_t patch_count_ = 0, copy_count_ = 0, layer_bytes_ = 0;
};

}  // namespace supple::runtime
