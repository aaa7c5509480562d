"""Imports an FBX or GLB file, and writes how far each bone has turned from its rest in each frame.

blender -b --python-exit-code 1 -P blender_joints.py -- IN OUT.csv FRAME_COUNT

The columns are NAME.w, NAME.x, NAME.y and NAME.z: a quaternion in Blender's world, which has Z up.
"""

import sys

import bpy
import numpy


def main(source: str, target: str, frame_count: int) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    if source.endswith(".glb"):
        setattr(numpy, "bool", bool)  # Blender 3.4's importer still uses it
        scene.render.fps = 30
        bpy.ops.import_scene.gltf(filepath=source)
    else:
        bpy.ops.import_scene.fbx(filepath=source, anim_offset=0)
    (armature,) = [item for item in scene.objects if item.type == "ARMATURE"]
    bones = armature.pose.bones
    with open(target, "w") as file:
        print(*(f"{bone.name}.{part}" for bone in bones for part in "wxyz"), sep=",", file=file)
        for frame in range(frame_count):
            scene.frame_set(frame)
            world = armature.matrix_world
            turns = [(world @ bone.matrix @ (world @ bone.bone.matrix_local).inverted()).to_quaternion()
                     for bone in bones]
            print(*(part for turn in turns for part in turn), sep=",", file=file)


if __name__ == "__main__":
    arguments = sys.argv[-3:]
    main(arguments[0], arguments[1], int(arguments[2]))
