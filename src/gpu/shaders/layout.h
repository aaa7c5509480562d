// Where things are in the buffers. This is both C++ and GLSL. Numbers index 32-bit words, unless they say otherwise.
#ifndef SUPPLE_GPU_LAYOUT_H
#define SUPPLE_GPU_LAYOUT_H

#ifdef __cplusplus
#include <cstdint>
namespace supple::gpu {
using uint = uint32_t;
#endif

const uint kThreads = 64;  // of a workgroup, along x
const uint kAbsent = 0xFFFFFFFFU;

// The model buffer starts with these.
const uint kVertexCount = 0, kPartCount = 1, kInfluences = 2, kStage = 3, kSmoothing = 4, kHasNormals = 5;
const uint kFrameQuads = 6, kStateWords = 7;  // of one character
// A group's work, in quads: a value of each of its four characters in each; likewise what the patches read; then the
// points of each character in turn.
const uint kWorkQuads = 8, kFirstShown = 9, kFirstPoint = 10, kPointQuads = 11;
// Where the tables start. These three are by slot, and the first has a list for each part.
const uint kPlaces = 12;    // a patch's record, and the vertex's first row in it
const uint kVertices = 13;  // the rest position, the engine's vertex, then a bone and a weight for each influence
const uint kRings = 14;     // of a surface: the first spoke, their count, and two tangents at rest
const uint kBlocks = 15, kEntries = 16;  // as runtime::ShadedBlock has them
const uint kHeaderWords = 17;

// An input. Its kind is a format::SourceKind or one of these two; `index` is then the value, or a word of the frame.
const uint kConstantInput = 100, kSteppedInput = 101;
const uint kInputKind = 0, kInputValue = 1, kInputIndex = 2, kInputReference = 3, kInputRest = 4, kInputDirection = 7;
const uint kInputLow = 10, kInputHigh = 11, kInputWords = 12;

// A matrix, which starts a layer's or a patch's record. `weights` counts bytes. `kept` has a count for each level, of a
// layer's outputs or a patch's columns. `reads` is a list of a layer's values, or a patch's first shown value.
const uint kWeights = 0, kRows = 1, kColumns = 2, kNarrow = 3, kKept = 4, kReads = 8;
const uint kLayerKind = 9, kLayerConstants = 10, kLayerOutput = 11, kLayerState = 12;
const uint kPatchScale = 9;

// A frame's record: these, then three quads for each bone's rows, then curves and stepped values.
const uint kFrameWeight = 0, kFrameLevel = 1, kFrameSeconds = 2, kFrameSlot = 3, kFrameTurn = 4, kFrameBones = 16;

const uint kHasOffsets = 1, kDeltasOnly = 2;
// What surface.comp does.
const uint kFindFrames = 0, kAverageFrames = 1, kApplyFrames = 2;

#ifdef __cplusplus
}  // namespace supple::gpu
#endif

#endif
