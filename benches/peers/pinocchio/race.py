#!/usr/bin/env python3
"""Times `kinetra bench` and Pinocchio in turn on the same robots. benches/peers/README.md gives the method."""

import argparse
import json
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROBOT_FOLDER = Path(sysconfig.get_path("platlib"), "cmeel.prefix/share/example-robot-data/robots")
ROBOTS = ["go2_description/urdf/go2.urdf", "talos_data/robots/talos_reduced.urdf"]

CPU_INFO = Path("/proc/cpuinfo")
BATCH_SPEED_UP = 10 if CPU_INFO.exists() and "avx512f" in CPU_INFO.read_text() else 6
# For each of kinetra's figures: those of Pinocchio to take the best of, and the least speed-up.
TARGETS: dict[str, tuple[list[str], float]] = {
    "aba": (["aba_local", "aba_world"], 2),
    "rnea": (["rnea"], 2),
    "crba": (["crba_local", "crba_world"], 1.5),
    "aba_batch": (["aba_local", "aba_world"], BATCH_SPEED_UP),
    "rnea_batch": (["rnea"], BATCH_SPEED_UP),
    "aba_derivatives": (["aba_derivatives"], 1.2),
    "rnea_derivatives": (["rnea_derivatives"], 1.2),
}


def ask(*command: str | Path) -> Any:
    return json.loads(subprocess.check_output(command))


def race(urdf: Path, arguments: argparse.Namespace) -> list[bool]:
    """Prints a line for each figure, and says which meet their targets."""
    ours: list[dict[str, float]] = []
    theirs: list[dict[str, float]] = []
    for _ in range(arguments.rounds):
        ours.append(ask(arguments.binary, "bench", urdf, "--floating-base", "--json")["ns"])
        theirs.append(ask(sys.executable, HERE / "measure.py", urdf)["robots"][0]["ns"])
    results = []
    for figure in arguments.figures:
        keys, target = TARGETS[figure]
        our_ns = min(run[figure] for run in ours)
        their_ns = min(run[key] for run in theirs for key in keys)
        ratio = their_ns / our_ns
        results.append(ratio >= target)
        outcome = f"{ratio:.2f}x (>= {target}), {our_ns:.0f} ns against {their_ns:.0f}"
        line = f"{'ok  ' if results[-1] else 'FAIL'} {urdf.stem} {figure}: {outcome}"
        times = {"kinetra": our_ns, "Pinocchio": their_ns}
        figures = {"case": f"`{urdf.stem}`, `{figure}`", "holds": results[-1], "times": times, "speed_up": ratio}
        print(json.dumps(figures) if arguments.json else line, flush=True)
    return results


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("figures", nargs="*", default=list(TARGETS), help=f"any of {', '.join(TARGETS)} (default: all)")
    parser.add_argument("--binary", type=Path, default=HERE.parents[2] / "target/release/kinetra")
    parser.add_argument("--robots", nargs="+", default=ROBOTS, help="URDF files: absolute, or in example-robot-data")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--json", action="store_true", help="print each line as JSON")
    arguments = parser.parse_args()
    if unknown := [figure for figure in arguments.figures if figure not in TARGETS]:
        parser.error(f"there is no figure {unknown[0]}: choose from {', '.join(TARGETS)}")
    if not arguments.binary.is_file():
        parser.error(f"{arguments.binary} is missing: build it with `cargo build --release`")
    if not ROBOT_FOLDER.is_dir():
        parser.error("the robots are missing: pip install -r benches/peers/pinocchio/requirements.txt")

    results = []
    for robot in arguments.robots:
        results += race(ROBOT_FOLDER / robot, arguments)
    if arguments.json:
        return 0
    print(f"{results.count(True)} passed, {results.count(False)} failed")
    return int(not all(results))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(str(error))
