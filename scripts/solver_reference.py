"""Steps a model of every kind of soft constraint in MuJoCo, for kinetra's tests to compare against.

    pip install mujoco==4.2.0
    python scripts/solver_reference.py

The file that it writes has one starting velocity, and for each of several options the velocity some steps later.
"""

import json
from pathlib import Path

import mujoco
import numpy as np

FOLDER = Path(__file__).resolve().parent.parent / "crates/kinetra/tests/reference"
STEPS = 25
OPTIONS = [
    "<option/>",
    "<option cone='elliptic' impratio='3' integrator='implicitfast' solmix='series'/>",
    "<option integrator='RK4' impratio='2' fricmix='geometric'/>",
    "<option cone='elliptic' integrator='implicit' fricmix='min'/>",
    (
        "<option o_margin='0.01' o_solref='0.003 2' o_friction='0.3 0.3'>"
        "<flag override='enable' refsafe='disable' eulerdamp='disable' warmstart='disable'/></option>"
    ),
]


def final_velocity(text: str, qvel: list[float]) -> list[float]:
    """The velocity after the steps, to 10 digits."""
    model = mujoco.MjModel.from_xml_string(text)
    data = mujoco.MjData(model)
    data.qvel = qvel
    mujoco.mj_step(model, data, STEPS)
    return [float(f"{value:.10g}") for value in data.qvel]


def main() -> None:
    """Writes the file, with a line for each run."""
    text = (FOLDER / "contraption.xml").read_text(encoding="utf-8")
    qvel = np.random.default_rng(1).uniform(-0.6, 0.6, mujoco.MjModel.from_xml_string(text).nv).round(2).tolist()
    runs = ",\n    ".join(
        json.dumps(
            {"option": option, "qvel": final_velocity(text.replace("<worldbody>", f"{option}<worldbody>"), qvel)}
        )
        for option in OPTIONS
    )
    head = f'"engine": "MuJoCo {mujoco.__version__}",\n  "steps": {STEPS},\n  "qvel": {json.dumps(qvel)}'
    (FOLDER / "contraption.json").write_text(f'{{\n  {head},\n  "runs": [\n    {runs}\n  ]\n}}\n', encoding="utf-8")


if __name__ == "__main__":
    main()
