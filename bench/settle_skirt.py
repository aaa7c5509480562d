"""Writes the `drapes` set: the yardstick's skirt, left to settle in each of many poses.

    blender -b -t 1 --python-exit-code 1 -P settle_skirt.py -- YARDSTICK OUT

Each pose starts from the same drape, so the cloth depends on the pose alone. The poses are single frames of captured
motion with the pelvis held upright; the test poses come from other takes than the training poses.
"""
import argparse
import importlib
import json
import runpy
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import bpy
import numpy as np
import numpy.typing as npt

Array = npt.NDArray[Any]

DRAPE_FRAMES, MOVE_FRAMES, HOLD_FRAMES = 200, 10, 20
# Long steps in thick air come to rest soonest, and soft cloth wrinkles.
SOLVER_STEPS, TIME_SCALE, AIR_DAMPING, BENDING_STIFFNESS = 4, 6, 3, 0.5
TAKE_FRAMES = 600


class Skirt:
    """The yardstick's own scene, with a solver that is tuned to come to rest."""

    def __init__(self, yardstick: Path, out: Path) -> None:
        with tempfile.TemporaryDirectory() as folder:
            # Asked for no take, the script builds its scene and writes only the rig.
            sys.argv = ["blender", "--", folder, "--simulate", "--takes", "none"]
            self.test_takes: set[str] = runpy.run_path(str(yardstick / "make_skirt.py"))["TEST_TAKES"]
            for name in ("rig.fbx", "rig.npz"):
                (out / name).write_bytes((Path(folder) / name).read_bytes())
        self.export = importlib.import_module("export")
        self.armature, self.mesh = bpy.data.objects["Armature"], bpy.data.objects["skirt"]
        self.bones: list[str] = [bone.name for bone in self.armature.data.bones]
        self.cloth = self.mesh.modifiers["cloth"]
        settings = self.cloth.settings
        settings.time_scale, settings.air_damping = TIME_SCALE, AIR_DAMPING
        settings.bending_stiffness = BENDING_STIFFNESS
        self.cloth.collision_settings.collision_quality = 1

    def simulate(self, rotations: Array) -> tuple[Array, float]:
        """The last frame, and how far its vertices moved on average since the one before, in millimetres."""
        self.export.key_poses(self.armature, rotations)
        self.cloth.point_cache.frame_start, self.cloth.point_cache.frame_end = 0, len(rotations)
        self.cloth.settings.quality = SOLVER_STEPS  # setting anything empties the solver's cache
        frames = []
        for frame in range(len(rotations)):
            bpy.context.scene.frame_set(frame)
            frames.append(self.export.positions(self.mesh))
        return frames[-1], float(np.linalg.norm(frames[-1] - frames[-2], axis=1).mean() * 1000)

    def drape(self) -> None:
        """Lets the skirt fall in the rest pose. Later runs start from there, with the springs of the cut cloth."""
        draped, _ = self.simulate(np.zeros((DRAPE_FRAMES, len(self.bones), 3)))
        start, cut = (self.mesh.shape_key_add(name=name, from_mix=False) for name in ("start", "cut"))
        start.data.foreach_set("co", draped.ravel())
        self.mesh.data.vertices.foreach_set("co", draped.ravel())
        cut.value = 0
        self.cloth.settings.rest_shape_key = cut

    def settle(self, pose: Array) -> tuple[Array, float]:
        ramp = np.minimum(np.arange(MOVE_FRAMES + HOLD_FRAMES + 1) / MOVE_FRAMES, 1)
        return self.simulate(pose * (ramp * ramp * (3 - 2 * ramp))[:, None, None])

    def stop_solver(self) -> None:
        self.mesh.modifiers.remove(self.cloth)
        self.mesh.shape_key_clear()

    def write(self, stem: Path, poses: Array, shapes: list[Array]) -> None:
        def place(frame: int) -> None:
            self.mesh.data.vertices.foreach_set("co", shapes[frame].ravel())
            self.mesh.data.update()

        # Gravity does not care which way the character faces, and a model must not either.
        up = np.array(self.armature.data.bones["pelvis"].matrix_local)[2, :3]
        poses = poses.copy()
        poses[:, self.bones.index("pelvis")] = np.sin(np.arange(len(poses)))[:, None] * up
        self.export.key_poses(self.armature, poses)
        self.export.write_clip(stem, self.armature, self.mesh, poses, place)

    def write_animation(self, path: Path, poses: Array) -> None:
        self.export.key_poses(self.armature, poses)
        self.export.write_fbx(path, [self.armature], animated=True)


def leg_motion(bones: list[str]) -> dict[str, Array]:
    """Each captured take, with only the bones that reach the skirt left moving."""
    legs = np.array([name.startswith(("thigh", "calf")) for name in bones])[:, None]
    return {name: rotations * legs for name, rotations, _ in importlib.import_module("motion").captured_clips(bones)}


def evenly(takes: list[Array], count: int) -> Array:
    poses = np.concatenate(takes)
    chosen: Array = poses[np.linspace(0, len(poses) - 1, count).astype(int)]
    return chosen


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("yardstick", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--poses", type=int, nargs=2, default=(380, 70), metavar=("TRAIN", "TEST"))
    arguments = parser.parse_args(sys.argv[sys.argv.index("--") + 1:])
    out: Path = arguments.out
    out.mkdir(parents=True, exist_ok=True)

    skirt = Skirt(arguments.yardstick, out)
    takes = leg_motion(skirt.bones)
    tests = [poses for name, poses in takes.items() if name in skirt.test_takes]
    others = [poses for name, poses in takes.items() if name not in skirt.test_takes]
    clips = {"train": evenly(others, arguments.poses[0]), "test_poses": evenly(tests, arguments.poses[1])}
    clips["train"][0] = 0

    skirt.drape()
    start = time.process_time()
    settled = {name: [skirt.settle(pose) for pose in poses] for name, poses in clips.items()}
    cpu_s = time.process_time() - start
    skirt.stop_solver()
    for name, poses in clips.items():
        skirt.write(out / name, poses, [shape for shape, _ in settled[name]])
    skirt.write_animation(out / "test_take.fbx", max(tests, key=len)[:TAKE_FRAMES])
    last_steps = [step for results in settled.values() for _, step in results]
    facts = {"last_step_mean_mm": float(np.mean(last_steps)), "last_step_max_mm": max(last_steps), "cpu_s": cpu_s}
    (out / "complete").write_text(json.dumps(facts))


if __name__ == "__main__":
    main()
