#!/usr/bin/env python3
"""Times kinetra and MuJoCo from a file to the end of its first step. benches/peers/README.md gives the method."""

import argparse
import json
import subprocess
import sys
import sysconfig
import time
from pathlib import Path

from robots import ROBOTS

# In a process of its own, since MuJoCo keeps the meshes that it has compiled.
THEIRS = """
import sys, time, mujoco
start = time.perf_counter()
model = mujoco.MjModel.from_xml_path(sys.argv[1])
mujoco.mj_step(model, mujoco.MjData(model))
print(time.perf_counter() - start)
"""


def our_seconds(binary: Path, path: Path) -> float:
    start = time.perf_counter()
    subprocess.run([binary, "run", path, "--steps", "1", "--json"], capture_output=True, check=True)
    return time.perf_counter() - start


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default=Path("target/release/kinetra"))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--json", action="store_true", help="print each line as JSON")
    arguments, missed = parser.parse_args(), False
    for name in ("go1", "g1"):
        path, ours, theirs = Path(sysconfig.get_path("purelib"), ROBOTS[name]), [], []
        # One more, which brings the files into memory.
        for _ in range(arguments.rounds + 1):
            ours.append(1e3 * our_seconds(arguments.binary, path))
            theirs.append(1e3 * float(subprocess.check_output([sys.executable, "-c", THEIRS, path])))
        times, ratio = {"kinetra": min(ours), "MuJoCo": min(theirs)}, min(theirs) / min(ours)
        missed |= ratio < 1
        figures = {"case": f"`{name}`", "holds": ratio >= 1, "times": times, "speed_up": ratio}
        line = f"{'ok  ' if ratio >= 1 else 'FAIL'} {name}: {min(ours):.0f} ms, MuJoCo {min(theirs):.0f}: {ratio:.2f}"
        print(json.dumps(figures) if arguments.json else line, flush=True)
    return int(missed and not arguments.json)


if __name__ == "__main__":
    sys.exit(main())
