"""Runs other programs, and measures what they cost."""
import json
import os
import shlex
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Sequence

Command = Sequence[str | Path]
Json = dict[str, Any]


class BenchError(Exception):
    """Something that the user can put right."""


@dataclass(frozen=True)
class Cost:
    cpu_s: float
    wall_s: float
    peak_mb: float  # all resident memory, shared libraries included: an upper bound on the private part


def announce(command: Command) -> list[str]:
    words = [str(word) for word in command]
    print("+", shlex.join(words), file=sys.stderr, flush=True)
    return words


def run(command: Command) -> None:
    """Its output goes to standard error, which keeps standard output for the report."""
    if subprocess.run(announce(command), stdout=sys.stderr, check=False).returncode != 0:
        raise BenchError(f"{Path(command[0]).name} failed; its messages are above")


def run_json(command: Command) -> tuple[Json, Cost]:
    start = time.perf_counter()
    with subprocess.Popen(announce(command), stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        raise BenchError(f"{Path(command[0]).name} failed with status {process.returncode}; its messages are above")
    cost = Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6)
    return json.loads(output), cost
