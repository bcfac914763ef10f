"""Holds the Python package, the C header and the command line to their listings in api/.

Each line of a listing is one promise, worded so that a compatible addition changes no other line. `--write` adds the
new lines and never removes one, so a break cannot be written away.
"""

import argparse
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

import c_header
import command_line
import python_package

ROOT = Path(__file__).resolve().parents[2]


def check(listing: Path, found: list[str], *, write: bool) -> list[str]:
    """What is wrong with a listing, after any writing."""
    promised = listing.read_text("utf-8").splitlines() if listing.exists() else []
    levels = [c_header.api_level(lines) for lines in (promised, found)]
    broken, new = (
        [line for line in lines if line not in others and not line.startswith(c_header.LEVEL)]
        for lines, others in ((promised, set(found)), (found, set(promised)))
    )
    if broken:
        return ["these are promised, and have changed or gone; bring them back:", *broken]
    if levels[1] < levels[0] or (new and 0 < levels[0] == levels[1]):
        return [f"raise KINETRA_API_LEVEL above {levels[0]}", *new]
    if write:
        listing.write_text("".join(f"{line}\n" for line in found), "utf-8")
    elif new or levels[0] != levels[1]:
        return ["it is stale; to promise what is new for good, run this with --write", *new]
    return []


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help="add what is new to the listings")
    parser.add_argument("--binary", type=Path, default=ROOT / "target/debug/kinetra", help="the command to examine")
    arguments = parser.parse_args()
    surfaces: dict[str, Callable[[], Iterable[str]]] = {
        "python.txt": lambda: python_package.promises(ROOT / "python"),
        "c.txt": lambda: c_header.promises((ROOT / "crates/kinetra-c/include/kinetra.h").read_text("utf-8")),
        "command-line.txt": lambda: command_line.promises(arguments.binary.resolve()),
    }
    failed = False
    for name, promises in surfaces.items():
        if problems := check(ROOT / "api" / name, list(dict.fromkeys(promises())), write=arguments.write):
            print(f"api/{name}:", "\n  ".join(problems), file=sys.stderr)
            failed = True
    return failed


if __name__ == "__main__":
    sys.exit(main())
