"""Imports an FBX file of one mesh and writes its frames as PC2, in Blender's metres with Z up.

blender -b --python-exit-code 1 -P blender_bake.py -- IN.fbx OUT.pc2 START_SECONDS FRAME_COUNT
"""

import struct
import sys

import bpy


def main(source: str, target: str, start_seconds: float, frame_count: int) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.fbx(filepath=source, anim_offset=0)
    scene = bpy.context.scene
    (mesh,) = [item for item in scene.objects if item.type == "MESH"]
    first_frame = round(start_seconds * scene.render.fps / scene.render.fps_base)
    with open(target, "wb") as file:
        file.write(struct.pack("<12siiffi", b"POINTCACHE2", 1, len(mesh.data.vertices), first_frame, 1, frame_count))
        for frame in range(first_frame, first_frame + frame_count):
            scene.frame_set(frame)
            posed = mesh.evaluated_get(bpy.context.evaluated_depsgraph_get())
            for vertex in posed.data.vertices:
                file.write(struct.pack("<3f", *(posed.matrix_world @ vertex.co)))


if __name__ == "__main__":
    arguments = sys.argv[-4:]
    main(arguments[0], arguments[1], float(arguments[2]), int(arguments[3]))
