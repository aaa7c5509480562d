"""How much of a skirt is inside the legs, by winding numbers, which share nothing with the solver's contacts.

    score_skirt.py BODY_SET SKIRT_SET EVERY BODY.pc2 SKIRT.pc2

Both caches are in centimetres. The skirt is sampled at its vertices and the centres of its triangles, in every EVERYth
frame. Those of the waistband are counted apart: it is pinned to the pelvis, wherever the thighs go.
"""
import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import cKDTree

Array = NDArray[Any]
CLEARLY_OUTSIDE_CM = 0.3
PINNED_VERTICES = 96
LEGS = ("thigh", "calf")


def read_pc2(file: str) -> Array:
    return np.fromfile(file, np.float32, offset=32).reshape(-1, np.fromfile(file, np.int32, 1, offset=16)[0], 3)


def winding_number(point: Array, corners: Array) -> float:
    a, b, c = np.moveaxis(corners - point, 1, 0)
    la, lb, lc = (np.linalg.norm(side, axis=1) for side in (a, b, c))
    below = la * lb * lc + (a * b).sum(1) * lc + (b * c).sum(1) * la + (c * a).sum(1) * lb
    return float(np.arctan2((a * np.cross(b, c)).sum(1), below).sum() / (2 * np.pi))


def depths_cm(samples: Array, body: Array, worn: Array, is_leg: Array) -> dict[int, float]:
    """Only samples that are near or under a leg's skin are worth the winding number."""
    corners, used = body[worn], np.unique(worn)
    normals = np.zeros_like(body)
    np.add.at(normals, worn, np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, None])
    nearest = used[cKDTree(body[used]).query(samples)[1]]
    heights = ((samples - body[nearest]) * normals[nearest]).sum(1) / np.linalg.norm(normals[nearest], axis=1)
    suspects = np.flatnonzero(is_leg[nearest] & (heights < CLEARLY_OUTSIDE_CM))
    return {index: abs(heights[index]) for index in suspects if winding_number(samples[index], corners) > 0.5}


def main() -> None:
    body_set, skirt_set, every, body_cache, skirt_cache = sys.argv[1:]
    rig, faces = np.load(Path(body_set) / "rig.npz"), np.load(Path(skirt_set) / "rig.npz")["triangles"]
    is_leg, is_worn = (np.array([name.startswith(names) for name in rig["bones"]])[rig["weights"].argmax(1)]
                       for names in (LEGS, (*LEGS, "pelvis", "spine")))
    worn = rig["triangles"][is_worn[rig["triangles"]].all(1)]
    skirts = read_pc2(skirt_cache)[::int(every)]
    is_pinned = np.concatenate([np.arange(skirts.shape[1]), faces.min(1)]) < PINNED_VERTICES
    free: list[float] = []
    pinned: list[float] = []
    for body, skirt in zip(read_pc2(body_cache)[::int(every)], skirts):
        for index, depth in depths_cm(np.concatenate([skirt, skirt[faces].mean(1)]), body, worn, is_leg).items():
            (pinned if is_pinned[index] else free).append(depth)
    print(json.dumps({"samples": len(skirts) * int((~is_pinned).sum()), "inside": len(free),
                      "deepest_mm": 10 * max(free, default=0), "pinned_inside": len(pinned)}))


if __name__ == "__main__":
    main()
