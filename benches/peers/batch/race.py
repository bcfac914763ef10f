"""Races `kinetra.Batch` against `mujoco.batch`, from Python, and weighs a world against an `MjData`."""

import argparse
import json
import multiprocessing
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import mujoco
import mujoco.batch
import numpy as np

import kinetra
from kinetra.envs._episodes import model_path

MODELS = Path(__file__).resolve().parents[3] / "models"
ROBOTS = {
    "quadruped": MODELS / "quadruped.xml",
    "humanoid": MODELS / "humanoid.xml",
    "half_cheetah": model_path("half_cheetah.xml"),
    "ant": model_path("ant.xml"),
}
WORLDS, STEPS, ROUNDS = 1024, 4, 3
"""`STEPS` are taken for each control, in one call."""
SETTLING_STEPS = 120

Tick = Callable[[Any], Any]


def ours(path: Path, worlds: int, threads: int) -> tuple[Callable[[Any, Any], Any], Tick]:
    """A function that sets `qpos` and `qvel`, and one that takes controls, steps and gives the state."""
    batch = kinetra.Batch(kinetra.load(path), worlds, threads=threads)
    qpos, qvel = batch.read("qpos"), batch.read("qvel")

    def tick(ctrl: Any) -> Any:
        batch.write("ctrl", ctrl)
        batch.step(steps=STEPS)
        return batch.read("qpos", out=qpos), batch.read("qvel", out=qvel)

    return lambda qpos, qvel: batch.reset(qpos=qpos, qvel=qvel), tick


def theirs(path: Path, worlds: int, threads: int) -> tuple[Callable[[Any, Any], Any], Tick]:
    batch = mujoco.batch.Batch(mujoco.MjModel.from_xml_path(str(path)), worlds, threads)
    qpos, qvel, controls = batch.bind("qpos"), batch.bind("qvel"), batch.bind("ctrl")

    def start(positions: Any, velocities: Any) -> None:
        batch.reset()
        qpos[:], qvel[:] = positions, velocities

    def tick(ctrl: Any) -> Any:
        controls[:] = ctrl
        batch.step(nstep=STEPS)
        return qpos, qvel

    return start, tick


def course(path: Path, worlds: int, ticks: int) -> tuple[Any, Any, Any]:
    """Starts that random controls have led to, so that the robots touch the floor, and further such controls."""
    model, random, distinct = mujoco.MjModel.from_xml_path(str(path)), np.random.default_rng(0), 128
    _, tick = theirs(path, distinct, 1)
    for _ in range(SETTLING_STEPS // STEPS):
        qpos, qvel = tick(random.uniform(-0.3, 0.3, (distinct, model.nu)))
    picks = np.arange(worlds) % distinct
    return qpos[picks], qvel[picks], random.uniform(-0.3, 0.3, (ticks, worlds, model.nu))


def race(path: Path, sides: list[tuple[Any, int, int]], ticks: int) -> tuple[list[float], list[Any]]:
    """For each engine, count and number of threads: its best time for a step of one world (µs), and its end."""
    qpos, qvel, controls = course(path, max(worlds for _, worlds, _ in sides), ticks + 1)
    runners = [(engine(path, worlds, threads), worlds) for engine, worlds, threads in sides]
    best, ends = [np.inf] * len(sides), [None] * len(sides)
    for _ in range(ROUNDS):
        for index, ((start, tick), worlds) in enumerate(runners):
            start(qpos[:worlds], qvel[:worlds])
            tick(controls[0, :worlds])
            began = time.perf_counter()
            for ctrl in controls[1:, :worlds]:
                ends[index] = tick(ctrl)[0]
            best[index] = min(best[index], (time.perf_counter() - began) * 1e6 / (ticks * STEPS * worlds))
    return best, ends


def resident_bytes() -> int:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


def weigh(engine: str, path: Path) -> float:
    """The resident memory that one more stepped world takes (kB). It needs a process of its own."""
    model, (qpos, qvel, controls), kept = mujoco.MjModel.from_xml_path(str(path)), course(path, WORLDS, 2), []

    def make(worlds: int) -> None:
        if engine == "kinetra":
            start, tick = ours(path, worlds, 1)
            start(qpos[:worlds], qvel[:worlds])
            kept.append([tick, *(tick(ctrl[:worlds]) for ctrl in controls)])
        for slot in range(worlds if engine == "mujoco" else 0):
            data = mujoco.MjData(model)
            data.qpos, data.qvel, data.ctrl = qpos[slot], qvel[slot], controls[0, slot]
            mujoco.mj_step(model, data, 2 * STEPS)
            kept.append([data])

    make(16)
    before, worlds = resident_bytes(), WORLDS if engine == "kinetra" else 128
    make(worlds)
    return (resident_bytes() - before) / worlds / 1000


def report(as_json: bool, case: str, passed: bool, text: str, **figures: object) -> bool:
    line = f"{'ok' if passed else 'FAIL':4} {case}: {text}"
    print(json.dumps({"case": case, "holds": bool(passed), **figures}) if as_json else line, flush=True)
    return passed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("robots", nargs="*", default=list(ROBOTS), metavar="ROBOT", help=", ".join(ROBOTS))
    parser.add_argument("--only", choices=["speed", "scale", "memory"])
    parser.add_argument("--ratio", type=float, default=1.0, help="the least speed-up")
    parser.add_argument("--ticks", type=int, default=5)
    parser.add_argument("--json", action="store_true", help="print each line as JSON")
    arguments, passes = parser.parse_args(), []
    if unknown := set(arguments.robots) - ROBOTS.keys():
        parser.error(f"there is no robot {min(unknown)}")
    for name, path in ((name, ROBOTS[name]) for name in arguments.robots):
        for threads in (1, 2) if arguments.only in (None, "speed") else ():
            (own, other), ends = race(path, [(ours, WORLDS, threads), (theirs, WORLDS, threads)], arguments.ticks)
            apart = np.median(np.abs(ends[0] - ends[1]).max(axis=1))
            text = f"{own:.2f} µs a step against {other:.2f}, {other / own:.2f} times; the median world ends {apart:.0e} off"
            case, times = f"`{name}`" + (", 2 threads" if threads > 1 else ""), {"kinetra": own, "MuJoCo": other}
            passed = other / own > arguments.ratio and apart < 1e-2
            passes.append(report(arguments.json, case, passed, text, times=times, speed_up=other / own))
        if arguments.only in (None, "scale"):
            (few, many), _ = race(path, [(ours, WORLDS, 1), (ours, 10 * WORLDS, 1)], 2)
            growth = f"{10 * many / few:.1f}"
            text, notes = f"ten times the worlds take {growth} times as long", {"Time for ten times the worlds": growth}
            passes.append(report(arguments.json, f"`{name}`", many / few < 1.15, text, notes=notes))
        if arguments.only in (None, "memory"):
            with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
                own, other = (pool.apply(weigh, (engine, path)) for engine in ("kinetra", "mujoco"))
            arrays = mujoco.MjData(mujoco.MjModel.from_xml_path(str(path))).nbuffer / 1000
            text = f"{own:.1f} kB a world against {other:.1f} for an MjData, of which its fixed arrays are {arrays:.1f}"
            notes = {"kB a world": f"{own:.0f}", "kB an `MjData`": f"{other:.0f}"}
            passes.append(report(arguments.json, f"`{name}`", own <= other, text, notes=notes))
    return int(not all(passes) and not arguments.json)


if __name__ == "__main__":
    sys.exit(main())
