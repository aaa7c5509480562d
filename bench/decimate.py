"""Runs in Blender, after `--`: YARDSTICK CACHE.pc2 OUT.fbx OUT.pc2.

Decimates the body set's rig to a quarter. Each vertex's truth is that of the nearest point of the full mesh.
"""
import importlib
import sys

import bpy
import numpy as np
from mathutils import Vector
from mathutils.bvhtree import BVHTree
from mathutils.interpolate import poly_3d_calc


def main() -> None:
    yardstick, cache, rig, truth = sys.argv[sys.argv.index("--") + 1:]
    sys.dont_write_bytecode = True
    sys.path.insert(0, yardstick)
    character = importlib.import_module("character")
    character.empty_scene()
    source = character.Source()
    armature = character.make_armature(source)
    weights = character.skin_weights(source, "body", armature, character.GAME_INFLUENCES)
    character.make_mesh(source, "body", "body", armature, weights)
    body = bpy.context.view_layer.objects.active = bpy.data.objects["body"]
    body.data.calc_loop_triangles()
    points = [vertex.co.copy() for vertex in body.data.vertices]
    triangles = [tuple(triangle.vertices) for triangle in body.data.loop_triangles]
    tree = BVHTree.FromPolygons(points, triangles)

    body.modifiers.new("lower", "DECIMATE").ratio = 0.25
    bpy.ops.object.modifier_move_to_index(modifier="lower", index=0)
    bpy.ops.object.modifier_apply(modifier="lower")
    bpy.ops.object.vertex_group_limit_total(limit=character.GAME_INFLUENCES)
    bpy.ops.object.vertex_group_normalize_all(lock_active=False)
    importlib.import_module("export").write_fbx(rig, [armature, body], animated=False)

    corners, shares, lifts = [], [], []
    for vertex in body.data.vertices:
        nearest, normal, index, _ = tree.find_nearest(vertex.co)
        corners.append(triangles[index])
        shares.append(poly_3d_calc([points[corner] for corner in triangles[index]], nearest))
        lifts.append(Vector(vertex.co - nearest).dot(normal))
    header = np.fromfile(cache, "<i4", 8)
    around = np.fromfile(cache, "<f4", offset=32).reshape(-1, len(points), 3)[:, np.array(corners)]
    normals = np.cross(around[:, :, 1] - around[:, :, 0], around[:, :, 2] - around[:, :, 0])
    normals /= np.maximum(np.linalg.norm(normals, axis=2, keepdims=True), 1e-20)
    frames = np.einsum("fvck,vc->fvk", around, np.array(shares)) + normals * np.array(lifts)[:, None]
    header[4] = len(corners)
    with open(truth, "wb") as file:
        file.write(header.tobytes() + frames.astype("<f4").tobytes())


if __name__ == "__main__":
    main()
