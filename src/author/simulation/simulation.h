#pragma once

#include "author/simulation/runs.h"
#include "author/simulation/stage.h"
#include "author/solvers/flesh/flesh.h"
#include "dataset/source.h"
#include "formats/csv/csv.h"
#include "formats/shards/record.h"
#include "scene/cache.h"

namespace supple {

enum class SolverKind : uint8_t { kSmooth, kFlesh, kCloth };

// Lengths are in the rig's units, unless they say otherwise.
struct SolverChoice {
    SolverKind kind = SolverKind::kFlesh;
    std::optional<double> smoothing;
    FleshSettings flesh;
    ClothSettings cloth;
    Stage stage;
    std::optional<size_t> reset_every;
};

// An animation, ready to simulate.
struct SimulatedClip {
    ClipSource source;
    SimulationRecord record;  // of it whole
    CacheLayout layout;       // of all the animation's frames
    std::vector<Pose> poses;  // likewise
    std::vector<FrameRange> runs;
    std::vector<CsvColumn> curves;  // to train with, if there is wind or a collider
};

// A solver on a character, and the clips to put it through.
class Simulation {
public:
    // The meshes of the character's parts after the first `written_parts` only collide. Throws Error.
    Simulation(Character character, size_t written_parts, SolverChoice choice, std::span<const ClipSource> clips);

    const Rig& rig() const { return character_.rig; }
    const Solver& solver() const { return *solver_; }
    const std::vector<SimulatedClip>& clips() const { return clips_; }
    const Findings& findings() const { return findings_; }
    // Those that only collide come last.
    size_t written_vertices() const { return written_vertices_; }

private:
    void add_clip(const ClipSource& source, uint64_t setup);

    Character character_;
    SolverChoice choice_;
    std::unique_ptr<Solver> solver_;
    std::vector<Track> tracks_;
    size_t written_vertices_ = 0;
    std::vector<SimulatedClip> clips_;
    Findings findings_;
};

}  // namespace supple
