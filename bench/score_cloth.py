"""Scores two bakes of a model of the `drapes` set with the yardstick's own functions, and prints JSON.

    python3 score_cloth.py YARDSTICK SET POSES.pc2 TAKE.pc2
"""
import importlib
import json
import sys
from pathlib import Path

import numpy as np


def main(yardstick: Path, folder: Path, poses: Path, take: Path) -> None:
    sys.path.insert(0, str(yardstick))
    scorer = importlib.import_module("score_motion")
    truth, rig = scorer.read_pc2(folder / "test_poses.pc2"), dict(np.load(folder / "rig.npz"))
    # The bakes are in the rig file's centimetres with Y up, and the truth is in metres with Z up.
    baked, moving = (scorer.read_pc2(path)[..., [0, 2, 1]] * [0.01, -0.01, 0.01] for path in (poses, take))
    figures = scorer.motion_summary([truth], [baked], rig)
    steps_mm = np.linalg.norm(np.diff(moving, axis=0), axis=2) * 1000
    print(json.dumps({"mean_mm": figures["mean_mm"], "normal_deg": figures["normal_deg"],
                      "largest_step_mm": float(steps_mm.max()), "mean_step_mm": float(steps_mm.mean())}))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
