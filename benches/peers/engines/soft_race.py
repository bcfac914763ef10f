#!/usr/bin/env python3
"""Runs kinetra and Rapier in turn on the same soft bodies. benches/peers/README.md gives the method."""

import argparse
import math
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from race import announce, ask, build_runner, parse_arguments, run_command, run_races, scene_parser
from scene_files import Vector
from soft_scenes import SOFT_SCENES, SoftScene, write

# kinetra also runs each scene with this many times the vertices.
LARGER = 10
# Its cost is linear if an element then takes at most this many times as long.
LINEAR = 1.5
# A solid is meant to give under its weight, so its strain may exceed Rapier's by this factor.
SOLID_MARGIN = 1.05
# How far from the obstacle, beyond its radius, a body may rest (m).
GAP = 0.002


class Run(NamedTuple):
    ms: float
    # The largest and the mean change of an edge's length, as shares of it. Infinite if the body is not on its obstacle.
    worst: float
    mean: float

    def __str__(self) -> str:
        return f"{self.ms:.2f} ms, stretch {self.worst:.2%} worst and {self.mean:.2%} mean"


def judged(scene: SoftScene, seconds: float, vertices: list[Vector]) -> Run:
    ms = 1e3 * seconds / scene.steps
    # JSON has null in place of a number that is not finite.
    if not all(isinstance(x, int | float) for vertex in vertices for x in vertex):
        return Run(ms, math.inf, math.inf)
    gap = min(math.hypot(*vertex) - scene.ball if scene.ball else vertex[2] for vertex in vertices) - scene.radius
    if abs(gap) > GAP:
        return Run(ms, math.inf, math.inf)
    rest = scene.vertices
    strains = [abs(math.dist(vertices[a], vertices[b]) / math.dist(rest[a], rest[b]) - 1) for a, b in scene.edges()]
    return Run(ms, max(strains), sum(strains) / len(strains))


def run_kinetra(scene: SoftScene, folder: Path, arguments: argparse.Namespace) -> Run:
    write("scene", scene, folder)
    command = run_command(arguments.binary, folder / "scene.xml", scene.steps, arguments.threads)
    report = ask(*command, "--deformable-substeps", scene.substeps)
    return judged(scene, report["step_seconds"], report["states"][0]["deformables"][0]["vertices"])


def run_rapier(scene: SoftScene, folder: Path, runner: Path, threads: int) -> Run:
    write("scene", scene, folder)
    report = ask(runner, folder / "scene.json", "--threads", threads)
    return judged(scene, report["step_seconds"], report["vertices"])


def element_count(scene: SoftScene) -> int:
    return len(scene.body["tetrahedra"]) if scene.body["type"] == "solid" else len(scene.vertices)


def race(name: str, runner: Path, arguments: argparse.Namespace) -> bool:
    """Says whether kinetra meets its targets of speed and of growth in a scene."""
    scene, large = (SOFT_SCENES[name](arguments.scale * factor) for factor in (1, LARGER))
    variants, margin = [scene], 1.0
    if scene.body["type"] == "solid":
        corotational = scene.body.copy()
        corotational["neo_hookean"] = False
        variants, margin = [scene, replace(scene, body=corotational)], SOLID_MARGIN
    our_runs, peer_runs, large_runs = [], [], []
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(arguments.rounds):
            our_runs.append(run_kinetra(scene, Path(folder), arguments))
            peer_runs += [run_rapier(variant, Path(folder), runner, arguments.threads) for variant in variants]
            large_runs.append(run_kinetra(large, Path(folder), arguments))
    ours, peer, larger = min(our_runs), min(peer_runs), min(large_runs)

    ratio, size = peer.ms / ours.ms, element_count(large) / element_count(scene)
    is_taut = ours.worst <= margin * peer.worst < math.inf and ours.mean <= margin * peer.mean
    growth = larger.ms / ours.ms
    holds = is_taut and ratio >= arguments.ratio and growth <= LINEAR * size and larger.worst < math.inf
    line = f"{ratio:.2f}x (kinetra {ours}; Rapier {peer}); {size:.1f}x the size takes {growth:.1f}x ({larger})"
    notes = {
        "kinetra's stretch": f"{ours.worst:.1%}, {ours.mean:.2%}",
        "Rapier's": f"{peer.worst:.1%}, {peer.mean:.2%}",
        "Time for ten times the size": f"{growth:.1f}",
    }
    times = {"kinetra": ours.ms, "Rapier": peer.ms}
    return announce(arguments, name, holds, line, times=times, speed_up=ratio, notes=notes)


def main() -> list[bool]:
    arguments = parse_arguments(scene_parser(__doc__, list(SOFT_SCENES)))
    runner = build_runner("runner", "soft-runner", "runner")
    return [race(name, runner, arguments) for name in arguments.scenes]


if __name__ == "__main__":
    run_races(main)
