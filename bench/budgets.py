"""The default model of the body under each kind of budget, from few poses, and with other inputs."""
import re
from dataclasses import dataclass
from pathlib import Path

from . import places
from .places import BODY, WORK
from .processes import Cost, Json
from .product import RIG, score, supple, time_model
from .report import table, targets_table
from .targets import Target

FINAL = ("--quality", "final")
FINAL_600, FINAL_300, SMALL, FEW_POSES, MAX_ERROR = (
    ("--max-size", "600kB", *FINAL), ("--max-size", "300kB", *FINAL), ("--max-size", "300kB"),
    ("--max-size", "1MB", "--frames", "0:999"), ("--max-error", "0.3mm"))
SETTINGS = (FINAL_600, ("--max-size", "600kB"), ("--max-size", "600kB", "--quality", "draft"),
            ("--max-size", "600kB", "--rotation", "two-axes"), FINAL_300, SMALL, (*SMALL, "--shape-bits", "8"),
            FEW_POSES, MAX_ERROR)
LEG = re.compile(r"(thigh|calf|foot|ball)_[lr]")


@dataclass(frozen=True)
class Run:
    bytes: int
    cost: Cost
    scores: Json  # on test_poses, from score.py
    deform_us: float


@dataclass(frozen=True)
class Budgets:
    runs: dict[tuple[str, ...], Run]
    far_moved_mm: float  # the most that either hand moves a vertex of the other arm or the legs
    near_moved_mm: float  # the least that one moves its own forearm, which shows that it was moved


def _model(settings: tuple[str, ...]) -> Path:
    return WORK / f"budget-{SETTINGS.index(settings)}.supple"


def _run(settings: tuple[str, ...]) -> Run:
    model, bake = _model(settings), WORK / "bake.pc2"
    _, cost = supple("train", "--rig", RIG, "--clip", BODY / "train.fbx", BODY / "train.pc2", *settings, "-o", model)
    supple("bake", model, "--rig", RIG, "--anim", BODY / "test_poses.fbx", "--like", BODY / "test_poses.pc2",
           "-o", bake)
    scores = score("test_poses", bake)
    bake.unlink()
    return Run(model.stat().st_size, cost, scores, time_model(model, None, lambda: None).deform_us)


def _moved_by_hand(model: Path, side: str) -> dict[str, float]:
    result, _ = supple("eval", model, "--rig", RIG, "--clip", BODY / "test_poses.fbx", BODY / "test_poses.pc2",
                       "--cross-talk", f"hand_{side}")
    return {region["name"]: region["max_mm"] for region in result["moved"]["regions"]}


def measure_budgets() -> Budgets:
    places.require_yardstick()
    places.make_body()
    WORK.mkdir(parents=True, exist_ok=True)
    runs = {settings: _run(settings) for settings in SETTINGS}
    far, near = [], []
    for settings in (FINAL_600, FEW_POSES, MAX_ERROR):
        for side, other in (("l", "r"), ("r", "l")):
            moved = _moved_by_hand(_model(settings), side)
            far += [mm for name, mm in moved.items() if name.endswith(f"_{other}") or LEG.fullmatch(name)]
            near.append(moved[f"lowerarm_{side}"])
    return Budgets(runs, max(far), min(near))


def budget_targets(budgets: Budgets) -> list[Target]:
    def error(settings: tuple[str, ...], figure: str, limit: float) -> Target:
        return Target(f"`{' '.join(settings)}`: {figure.replace('_', ' ')}, mm",
                      budgets.runs[settings].scores[f"{figure}_mm"], "at most", limit)

    return [error(FINAL_600, "area_mean", 0.24), error(FINAL_600, "mean", 0.14),
            *(error(settings, "area_mean", 0.51) for settings in (FINAL_300, SMALL, FEW_POSES)),
            error(MAX_ERROR, "mean", 0.33),
            Target("A hand moves the other arm or the legs, mm", budgets.far_moved_mm, "at most", 0),
            Target("A hand moves its own forearm, mm", budgets.near_moved_mm, "at least", 1)]


def budgets_markdown(budgets: Budgets, command: str) -> str:
    rows = [[f"`{' '.join(settings)}`", f"{run.bytes / 1000:,.0f}",
             *(f"{run.scores[f'{figure}_mm']:.3f}" for figure in ("area_mean", "mean", "p99")),
             f"{run.cost.cpu_s:.1f}", f"{run.deform_us:.1f}"] for settings, run in budgets.runs.items()]
    heads = ["Options", "kB", "Area mean mm", "Mean mm", "p99 mm", "Training, CPU s", "Playing, µs"]
    note = f"Measured by `{command}`, on `test_poses` of `body`, by `score.py`."
    return "\n\n".join([table("The default model", heads, rows, note), targets_table(budget_targets(budgets))])
