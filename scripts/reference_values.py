"""Computes the dynamics of the models in models/ with MuJoCo and Pinocchio, for kinetra's tests to compare against.

    pip install mujoco==4.2.0 pin==4.1.0
    python scripts/reference_values.py

Each file that it writes has a few seeded states, in MuJoCo's coordinates. A state has the inputs `qpos`, `qvel`,
`qacc` and `tau`, and what the engine makes of them: the terms of M q̈ + b = τ with gravity and armature alone, and
the position of each link's origin.
"""

import json
from collections.abc import Iterator
from pathlib import Path

import mujoco
import numpy as np
import pinocchio
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parent.parent
OUTPUT = ROOT / "crates/kinetra/tests/reference"
STATE_COUNT = 2

Array = NDArray[np.float64]
Values = dict[str, Array | dict[str, Array]]


def random_inputs(qpos_count: int, dof_count: int) -> Iterator[tuple[Array, Array, Array, Array]]:
    """Yields qpos, qvel, qacc and tau, rounded so that they are short in the file. Quaternions are not normalised."""
    random = np.random.default_rng(1)
    for _ in range(STATE_COUNT):
        qvel, qacc, tau = random.uniform(-2, 2, (3, dof_count)).round(2)
        yield random.uniform(-1, 1, qpos_count).round(2), qvel, qacc, tau


def from_mujoco(path: Path) -> Iterator[Values]:
    """Yields the states of an MJCF model."""
    model = mujoco.MjModel.from_xml_path(str(path))
    data = mujoco.MjData(model)
    for qpos, qvel, qacc, tau in random_inputs(model.nq, model.nv):
        data.qpos, data.qvel = qpos, qvel
        mujoco.mj_forward(model, data)
        mass_matrix = np.zeros((model.nv, model.nv))
        for row, unit in zip(mass_matrix, np.eye(model.nv), strict=True):
            mujoco.mj_mulM(model, data, row, unit)
        yield {
            "qpos": qpos,
            "qvel": qvel,
            "qacc": qacc,
            "tau": tau,
            "lower_mass_matrix": mass_matrix[np.tril_indices(model.nv)],
            "inverse_dynamics": mass_matrix @ qacc + data.qfrc_bias,
            "forward_dynamics": np.linalg.solve(mass_matrix, tau - data.qfrc_bias),
            "link_origins": {model.body(body).name: data.xpos[body].copy() for body in range(1, model.nbody)},
        }


def from_pinocchio(path: Path) -> Iterator[Values]:
    """Yields the states of a URDF model on a fixed base, whose joints Pinocchio orders as the file does."""
    model = pinocchio.buildModelFromUrdf(str(path))
    data = model.createData()
    for qpos, qvel, qacc, tau in random_inputs(model.nv, model.nv):
        # Pinocchio holds a continuous joint's angle as a cosine and a sine.
        configuration = pinocchio.integrate(model, pinocchio.neutral(model), qpos)
        pinocchio.framesForwardKinematics(model, data, configuration)
        frames = zip(model.frames, data.oMf, strict=True)
        origins = {frame.name: pose.translation.copy() for frame, pose in frames if frame.type == pinocchio.BODY}
        yield {
            "qpos": qpos,
            "qvel": qvel,
            "qacc": qacc,
            "tau": tau,
            "lower_mass_matrix": pinocchio.crba(model, data, configuration).T[np.tril_indices(model.nv)],
            "inverse_dynamics": pinocchio.rnea(model, data, configuration, qvel, qacc).copy(),
            "forward_dynamics": pinocchio.aba(model, data, configuration, qvel, tau).copy(),
            "link_origins": origins,
        }


def shortened(values: Array) -> list[float]:
    """Keeps 13 significant digits, and drops rounding noise about zero."""
    return [float(f"{value:.13g}") for value in values.round(16)]


def write(model: Path, engine: str, states: Iterator[Values]) -> None:
    """Writes one model's file, with a line for each array."""

    def lines(state: Values) -> str:
        return ",\n".join(f'    "{key}": {json.dumps(value, default=shortened)}' for key, value in state.items())

    listed = "\n  }, {\n".join(lines(state) for state in states)
    text = f'{{\n  "engine": "{engine}",\n  "states": [{{\n{listed}\n  }}]\n}}\n'
    (OUTPUT / f"{model.stem}.json").write_text(text, encoding="utf-8")


def main() -> None:
    """Writes a file for each model."""
    OUTPUT.mkdir(parents=True, exist_ok=True)
    for model in sorted((ROOT / "models").glob("*.xml")):
        write(model, f"MuJoCo {mujoco.__version__}", from_mujoco(model))
    for model in sorted((ROOT / "models").glob("*.urdf")):
        write(model, f"Pinocchio {pinocchio.__version__}", from_pinocchio(model))


if __name__ == "__main__":
    main()
