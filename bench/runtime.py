"""The runtime on `body`: its stages beside the reference kernels, crowds, levels, normals and a lower mesh."""
import statistics
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable

from . import places
from .places import BODY, WORK, YARDSTICK
from .processes import Json, run, run_json
from .product import RIG, TIMING_ROUNDS, build_reference, supple
from .report import table, targets_table
from .targets import Target

FOLDER = WORK / "runtime"
POSES, TRUTH = BODY / "test_poses.fbx", BODY / "test_poses.pc2"
HERE = Path(__file__).parent


@dataclass(frozen=True)
class Runtime:
    # From `supple bench` for 600 kB and 300 kB, and the reference kernels. Each round has one of each.
    rounds: list[Json]
    crowd: Json
    normals_degrees: float
    full: Json  # this and the next from `supple eval`
    lower: Json


def _train(size: str) -> Path:
    model = FOLDER / f"body-{size}.supple"
    supple("train", "--rig", RIG, "--clip", BODY / "train.fbx", BODY / "train.pc2", "--max-size", size,
           "--no-run-folder", "-o", model)
    return model


def _bench(model: Path, *options: str) -> Json:
    return supple("bench", model, "--rig", RIG, "--anim", POSES, *options)[0]


def _score_normals(model: Path) -> float:
    reference = FOLDER / "reference.json"
    supple("export", model, "--rig", RIG, "--anim", POSES, "--count", "50", "-o", reference)
    return float(run_json([sys.executable, "-B", HERE / "score_normals.py", reference, TRUTH,
                           BODY / "rig.npz"])[0]["mean_degrees"])


def _score_lower(model: Path) -> Json:
    rig, truth, bound = FOLDER / "lower.fbx", FOLDER / "lower.pc2", FOLDER / "lower.supple"
    run(["blender", "-b", "--python-exit-code", "1", "-P", HERE / "decimate.py", "--", YARDSTICK, TRUTH, rig, truth])
    sizes, _ = supple("bind", model, "--rig", RIG, "--mesh", rig, "--transfer", "-o", bound)
    return supple("eval", bound, "--rig", rig, "--clip", POSES, truth)[0] | sizes


def measure_runtime() -> Runtime:
    places.require_yardstick()
    places.make_body()
    large, small, reference = _train("600kB"), _train("300kB"), build_reference()
    rounds = [{"large": _bench(large), "reference": reference and run_json([reference, "1500000"])[0],
               "small": _bench(small)} for _ in range(TIMING_ROUNDS)]
    return Runtime(rounds, _bench(large, "--instances", "1000", "--cold", "--threads", "2"), _score_normals(large),
                   supple("eval", large, "--rig", RIG, "--clip", POSES, TRUTH)[0], _score_lower(large))


def _median(runtime: Runtime, figure: Callable[[Json], Any]) -> float:
    return float(statistics.median(map(figure, runtime.rounds)))


def _removed(scores: Json) -> float:
    return float(1 - scores["model"]["mean_mm"] / scores["skinning"]["mean_mm"])


def runtime_targets(runtime: Runtime) -> list[Target]:
    def over_reference(model: str, ours: str, theirs: str) -> float | None:
        if not runtime.rounds[0]["reference"]:
            return None
        return _median(runtime, lambda each: each[model][ours] / each["reference"][theirs])

    crowd = runtime.crowd["crowd"]
    levels = [each["large"]["levels"] for each in runtime.rounds]
    timed = [("600 kB: `deform_us` over the reference skinning's",
              over_reference("large", "deform_us", "skin_us"), 0.5),
             ("`supple_skin` over the reference skinning", over_reference("large", "skin_us", "skin_us"), 1),
             ("300 kB: `deform_us` over the reference's 1.5 MB of morphs",
              over_reference("small", "deform_us", "morphs_us"), 0.5),
             ("In a batch, over single calls", crowd["batch_us"] / crowd["single_us"], 0.7),
             ("The lowest level over the highest",
              statistics.median(each[-1]["deform_us"] / each[0]["deform_us"] for each in levels), 0.3333)]
    return [*(Target(name, value, "at most", limit, timed=True) for name, value, limit in timed),
            Target("A batch on two threads, times as fast", crowd["batch_us"] / crowd["threaded_us"], "at least", 1.7,
                   timed=True),
            Target("Normals from the true cache's, °", runtime.normals_degrees, "at most", 1),
            Target("A quarter of the mesh: improvement kept, %", 100 * _removed(runtime.lower) / _removed(runtime.full),
                   "at least", 85)]


def runtime_markdown(runtime: Runtime, command: str) -> str:
    def row(name: str, figure: Callable[[Json], Any], form: str = ".1f") -> list[str]:
        return [name, *(format(statistics.median(figure(each[model]) for each in runtime.rounds), form)
                        for model in ("large", "small"))]

    def stage(name: str, key: str) -> list[str]:
        return row(name, lambda timed: timed["stages"][key])

    def level(index: int) -> list[list[str]]:
        return [row(f"Level {index}", lambda timed: timed["levels"][index]["deform_us"]),
                row(f"Level {index}: mean loss, mm", lambda timed: timed["levels"][index]["mean_loss_mm"], ".2f")]

    crowd, memory = runtime.crowd["crowd"], runtime.crowd["memory"]
    reference = runtime.rounds[0]["reference"] and (
        f" The reference kernels take {_median(runtime, lambda each: each['reference']['skin_us']):.1f} µs to skin, "
        f"and {_median(runtime, lambda each: each['reference']['morphs_us']):.1f} µs for 1.5 MB of morphs.")
    rows = [row("`supple_evaluate`", lambda timed: timed["deform_us"]), stage("`supple_drive`", "drive_us"),
            stage("`supple_decode`", "decode_us"), stage("`supple_evaluate_changes`, standing still", "still_us"),
            row("`supple_skin`, with deltas", lambda timed: timed["skin_us"]), stage("`supple_shade`", "shade_us"),
            stage("`supple_deform`, with normals and tangents", "fused_us"), stage("`supple_find_bounds`", "bounds_us"),
            *level(1), *level(2), *level(3)]
    return "\n\n".join([
        table("The runtime", ["µs, on one thread", "600 kB", "300 kB"], rows,
              f"Measured by `{command}` on `body`, with {runtime.crowd['instruction_set']}.{reference or ''}"),
        f"In a crowd of 1,000 with the 600 kB model and reused buffers, each character takes "
        f"{crowd['single_us']:.1f} µs singly, {crowd['batch_us']:.1f} in a batch, "
        f"and {crowd['threaded_us']:.1f} in a batch on two threads. With a "
        f"buffer each it takes {runtime.crowd['deform_us']:.1f}, and with nothing in the caches "
        f"{runtime.crowd['cold_us']:.0f}. The model takes {memory['model_bytes'] / 1000:.0f} kB in memory, an instance "
        f"{memory['instance_bytes'] / 1000:.0f} kB, and model and mesh "
        f"{memory['gpu_model_bytes'] / 1000:,.0f} kB on a GPU. "
        f"Decimated by Blender to {runtime.lower['vertices']:,} vertices, it takes "
        f"{runtime.lower['bytes'] / 1000:.0f} kB and removes {_removed(runtime.lower):.1%} of skinning's mean error, "
        f"against {_removed(runtime.full):.1%} on the whole mesh.",
        targets_table(runtime_targets(runtime))])
