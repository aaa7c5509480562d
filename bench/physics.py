"""The physics model: the skirt, the four examples under stress, and the same bits on every processor."""
import json
import sys
from dataclasses import dataclass
from pathlib import Path

from . import places, skirt
from .places import ROOT, SKIRT, WORK
from .processes import Json, run
from .product import supple
from .report import table, targets_table
from .targets import Target

FOLDER = WORK / "physics"
# Each one's kind of animation file, and any options.
EXAMPLES = {"flag": [".csv"], "sheet": [".csv", "--count", "100000"], "cape": [".fbx"], "jiggle": [".fbx"]}
POSE_DRIVEN = ("default", "global")


@dataclass(frozen=True)
class Example:
    demo: Json
    solver_ms: float  # CPU, for a frame
    deform_us: float
    stress: Json


@dataclass(frozen=True)
class Physics:
    skirt: skirt.Skirt
    examples: dict[str, Example]
    posed_sheet_mm: dict[str, float]  # by kind


def _clip(name: str, role: str) -> list[str | Path]:
    folder = FOLDER / name
    return ["--rig", folder / "rig.fbx", "--clip", folder / (role + EXAMPLES[name][0]), folder / f"{role}.abc"]


def _model(name: str) -> Path:
    return FOLDER / name / f"{name}.supple"


def _example(name: str) -> Example:
    folder, (extension, *options) = FOLDER / name, EXAMPLES[name]
    demo, _ = supple("demo", "--example", name, *options, "-o", folder)
    played: list[str | Path] = ["--rig", folder / "rig.fbx", "--anim", folder / f"test{extension}"]
    solver: list[str] = demo["solver_options"]
    solved, cost = supple("simulate", *played, *solver, "--threads", "1", "--fresh",
                          "-o", folder / "timed.abc")
    timed, _ = supple("bench", _model(name), *played)
    stress, _ = supple("stress", _model(name), *_clip(name, "train"))
    return Example(demo, 1000 * cost.cpu_s / solved["frames"], timed["deform_us"], stress)


def _posed_sheet(kind: str) -> float:
    model = FOLDER / f"sheet-{kind}.supple"
    supple("train", *_clip("sheet", "train"), "--model", kind, "--no-run-folder", "-o", model)
    return float(supple("eval", model, *_clip("sheet", "test"))[0]["model"]["mean_mm"])


def _draw(name: str, rig: Path, take: Path, truth: Path, model: Path) -> None:
    mesh, true_points, played = FOLDER / "mesh.obj", FOLDER / "true.pc2", FOLDER / "played.pc2"
    supple("bake", "--rig", rig, "--anim", take, "--frames", "0:0", "-o", mesh)
    supple("convert", truth, "-o", true_points)
    like: list[str | Path] = ["--like", truth] if name == "skirt" else []
    supple("bake", model, "--rig", rig, "--anim", take, *like, "-o", played)
    run([sys.executable, "-B", Path(__file__).with_name("draw_takes.py"), name, mesh, true_points, played,
         FOLDER / f"{name}.png"])


def measure_physics(baselines: str) -> Physics:
    places.require_yardstick()
    physics = Physics(skirt.measure_skirt(baselines), {name: _example(name) for name in EXAMPLES},
                      {kind: _posed_sheet(kind) for kind in POSE_DRIVEN})
    (FOLDER / "results.json").write_text(json.dumps(physics, default=vars, indent=1))
    run([ROOT / "tests" / "processors" / "lockstep.sh", skirt.MODEL])
    take = max(SKIRT.glob("test_*.pc2"), key=lambda cache: cache.stat().st_size)
    _draw("skirt", skirt.RIG, take.with_suffix(".fbx"), take, skirt.MODEL)
    for name, (extension, *_) in EXAMPLES.items():
        _draw(name, FOLDER / name / "rig.fbx", FOLDER / name / f"test{extension}", FOLDER / name / "test.abc",
              _model(name))
    return physics


def physics_targets(physics: Physics) -> list[Target]:
    def worst(figure: str) -> float:
        return float(max(example.stress[figure] for example in physics.examples.values()))

    sheet_mm = physics.examples["sheet"].demo["model"]["mean_mm"]
    return [*skirt.skirt_targets(physics.skirt),
            Target("`sheet`: error over the best pose-driven model's", sheet_mm / min(physics.posed_sheet_mm.values()),
                   "at most", 0.5),
            Target("Stress: frames that are not finite", worst("frames_not_finite"), "at most", 0),
            Target("Stress: any vertex's reach over its own in training", worst("vertex_reach"), "at most", 1.5),
            Target("Stress: speed left after five seconds, %", 100 * worst("speed_left"), "below", 2),
            Target("Gap between 30, 60 and 144 Hz, % of the range", 100 * worst("rate_gap"), "at most", 2),
            Target("Examples that a restored state does not replay exactly",
                   sum(not example.stress["replays_exactly"] for example in physics.examples.values()), "at most", 0)]


def physics_markdown(physics: Physics, command: str) -> str:
    def row(name: str, run: Example) -> list[str]:
        demo = run.demo
        return [f"`{name}`", f"{demo['vertices']:,}", f"{demo['bytes'] / 1000:,.0f}",
                *(f"{demo[key]['mean_mm']:.1f}" for key in ("skinning", "model")),
                f"{demo['motion']['motion_kept']:.2f}", f"{run.deform_us:.1f}", f"{run.solver_ms:.1f}",
                f"{1000 * run.solver_ms / run.deform_us:,.0f}"]

    stress = [[f"`{name}`", f"{run.stress['frames_outside'] / run.stress['frames']:.0%}", f"{run.stress['reach']:.2f}",
               f"{run.stress['vertex_reach']:.2f}", f"{run.stress['speed_left']:.2%}", f"{run.stress['rate_gap']:.2%}"]
              for name, run in physics.examples.items()]
    posed = " and ".join(f"`{kind}` {mm:.1f} mm" for kind, mm in physics.posed_sheet_mm.items())
    return "\n\n".join([
        skirt.skirt_markdown(physics.skirt, command),
        table("The physics examples", ["Example", "Vertices", "kB", "Skinning, mm", "Model, mm", "Motion kept",
                                       "Model, µs", "Our solver, ms", "Times as fast"],
              [row(name, run) for name, run in physics.examples.items()],
              f"Mean errors of one free rollout of 1,000 unseen frames. `sheet` trains on 100,000 frames; from the "
              f"same, the pose-driven kinds err by: {posed}."),
        table("The examples under stress", ["Example", "Frames outside training", "Reach", "Reach of one vertex",
                                            "Speed left", "Gap between rates"], stress,
              "By [`supple stress`](physics.md#stress) with its defaults: 100,000 frames at three times the speed."),
        targets_table(physics_targets(physics))])
