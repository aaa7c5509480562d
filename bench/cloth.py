"""The nearest-neighbor model beside its own base model and the default model, on a skirt settled pose by pose."""
import json
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from .places import DRAPES, WORK, YARDSTICK, require_yardstick
from .processes import BenchError, Json, run, run_json
from .product import supple
from .report import table, targets_table
from .targets import Target

HERE = Path(__file__).resolve().parent
RIG = DRAPES / "rig.fbx"
NEAREST = ("--model", "nearest-neighbor")


@dataclass(frozen=True)
class Played:
    bytes: int
    scores: Json  # from score_cloth.py


@dataclass(frozen=True)
class Cloth:
    settling: Json  # from settle_skirt.py
    base: Played
    nearest: Played
    unblended: Played
    default: Played


def _make_drapes() -> None:
    if (DRAPES / "complete").exists():
        return
    if shutil.which("blender") is None:
        raise BenchError("making the drapes set needs Blender\n  Install it, or set SUPPLE_DRAPES to a finished set.")
    # The solver's threads spend far longer waiting for each other than they save.
    run(["env", "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", "blender", "-b", "-t", "1", "--python-exit-code", "1",
         "-P", HERE / "settle_skirt.py", "--", YARDSTICK, DRAPES])


def _play(name: str, *options: str) -> Played:
    model, poses, take = WORK / f"drapes-{name}.supple", WORK / "drapes-poses.pc2", WORK / "drapes-take.pc2"
    supple("train", "--rig", RIG, "--clip", DRAPES / "train.fbx", DRAPES / "train.pc2", *options, "--no-run-folder",
           "-o", model)
    supple("bake", model, "--rig", RIG, "--anim", DRAPES / "test_poses.fbx", "--cuts", "-o", poses)
    supple("bake", model, "--rig", RIG, "--anim", DRAPES / "test_take.fbx", "-o", take)
    scores, _ = run_json([sys.executable, "-B", HERE / "score_cloth.py", YARDSTICK, DRAPES, poses, take])
    poses.unlink()
    take.unlink()
    return Played(model.stat().st_size, scores)


def measure_cloth() -> Cloth:
    require_yardstick()
    _make_drapes()
    WORK.mkdir(parents=True, exist_ok=True)
    nearest = _play("nearest", *NEAREST)
    return Cloth(json.loads((DRAPES / "complete").read_text()), _play("base", *NEAREST, "--key-poses", "0"), nearest,
                 _play("unblended", *NEAREST, "--blend-time", "0"), _play("default", "--max-size", str(nearest.bytes)))


def cloth_targets(cloth: Cloth) -> list[Target]:
    def over_base(figure: str) -> float:
        return float(cloth.nearest.scores[figure] / cloth.base.scores[figure])

    return [Target("Cloth: error in normals over the base model's", over_base("normal_deg"), "below", 1),
            Target("Cloth: largest step over the base model's", over_base("largest_step_mm"), "at most", 1.25)]


def cloth_markdown(cloth: Cloth, command: str) -> str:
    models = {"Its base model (`--key-poses 0`)": cloth.base, "`nearest-neighbor`": cloth.nearest,
              "The same with `--blend-time 0`": cloth.unblended, "`default`, allowed the same size": cloth.default}
    figures = ("normal_deg", "mean_mm", "largest_step_mm", "mean_step_mm")
    rows = [[name, f"{played.bytes / 1000:,.0f}", *(f"{played.scores[figure]:.2f}" for figure in figures)]
            for name, played in models.items()]
    note = (f"Measured by `{command}`. Errors are on unseen poses, and steps on a continuous take. In the solver's "
            f"last frame of a pose, vertices still moved {cloth.settling['last_step_mean_mm']:.2f} mm on average, "
            f"and {cloth.settling['last_step_max_mm']:.1f} mm in the worst pose.")
    heads = ["Model", "kB", "Normals, °", "Mean mm", "Largest step, mm", "Mean step, mm"]
    return "\n\n".join([table("Cloth", heads, rows, note), targets_table(cloth_targets(cloth))])
