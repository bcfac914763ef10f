#!/usr/bin/env python3
"""Drops 100 humanoids on 2,000 boxes in kinetra, Rapier and MuJoCo. benches/peers/README.md gives the method."""

import argparse
import math
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import mujoco
import numpy as np
from crowd_scene import crowd
from race import announce, ask, build_leaders, mean_ms, parse_arguments, run_command, run_races, scene_parser
from scene_files import TIME_STEP, Scene, Vector, write

# MuJoCo's own guess at the room for its rows is too small (bytes).
MUJOCO_MEMORY = 1 << 31
# The steps that MuJoCo may take for each of the others', which have substeps of their own.
MUJOCO_SUBSTEPS = [1, 2, 4, 8]
# What every engine is held to: the deepest and the mean overlap (m), and a hinge's overshoot (rad).
MOST_ERRORS = (0.02, 0.002, math.radians(2))
# How far the humanoids' mean height may be from the nearer peer's, as a share of how far they fall.
HEIGHT_TOLERANCE = 0.1


class Quality(NamedTuple):
    """Of a final state, as MuJoCo's kinematics and collision detection see it, whichever engine reached it."""

    # Over all points of contact (m).
    deepest_overlap: float
    mean_overlap: float
    # The most that a hinge is beyond its range (rad).
    overshoot: float
    # Of the humanoids' links (m).
    mean_height: float

    def __str__(self) -> str:
        overlap = f"{1e3 * self.deepest_overlap:.1f} and {1e3 * self.mean_overlap:.2f} mm"
        return f"{overlap}, {math.degrees(self.overshoot):.1f}°, {self.mean_height:.2f} m"

    def suffices(self) -> bool:
        return all(error <= most for error, most in zip(self[:3], MOST_ERRORS, strict=True))


def judge(model: mujoco.MjModel, qpos: Vector) -> Quality:
    # JSON has null in place of a number that is not finite.
    if not all(isinstance(x, int | float) and math.isfinite(x) for x in qpos):
        return Quality(math.inf, math.inf, math.inf, math.inf)
    data = mujoco.MjData(model)
    data.qpos = qpos
    mujoco.mj_kinematics(model, data)
    mujoco.mj_collision(model, data)
    depths, hinges = np.append(-data.contact.dist, 0), model.jnt_type == mujoco.mjtJoint.mjJNT_HINGE
    angles, (low, high) = data.qpos[model.jnt_qposadr[hinges]], model.jnt_range[hinges].T
    overshoot = max(0, *(low - angles), *(angles - high))
    return Quality(depths.max(), depths.mean(), overshoot, data.xpos[model.jnt_bodyid[hinges], 2].mean())


def coordinates(scene: Scene, moving_poses: list[Vector]) -> Vector:
    """`qpos`, from the pose of each body that moves."""
    rows = iter(moving_poses)
    poses = np.array([body.pos + body.quat if body.static else next(rows) for body in scene.bodies], dtype=float)
    qpos, turn = [], np.zeros(3)
    for body, pose in zip(scene.bodies, poses, strict=True):
        if body.hinge:
            mujoco.mju_subQuat(turn, pose[3:], poses[body.hinge.parent, 3:])
            qpos.append(float(turn @ body.hinge.axis))
        elif not body.static:
            qpos += pose.tolist()
    return qpos


def run_mujoco(model: mujoco.MjModel, steps: int, substeps: int, threads: int) -> tuple[float, Vector]:
    """With contacts and limits as stiff as its step allows."""
    model.opt.timestep = TIME_STEP / substeps
    model.geom_solref[:, 0] = model.jnt_solref[:, 0] = 2 * model.opt.timestep
    data = mujoco.MjData(model)
    if threads > 1:
        mujoco.mju_threadpool(data, threads - 1)
    start = time.perf_counter()
    mujoco.mj_step(model, data, steps * substeps)
    ms = 1e3 * (time.perf_counter() - start) / steps
    if any(warning.number for warning in data.warning):
        raise OSError("MuJoCo ran out of memory or became unstable")
    return ms, data.qpos.tolist()


def race(runner: Path, arguments: argparse.Namespace) -> bool:
    scene, threads = crowd(arguments.scale), arguments.threads
    times: dict[str, float] = {}
    ends: dict[str, Quality] = {}
    with tempfile.TemporaryDirectory() as folder:
        write("crowd", scene, Path(folder))
        spec = mujoco.MjSpec.from_file(f"{folder}/crowd.xml")
        spec.memory, spec.option.solver = MUJOCO_MEMORY, getattr(mujoco.mjtSolver, f"mjSOL_{arguments.solver.upper()}")
        model = spec.compile()

        def note(engine: str, ms: float, qpos: Vector) -> bool:
            times[engine], ends[engine] = min(ms, times.get(engine, math.inf)), judge(model, qpos)
            return ends[engine].suffices()

        for _ in range(arguments.rounds):
            ours = ask(*run_command(arguments.binary, Path(folder, "crowd.xml"), scene.steps, threads))
            note("kinetra", mean_ms(ours), ours["states"][0]["qpos"])
            rapier = ask(runner, "rapier", Path(folder, "crowd.json"), "--threads", threads)
            note("Rapier", mean_ms(rapier), coordinates(scene, rapier["poses"]))
            for substeps in MUJOCO_SUBSTEPS:
                if note(f"MuJoCo at {60 * substeps} Hz", *run_mujoco(model, scene.steps, substeps, threads)):
                    break

    own, peers = ends["kinetra"], [engine for engine in times if engine != "kinetra"]
    worse = [peer for peer in peers if not ends[peer].suffices()]
    rivals = [peer for peer in peers if peer not in worse] or peers
    fall = judge(model, model.qpos0.tolist()).mean_height - own.mean_height
    landed = min(abs(own.mean_height - ends[peer].mean_height) for peer in rivals) <= HEIGHT_TOLERANCE * fall
    ratio = min(times[peer] for peer in rivals) / times["kinetra"]
    holds = ratio >= arguments.ratio and landed and own.suffices()
    line = f"{ratio:.2f}x ({'; '.join(f'{it} {times[it]:.1f} ms, {ends[it]}' for it in times)})"
    notes = {"At the end": "<br>".join(f"{engine}: {end}" for engine, end in ends.items())}
    return announce(arguments, "crowd", holds, line, times=times, speed_up=ratio, worse=worse, notes=notes)


def main() -> list[bool]:
    parser = scene_parser(__doc__, ["crowd"], ratio=2)
    parser.add_argument("--solver", choices=["newton", "cg", "pgs"], default="newton", help="MuJoCo's")
    arguments = parse_arguments(parser)
    return [race(build_leaders()["rapier"], arguments)]


if __name__ == "__main__":
    run_races(main)
