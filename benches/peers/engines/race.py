#!/usr/bin/env python3
"""Runs kinetra and other rigid-body engines in turn on the same scenes. benches/peers/README.md gives the method."""

import argparse
import hashlib
import json
import math
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from scene_files import Scene, Vector, world_point, write
from scenes import SCENES, scale_factor

HERE = Path(__file__).resolve().parent
TARGET = HERE.parents[2] / "target"
CACHE = Path(os.environ.get("KINETRA_PEERS", TARGET / "comparisons")).resolve()
PEERS = {"box3d": "Box3D", "rapier": "Rapier", "jolt": "Jolt", "physx_pgs": "PhysX PGS", "physx_tgs": "PhysX TGS"}
# These set the speed and the quality that kinetra is held to.
LEADERS = ["box3d", "rapier"]
JOLT_PACKAGE = "jolt-physics=5.5.0"
# The definitions must be those of the package's own build.
JOLT_FLAGS = ["-std=c++17", "-O3", "-march=native", "-fno-rtti", "-fPIC", "-shared", "-DNDEBUG"]
JOLT_FLAGS += ["-DJPH_SHARED_LIBRARY", "-DJPH_CROSS_PLATFORM_DETERMINISTIC", "-DJPH_OBJECT_STREAM"]
# Scenes that are judged on quality alone, and how far a body may move in each (m).
UNTIMED = {"tower": 0.02, "heavy_on_light": 0.04}
PILE_HEIGHT_TOLERANCE = 0.04
# How far a stack may move, as a multiple of the worse peer's.
STACK_MARGIN = 1.1
# A net that moves less than this has not swung, so its closed joints prove nothing (m).
LEAST_SWING = 1.0

Report = dict[str, Any]


class Flaw(NamedTuple):
    """An engine's error in a scene and the most that it may be, so that speed is not bought with quality."""

    name: str
    error: float
    limit: float


def build_runner(package: str, name: str, cache_name: str, *options: str) -> Path:
    # Cargo finds .cargo/config.toml, with the flags for this processor, only from inside the folder.
    folder = CACHE / cache_name
    command = ["cargo", "build", "--release", "--locked", "--bin", name, "--target-dir", str(folder), *options]
    subprocess.run(command, cwd=HERE / package, check=True)
    return folder / "release" / name


def build_jolt() -> Path:
    """The library through which the runner calls conda-forge's Jolt."""
    prefix, source = CACHE / "jolt", HERE / "cpp-runner/jolt.cpp"
    if not (prefix / "include/Jolt").is_dir():
        create = ["micromamba", "create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]
        subprocess.run([*create, "--prefix", prefix, JOLT_PACKAGE], stdout=sys.stderr, check=True)
    library = prefix / f"runner-{hashlib.sha256(source.read_bytes()).hexdigest()[:16]}.so"
    if not library.is_file():
        paths = [f"-I{prefix}/include", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib"]
        subprocess.run(["g++", *JOLT_FLAGS, source, *paths, "-lJolt", "-o", library], check=True)
    return library


def build_leaders() -> dict[str, Path]:
    return dict.fromkeys(LEADERS, build_runner("runner", "peer-runner", "runner"))


def build_other(engine: str) -> dict[str, Path]:
    """Jolt or PhysX. They set no target, so one that cannot be built is left out."""
    try:
        if engine == "physx":
            return dict.fromkeys(["physx_pgs", "physx_tgs"], build_runner("cpp-runner", "cpp-runner", "physx-runner"))
        os.environ["JOLT_LIBRARY"] = str(build_jolt())
        return {"jolt": build_runner("cpp-runner", "cpp-runner", "jolt-runner", "--no-default-features")}
    except (OSError, subprocess.CalledProcessError) as error:
        print(f"warning: {engine} is left out, since it cannot be built: {error}", file=sys.stderr)
        return {}


def ask(*command: object) -> Report:
    report: Report = json.loads(subprocess.check_output([str(word) for word in command]))
    return report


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
        return Flaw("joint gap (m)", gap, max(peer["max_joint_gap"] for peer in peers))
    if scene.bin:
        escaped = any(max(abs(x), abs(y)) > scene.bin.half or z < 0 for _, (x, y, z) in paths)
        height = sum(end[2] for _, end in paths) / len(paths)
        off = min(abs(height / peer["mean_z"] - 1) for peer in peers)
        return Flaw("pile height off by", math.inf if escaped else off, PILE_HEIGHT_TOLERANCE)
    return Flaw("moved (m)", moved, UNTIMED.get(name, STACK_MARGIN * max(peer["max_displacement"] for peer in peers)))


def run_command(binary: Path, path: Path, steps: int, threads: int) -> list[str]:
    options = ["--steps", steps, "--solver", "impulse", "--precision", "f32", "--no-sleep", "--threads", threads]
    return [str(word) for word in (binary, "run", path, *options, "--json")]


def mean_ms(report: Report) -> float:
    """Of all the steps of a report from kinetra or from a runner."""
    if "step_seconds" in report:
        return float(1e3 * report["step_seconds"] / report["steps"])
    return float((report["first_step_ms"] + report["ms_per_step"] * (report["steps"] - 1)) / report["steps"])


def announce(arguments: argparse.Namespace, name: str, holds: bool, line: str, **figures: object) -> bool:
    """Prints a scene's line, or its figures as `compare` reads them."""
    case = f"`{name}`" + (f", {arguments.threads} threads" if arguments.threads > 1 else "")
    text = f"{'ok  ' if holds else 'FAIL'} {name}: {line}"
    print(json.dumps({"case": case, "holds": holds, **figures}) if arguments.json else text, flush=True)
    return holds


def race(name: str, runners: dict[str, Path], arguments: argparse.Namespace) -> bool:
    """Says whether kinetra meets its targets in a scene."""
    scene, times = SCENES[name](arguments.scale), dict.fromkeys(["kinetra", *(PEERS[it] for it in runners)], math.inf)
    with tempfile.TemporaryDirectory() as folder:
        write(name, scene, Path(folder))
        for _ in range(arguments.rounds):
            ours = ask(*run_command(arguments.binary, Path(folder, f"{name}.xml"), scene.steps, arguments.threads))
            options = [Path(folder, f"{name}.json"), "--threads", arguments.threads]
            peers = {peer: ask(runner, peer, *options) for peer, runner in runners.items()}
            for engine, report in zip(times, [ours, *peers.values()], strict=True):
                times[engine] = min(times[engine], mean_ms(report))

    leaders = [peers[peer] for peer in LEADERS]
    flaw = find_flaw(name, scene, ours["states"][0]["qpos"], leaders)
    theirs = {PEERS[peer]: find_flaw(name, scene, list(chain(*it["poses"])), leaders) for peer, it in peers.items()}
    worse = [peer for peer, it in theirs.items() if it.error > it.limit]
    ratio = min(times[PEERS[peer]] for peer in LEADERS) / times["kinetra"]
    holds = flaw.error <= flaw.limit and (name in UNTIMED or ratio >= arguments.ratio)
    quality = f"{flaw.name} {flaw.error:.2g}, of {flaw.limit:.2g}"
    line = f"{ratio:.2f}x ({', '.join(f'{engine} {ms:.2f}' for engine, ms in times.items())} ms); {quality}"
    notes = {"kinetra's error, and the most allowed": quality}
    return announce(arguments, name, holds, line, times=times, speed_up=ratio, worse=worse, notes=notes)


def scene_parser(description: str | None, scenes: list[str], ratio: float = 1.5) -> argparse.ArgumentParser:
    def scene(name: str) -> str:
        if name not in scenes:
            raise argparse.ArgumentTypeError(f"there is no scene {name}: choose from {', '.join(scenes)}")
        return name

    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("scenes", nargs="*", type=scene, default=scenes, help=f"of {', '.join(scenes)} (default: all)")
    parser.add_argument("--binary", type=Path, default=TARGET / "release/kinetra")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--scale", type=scale_factor, default=1.0, help="multiplies the number of bodies or vertices")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--ratio", type=float, default=ratio, help=f"the target (default: {ratio})")
    parser.add_argument("--json", action="store_true", help="print each line as JSON")
    return parser


def parse_arguments(parser: argparse.ArgumentParser) -> argparse.Namespace:
    arguments = parser.parse_args()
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
    if "--json" in sys.argv:
        sys.exit()
    print(f"{results.count(True)} passed, {results.count(False)} failed")
    sys.exit(int(not all(results)))


def main() -> list[bool]:
    parser = scene_parser(__doc__, list(SCENES))
    parser.add_argument("--also", action="append", choices=["jolt", "physx"], default=[], help="a further peer")
    arguments = parse_arguments(parser)
    runners = build_leaders()
    for engine in arguments.also:
        runners |= build_other(engine)
    return [race(name, runners, arguments) for name in arguments.scenes]


if __name__ == "__main__":
    run_races(main)
