"""Prints the mean angle between the normals of `supple export` and those of the true cache's triangles.

    python3 score_normals.py REFERENCE.json TRUTH.pc2 RIG.npz
"""
import json
import sys
from pathlib import Path

import numpy as np


def main(reference: Path, truth: Path, rig: Path) -> None:
    frames = json.loads(reference.read_text())["frames"]
    triangles = np.load(rig)["triangles"]
    cache = np.fromfile(truth, "<f4", offset=32).reshape(-1, len(frames[0]["normals"]) // 3, 3).astype(np.float64)
    angles = []
    for index, frame in enumerate(frames):
        # The cache has Z up, and the rig Y.
        points = cache[index * len(cache) // len(frames)][:, [0, 2, 1]] * [1, 1, -1]
        first, second, third = points[triangles.T]
        true = np.zeros_like(points)
        for corners in triangles.T:
            np.add.at(true, corners, np.cross(second - first, third - first))
        found = np.reshape(frame["normals"], (-1, 3))
        angles.append(np.arctan2(np.linalg.norm(np.cross(found, true), axis=1), (found * true).sum(axis=1)))
    print(json.dumps({"mean_degrees": np.degrees(np.mean(angles))}))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
