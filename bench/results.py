"""All that one run measures."""
import os
import platform
import statistics
from dataclasses import dataclass
from pathlib import Path

from . import places, product
from .baselines import Baseline, measure_baseline, time_in_onnx
from .exports import Exports, measure_exports
from .kinds import Kind, measure_kinds
from .processes import Json

MAIN_BUDGET, SMALL_BUDGET = 1_000_000, 300_000


@dataclass(frozen=True)
class Results:
    processor: str
    cores: int
    skinning: dict[str, Json]  # by clip
    trained: list[product.Trained]
    speeds: dict[int, product.Speed]  # by budget
    baselines: list[Baseline]
    onnx_us: dict[str, float]  # by recipe
    dem_bones_seen: Json
    dem_bones_unseen: Json
    exports: Exports
    kinds: list[Kind]


def _processor() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    return next((line.partition(":")[2].strip() for line in lines if line.startswith("model name")), platform.machine())


def measure(baselines: str) -> Results:
    places.require_yardstick()
    python = None if baselines == "none" else places.make_torch_python()
    places.make_body()
    places.WORK.mkdir(parents=True, exist_ok=True)

    seen, unseen = product.train_on_dem_bones("0:399", "0:399"), product.train_on_dem_bones("0:319", "320:399")
    trained = product.train_all((MAIN_BUDGET, SMALL_BUDGET))
    rivals = [] if python is None else [
        measure_baseline(python, recipe, baselines == "full") for recipe in ("local", "global", "pca")]
    reference = product.build_reference()
    rounds: list[Json] = []

    def time_rivals() -> None:
        if python is not None:
            rounds.append(time_in_onnx(python, [rival.recipe for rival in rivals]))

    speeds = {run.budget_bytes: product.time_model(run.model, reference,
                                                   time_rivals if run.budget_bytes == MAIN_BUDGET else lambda: None)
              for run in trained if run.source == "PC2"}
    onnx_us = {rival.recipe: statistics.median(times[rival.recipe] for times in rounds) for rival in rivals}
    skinning = {clip: product.score(clip) for clip in product.CLIPS}
    return Results(_processor(), len(os.sched_getaffinity(0)), skinning, trained, speeds, rivals, onnx_us, seen,
                   unseen, measure_exports(MAIN_BUDGET), measure_kinds())
