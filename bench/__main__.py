import argparse
import dataclasses
import json
import sys

from .places import WORK
from .processes import BenchError
from .report import markdown
from .results import measure
from .targets import targets

PLACES = """environment:
  SUPPLE_SHARED     holds yardstick/ and data/ (default: ../shared)
  SUPPLE_BODY       the body set, 1.1 GB, made with Blender if absent (default: .cache/body)
  SUPPLE_TORCH_ENV  PyTorch for the baselines, made with micromamba, mamba or conda if absent (default: .cache/torch)

Models and results.json are left in out/bench."""


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="./run bench", description="Measures Supple and the baselines, and prints the tables as Markdown.",
        epilog=PLACES, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--baselines", choices=("short", "full", "none"), default="short",
                        help="short (the default) trains pca in full, and times local and global on short runs; "
                             "full trains and scores all three")
    parser.add_argument("--check", action="store_true", help="fail if a target that is not a time is missed")
    arguments = parser.parse_args()
    try:
        results = measure(arguments.baselines)
    except (BenchError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    (WORK / "results.json").write_text(json.dumps(dataclasses.asdict(results), indent=1, default=str))
    judged = targets(results)
    print(markdown(results, judged, " ".join(["./run bench", *sys.argv[1:]])))
    missed = [target.name for target in judged if target.met is False and not target.timed]
    if arguments.check and missed:
        print("error: targets missed:", *missed, sep="\n  ", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
