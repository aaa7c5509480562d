#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

// The records of a .supple file, exactly as stored. docs/file-format.md explains them.
namespace supple::format {

static_assert(std::endian::native == std::endian::little, "The file is used in place");

// The line ending exposes a transfer in text mode.
constexpr char kMagic[8] = {'S', 'U', 'P', 'P', 'L', 'E', '\r', '\n'};
constexpr uint32_t kVersion = 1;
constexpr size_t kSectionAlignment = 64;

// Every version keeps these fields, so that damage can be told from novelty.
struct Header {
    char magic[8];
    uint32_t checksum;  // CRC-32 of all that follows this field
    uint32_t version;
    uint64_t file_bytes;
    uint64_t section_count;
};

constexpr uint32_t tag(const char (&name)[5]) {
    return static_cast<uint32_t>(name[0] | name[1] << 8 | name[2] << 16 | name[3] << 24);
}

enum class Tag : uint32_t {
    kInfo = tag("INFO"),
    kText = tag("TEXT"),
    kBones = tag("BONE"),
    kCurves = tag("CURV"),
    kMeshes = tag("MESH"),
    kSources = tag("SRCE"),
    kInputs = tag("INPT"),
    kSpans = tag("SPAN"),
    kLayers = tag("LAYR"),
    kPatches = tag("PTCH"),
    kNarrowShapes = tag("NARW"),
    kVertexRuns = tag("RUNS"),
    kCopies = tag("COPY"),
    kConstants = tag("CNST"),
    kWeights = tag("WGHT"),
    kParts = tag("PART"),
    kDynamics = tag("DYNA"),
    kBearings = tag("BEAR"),
    kGauges = tag("GAUG"),
    kModes = tag("MODE"),
    kGuards = tag("GARD"),
    kLandmarks = tag("MARK"),
    kBinding = tag("BIND"),
};

constexpr uint32_t kRequired = 1;  // a runtime that does not know the section must refuse the file

struct Section {
    Tag tag;
    uint32_t flags;
    uint64_t offset;
    uint64_t bytes;
};

// ---- What the model was trained for. Names are offsets of null-terminated UTF-8 in the text section. ----

struct Info {
    double metres_per_unit;
    uint32_t vertex_count;
    float steps_per_second;
    uint32_t max_influences;
    uint8_t right, up, front;  // supple_axis
    uint8_t stage;             // supple_stage
    uint8_t skinning;          // supple_skinning
    uint8_t weight_bits;
    uint8_t smoothing;  // passes over the frames of SUPPLE_STAGE_SURFACE
    uint8_t has_base;   // the deltas correct some other deformation than the skinning
    uint32_t anchor;    // the bone in whose frame the deltas of SUPPLE_STAGE_AFTER_SKINNING are stored
};

struct Bone {
    uint32_t name;
    int32_t parent;
};

struct Curve {
    uint32_t name;
};

struct Mesh {
    uint64_t topology_fingerprint;
    uint64_t skin_fingerprint;
    uint32_t name;
    uint32_t first_vertex;
    uint32_t vertex_count;
    uint32_t reserved;
};

// Where one of a few vertices is at the bind pose, so that a wrong mesh can be refused. The section is not required.
struct Landmark {
    uint32_t vertex;
    float rest[3];
};

constexpr uint32_t kLandmarks = 16;

// For a model that was bound to an engine's mesh. Its shapes and dynamics are still in the axes that it was trained in.
struct Binding {
    float turn[9];    // the columns that take those to the file's: each is an axis, or its opposite
    float scale;      // the file's units in one of those
    uint32_t origin;  // the checksum of the trained file, whose states it shares
};

// ---- The driver fills a list of 16-bit values: a constant, the inputs, then each layer's outputs. ----

constexpr int16_t kConstantValue = 16384;

// Three numbers read from the pose; all are zero at rest.
enum class SourceKind : uint32_t {
    kRotationVector,
    kAxis,
    kTranslation,
    kScale,
    kCurve,
    kQuaternion,   // x, y and z of the unit quaternion whose w is not negative
    kQuaternionW,  // its w - 1, then two zeros
    kCount
};

struct Source {
    SourceKind kind;
    uint32_t index;      // a bone or a curve
    uint32_t reference;  // the bone that it is measured against
    float rest[3];       // the axis, the point whose translation is measured, or the curve's value
    uint32_t input_count;
};

// The inputs of each source follow those of the source before.
struct Input {
    float direction[3];
    int16_t low, high;
};

struct Span {
    uint32_t first, count;
};

// Rows are stored in blocks of this many, the last block as short as it needs to be. Within a block come the first two
// columns of every row, then the next two. An odd last column is paired with zeros.
constexpr uint32_t kBlockRows = 64;
// Vector loads may pass the end of the weights or constants by this much; their sections end in as many zeros.
constexpr size_t kSlackBytes = 64;

// An 8-bit matrix times the values in some spans.
struct Product {
    uint32_t first_span, span_count;
    uint32_t rows;
    uint32_t first_weight;
};

enum class LayerKind : uint32_t {
    kCopy,     // no matrix: the spans, end to end
    kLinear,   // constants: scales
    kClamped,  // constants: scales, lows, highs
    kGated,    // constants: scales, biases. The first half of the rows gates the second.
    kNearest,  // each row is a key pose, and gives its weight. Constants: their squared lengths, then KeyBlending.
    kCount
};

struct Layer {
    LayerKind kind;
    Product product;
    uint32_t first_constant;
};

// A key's 8-bit weights stand for values this many times as large. Distances are measured in its units.
constexpr float kValuesPerKeyLevel = 256;

struct KeyBlending {
    float width;    // how much farther than the nearest key another may be, and still count
    float seconds;  // in which the weights make 95% of a change; 0 if they follow at once
};

constexpr float kLeastKeyWidth = 1e-3F;
constexpr float kMostBlendSeconds = 2;

constexpr uint32_t constants_per_row(LayerKind kind) {
    constexpr uint32_t kCounts[] = {0, 1, 3, 2, 1};
    return kCounts[static_cast<uint32_t>(kind)];
}

constexpr uint64_t constant_count(const Layer& layer) {
    return uint64_t{layer.product.rows} * constants_per_row(layer.kind) +
           (layer.kind == LayerKind::kNearest ? sizeof(KeyBlending) / sizeof(float) : 0);
}

constexpr uint32_t output_count(const Layer& layer) {
    return layer.kind == LayerKind::kGated ? layer.product.rows / 2 : layer.product.rows;
}

// ---- Shapes ----

// Three rows for each vertex. Open vertices come first, rising, and then the others, falling. A vertex is open if the
// next one is in the same patch or a later one: it can be stored with one write of 16 bytes, whose excess is
// overwritten.
struct Patch {
    Product product;
    float scale;
    uint32_t region;  // patches of one region are driven by the same network, apart from fading at its edge
};

constexpr bool has_shapes(const Patch& patch) { return patch.product.span_count > 0; }

// A patch's last columns may take four bits each. Of every four, only the first two are stored; the next two are this
// of those. If any patch has such columns, a section gives their number for each patch.
constexpr int8_t narrow_twin(int8_t stored) { return static_cast<int8_t>(static_cast<uint8_t>(stored) << 4); }

// A vertex split off an earlier one at a seam is in no patch, and takes that one's delta. The runs list such vertices
// under the number after the last patch; there is one record for each, in order.
struct Copy {
    uint32_t original;
};

// ---- Dynamics ----

// A part with this record steps a state at Info::steps_per_second. Between its inputs and its layers' outputs, its
// values have one for each gauge, one for each mode's place, and one for each mode's speed.
struct Dynamics {
    uint32_t anchor;  // the bone whose motion the part feels, at `pivot`
    float pivot[3];
    uint32_t step_layers;   // the leading layers, of which the last corrects each mode. The others decode the places.
    uint32_t settle_steps;  // taken at the first pose, before it is shown
    // With nothing to stir it, motion is damped ever more between these two counts of steps. Both are 0 for never.
    float doze_steps, sleep_steps;
};

// A direction or a point of the world, as the anchor sees it.
struct Bearing {
    static constexpr uint32_t kNoCurve = UINT32_MAX;

    uint32_t is_point;
    uint32_t curves[3];  // added to `fixed`
    float fixed[3];
};

// Turns one of a step's features into a value: (feature - centre) * scale, held between low and high.
struct Gauge {
    float centre, scale, low, high;
    float stir;  // the share of its idle time that a part forgets in a step, for each unit of the value
};

// speed = carry * speed - pull * place + gain * correction, and then place += speed.
struct Mode {
    float start, low, high;
    float carry, pull, gain;
    float speed_scale;  // from the speed to its value
    // Either weighted sum of the places' squares is kept within 1.
    float weights[2];
};

// With these, the layer after the step's gives three values for each: how far the places move one vertex from its mean.
// The places that are shown are shrunk until no such vertex is further than the limit from where skinning puts it.
struct Guard {
    float mean[3];
};

constexpr float kGuardLimit = 4000;

constexpr float kLeastHalfRange = 1000;  // of a value, in judging how far outside its range it is
constexpr float kMostStepsPerSecond = 1000;
constexpr uint32_t kMostSettleSteps = 4000;

// ---- Parts ----

// The parts section holds further models, whose deltas are added. Each is a whole file at a multiple of
// kSectionAlignment, without parts of its own and without the sections that describe the rig.

static_assert(sizeof(Header) == 32 && sizeof(Section) == 24 && sizeof(Info) == 32 && sizeof(Bone) == 8 &&
              sizeof(Mesh) == 32 && sizeof(Source) == 28 && sizeof(Input) == 16 && sizeof(Layer) == 24 &&
              sizeof(Patch) == 24 && sizeof(Dynamics) == 32 && sizeof(Bearing) == 28 && sizeof(Gauge) == 20 &&
              sizeof(Mode) == 36 && sizeof(Guard) == 12 && sizeof(Landmark) == 16 && sizeof(Binding) == 44);

// Limits that keep a damaged file from asking for absurd memory.
constexpr uint32_t kMaxVertices = 1U << 26;
constexpr uint32_t kMaxValues = 1U << 24;
constexpr uint32_t kMaxSmoothing = UINT8_MAX;
constexpr uint32_t kMaxParts = 1U << 12;
constexpr uint64_t kMaxPartVertices = 1U << 28;  // parts times vertices

constexpr size_t aligned(size_t offset) {
    return (offset + kSectionAlignment - 1) / kSectionAlignment * kSectionAlignment;
}

}  // namespace supple::format
