#!/usr/bin/env python3
"""Holds `kinetra dynamics --derivatives` against Pinocchio's analytic derivatives, on fixed and on floating bases."""

import argparse
import json
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pinocchio
from numpy.typing import NDArray

ROBOT_FOLDER = Path(sysconfig.get_path("platlib"), "cmeel.prefix/share/example-robot-data/robots")
ROBOTS = [
    "allegro_hand_description/urdf/allegro_right_hand.urdf",
    "anymal_c_simple_description/urdf/anymal.urdf",
    "baxter_description/urdf/baxter.urdf",
    "double_pendulum_description/urdf/double_pendulum_continuous.urdf",
    "g1_description/urdf/g1_29dof_rev_1_0.urdf",
    "go2_description/urdf/go2.urdf",
    "icub_description/robots/icub.urdf",
    "kinova_description/robots/kinova.urdf",
    "panda_description/urdf/panda.urdf",
    "solo_description/robots/solo12.urdf",
    "talos_data/robots/talos_reduced.urdf",
    "tiago_description/robots/tiago.urdf",
    "ur_description/urdf/ur5_robot.urdf",
    "xarm_description/urdf/xarm7.urdf",
]
STATE_COUNT = 10
# Of a matrix's largest entry, or of 1 if that is more.
TOLERANCE = 1e-8

Array = NDArray[np.float64]


def composed_aba_derivatives(model: Any, data: Any, q: Array, v: Array, tau: Array) -> tuple[Array, Array, Array]:
    """−M⁻¹ times Pinocchio's derivatives of RNEA, with M⁻¹ from its ABA in the links' frames.

    `computeABADerivatives` works about the world's origin, and so loses more digits where M is ill-conditioned.
    """

    def aba(velocity: Array, force: Array) -> Array:
        return np.array(pinocchio.aba(model, data, q, velocity, force, pinocchio.Convention.LOCAL))

    rest = np.zeros(model.nv)
    inverse = np.array([aba(rest, unit) for unit in np.eye(model.nv)]) - aba(rest, rest)
    by_q, by_v, _ = pinocchio.computeRNEADerivatives(model, data, q, v, aba(v, tau))
    return -inverse @ by_q, -inverse @ by_v, inverse


class Peer:
    """Pinocchio's derivatives in kinetra's coordinates.

    Pinocchio takes a free base's linear velocity in the base's axes. With R the base's rotation, ω its spin and
    u = Rᵀ v, its velocity is T qvel, its acceleration T qacc − ω × u and its force T tau, where the orthogonal T
    reorders the joints and holds Rᵀ. Each of these depends on R, which the chain rule adds to the derivatives.
    """

    def __init__(self, urdf: Path, floating: bool, info: Any) -> None:
        self.model = pinocchio.buildModelFromUrdf(str(urdf), *([pinocchio.JointModelFreeFlyer()] if floating else []))
        self.floating = floating
        ours = {joint["name"]: joint for joint in info["joints"]}
        named = list(zip(self.model.names, self.model.joints, strict=True))[2 if floating else 1 :]
        self.joints = [(ours[name], joint) for name, joint in named]

    def configuration(self, qpos: Array) -> tuple[Array, Array]:
        """Pinocchio's position, and T."""
        q, change = pinocchio.neutral(self.model), np.zeros((self.model.nv, self.model.nv))
        for ours, joint in self.joints:
            angle = qpos[ours["qpos_index"]]
            q[joint.idx_q : joint.idx_q + joint.nq] = [np.cos(angle), np.sin(angle)] if joint.nq == 2 else angle
            change[joint.idx_v, ours["qvel_index"]] = 1
        if self.floating:
            q[:3], q[3:7] = qpos[:3], qpos[[4, 5, 6, 3]] / np.linalg.norm(qpos[3:7])
            change[:3, :3], change[3:6, 3:6] = pinocchio.Quaternion(q[3:7]).matrix().T, np.eye(3)
        return q, change

    def turning(self, vector: Array) -> Array:
        """The derivative by position of a vector whose first three entries are a fixed one's, in the base's axes."""
        matrix = np.zeros((self.model.nv, self.model.nv))
        if self.floating:
            matrix[:3, 3:6] = pinocchio.skew(vector[:3])
        return matrix

    def derivatives(self, qpos: Array, qvel: Array, qacc: Array, tau: Array, composed: bool) -> dict[str, Array]:
        q, change = self.configuration(qpos)
        v, spin = change @ qvel, np.zeros_like(change)
        if self.floating:
            spin[:3, :3] = pinocchio.skew(v[3:6])
        drift, v_by_q = -spin @ v, self.turning(v)
        drift_by_q, drift_by_v = -spin @ v_by_q, v_by_q - spin @ change

        data = self.model.createData()
        by_q, by_v, mass = pinocchio.computeRNEADerivatives(self.model, data, q, v, change @ qacc + drift)
        mass = np.triu(mass) + np.triu(mass, 1).T
        a_by_q = self.turning(change @ qacc) + drift_by_q
        found = {
            "tau_by_qpos": by_q @ change + by_v @ v_by_q + mass @ a_by_q - self.turning(data.tau),
            "tau_by_qvel": by_v @ change + mass @ drift_by_v,
            "tau_by_qacc": mass @ change,
        }

        data = self.model.createData()
        differentiate = composed_aba_derivatives if composed else pinocchio.computeABADerivatives
        by_q, by_v, inverse = differentiate(self.model, data, q, v, change @ tau)
        inverse = np.triu(inverse) + np.triu(inverse, 1).T
        a_by_q = self.turning(data.ddq - drift) + drift_by_q
        found["qacc_by_qpos"] = by_q @ change + by_v @ v_by_q + inverse @ self.turning(change @ tau) - a_by_q
        found["qacc_by_qvel"] = by_v @ change - drift_by_v
        found["qacc_by_tau"] = inverse @ change
        return {name: change.T @ matrix for name, matrix in found.items()}


def largest_error(found: list[dict[str, Array]], expected: list[dict[str, Array]]) -> float:
    pairs = [(one[name], matrix) for one, other in zip(found, expected, strict=True) for name, matrix in other.items()]
    return float(np.max([np.abs(a - b).max() / max(1, np.abs(b).max()) for a, b in pairs]))


def largest_errors(binary: Path, urdf: Path, floating: bool) -> tuple[float, float, float]:
    """Over seeded random states: of kinetra from Pinocchio's direct and composed ways, and between those two."""

    def ask(*command: str | Path) -> Any:
        flags = ["--json", "--floating-base"] if floating else ["--json"]
        result = subprocess.run([binary, *command, urdf, *flags], check=False, capture_output=True, text=True)
        return json.loads(result.stdout) if result.returncode == 0 else sys.exit(result.stderr)

    info, random = ask("info"), np.random.default_rng(0)
    sizes = {"qpos": info["nq"], "qvel": info["nv"], "qacc": info["nv"], "tau": info["nv"]}
    states = [{key: random.uniform(-2, 2, size) for key, size in sizes.items()} for _ in range(STATE_COUNT)]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "states.json")
        file.write_text(json.dumps(states, default=list))
        ours = ask("dynamics", "--derivatives", "--states", file)["states"]

    peer = Peer(urdf, floating, info)
    direct, composed = ([peer.derivatives(**state, composed=way) for state in states] for way in (False, True))
    return largest_error(ours, direct), largest_error(ours, composed), largest_error(direct, composed)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default=Path(__file__).resolve().parents[3] / "target/release/kinetra")
    parser.add_argument("--robots", nargs="+", default=ROBOTS, help="URDF files: absolute, or in example-robot-data")
    arguments = parser.parse_args()
    if not arguments.binary.is_file():
        parser.error(f"{arguments.binary} is missing: build it with `cargo build --release`")

    results = []
    for urdf in (ROBOT_FOLDER / robot for robot in arguments.robots):
        for base in ("fixed", "floating"):
            direct, composed, between = largest_errors(arguments.binary, urdf, base == "floating")
            # Nothing can be held to a way that Pinocchio's own other way contradicts.
            results.append(composed <= TOLERANCE and (direct <= TOLERANCE or between > TOLERANCE))
            figures = f"{direct:.1e} direct, {composed:.1e} composed; Pinocchio's two differ by {between:.1e}"
            print(f"{'ok  ' if results[-1] else 'FAIL'} {urdf.stem}, {base}: {figures}")
    print(f"{results.count(True)} passed, {results.count(False)} failed")
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
