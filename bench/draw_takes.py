"""Draws a solver's take above a model's, at evenly spaced moments.

    python3 draw_takes.py NAME MESH.obj TRUE.pc2 PLAYED.pc2 OUT.png
"""
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.collections import PolyCollection
from numpy.typing import NDArray
from PIL import Image

Points = NDArray[np.float64]
COLUMNS, FRAMES_A_SECOND = 8, 30
# Degrees about the vertical, and down.
VIEWS = {"skirt": (60, 12), "flag": (15, 8), "sheet": (-55, 10), "cape": (120, 10), "jiggle": (25, 5)}
COLOURS = {"Solver": (0.93, 0.62, 0.35), "Model": (0.42, 0.68, 0.95)}
LIGHT = np.array([-0.45, 0.45, 0.77])


def read_pc2(path: Path) -> Points:
    vertices = int(np.fromfile(path, "<i4", 1, offset=16)[0])
    return np.fromfile(path, "<f4", offset=32).reshape(-1, vertices, 3).astype(np.float64)


def read_triangles(path: Path) -> NDArray[np.int64]:
    faces = [[int(corner.split("/")[0]) - 1 for corner in line.split()[1:]]
             for line in path.read_text().splitlines() if line.startswith("f ")]
    return np.array([(face[0], second, third) for face in faces for second, third in zip(face[1:], face[2:])])


def to_view(name: str) -> Points:
    around, down = np.radians(VIEWS[name])
    turn = np.array([[np.cos(around), 0, np.sin(around)], [0, 1, 0], [-np.sin(around), 0, np.cos(around)]])
    tilt = np.array([[1, 0, 0], [0, np.cos(down), -np.sin(down)], [0, np.sin(down), np.cos(down)]])
    # The skirt's caches have Z up.
    upright = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]]) if name == "skirt" else np.eye(3)
    return np.asarray((tilt @ turn @ upright).T)


def shaded(corners: Points, colour: tuple[float, float, float]) -> PolyCollection:
    corners = corners[np.argsort(corners[:, :, 2].mean(axis=1))]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    light = np.abs(normals @ LIGHT) / np.maximum(np.linalg.norm(normals, axis=1), 1e-20)
    colours = np.outer(0.3 + 0.7 * light, colour)
    return PolyCollection(corners[:, :, :2], facecolors=colours, edgecolors=colours, linewidths=0.3)


def main(name: str, mesh: Path, truth: Path, played: Path, output: Path) -> None:
    takes = np.array([read_pc2(truth), read_pc2(played)])
    frames = np.arange(1, COLUMNS + 1) * (takes.shape[1] - 1) // COLUMNS
    shown = takes[:, frames] @ to_view(name)
    shown -= ((shown[0].min(axis=1) + shown[0].max(axis=1)) / 2)[:, None]
    width, height = np.abs(shown[..., :2]).max(axis=(0, 1, 2))
    triangles = read_triangles(mesh)
    figure, axes = plt.subplots(2, COLUMNS, figsize=(12, 0.4 + 3 * height / width), layout="constrained")
    for row, take, (label, colour) in zip(axes, shown, COLOURS.items()):
        row[0].set_ylabel(label)
        for cell, points in zip(row, take):
            cell.add_collection(shaded(points[triangles], colour))
            cell.set(xlim=(-width, width), ylim=(-height, height), aspect=1, xticks=[], yticks=[], frame_on=False)
    for cell, frame in zip(axes[0], frames):
        cell.set_title(f"{frame / FRAMES_A_SECOND:.1f} s", fontsize=10)
    figure.savefig(output, dpi=90)
    Image.open(output).convert("RGB").quantize(64).save(output, optimize=True)


if __name__ == "__main__":
    main(sys.argv[1], *map(Path, sys.argv[2:]))
