"""A URDF arm weighs a payload that its model does not know of, while it swings it about.

Inverse dynamics turns the wanted accelerations into torques. A force sensor and an accelerometer on the payload's
mount give its mass by least squares, and the Jacobian turns the force that this mass needs into more torques.
"""

import argparse
from pathlib import Path

import numpy as np

import kinetra
from kinetra import Body, MassProperties, Sensor

ARM_FILE = Path(__file__).resolve().parents[1] / "models" / "arm.urdf"
ARM_JOINTS = 6
MOUNT_MASS = 0.05  # kg
SWING = np.array([0.4, 0.3, 0.3, 0.0, 0.3, 0.0, 0.0, 0.0])  # rad
RATE = 2.0  # rad/s, of the swing
BANDWIDTH = 30.0  # rad/s, of the servo
DURATION = 1.5  # s


def carry(payload: float) -> tuple[float, float]:
    """Returns the estimate of the payload (kg), and the largest error of a joint at the end (rad)."""
    scene = kinetra.load(ARM_FILE)
    model = kinetra.Model(scene)
    damping = np.array([joint.damping for joint in scene.joints])

    weight = MassProperties(MOUNT_MASS + payload, inertia=(1e-4, 1e-4, 1e-4))
    scene.add_body(Body.fixed(name="mount", mass_properties=weight), parent="tool")
    scene.add_sensor(Sensor("force", ("body", "mount"), name="load"))
    scene.add_sensor(Sensor("accelerometer", ("body", "mount"), name="felt"))
    world = kinetra.World(scene, solver="newton")
    arm = world.spawned
    home = arm.qpos

    mass = products = squares = 0.0
    while world.time < DURATION:
        qpos, qvel, phase = arm.qpos, arm.qvel, RATE * world.time
        error, qacc = home + SWING * (1 - np.cos(phase)) - qpos, SWING * RATE**2 * np.cos(phase)
        qacc += BANDWIDTH**2 * error + 2 * BANDWIDTH * (SWING * RATE * np.sin(phase) - qvel)
        qacc[ARM_JOINTS:] = 0

        # The linear rows come last.
        jacobian, rate = model.jacobian("tool", qpos)[3:], model.jacobian_rate("tool", qpos, qvel)[3:]
        carrying = jacobian.T @ (mass * (jacobian @ qacc + rate @ qvel - model.gravity))
        torques = model.inverse_dynamics(qpos, qvel, qacc) + damping * qvel + carrying
        arm.ctrl = np.append(torques[:ARM_JOINTS], 0.0)
        world.step()

        load, felt = arm.sensor("load"), arm.sensor("felt")
        products, squares = products + float(load @ felt), squares + float(felt @ felt)
        mass = products / squares
    return mass - MOUNT_MASS, float(np.abs(error[:ARM_JOINTS]).max())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--payload", type=float, default=1.5, help="in kg")
    estimate, error = carry(parser.parse_args().payload)
    print(f"the payload is {estimate:z.3f} kg, and the joints end within {1000 * error:.2f} mrad of their path")
