"""Trains on the body set as other exports have it, with no option that says how they differ."""
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from .places import BODY, WORK, YARDSTICK
from .processes import Cost, Json, run
from .product import RIG, score, supple

HERE = Path(__file__).parent


@dataclass(frozen=True)
class Export:
    name: str
    check: Cost
    train: Cost
    warnings: int
    scores: Json  # on test_poses, from score.py


@dataclass(frozen=True)
class Exports:
    clean_check: Cost
    clean_warnings: int  # of all clips
    others: list[Export]


def _check(rig: Path, clip: str, cache: Path) -> tuple[int, Cost]:
    result, cost = supple("check", "--rig", rig, "--clip", BODY / f"{clip}.fbx", cache)
    return sum(finding["severity"] != "info" for finding in result["findings"]), cost


def _spoil(source: Path, target: Path, *options: str) -> Path:
    # In a process of its own: a child's peak memory starts from its parent's.
    run([sys.executable, "-B", HERE / "spoil_cache.py", source, target, *options])
    return target


def _measure(name: str, budget_bytes: int, rig: Path, scratch: Path, spoiled: bool) -> Export:
    cache, like = (_spoil(BODY / file, scratch / file) if spoiled else BODY / file
                   for file in ("train.pc2", "test_poses.pc2"))
    model, bake = scratch / "model.supple", scratch / "bake.pc2"
    warnings, check = _check(rig, "train", cache)
    _, train = supple("train", "--rig", rig, "--clip", BODY / "train.fbx", cache, "--max-size", str(budget_bytes),
                      "-o", model)
    supple("bake", model, "--rig", rig, "--anim", BODY / "test_poses.fbx", "--like", like, "-o", bake)
    if spoiled:
        bake = _spoil(bake, scratch / "restored.pc2", "--undo")
    return Export(name, check, train, warnings, score("test_poses", bake))


def measure_exports(budget_bytes: int) -> Exports:
    checks = [_check(RIG, cache.stem, cache) for cache in sorted(BODY.glob("*.pc2"))]
    # Again, with the cache in the disk cache, as training has it.
    _, clean_check = _check(RIG, "train", BODY / "train.pc2")
    scratch = WORK / "exports"
    scratch.mkdir(exist_ok=True)
    try:
        glb = scratch / "rig.glb"
        run(["blender", "-b", "--python-exit-code", "1", "-P", HERE / "export_glb.py", "--", YARDSTICK, glb])
        others = [_measure("Cache in feet, X-up, shuffled and late", budget_bytes, RIG, scratch, spoiled=True),
                  _measure("Rig as GLB", budget_bytes, glb, scratch, spoiled=False)]
    finally:
        shutil.rmtree(scratch)
    return Exports(clean_check, sum(warnings for warnings, _ in checks), others)
