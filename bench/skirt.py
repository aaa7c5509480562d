"""The physics model on the yardstick's skirt, beside its dynamic baseline and the solver that made the data."""
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from . import places
from .places import SKIRT, WORK, YARDSTICK
from .processes import BenchError, Json, announce, run_json
from .product import supple
from .report import table
from .targets import Target

FOLDER = WORK / "skirt"
RIG = SKIRT / "rig.fbx"
MODEL = FOLDER / "skirt.supple"
ONE_THREAD = ("env", "OMP_NUM_THREADS=1", "MKL_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1")
SHORT_STEPS, FULL_STEPS = (100, 700), 6000
TIMED_TAKE = "02_01"


@dataclass(frozen=True)
class Skirt:
    bytes: int
    train_cpu_s: float
    scores: Json  # from score_motion.py
    deform_us: float
    solver_ms: float
    baseline_cpu_s: float | None
    baseline: Json | None  # with its scores, from a full run


def _run_baseline(steps: int) -> Json:
    python = places.make_torch_python()
    return run_json([*ONE_THREAD, python, "-B", YARDSTICK / "baseline_physics.py", SKIRT, "dynamic",
                     "--steps", str(steps)])[0]


def _measure_baseline(baselines: str) -> tuple[float | None, Json | None]:
    if baselines == "none":
        return None, None
    if baselines == "full":
        whole = _run_baseline(FULL_STEPS)
        return whole["train_cpu_s"], whole
    few, more = (_run_baseline(steps)["train_cpu_s"] for steps in SHORT_STEPS)
    return more + (more - few) * (FULL_STEPS - SHORT_STEPS[1]) / (SHORT_STEPS[1] - SHORT_STEPS[0]), None


def _time_blender() -> float:
    command = announce([*ONE_THREAD, "blender", "-b", "-t", "1", "--python-exit-code", "1", "-P",
                        YARDSTICK / "make_skirt.py", "--", FOLDER / "solver", "--simulate", "--takes", TIMED_TAKE])
    said = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False).stdout
    found = re.search(r"([\d.]+) ms per frame", said)
    if found is None:
        raise BenchError(f"Blender did not time its solver\n{said}")
    return float(found[1])


def clip_options(takes: list[Path]) -> list[str | Path]:
    options: list[str | Path] = []
    for take in takes:
        options += ["--clip", take, take.with_suffix(".pc2")]
    return options


def measure_skirt(baselines: str) -> Skirt:
    places.make_skirt()
    train, test = (sorted(SKIRT.glob(f"{role}_*.fbx")) for role in ("train", "test"))
    _, cost = supple("train", "--rig", RIG, *clip_options(train), "--model", "physics", "--max-size", "700kB",
                     "--threads", "1", "--no-run-folder", "-o", MODEL)
    for take in test:
        truth = take.with_suffix(".pc2")
        supple("bake", MODEL, "--rig", RIG, "--anim", take, "--like", truth, "-o", FOLDER / truth.name)
    scores, _ = run_json([sys.executable, "-B", YARDSTICK / "score_motion.py", SKIRT, FOLDER])
    solver_ms = _time_blender()
    timed, _ = supple("bench", MODEL, "--rig", RIG, "--anim", next(SKIRT.glob(f"*_{TIMED_TAKE}.fbx")))
    return Skirt(MODEL.stat().st_size, cost.cpu_s, scores, timed["deform_us"], solver_ms, *_measure_baseline(baselines))


def skirt_targets(skirt: Skirt) -> list[Target]:
    return [Target("`skirt`: kB", skirt.bytes / 1000, "at most", 700),
            Target("`skirt`: mean error, mm", skirt.scores["mean_mm"], "at most", 29),
            Target("`skirt`: step error, mm", skirt.scores["step_error_mm"], "at most", 4.2),
            Target("`skirt`: motion kept, off 1 by", abs(skirt.scores["motion_kept"] - 1), "at most", 0.15),
            Target("`skirt`: training's CPU time over `dynamic`'s",
                   skirt.baseline_cpu_s and skirt.train_cpu_s / skirt.baseline_cpu_s, "at most", 0.5, timed=True),
            Target("`skirt`: times as fast as Blender's solver", 1000 * skirt.solver_ms / skirt.deform_us, "at least",
                   5000, timed=True)]


def skirt_markdown(skirt: Skirt, command: str) -> str:
    def row(name: str, size: int, scores: Json, cpu_s: float) -> list[str]:
        figures = (f"{scores[key]:.2f}" for key in ("mean_mm", "step_error_mm", "motion_kept", "normal_deg"))
        return [name, f"{size / 1000:,.0f}", *figures, f"{cpu_s:.0f}"]

    rows = [row("`physics`", skirt.bytes, skirt.scores, skirt.train_cpu_s)]
    if skirt.baseline:
        rows.append(row("The `dynamic` baseline", skirt.baseline["bytes"], skirt.baseline,
                        skirt.baseline["train_cpu_s"]))
    heads = ["Model", "kB", "Mean mm", "Step error, mm", "Motion kept", "Normals, °", "Training, CPU s"]
    return table("Physics on `skirt`", heads, rows,
                 f"Measured by `{command}`, as is the next. Free rollouts of the `test_` takes, scored by the "
                 f"yardstick's `score_motion.py`. On one thread a step with its decoding takes {skirt.deform_us:.1f} "
                 f"µs, and Blender's solver {skirt.solver_ms:.0f} ms a frame.")
