"""Trains, scores and times the other kinds of model on the body set, each with its default settings."""
import statistics
from dataclasses import dataclass

from .places import BODY, WORK
from .processes import Cost, Json
from .product import RIG, score, supple

KINDS = ("local", "global", "principal-shapes", "vertex-delta")
TIMING_ROUNDS = 3


@dataclass(frozen=True)
class Kind:
    name: str
    bytes: int
    cost: Cost
    scores: Json  # on test_poses, from score.py
    deform_us: float


def _measure(name: str) -> Kind:
    model, bake = WORK / f"body-{name}.supple", WORK / "bake.pc2"
    played = ["--rig", str(RIG), "--anim", str(BODY / "test_poses.fbx")]
    _, cost = supple("train", "--rig", RIG, "--clip", BODY / "train.fbx", BODY / "train.pc2", "--model", name,
                     "-o", model)
    supple("bake", model, *played, "--like", BODY / "test_poses.pc2", "-o", bake)
    scores = score("test_poses", bake)
    bake.unlink()
    deform_us = statistics.median(supple("bench", model, *played)[0]["deform_us"] for _ in range(TIMING_ROUNDS))
    return Kind(name, model.stat().st_size, cost, scores, deform_us)


def measure_kinds() -> list[Kind]:
    return [_measure(name) for name in KINDS]
