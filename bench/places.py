"""Finds the yardstick, and makes its data set and its Python environment where they are missing."""
import os
import shutil
from pathlib import Path

from .processes import BenchError, run

ROOT = Path(__file__).resolve().parent.parent


def _folder(variable: str, default: str) -> Path:
    return (ROOT / (os.environ.get(variable) or default)).resolve()


SUPPLE = ROOT / "build" / "bin" / "supple"
SHARED = _folder("SUPPLE_SHARED", "../shared")
YARDSTICK = SHARED / "yardstick"
DEM_BONES = SHARED / "data" / "dem-bones"
BODY = _folder("SUPPLE_BODY", ".cache/body")
SKIRT = _folder("SUPPLE_SKIRT", ".cache/skirt")
DRAPES = _folder("SUPPLE_DRAPES", ".cache/drapes")
TORCH_ENV = _folder("SUPPLE_TORCH_ENV", ".cache/torch")
WORK = ROOT / "out" / "bench"


def require_yardstick() -> None:
    if not (YARDSTICK / "score.py").is_file():
        raise BenchError(f"there is no yardstick at {YARDSTICK}\n"
                         "  Set SUPPLE_SHARED to the folder that holds yardstick/ and data/.")


def _make_set(name: str, folder: Path) -> None:
    if not (folder / "complete").exists():
        if shutil.which("blender") is None:
            raise BenchError(f"making the {name} set needs Blender\n"
                             f"  Install it, or set SUPPLE_{name.upper()} to a finished set.")
        run(["blender", "-b", "--python-exit-code", "1", "-P", YARDSTICK / f"make_{name}.py", "--", folder])


def make_body() -> None:
    _make_set("body", BODY)


def make_skirt() -> None:
    _make_set("skirt", SKIRT)


def make_torch_python() -> Path:
    python = TORCH_ENV / "bin" / "python"
    if not python.exists():
        installer = shutil.which("micromamba") or shutil.which("mamba") or shutil.which("conda")
        if installer is None:
            raise BenchError(
                "the baselines need PyTorch, and none of micromamba, mamba and conda is on the PATH\n"
                "  Install one, or set SUPPLE_TORCH_ENV to an environment with numpy, scipy, torch, onnx and\n"
                "  onnxruntime, or pass --baselines none.")
        run([installer, "create", "-y", "-p", TORCH_ENV, "--override-channels", "-c", "conda-forge",
             "python=3.12", "numpy", "scipy", "pytorch-cpu", "onnxruntime", "onnx"])
    return python
