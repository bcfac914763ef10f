"""Checks that steps in fixed point execute no floating-point arithmetic, comparison or conversion on x86-64.

Callgrind lists the address of every instruction that runs within the probe's steps, in libraries too, and objdump
says what each is. A step in f64 must fail the same search, which shows that it can find them.
"""

import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from functools import cache
from pathlib import Path

# Moves, shuffles and bitwise operations on vector registers copy integers too, and are left out. All of x87 is in.
FLOATING_POINT = re.compile(
    r"v?(h?add|h?sub|addsub|mul|div|r?sqrt|rcp|min|max|round|dp|u?comi|cmp\w*)[sp][sd]|v?cvt\w+|v?f\w+"
)


def executed(probe: str, number_type: str) -> dict[str, dict[int, str]]:
    """By file and address, the function of each instruction that a step ran."""
    with tempfile.TemporaryDirectory() as folder:
        profile = Path(folder) / "profile"
        options = ["--dump-instr=yes", "--dump-line=no", "--compress-pos=no", "--compress-strings=no"]
        options += ["--toggle-collect=*step_world*", f"--callgrind-out-file={profile}"]
        subprocess.run(["valgrind", "--quiet", "--tool=callgrind", *options, probe, number_type], check=True)
        lines = profile.read_text().splitlines()
    found: dict[str, dict[int, str]] = defaultdict(dict)
    file = function = ""
    for line in lines:
        if line.startswith("ob="):
            file = line[3:]
        elif line.startswith("fn="):
            function = line[3:]
        elif line.startswith("0x"):
            found[file][int(line.split()[0], 16)] = function
    return found


@cache
def floating_point_in(file: str) -> dict[int, str]:
    """By address, the name of each floating-point instruction in a file."""
    command = ["objdump", "--disassemble", "--no-show-raw-insn", file]
    listing = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    pattern = rf"^ *([0-9a-f]+):\t({FLOATING_POINT.pattern})\b"
    return {int(match[1], 16): match[2] for match in re.finditer(pattern, listing, re.MULTILINE)}


def search(probe: str, number_type: str) -> tuple[int, set[str]]:
    """How many different instructions the steps ran, and which of those were floating point."""
    # Code that is in no file is Valgrind's own, or a stub that jumps to a library.
    files = {file: ran for file, ran in executed(probe, number_type).items() if Path(file).is_file()}
    offenders = {
        f"{floating_point_in(file)[address]} in {ran[address]}"
        for file, ran in files.items()
        for address in ran.keys() & floating_point_in(file).keys()
    }
    return sum(map(len, files.values())), offenders


def main(probe: str) -> None:
    if not search(probe, "f64")[1]:
        sys.exit("the search finds no floating point in a step in f64, so it is broken")
    count, offenders = search(probe, "fixed")
    if count == 0:
        sys.exit("the search saw no step in fixed point")
    if offenders:
        sys.exit("a step in fixed point ran floating-point instructions:\n" + "\n".join(sorted(offenders)))
    print(f"steps in fixed point ran {count:,} different instructions, and none was floating point")


if __name__ == "__main__":
    main(sys.argv[1])
