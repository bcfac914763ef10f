"""A URDF arm lifts a cube from a table, by inverse kinematics and gravity compensation.

The arm's motors take torques. Each step, inverse kinematics turns the wanted pose of the gripper into joint positions,
a spring and a damper pull the joints there, and the model's gravity forces carry the arm's weight. The cube is held
by friction alone.
"""

import argparse
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

import numpy as np
from numpy.typing import NDArray

import kinetra
from kinetra import Body, Collider, IkTarget, Material, Shape
from kinetra.typing import Solver

ARM_FILE = Path(__file__).resolve().parents[1] / "models" / "arm.urdf"
ARM_JOINTS = 6
TABLE_TOP = 0.2  # m
CUBE_HALF_SIDE = 0.025  # m
CUBE = np.array([0.5, 0.1, TABLE_TOP + CUBE_HALF_SIDE])
LIFT = 0.15  # m
OPENING = 0.035  # m, of each finger
GRIP = 15.0  # N
POINTING_DOWN = kinetra.rotation_about((0, 1, 0), np.pi)
# The servo's natural frequency (rad/s). Its gains are this times the mass matrix, so all joints respond alike.
BANDWIDTH = 40.0


@dataclass(frozen=True)
class Phase:
    name: str
    duration: float  # s
    height: float  # m, of the fingertips above where the cube starts
    gripping: bool


PHASES = [
    Phase("reach", 1.5, 0.1, gripping=False),
    Phase("descend", 0.8, 0.0, gripping=False),
    Phase("grip", 0.5, 0.0, gripping=True),
    Phase("lift", 1.0, LIFT, gripping=True),
    Phase("hold", 1.0, LIFT, gripping=True),
]


def surroundings() -> kinetra.Scene:
    scene = kinetra.Scene()
    table = Shape.cuboid((0.2, 0.3, TABLE_TOP / 2))
    scene.add_body(Body.fixed(table, name="table", position=(0.55, 0.0, TABLE_TOP / 2)))
    cube = Collider(Shape.cuboid([CUBE_HALF_SIDE] * 3), mass=0.1, material=Material(friction=1.0))
    scene.add_body(Body.dynamic(cube, name="cube", position=CUBE))
    return scene


def torques(
    model: kinetra.Model, arm: kinetra.SpawnHandle, goal: NDArray[np.float64], gripping: bool
) -> NDArray[np.float64]:
    """The controls: a torque for each joint of the arm, then the force on the finger that the other mimics."""
    qpos, qvel = arm.qpos, arm.qvel
    qacc = BANDWIDTH**2 * (goal - qpos) - 2 * BANDWIDTH * qvel
    qacc[ARM_JOINTS:] = 0
    forces = model.mass_matrix(qpos) @ qacc + model.gravity_forces(qpos)
    finger = -GRIP if gripping else 500 * (OPENING - qpos[ARM_JOINTS])
    return np.append(forces[:ARM_JOINTS], finger)


def lift_cube(solver: Solver = "impulse") -> kinetra.World:
    """Goes through the phases, and returns the world with the cube in the air."""
    scene = kinetra.load(ARM_FILE)
    model = kinetra.Model(scene)
    # The soft contacts of Newton and PGS creep under a steady load, unless friction is made firmer.
    firm_friction = kinetra.OptimizerOptions(cone="elliptic", impedance_ratio=10)
    world = kinetra.World(scene, solver=solver, optimizer=firm_friction, sleep=False)
    arm = world.spawned
    cube = world.spawn(surroundings()).body("cube")

    def joints_for(height: float, start: NDArray[np.float64]) -> NDArray[np.float64]:
        found = model.inverse_kinematics(IkTarget("tool", CUBE + (0, 0, height), POINTING_DOWN), start)
        if not found.converged:
            raise RuntimeError(f"the gripper cannot get within {found.position_error:.3f} m of its target")
        return found.qpos

    home = arm.qpos
    height = PHASES[0].height
    goal = above_cube = joints_for(height, home)
    for phase in PHASES:
        for progress in np.linspace(0, 1, round(phase.duration / world.timestep)):
            eased = progress * progress * (3 - 2 * progress)
            if phase is PHASES[0]:
                goal = home + eased * (above_cube - home)
            else:
                goal = joints_for(height + eased * (phase.height - height), goal)
            arm.ctrl = torques(model, arm, goal, phase.gripping)
            world.step()
        height = phase.height
        print(f"{phase.name:8} at {world.time:.1f} s: the cube is {cube.position[2] - CUBE[2]:z.3f} m above the table")
    return world


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--solver", choices=get_args(Solver), default="impulse")
    lift_cube(parser.parse_args().solver)
