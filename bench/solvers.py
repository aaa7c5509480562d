"""Supple's own training data: flesh on two game characters, a skirt over the body, and suggested poses."""
import statistics
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Sequence

from . import places
from .places import BODY, SHARED, SKIRT, WORK
from .processes import Json, run_json
from .product import RIG, supple
from .report import table, targets_table
from .targets import Target

HERE = Path(__file__).resolve().parent
FOLDER = WORK / "solvers"
CHARACTERS = {"CesiumMan": ("",), "Fox": ("Survey", "Walk", "Run")}
POSES = 3000
SEEDS = (1, 2, 3)
SKINNING_EVERY = 25
Words = Sequence[str | Path]


@dataclass(frozen=True)
class Character:
    simulate_ms: float  # CPU, for a pose
    bytes: int
    skinning_mm: float
    model_mm: float

    @property
    def removed_percent(self) -> float:
        return 100 * (1 - self.model_mm / self.skinning_mm)


@dataclass(frozen=True)
class Skirt:
    simulate_ms: float  # CPU, for a frame
    simulated: Json  # from score_skirt.py
    skinned: Json


@dataclass(frozen=True)
class Suggested:
    start_mm: float
    random_mm: float
    suggested_mm: float


@dataclass(frozen=True)
class Solvers:
    characters: dict[str, Character]
    skirts: dict[str, Skirt]
    suggestions: list[Suggested]  # for each seed


def _character(name: str) -> Character:
    rig = SHARED / "data" / "gltf" / f"{name}.glb"
    poses, cache, model, truth = (FOLDER / (name + end) for end in (".fbx", ".abc", ".supple", "-truth.abc"))
    supple("poses", "--rig", rig, "--anim", rig, "--count", str(POSES), "-o", poses)
    _, cost = supple("simulate", "--rig", rig, "--anim", poses, "--fresh", "-o", cache)
    supple("train", "--rig", rig, "--clip", poses, cache, "-o", model)
    scores = []
    for take in CHARACTERS[name]:
        chosen = ["--take", take] if take else []
        supple("simulate", "--rig", rig, "--anim", rig, *chosen, "--fresh", "-o", truth)
        scores.append(supple("eval", model, "--rig", rig, "--clip", rig, truth, *chosen)[0])
    skinning, learned = (statistics.fmean([score[key]["mean_mm"] for score in scores],
                                          [score["frames"] for score in scores]) for key in ("skinning", "model"))
    return Character(1000 * cost.cpu_s / POSES, model.stat().st_size, skinning, learned)


def _skirt(take: Path) -> Skirt:
    body, simulated, skinned = (FOLDER / f"{name}.pc2" for name in ("body", "simulated", "skinned"))
    supple("bake", "--rig", RIG, "--anim", take, "-o", body)
    supple("bake", "--rig", SKIRT / "rig.fbx", "--anim", take, "-o", skinned)
    result, cost = supple("simulate", "--rig", SKIRT / "rig.fbx", "--body", RIG, "--solver", "cloth", "--anim", take,
                          "--threads", "1", "--fresh", "-o", simulated)

    def score(cache: Path, every: int) -> Json:
        return run_json([sys.executable, "-B", HERE / "score_skirt.py", BODY, SKIRT, str(every), body, cache])[0]

    return Skirt(1000 * cost.cpu_s / result["frames"], score(simulated, 1), score(skinned, SKINNING_EVERY))


def _smoothed(animation: Path) -> Words:
    cache = FOLDER / f"{animation.stem}.abc"
    supple("simulate", "--rig", RIG, "--solver", "smooth", "--anim", animation, "--fresh", "-o", cache)
    return ["--clip", animation, cache]


def suggested(seed: int, game: Sequence[Path], scored: Words) -> Suggested:
    animations = [word for take in game for word in ("--anim", str(take))]
    config, model = FOLDER / "ranges.json", FOLDER / "smooth.supple"
    # The random poses know the game's ranges too.
    supple("poses", "--rig", RIG, "--init", *animations, "-o", config)

    def random(name: str, count: int, own_seed: int) -> Words:
        supple("poses", "--rig", RIG, "--config", config, "--count", str(count), "--seed", str(own_seed),
               "-o", FOLDER / name)
        return _smoothed(FOLDER / name)

    def error(*clips: str | Path) -> float:
        evaluated = ["--eval-clip" if word == "--clip" else word for word in scored]
        result, _ = supple("train", "--rig", RIG, *clips, *evaluated, "--seed", str(seed), "--no-run-folder",
                           "-o", model)
        return float(result["evaluation"]["model"]["mean_mm"])

    start = random("start.fbx", 300, seed)
    start_mm = error(*start)
    supple("suggest", model, "--rig", RIG, "--poses", FOLDER / "start.fbx", *animations, "--count", "300",
           "--seed", str(seed), "-o", FOLDER / "suggested.fbx")
    return Suggested(start_mm, error(*start, *random("more.fbx", 900, 100 + seed)),
                     error(*start, *_smoothed(FOLDER / "suggested.fbx")))


def measure_solvers() -> Solvers:
    places.require_yardstick()
    places.make_body()
    places.make_skirt()
    FOLDER.mkdir(parents=True, exist_ok=True)
    train, test = (sorted(SKIRT.glob(f"{role}_*.fbx")) for role in ("train", "test"))
    scored = [word for take in test for word in _smoothed(take)]
    return Solvers({name: _character(name) for name in CHARACTERS}, {take.stem: _skirt(take) for take in test},
                   [suggested(seed, train, scored) for seed in SEEDS])


def _inside_percent(score: Json) -> float:
    return float(100 * score["inside"] / score["samples"])


def solver_targets(solvers: Solvers) -> list[Target]:
    return [*(Target(f"{name}: skinning's error removed, %", character.removed_percent, "at least", 85)
              for name, character in solvers.characters.items()),
            Target("Free cloth inside the legs, in the worst take, %",
                   max(_inside_percent(skirt.simulated) for skirt in solvers.skirts.values()), "at most", 0.01),
            Target("Error with 300 suggested poses over that with 900 random, for the worst seed",
                   max(run.suggested_mm / run.random_mm for run in solvers.suggestions), "at most", 1)]


def solvers_markdown(solvers: Solvers, command: str) -> str:
    characters = [[name, f"{run.simulate_ms:.0f}", f"{run.bytes / 1000:,.0f}", f"{run.skinning_mm:.4g}",
                   f"{run.model_mm:.3g}", f"{run.removed_percent:.1f}"] for name, run in solvers.characters.items()]
    skirts = [[f"`{name}`", f"{run.simulate_ms:.1f}", f"{run.simulated['inside']:,} of {run.simulated['samples']:,}",
               f"{run.simulated['deepest_mm']:.1f}", f"{run.simulated['pinned_inside']:,}",
               f"{_inside_percent(run.skinned):.2f}"]
              for name, run in solvers.skirts.items()]
    suggestions = [[str(seed), *(f"{mm:.3f}" for mm in (run.start_mm, run.random_mm, run.suggested_mm))]
                   for seed, run in zip(SEEDS, solvers.suggestions)]
    return "\n\n".join([
        table("Flesh from a rig alone",
              ["Character", "Simulating, CPU ms a pose", "kB", "Skinning, mm", "Model, mm", "Removed, %"], characters,
              f"Measured by `{command}`, as are the next two. Mean errors against `flesh` on the character's own "
              f"takes, which set the ranges of {POSES:,} poses and are not trained on. Fox's file makes it 155 m "
              "long."),
        table("A skirt over the body",
              ["Take", "CPU ms a frame", "Free samples inside the legs", "Deepest, mm", "Pinned samples inside",
               "Free samples inside if only skinned, %"], skirts,
              "`cloth` with its defaults, on one thread. The samples are the skirt's vertices and the centres of its "
              "triangles in every frame, judged by winding numbers. In a deep crouch the thighs rise through the "
              "waistband, which is pinned to the pelvis."),
        table("Suggested poses", ["Seed", "300 random", "And 900 more", "And 300 suggested"], suggestions,
              "Mean error in mm against `smooth` on `body`, in the skirt set's `test_` takes. Its `train_` takes set "
              "the random poses' ranges, and are the game's animations for `suggest`."),
        targets_table(solver_targets(solvers))])
