#!/usr/bin/env python3
"""Runs kinetra, Box3D and Rapier in turn on the same scenes. benches/peers/README.md gives the method."""

import argparse
import json
import math
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from scene_files import Scene, Vector, write
from scenes import SCENES, scale_factor

HERE = Path(__file__).resolve().parent
TARGET = HERE.parents[2] / "target"
PEERS = ["box3d", "rapier"]
# Scenes that are judged on quality alone, and how far a body may move in each (m).
UNTIMED = {"tower": 0.02, "heavy_on_light": 0.04}
PILE_HEIGHT_TOLERANCE = 0.04
# How far a stack may move, as a multiple of the worse peer's.
STACK_MARGIN = 1.1
# A net that moves less than this has not swung, so its closed joints prove nothing (m).
LEAST_SWING = 1.0

Report = dict[str, Any]


class Flaw(NamedTuple):
    """kinetra's error in a scene and the most that it may be, so that speed is not bought with quality."""

    name: str
    error: float
    limit: float


def build_runner(name: str, *options: str) -> Path:
    # Cargo finds .cargo/config.toml, with the flags for this processor, only from inside the folder.
    folder = TARGET / "peer-runner"
    command = ["cargo", "build", "--release", "--locked", "--bin", name, "--target-dir", str(folder), *options]
    subprocess.run(command, cwd=HERE / "runner", check=True)
    return folder / "release" / name


def ask(*command: object) -> Report:
    report: Report = json.loads(subprocess.check_output([str(word) for word in command]))
    return report


def cross(a: Vector, b: Vector) -> Vector:
    return [a[i - 2] * b[i - 1] - a[i - 1] * b[i - 2] for i in range(3)]


def world_point(pose: Vector, local: Vector) -> Vector:
    """`pose` is x, y, z and a wxyz quaternion."""
    position, w, axis = pose[:3], pose[3], pose[4:]
    turn = [2 * x for x in cross(axis, local)]
    return [p + v + w * a + b for p, v, a, b in zip(position, local, turn, cross(axis, turn), strict=True)]


def joint_gap(scene: Scene, poses: list[Vector]) -> float:
    def carried(anchor: Vector, body: int) -> Vector:
        return world_point(poses[body], [x - start for x, start in zip(anchor, scene.bodies[body].pos, strict=True)])

    return max(math.dist(carried(joint.anchor, joint.a), carried(joint.anchor, joint.b)) for joint in scene.joints)


def find_flaw(name: str, scene: Scene, qpos: Vector, peers: list[Report]) -> Flaw:
    # JSON has null in place of a number that is not finite.
    if not all(isinstance(x, int | float) and math.isfinite(x) for x in qpos):
        return Flaw("not finite", math.inf, 0)
    rows = (qpos[start : start + 7] for start in range(0, len(qpos), 7))
    poses = [body.pos + body.quat if body.static else next(rows) for body in scene.bodies]
    paths = [(body.pos, pose[:3]) for body, pose in zip(scene.bodies, poses, strict=True) if not body.static]
    moved = max(math.dist(start, end) for start, end in paths)
    if scene.joints:
        gap = joint_gap(scene, poses) if moved > LEAST_SWING else math.inf
        return Flaw("joint gap", gap, max(peer["max_joint_gap"] for peer in peers))
    if scene.bin:
        escaped = any(max(abs(x), abs(y)) > scene.bin.half or z < 0 for _, (x, y, z) in paths)
        height = sum(end[2] for _, end in paths) / len(paths)
        off = min(abs(height / peer["mean_z"] - 1) for peer in peers)
        return Flaw("pile height off by", math.inf if escaped else off, PILE_HEIGHT_TOLERANCE)
    return Flaw("moved", moved, UNTIMED.get(name, STACK_MARGIN * max(peer["max_displacement"] for peer in peers)))


def race(name: str, runner: Path, arguments: argparse.Namespace) -> bool:
    """Prints a scene's line, and says whether kinetra meets its targets there."""
    scene = SCENES[name](arguments.scale)
    threads = ["--threads", arguments.threads]
    options = ["--steps", scene.steps, "--solver", "impulse", "--precision", "f32", "--no-sleep", *threads, "--json"]
    best_ms = dict.fromkeys(["kinetra", *PEERS], math.inf)
    with tempfile.TemporaryDirectory() as folder:
        write(name, scene, Path(folder))
        for _ in range(1 if name in UNTIMED else arguments.rounds):
            ours = ask(arguments.binary, "run", Path(folder, f"{name}.xml"), *options)
            peers = [ask(runner, peer, Path(folder, f"{name}.json"), *threads) for peer in PEERS]
            totals_ms = [1e3 * ours["step_seconds"]]
            totals_ms += [peer["first_step_ms"] + peer["ms_per_step"] * (scene.steps - 1) for peer in peers]
            for engine, total in zip(best_ms, totals_ms, strict=True):
                best_ms[engine] = min(best_ms[engine], total / scene.steps)

    flaw = find_flaw(name, scene, ours["states"][0]["qpos"], peers)
    ratio = min(best_ms[peer] for peer in PEERS) / best_ms["kinetra"]
    holds = flaw.error <= flaw.limit and (name in UNTIMED or ratio >= arguments.ratio)
    times = ", ".join(f"{engine} {ms:.2f}" for engine, ms in best_ms.items())
    quality = f"{flaw.name} {flaw.error:.3g} (<= {flaw.limit:.3g})"
    print(f"{'ok  ' if holds else 'FAIL'} {name}: {ratio:.2f}x ({times} ms); {quality}", flush=True)
    return holds


def parse_arguments(description: str | None, scenes: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("scenes", nargs="*", default=scenes, help=f"any of {', '.join(scenes)} (default: all)")
    parser.add_argument("--binary", type=Path, default=TARGET / "release/kinetra")
    parser.add_argument("--runner", type=Path, help="a runner of the peers that is already built")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--scale", type=scale_factor, default=1.0, help="multiplies the number of bodies or vertices")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--ratio", type=float, default=1.5, help="the least speed-up over the faster peer")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.scenes if name not in scenes]:
        parser.error(f"there is no scene {unknown[0]}: choose from {', '.join(scenes)}")
    if min(arguments.threads, arguments.rounds) < 1:
        parser.error("--threads and --rounds must be at least 1")
    if not arguments.binary.is_file():
        parser.error(f"{arguments.binary} is missing: build it with `cargo build --release`")
    return arguments


def run_races(races: Callable[[], list[bool]]) -> NoReturn:
    try:
        results = races()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(str(error))
    print(f"{results.count(True)} passed, {results.count(False)} failed")
    sys.exit(int(not all(results)))


def main() -> list[bool]:
    arguments = parse_arguments(__doc__, list(SCENES))
    runner = arguments.runner or build_runner("peer-runner")
    return [race(name, runner, arguments) for name in arguments.scenes]


if __name__ == "__main__":
    run_races(main)
