"""Trains and times the yardstick's recipes."""
import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

from .places import BODY, WORK, YARDSTICK
from .processes import BenchError, Json, announce, run_json

FULL_STEPS = 5000
# Reading the cache costs the same at any length, so it takes two runs to find the cost of a step.
SHORT_STEPS = {"local": (50, 250), "global": (50, 450)}


@dataclass(frozen=True)
class Baseline:
    recipe: str
    train_cpu_s: float
    scaled_up: bool
    sizes: list[Json]  # bytes and errors at each threshold; empty for a short run, whose errors mean nothing


def _train(python: Path, recipe: str, steps: int, scored: bool) -> list[Json]:
    # One thread, since idle ones would spin on the baseline's account; and OpenBLAS picks its own best kernels.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("OPENBLAS_")}
    environment |= {name: "1" for name in ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS")}
    command = announce([python, "-B", YARDSTICK / "baseline.py", BODY, recipe, "--steps", str(steps),
                        "--onnx", WORK / f"{recipe}.onnx"])
    lines: list[Json] = []
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        assert process.stdout is not None
        for line in process.stdout:
            if line.startswith("{"):
                lines.append(json.loads(line))
                if not scored:
                    process.terminate()
                    return lines
    if process.returncode != 0 or not lines:
        raise BenchError(f"the {recipe} baseline failed; its messages are above")
    return lines


def time_in_onnx(python: Path, recipes: list[str]) -> Json:
    """Microseconds by recipe, of the models that measure_baseline left."""
    models = [WORK / f"{recipe}.onnx" for recipe in recipes]
    return run_json([python, "-B", Path(__file__).with_name("time_onnx.py"), *models])[0]


def scale_up(steps: tuple[int, int], seconds: tuple[float, float]) -> float:
    per_step = (seconds[1] - seconds[0]) / (steps[1] - steps[0])
    return seconds[1] + per_step * (FULL_STEPS - steps[1])


def measure_baseline(python: Path, recipe: str, full: bool) -> Baseline:
    if full or recipe not in SHORT_STEPS:
        head, *sizes = _train(python, recipe, FULL_STEPS, scored=True)
        return Baseline(recipe, head["train_cpu_s"], False, sizes)
    few, more = (_train(python, recipe, steps, scored=False)[0] for steps in SHORT_STEPS[recipe])
    seconds = scale_up(SHORT_STEPS[recipe], (few["train_cpu_s"], more["train_cpu_s"]))
    return Baseline(recipe, seconds, True, [])
