#pragma once

#include "learn/model_writer.h"
#include "learn/physics/modes.h"

namespace supple::learn {

// The modes, and the places that they take.
struct Decoding {
    Modes modes;
    Table places;  // a row for each of some training frames, with the extremes of each mode among them
};
SUPPLE_FIELDS(Decoding, modes, places)

Table sample_places(const Table& places, std::span<const FrameRange> stretches);

// A patch needs fewer shapes than the whole mesh has modes, so each gets a layer that mixes the places into its own.
// It keeps those that move it by more than `faintest`, a share of the whole mesh's RMS motion. `levels` are the values
// for places of 1.
void add_decoder(ModelWriter& writer, const Examples& examples, const Decoding& decoding, format::Span places,
                 const Column& levels, float faintest);

}  // namespace supple::learn
