"""What Supple must achieve, each as a measured value and its limit."""
import operator
from dataclasses import dataclass
from typing import Iterator

from .processes import Json
from .product import Trained
from .results import MAIN_BUDGET, Results

RELATIONS = {"at most": operator.le, "below": operator.lt, "at least": operator.ge}
# Half the error of the best baseline of 1 MB.
ERROR_LIMITS_MM = (("test_poses", "area_mean", 0.26), ("test_poses", "mean", 0.16), ("test_poses", "p99", 1.6),
                   ("test_motion", "mean", 0.12), ("test_wild", "mean", 0.20))
# Each kind's recipe in the yardstick, with its best mean error in mm and the kB that it takes.
KIND_LIMITS = {"local": ("local", 0.228, 1512), "global": ("global", 0.386, 3955),
               "principal-shapes": ("pca", 0.383, 3439)}


@dataclass(frozen=True)
class Target:
    name: str
    value: float | None  # None if it was not measured
    relation: str
    limit: float
    timed: bool = False  # depends on what else the machine is doing

    @property
    def met(self) -> bool | None:
        return None if self.value is None else bool(RELATIONS[self.relation](self.value, self.limit))


def label(run: Trained) -> str:
    size = f"{run.budget_bytes / 1e6:g} MB" if run.budget_bytes >= 1e6 else f"{run.budget_bytes // 1000} kB"
    return f"{size} from {run.source}"


def main_run(results: Results) -> Trained:
    return next(run for run in results.trained if run.budget_bytes == MAIN_BUDGET and run.source == "PC2")


def _share(evaluated: Json) -> float:
    return float(100 * evaluated["model"]["mean_mm"] / evaluated["skinning"]["mean_mm"])


def _ratio(above: float | None, below: float | None) -> float | None:
    return above / below if above is not None and below else None


def disagreement_percent(run: Trained) -> float:
    return float(max(100 * abs(run.evals[clip]["model"][key] / value - 1)
                     for clip, scores in run.scores.items() for key, value in scores.items()))


def worst_seam(run: Trained, kind: str) -> float:
    # JSON has null for a ratio to no error at all.
    ratios = [seam[kind]["ratio"] for seam in run.evals["test_poses"]["seams"].values()]
    return float(max(float("inf") if ratio is None else ratio for ratio in ratios))


def _accuracy(results: Results) -> Iterator[Target]:
    yield Target("dem-bones: error removed on the frames seen, %", 100 - _share(results.dem_bones_seen), "at least", 80)
    yield Target("dem-bones: error on unseen poses, % of skinning's", _share(results.dem_bones_unseen), "at most", 110)
    for run in results.trained:
        yield Target(f"{label(run)}: size, kB", run.bytes / 1000, "at most", run.budget_bytes / 1000)
        if run.budget_bytes == MAIN_BUDGET:
            for clip, figure, limit in ERROR_LIMITS_MM:
                name = f"{label(run)}: `{clip}` {figure.replace('_', ' ')}, mm"
                yield Target(name, run.scores[clip][f"{figure}_mm"], "at most", limit)
        if run.source == "PC2":
            for kind in ("normals", "crease"):
                yield Target(f"{label(run)}: worst seam ratio, {kind}", worst_seam(run, kind), "at most", 1.25)
    worst = max(map(disagreement_percent, results.trained))
    yield Target("`eval` against `score.py`, largest difference, %", worst, "at most", 2)


def _costs(results: Results) -> Iterator[Target]:
    cost = main_run(results).cost
    speed = results.speeds[MAIN_BUDGET]
    training_s = min((baseline.train_cpu_s for baseline in results.baselines), default=None)
    onnx_us = min(results.onnx_us.values(), default=None)
    yield Target("1 MB training: CPU time over the quickest baseline's", _ratio(cost.cpu_s, training_s),
                 "at most", 0.5, timed=True)
    yield Target("1 MB training: cores in use", cost.cpu_s / cost.wall_s if results.cores > 1 else None,
                 "at least", 1.5, timed=True)
    yield Target("1 MB training: peak memory, MB", cost.peak_mb, "below", 400)
    yield Target("1 MB: `deform_us` over the reference skinning's", _ratio(speed.deform_us, speed.reference_skin_us),
                 "below", 1, timed=True)
    yield Target("1 MB: times faster than the quickest baseline in ONNX Runtime", _ratio(onnx_us, speed.deform_us),
                 "at least", 25, timed=True)


def _exports(results: Results) -> Iterator[Target]:
    clean, exports = main_run(results), results.exports
    for export in exports.others:
        share = max(export.scores[key] / clean.scores["test_poses"][key] for key in ("mean_mm", "area_mean_mm"))
        yield Target(f"{export.name}: error, % of the clean pair's", 100 * share, "at most", 105)
    yield Target("`check`: warnings on the clips and exports of `body`",
                 exports.clean_warnings + sum(export.warnings for export in exports.others), "at most", 0)
    yield Target("`check`: % of training's time", 100 * exports.clean_check.cpu_s / clean.cost.cpu_s,
                 "at most", 10, timed=True)


def _kinds(results: Results) -> Iterator[Target]:
    training_s = {baseline.recipe: baseline.train_cpu_s for baseline in results.baselines}
    for kind in filter(lambda kind: kind.name in KIND_LIMITS, results.kinds):
        recipe, mean_mm, kilobytes = KIND_LIMITS[kind.name]
        yield Target(f"`{kind.name}`: `test_poses` mean, mm", kind.scores["mean_mm"], "at most", mean_mm)
        yield Target(f"`{kind.name}`: size, kB", kind.bytes / 1000, "at most", kilobytes)
        if recipe != "pca":
            yield Target(f"`{kind.name}` training: CPU time over its baseline's",
                         _ratio(kind.cost.cpu_s, training_s.get(recipe)), "at most", 0.1, timed=True)


def targets(results: Results) -> list[Target]:
    return [*_accuracy(results), *_costs(results), *_exports(results), *_kinds(results)]
