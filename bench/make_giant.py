"""Writes a many-armed character of any size: STEM.glb, skinned and in random poses, and STEM.pc2, its deformation."""
import argparse
import json
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

ARMS, JOINTS = 6, 8  # of an arm
BONE_METRES, RADIUS_METRES, SWELL_METRES = 0.2, 0.06, 0.008
MOST_RADIANS = 0.4
SHAPES = 3  # of each stretch between two joints
BATCH_BYTES = 200e6
GLTF_NUMBERS = {"<f4": 5126, "<u4": 5125, "<u2": 5123}


@dataclass(frozen=True)
class Giant:
    """Joint 0 is the root. Vertices come ring after ring, and a stretch of them blends one joint with the next."""
    parents: list[int]
    joints: Array  # their places at rest
    rest: Array
    triangles: Array
    bones: Array  # two for each vertex
    weights: Array
    shapes: Array  # SHAPES x vertices x 3


def make_giant(vertex_count: int) -> Giant:
    sides = max(4, round((vertex_count / ARMS / 4) ** 0.5))
    parents, joints, parts = [-1], [np.zeros(3)], []
    for arm, vertices in enumerate(np.array_split(np.arange(vertex_count), ARMS)):
        angle = 2 * np.pi * arm / ARMS
        outwards, across = np.array([np.cos(angle), 0, np.sin(angle)]), np.array([-np.sin(angle), 0, np.cos(angle)])
        chain = np.array([0, *range(len(parents), len(parents) + JOINTS)])
        parents += chain[:-1].tolist()
        joints += [outwards * BONE_METRES * (joint + 1) for joint in range(JOINTS)]

        ring, side = np.divmod(np.arange(len(vertices)), sides)
        stretch, share = np.divmod(ring / (ring[-1] + 1) * JOINTS, 1)
        around = 2 * np.pi * side / sides
        normal = np.outer(np.cos(around), across) + np.outer(np.sin(around), (0, 1, 0))
        swells = np.array([np.cos(around), np.sin(around), np.cos(3 * around)]) * np.sin(np.pi * share) ** 2
        beside = vertices - side + (side + 1) % sides
        quads = np.stack([vertices, beside, beside + sides, vertices + sides], axis=1)
        quads = quads[quads.max(axis=1) <= vertices[-1]]
        parts.append((np.outer((stretch + share + 0.5) * BONE_METRES, outwards) + RADIUS_METRES * normal,
                      quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3), chain[stretch.astype(int)[:, None] + [0, 1]],
                      np.stack([1 - share, share], axis=1), SWELL_METRES * swells.T[:, :, None] * normal[:, None]))
    rest, triangles, bones, weights, shapes = map(np.concatenate, zip(*parts))
    return Giant(parents, np.array(joints), rest, triangles, bones, weights, shapes.transpose(1, 0, 2))


def random_turns(frame_count: int, joint_count: int) -> Array:
    """Unit quaternions, as x, y, z, w. The first frame is at rest."""
    halves = np.random.default_rng(1).uniform(-MOST_RADIANS / 2, MOST_RADIANS / 2, (frame_count, joint_count, 3))
    halves[0] = 0
    turns: Array = np.concatenate([halves, np.sqrt(1 - (halves ** 2).sum(axis=2, keepdims=True))], axis=2)
    return turns.astype(np.float32)


def skinning_matrices(giant: Giant, turns: Array) -> Array:
    """Frames x joints x 3 x 4."""
    cross = np.cross(np.eye(3), turns[:, :, None, :3].astype(float))
    rotations = np.eye(3) + 2 * turns[:, :, 3, None, None] * cross + 2 * cross @ cross
    matrices = np.tile(np.eye(4), (*turns.shape[:2], 1, 1))
    for joint, (parent, place) in enumerate(zip(giant.parents, giant.joints)):
        matrices[:, joint, :3, :3] = rotations[:, joint]
        matrices[:, joint, :3, 3] = place - rotations[:, joint] @ place
        if parent >= 0:
            matrices[:, joint] = matrices[:, parent] @ matrices[:, joint]
    return matrices[:, :, :3]


def write_glb(path: Path, giant: Giant, turns: Array) -> None:
    chunks: list[bytes] = []
    views: list[dict[str, int]] = []
    accessors: list[dict[str, Any]] = []

    def add(values: Array, kind: str, number: str = "<f4") -> int:
        stored = values.astype(number)
        views.append({"buffer": 0, "byteOffset": sum(map(len, chunks)), "byteLength": stored.nbytes})
        chunks.append(stored.tobytes())
        rows = stored.reshape(len(stored), -1)
        accessors.append({"bufferView": len(views) - 1, "componentType": GLTF_NUMBERS[number], "type": kind,
                          "count": len(stored), "min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()})
        return len(accessors) - 1

    joints = range(len(giant.parents))
    nodes: list[dict[str, Any]] = []
    for joint, parent in enumerate(giant.parents):
        offset = giant.joints[joint] - giant.joints[max(parent, 0)]
        nodes.append({"name": f"joint{joint}", "translation": offset.tolist()})
        if parent >= 0:
            nodes[parent].setdefault("children", []).append(joint)
    unbind = np.tile(np.eye(4), (len(joints), 1, 1))
    unbind[:, 3, :3] = -giant.joints
    attributes = {"POSITION": add(giant.rest, "VEC3"),
                  "JOINTS_0": add(np.pad(giant.bones, ((0, 0), (0, 2))), "VEC4", "<u2"),
                  "WEIGHTS_0": add(np.pad(giant.weights, ((0, 0), (0, 2))), "VEC4")}
    corners = add(giant.triangles.ravel(), "SCALAR", "<u4")
    times = add(np.arange(len(turns)) / 30, "SCALAR")
    document = {
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0, len(nodes)]}],
        "nodes": [*nodes, {"name": "giant", "mesh": 0, "skin": 0}],
        "meshes": [{"primitives": [{"attributes": attributes, "indices": corners}]}],
        "skins": [{"joints": list(joints), "inverseBindMatrices": add(unbind, "MAT4")}],
        "animations": [{
            "samplers": [{"input": times, "output": add(turns[:, joint], "VEC4")} for joint in joints],
            "channels": [{"sampler": joint, "target": {"node": joint, "path": "rotation"}} for joint in joints]}],
        "accessors": accessors, "bufferViews": views, "buffers": [{"byteLength": sum(map(len, chunks))}]}
    text, data = json.dumps(document).encode(), b"".join(chunks)
    text += b" " * (-len(text) % 4)
    path.write_bytes(struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(data), len(text), b"JSON") + text
                     + struct.pack("<I4s", len(data), b"BIN") + data)


def strengths(turns: Array, pair: Array) -> Array:
    """Of a stretch's shapes in each frame: no linear function of its two joints, and none of the root."""
    above, own = (turns[:, joint, :3] * (2 / MOST_RADIANS if joint > 0 else 0) for joint in pair)
    x, y, z = own.T
    return np.stack([np.maximum(x, 0), y * z, np.sin(2 * z) * (1 + above[:, 1]) / 2], axis=1)


def write_cache(path: Path, giant: Giant, turns: Array) -> None:
    """A stretch's points are linear in its two matrices times its strengths, so a batch of frames is one product."""
    matrices = skinning_matrices(giant, turns)
    vertex_count = len(giant.rest)
    _, starts = np.unique(giant.bones[:, 1], return_index=True)
    stretches = []
    for part in map(slice, starts, [*starts[1:], vertex_count]):
        pair = giant.bones[part.start]
        rows = np.hstack([giant.rest[part], np.ones((part.stop - part.start, 1)), *giant.shapes[:, part]])
        by_vertex = np.hstack([rows * giant.weights[part, side, None] for side in (0, 1)]).astype(np.float32)
        by_frame = np.concatenate([block for joint in pair for block in (
            matrices[:, joint], *(matrices[:, joint, :, :3] * strength[:, None, None]
                                  for strength in strengths(turns, pair).T))], axis=2)
        stretches.append((part, by_frame.transpose(0, 2, 1).reshape(len(turns), -1).astype(np.float32),
                          np.kron(by_vertex.T, np.eye(3, dtype=np.float32))))
    batch = np.empty((max(1, int(BATCH_BYTES / 12 / vertex_count)), 3 * vertex_count), np.float32)
    with path.open("wb") as file:
        file.write(struct.pack("<12siiffi", b"POINTCACHE2", 1, vertex_count, 0, 1, len(turns)))
        for first in range(0, len(turns), len(batch)):
            frames = batch[:len(turns) - first]
            for part, by_frame, by_vertex in stretches:
                frames[:, 3 * part.start:3 * part.stop] = by_frame[first:first + len(frames)] @ by_vertex
            file.write(frames.data)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stem", type=Path)
    parser.add_argument("vertices", type=int)
    parser.add_argument("frames", type=int)
    arguments = parser.parse_args()
    giant = make_giant(arguments.vertices)
    turns = random_turns(arguments.frames, len(giant.parents))
    write_glb(arguments.stem.with_suffix(".glb"), giant, turns)
    write_cache(arguments.stem.with_suffix(".pc2"), giant, turns)


if __name__ == "__main__":
    main()
