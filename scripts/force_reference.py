"""Writes what MuJoCo makes of the test models of actuators, tendons and fluids, at a few random states.

pip install mujoco==4.2.0
python scripts/force_reference.py
"""

import json
from pathlib import Path

import mujoco
import numpy as np
from numpy.typing import NDArray

MODELS = Path(__file__).resolve().parents[1] / "crates/kinetra/tests/reference/forces"
STATES = 5
STEPS = 10
INTEGRATORS = {
    "Euler": mujoco.mjtIntegrator.mjINT_EULER,
    "RK4": mujoco.mjtIntegrator.mjINT_RK4,
    "implicitfast": mujoco.mjtIntegrator.mjINT_IMPLICITFAST,
    "implicit": mujoco.mjtIntegrator.mjINT_IMPLICIT,
}

Array = NDArray[np.float64]


def numbers(values: Array) -> list[float]:
    return [float(f"{value:.12g}") for value in values]


def at(model: mujoco.MjModel, state: dict[str, list[float]]) -> mujoco.MjData:
    data = mujoco.MjData(model)
    for key, values in state.items():
        setattr(data, key, values)
    mujoco.mj_forward(model, data)
    return data


def case(model: mujoco.MjModel, rng: np.random.Generator) -> dict[str, object]:
    qpos = model.qpos0.copy()
    mujoco.mj_integratePos(model, qpos, rng.normal(0, 0.3, model.nv), 1)
    sizes = {"qvel": model.nv, "act": model.na, "ctrl": model.nu}
    state = {"qpos": numbers(qpos)} | {key: numbers(rng.normal(0, 1, size).round(3)) for key, size in sizes.items()}
    limited = model.actuator_actlimited.astype(bool)
    for index, (low, high) in zip(model.actuator_actadr[limited], model.actuator_actrange[limited], strict=True):
        state["act"][index] = float(np.clip(state["act"][index], low, high))
    data = at(model, state)
    lengths = zip(numbers(data.ten_length), numbers(data.ten_velocity), strict=True)
    found: dict[str, object] = {
        "qacc": numbers(data.qacc),
        "tendons": {model.tendon(index).name: pair for index, pair in enumerate(lengths)},
        "actuators": {model.actuator(index).name: force for index, force in enumerate(numbers(data.actuator_force))},
    }
    after = {}
    for name, integrator in INTEGRATORS.items():
        model.opt.integrator = integrator
        data = at(model, state)
        mujoco.mj_step(model, data, STEPS)
        after[name] = numbers(np.concatenate([data.qvel, data.act]))
    return {**state, **found, "after": after}


def main() -> None:
    for path in sorted(MODELS.glob("*.xml")):
        model, rng = mujoco.MjModel.from_xml_path(str(path)), np.random.default_rng(0)
        cases = [json.dumps(case(model, rng), separators=(",", ":")) for _ in range(STATES)]
        path.with_suffix(".json").write_text("[\n" + ",\n".join(cases) + "\n]\n")


if __name__ == "__main__":
    main()
