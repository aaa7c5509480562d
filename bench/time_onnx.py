"""Prints each ONNX file's median time in microseconds, on one thread, as the yardstick's baseline.py takes it."""
import json
import statistics
import sys
import time
from pathlib import Path

import numpy as np
import onnxruntime


def median_us(path: Path) -> float:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(path, options)
    poses = np.random.default_rng(0).uniform(-1, 1, (300, *session.get_inputs()[0].shape)).astype(np.float32)
    times = []
    for pose in poses:
        start = time.perf_counter()
        session.run(None, {"pose": pose})
        times.append(time.perf_counter() - start)
    return statistics.median(times) * 1e6


if __name__ == "__main__":
    print(json.dumps({path.stem: median_us(path) for path in map(Path, sys.argv[1:])}))
