"""Runs in Blender, after `--`: YARDSTICK OUT.glb. Exports the body set's rig with the glTF add-on's own defaults."""
import importlib
import sys

import bpy
import numpy as np


def main() -> None:
    yardstick, target = sys.argv[sys.argv.index("--") + 1:]
    sys.dont_write_bytecode = True
    sys.path.insert(0, yardstick)
    character = importlib.import_module("character")
    # The add-on of Blender 3.4 uses a name that NumPy has dropped.
    vars(np).setdefault("bool", bool)
    character.empty_scene()
    source = character.Source()
    armature = character.make_armature(source)
    weights = character.skin_weights(source, "body", armature, character.GAME_INFLUENCES)
    character.make_mesh(source, "body", "body", armature, weights)
    bpy.ops.export_scene.gltf(filepath=target, export_format="GLB")


if __name__ == "__main__":
    main()
