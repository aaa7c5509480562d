"""Trains on a generated cache that is far larger than the memory allowed, and on a tenth of its frames and vertices."""
import shutil
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from .places import SUPPLE, WORK
from .processes import BenchError, Cost, run, run_json
from .report import table, targets_table
from .targets import Target

VERTICES, FRAMES = 200_000, 12_500
LEAST_VERTICES, LEAST_FRAMES = 5000, 200
MEMORY_CAP_BYTES = 4_000_000_000
SPARE_DISK_BYTES = 2_000_000_000
VERTEX_BYTES = 12


@dataclass(frozen=True)
class Size:
    vertices: int
    frames: int
    cost: Cost
    skinning_mm: float  # on the validation frames
    model_mm: float

    @property
    def cache_gb(self) -> float:
        return self.vertices * self.frames * VERTEX_BYTES / 1e9


@dataclass(frozen=True)
class Scale:
    wanted_gb: float
    full: Size
    fewer_frames: Size
    fewer_vertices: Size


def _train(vertices: int, frames: int) -> Size:
    with tempfile.TemporaryDirectory(dir=WORK) as folder:
        stem = Path(folder) / "giant"
        rig = stem.with_suffix(".glb")
        run([sys.executable, "-B", Path(__file__).with_name("make_giant.py"), stem, str(vertices), str(frames)])
        result, cost = run_json(["prlimit", f"--as={MEMORY_CAP_BYTES}", SUPPLE, "train", "--rig", rig, "--clip", rig,
                                 stem.with_suffix(".pc2"), "-o", stem.with_suffix(".supple"), "--json"])
    errors = result["validation"]
    return Size(vertices, frames, cost, errors["skinning"]["mean_mm"], errors["model"]["mean_mm"])


def measure_scale(vertices: int, frames: int) -> Scale:
    WORK.mkdir(parents=True, exist_ok=True)
    fitting = min(frames, (shutil.disk_usage(WORK).free - SPARE_DISK_BYTES) // (max(vertices, 1) * VERTEX_BYTES))
    if vertices < LEAST_VERTICES or fitting < LEAST_FRAMES:
        raise BenchError(f"{vertices} vertices in {max(fitting, 0)} frames are too few to take a tenth of\n"
                         f"  Ask for at least {LEAST_VERTICES} and {LEAST_FRAMES}, and leave room for them in {WORK}.")
    fewer_frames, fewer_vertices = _train(vertices, fitting // 10), _train(vertices // 10, fitting)
    return Scale(vertices * frames * VERTEX_BYTES / 1e9, _train(vertices, fitting), fewer_frames, fewer_vertices)


def scale_targets(scale: Scale) -> list[Target]:
    full = scale.full
    return [
        Target("Peak memory, MB", full.cost.peak_mb, "below", MEMORY_CAP_BYTES / 1e6),
        Target("Error, % of skinning's", 100 * full.model_mm / full.skinning_mm, "at most", 50),
        Target("Ten times the frames: times the CPU time", full.cost.cpu_s / scale.fewer_frames.cost.cpu_s,
               "at most", 12, timed=True),
        Target("Ten times the vertices: times the CPU time", full.cost.cpu_s / scale.fewer_vertices.cost.cpu_s,
               "at most", 12, timed=True)]


def scale_markdown(scale: Scale, command: str) -> str:
    rows = [[f"{size.vertices:,}", f"{size.frames:,}", f"{size.cache_gb:.3g}", f"{size.cost.cpu_s:.1f}",
             f"{size.cost.wall_s:.1f}", f"{size.cost.peak_mb:.0f}", f"{size.skinning_mm:.3f}", f"{size.model_mm:.3f}"]
            for size in (scale.fewer_frames, scale.fewer_vertices, scale.full)]
    note = (f"Measured by `{command}`: the whole of `supple train` with no option, in an address space of "
            f"{MEMORY_CAP_BYTES / 1e9:g} GB. Errors are means over the validation frames.")
    if scale.full.cache_gb < scale.wanted_gb:
        note += f" The disk had no room for {scale.wanted_gb:.3g} GB."
    heads = ["Vertices", "Frames", "Cache GB", "CPU s", "Wall s", "Peak MB", "Skinning, mm", "Model, mm"]
    return "\n\n".join([table("Large caches", heads, rows, note), targets_table(scale_targets(scale))])
