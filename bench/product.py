"""Trains, scores and times Supple through its command line."""
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

from .places import BODY, DEM_BONES, SUPPLE, WORK, YARDSTICK
from .processes import Cost, Json, run, run_json

CLIPS = ("test_poses", "test_motion", "test_wild")
RIG = BODY / "rig.fbx"
TIMING_ROUNDS = 9


@dataclass(frozen=True)
class Trained:
    budget_bytes: int
    source: str  # the format of the cache that it learned from
    model: Path
    bytes: int
    cost: Cost
    scores: dict[str, Json]  # by clip, from score.py on a bake
    evals: dict[str, Json]  # by clip, from `supple eval --seams`


@dataclass(frozen=True)
class Speed:
    deform_us: float
    skin_us: float
    reference_skin_us: float | None  # None where the reference kernels cannot run
    instruction_set: str


def supple(*arguments: str | Path) -> tuple[Json, Cost]:
    # A training that reused an earlier run's work would not be timed in full.
    return run_json([SUPPLE, *arguments, "--json", *(["--fresh"] if arguments[0] == "train" else [])])


def score(clip: str, *bake: Path) -> Json:
    """Without a bake, of skinning alone."""
    return run_json([sys.executable, "-B", YARDSTICK / "score.py", BODY, clip, *bake])[0]


def train_on_body(budget_bytes: int, source: str, cache: Path) -> Trained:
    model = WORK / f"body-{budget_bytes // 1000}kB-{source.lower()}.supple"
    _, cost = supple("train", "--rig", RIG, "--clip", BODY / "train.fbx", cache, "--max-size", str(budget_bytes),
                     "-o", model)
    scores, evals = {}, {}
    bake = WORK / "bake.pc2"
    for clip in CLIPS:
        animation, truth = BODY / f"{clip}.fbx", BODY / f"{clip}.pc2"
        supple("bake", model, "--rig", RIG, "--anim", animation, "--like", truth, "-o", bake)
        scores[clip] = score(clip, bake)
        evals[clip] = supple("eval", model, "--rig", RIG, "--clip", animation, truth, "--seams")[0]
    bake.unlink()
    return Trained(budget_bytes, source, model, model.stat().st_size, cost, scores, evals)


def train_all(budgets: tuple[int, ...]) -> list[Trained]:
    pc2, alembic = BODY / "train.pc2", WORK / "train.abc"
    # Converting also warms the disk cache, which the first training would otherwise pay for alone.
    supple("convert", pc2, "--fps", "30", "-o", alembic)
    try:
        return [train_on_body(budget, source, cache)
                for budget in budgets for source, cache in (("PC2", pc2), ("Alembic", alembic))]
    finally:
        alembic.unlink()


def train_on_dem_bones(trained_frames: str, scored_frames: str) -> Json:
    model, rig = WORK / "dem-bones.supple", DEM_BONES / "Bone_All.fbx"
    pair: list[str | Path] = ["--rig", rig, "--clip", rig, DEM_BONES / "Bone_Anim.abc"]
    supple("train", *pair, "--frames", trained_frames, "-o", model)
    return supple("eval", model, *pair, "--frames", scored_frames)[0]


def build_reference() -> Path | None:
    native = subprocess.run(["g++", "-march=native", "-dM", "-E", "-x", "c++", "/dev/null"],
                            capture_output=True, text=True, check=False).stdout
    if "__AVX2__" not in native or "__FMA__" not in native:
        return None
    run(["g++", "-O2", "-mavx2", "-mfma", YARDSTICK / "reference_kernels.cpp", "-o", WORK / "reference"])
    return WORK / "reference"


def time_model(model: Path, reference: Path | None, time_rivals: Callable[[], None]) -> Speed:
    """All take turns, so that a change in the machine's speed falls on each."""
    ours, theirs = [], []
    for _ in range(TIMING_ROUNDS):
        ours.append(supple("bench", model, "--rig", RIG, "--anim", BODY / "test_poses.fbx")[0])
        if reference is not None:
            theirs.append(run_json([reference])[0]["skin_us"])
        time_rivals()
    deform_us, skin_us = (statistics.median(result[key] for result in ours) for key in ("deform_us", "skin_us"))
    return Speed(deform_us, skin_us, statistics.median(theirs) if theirs else None, ours[0]["instruction_set"])
