#!/usr/bin/env python3
"""Runs kinetra on each scene, and on one of ten times the bodies. benches/peers/README.md gives the method."""

import argparse
import json
import math
import re
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from race import UNTIMED, announce, mean_ms, parse_arguments, run_command, run_races, scene_parser
from scene_files import Scene, write
from scenes import SCENES

LARGER = 10
MOST_MEMORY_GROWTH = 11
MOST_BYTES_A_BODY = 4000


class Cost(NamedTuple):
    ms: float
    bytes: float


def cost(scene: Scene, path: Path, arguments: argparse.Namespace) -> Cost:
    command = run_command(arguments.binary, path, scene.steps, arguments.threads)
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        # The report is longer than a pipe holds, so the process is still there to be weighed.
        report = process.stdout.read(1)
        peak = re.search(r"VmHWM:\s*(\d+) kB", Path(f"/proc/{process.pid}/status").read_text())
        report += process.stdout.read()
    if process.returncode or not peak:
        raise OSError(f"kinetra failed on {path.name}, or ended before it was weighed")
    return Cost(mean_ms(json.loads(report)), 1024 * int(peak[1]))


def grow(name: str, arguments: argparse.Namespace) -> bool:
    scenes = [SCENES[name](arguments.scale * factor) for factor in (1, LARGER)]
    best = [Cost(math.inf, math.inf)] * 2
    with tempfile.TemporaryDirectory() as folder:
        for size, scene in enumerate(scenes):
            write(f"{name}{size}", scene, Path(folder))
        for _ in range(arguments.rounds):
            costs = [cost(scene, Path(folder, f"{name}{size}.xml"), arguments) for size, scene in enumerate(scenes)]
            best = list(map(min, best, costs))
    (small, large), bodies = best, sum(not body.static for body in scenes[1].bodies)
    slower, heavier, each = large.ms / small.ms, large.bytes / small.bytes, large.bytes / bodies
    holds = slower <= arguments.ratio and heavier <= MOST_MEMORY_GROWTH and each < MOST_BYTES_A_BODY
    notes = {
        "Bodies": f"{bodies:,}",
        "ms a step": f"{large.ms:.1f}",
        "Times as long": f"{slower:.1f}",
        "Times the memory": f"{heavier:.1f}",
        "Bytes a body": f"{each:,.0f}",
    }
    return announce(arguments, name, holds, "; ".join(f"{key}: {value}" for key, value in notes.items()), notes=notes)


def main() -> list[bool]:
    arguments = parse_arguments(scene_parser(__doc__, [name for name in SCENES if name not in UNTIMED], ratio=13))
    return [grow(name, arguments) for name in arguments.scenes]


if __name__ == "__main__":
    run_races(main)
