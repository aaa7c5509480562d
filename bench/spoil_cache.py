"""Copies a PC2 cache of the body set as a careless export would have it, or copies a bake like that one back."""
import argparse
import struct
from pathlib import Path

import numpy as np

HEADER = struct.Struct("<12siiffi")
FEET = np.float32(0.3048)
FRAMES_LATE = 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("target", type=Path)
    parser.add_argument("--undo", action="store_true", help="all but the delay, which a bake does not have")
    arguments = parser.parse_args()
    with arguments.source.open("rb") as file:
        header = file.read(HEADER.size)
    _, _, points, _, _, count = HEADER.unpack(header)
    frames = np.memmap(arguments.source, np.float32, "r", HEADER.size, (count, points, 3))
    order = np.random.default_rng(0).permutation(points)
    way_back = np.argsort(order)
    with arguments.target.open("wb") as file:
        file.write(header)
        for frame in range(count):
            if arguments.undo:
                copy = frames[frame].take(way_back, axis=0)[:, [1, 2, 0]] * FEET
            else:
                # The count of frames stays, and so gives no hint. Z, which was up, becomes X.
                copy = frames[max(frame - FRAMES_LATE, 0)].take(order, axis=0)[:, [2, 0, 1]] / FEET
            file.write(copy.tobytes())


if __name__ == "__main__":
    main()
