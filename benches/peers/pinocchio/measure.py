#!/usr/bin/env python3
"""Pinocchio's side of `kinetra bench URDF --floating-base --json`: compiles bench.cpp once, and runs it on a robot."""

import argparse
import hashlib
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

try:
    import pinocchio
except ImportError:
    sys.exit("Pinocchio is missing: pip install -r benches/peers/pinocchio/requirements.txt")

HERE = Path(__file__).resolve().parent
CACHE = Path(os.environ.get("KINETRA_PEERS", HERE.parents[2] / "target/comparisons"), "pinocchio")
HEADERS = Path(sysconfig.get_path("platlib"), "cmeel.prefix/include")
# Built with g++, Pinocchio is markedly slower, which would flatter kinetra.
COMPILER = "clang++-19"
FLAGS = ["-std=c++17", "-w", "-O3", "-march=native", "-DNDEBUG"]
# Pinocchio's variant of joint types is longer than Boost allows by default.
BOOST_LIMITS = [
    "-DBOOST_MPL_LIMIT_LIST_SIZE=30",
    "-DBOOST_MPL_LIMIT_VECTOR_SIZE=30",
    "-DBOOST_MPL_CFG_NO_PREPROCESSED_HEADERS",
    "-DBOOST_FUSION_INVOKE_MAX_ARITY=12",
]


def model_text(urdf: Path) -> str:
    """The robot on a floating base, as bench.cpp reads it.

    The first line has the name and the joint count. Each joint's line has its type, parent, axis (3), placement
    (rotation by rows 9, translation 3), mass, centre of mass (3) and inertia about that centre (9).
    """
    model = pinocchio.buildModelFromUrdf(str(urdf), pinocchio.JointModelFreeFlyer())
    lines = [f"{'_'.join(urdf.stem.split())} {model.njoints - 1}"]
    for joint in range(1, model.njoints):
        kind = model.joints[joint].shortname().removeprefix("JointModel")
        axis = model.joints[joint].extract().axis if kind.endswith("Unaligned") else [0, 0, 0]
        placement, body = model.jointPlacements[joint], model.inertias[joint]
        numbers = [*axis, *placement.rotation.flat, *placement.translation, body.mass, *body.lever, *body.inertia.flat]
        lines.append(" ".join([kind, str(model.parents[joint]), *(repr(float(x)) for x in numbers)]))
    return "\n".join(lines) + "\n"


def eigen_headers() -> Path:
    headers = CACHE / "eigen/cmeel.prefix/include/eigen3"
    if not headers.is_dir():
        install = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-deps"]
        subprocess.run([*install, "--target", CACHE / "eigen", "cmeel-eigen==3.4.1"], stdout=sys.stderr, check=True)
    return headers


def binary_path() -> Path:
    """Named after all that the build depends on. The macros cover the compiler's version and this processor."""
    macros = subprocess.check_output([COMPILER, *FLAGS, *BOOST_LIMITS, "-dM", "-E", "-x", "c++", "-"], input=b"")
    sources = (HERE / "bench.cpp").read_bytes() + (HEADERS / "pinocchio/config.hpp").read_bytes()
    return CACHE / f"bench-{hashlib.sha256(sources + macros + ' '.join(FLAGS).encode()).hexdigest()[:16]}"


def build() -> Path:
    binary = binary_path()
    if not binary.is_file():
        print(f"compiling Pinocchio with {COMPILER}, which takes minutes", file=sys.stderr)
        CACHE.mkdir(parents=True, exist_ok=True)
        includes = [f"-isystem{HEADERS}", f"-isystem{eigen_headers()}"]
        unfinished = binary.with_suffix(".part")
        subprocess.run([COMPILER, *FLAGS, *BOOST_LIMITS, *includes, HERE / "bench.cpp", "-o", unfinished], check=True)
        unfinished.replace(binary)
    return binary


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("urdf", type=Path)
    urdf = parser.parse_args().urdf
    if not urdf.is_file():
        parser.error(f"{urdf} is not a file")
    if not shutil.which(COMPILER):
        sys.exit(f"{COMPILER} is missing: Debian has it in the package clang-19")
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder, "model.txt")
        model.write_text(model_text(urdf))
        subprocess.run([build(), model], check=True)


if __name__ == "__main__":
    try:
        main()
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        sys.exit(str(error))
