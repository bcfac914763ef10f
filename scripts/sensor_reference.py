"""Writes what MuJoCo's sensors read at a few seeded states of the sensors' test model.

pip install mujoco==4.2.0
python scripts/sensor_reference.py
"""

import json
from pathlib import Path

import mujoco
import numpy as np

FOLDER = Path(__file__).resolve().parents[1] / "crates/kinetra/tests/reference"
STATE_COUNT = 6


def read_at_random(model: mujoco.MjModel, generator: np.random.Generator) -> dict[str, list[float]]:
    """The arm goes past its limits, and what lies on the floor stays on it."""
    data = mujoco.MjData(model)
    is_arm = model.body_rootid[model.dof_bodyid] == model.body("upper").id
    mujoco.mj_integratePos(model, data.qpos, generator.normal(0, np.where(is_arm, 0.35, 0.001)), 1.0)
    data.qvel = generator.normal(0, np.where(is_arm, 1.0, 0.03))
    data.ctrl = generator.uniform(-1, 1, model.nu)
    mujoco.mj_forward(model, data)
    return {key: getattr(data, key).tolist() for key in ("qpos", "qvel", "ctrl", "sensordata")}


def main() -> None:
    model = mujoco.MjModel.from_xml_path(str(FOLDER / "sensors.xml"))
    generator = np.random.default_rng(0)
    states = ",\n".join(json.dumps(read_at_random(model, generator)) for _ in range(STATE_COUNT))
    text = f'{{"engine": "MuJoCo {mujoco.__version__}", "states": [\n{states}\n]}}\n'
    (FOLDER / "sensors.json").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
