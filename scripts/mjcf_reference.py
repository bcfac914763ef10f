"""Writes what MuJoCo makes of the MJCF reader's test models, as lines of a kind, a name and numbers.

pip install mujoco==4.2.0
python scripts/mjcf_reference.py
"""

from collections.abc import Iterator
from pathlib import Path

import mujoco
import numpy as np
from numpy.typing import ArrayLike, NDArray

DATA = Path(__file__).resolve().parents[1] / "crates/kinetra-formats/tests/formats/data"

Row = tuple[str, str, list[ArrayLike]]


def matrix(quaternion: NDArray[np.float64]) -> NDArray[np.float64]:
    rotation = np.zeros(9)
    mujoco.mju_quat2Mat(rotation, quaternion)
    return rotation.reshape(3, 3)


def poses(model: mujoco.MjModel, data: mujoco.MjData, kind: str) -> Iterator[Row]:
    mujoco.mj_kinematics(model, data)
    for body in map(data.body, range(1, model.nbody)):
        yield kind, body.name, [body.xpos, body.xmat]


def masses(model: mujoco.MjModel) -> Iterator[Row]:
    for body in map(model.body, range(1, model.nbody)):
        if body.mass[0] > 0:
            axes = matrix(body.iquat)
            yield "mass", body.name, [body.mass]
            yield "center", body.name, [body.ipos]
            yield "inertia", body.name, [axes @ np.diag(body.inertia) @ axes.T]


def bounds(model: mujoco.MjModel, data: mujoco.MjData) -> Iterator[Row]:
    """The world's box around each named box, capsule and mesh."""
    for geom in map(model.geom, range(model.ngeom)):
        axes, center, size = data.geom_xmat[geom.id].reshape(3, 3), data.geom_xpos[geom.id], geom.size
        if geom.type[0] == mujoco.mjtGeom.mjGEOM_MESH:
            mesh = model.mesh(geom.dataid[0])
            points = model.mesh_vert[mesh.vertadr[0] :][: mesh.vertnum[0]] @ axes.T
        elif geom.type[0] == mujoco.mjtGeom.mjGEOM_BOX:
            points = np.outer([-1, 1], np.abs(axes) @ size)
        elif geom.type[0] == mujoco.mjtGeom.mjGEOM_CAPSULE:
            points = np.outer([-1, 1], np.abs(axes[:, 2]) * size[1] + size[0])
        else:
            continue
        if geom.name:
            yield "bounds", geom.name, [center + points.min(axis=0), center + points.max(axis=0)]


def parameters(model: mujoco.MjModel) -> Iterator[Row]:
    for site in map(model.site, range(model.nsite)):
        yield "site", site.name, [site.pos, matrix(site.quat)]
    for joint in map(model.joint, range(model.njnt)):
        damping = model.dof_damping[joint.dofadr[0]]
        if joint.name:
            yield "joint", joint.name, [model.jnt_stiffness[joint.id], damping, joint.range]
    for actuator in map(model.actuator, range(model.nu)):
        law = [actuator.gear[0], actuator.gainprm[0], actuator.biasprm[:3] * actuator.biastype]
        yield "actuator", actuator.name, [*law, actuator.ctrlrange * actuator.ctrllimited, actuator.forcerange]
    for equality in map(model.equality, range(model.neq)):
        first, second, turn = equality.data[:3], equality.data[3:6], equality.data[6:10]
        is_weld = equality.type[0] == mujoco.mjtEq.mjEQ_WELD
        yield "equality", equality.name, [second, first, matrix(turn)] if is_weld else [first, second]
    if model.nhfield:
        yield "heights", "ground", [model.hfield_data * model.hfield_size[0, 2]]


def order(model: mujoco.MjModel) -> Iterator[Row]:
    for joint in map(model.joint, range(model.njnt)):
        if joint.name:
            yield "joint_number", joint.name, [joint.id]
    for actuator in map(model.actuator, range(model.nu)):
        yield "actuator_number", actuator.name, [actuator.id, actuator.trnid[0]]
    # The other keyframes are of parts of a model, and MuJoCo lets their numbers leak into other copies of it.
    for key in map(model.key, ["moved", "whole/bent", "copy/bent"]):
        yield "key", key.name, [key.qpos, key.ctrl]


def flexes(model: mujoco.MjModel) -> Iterator[Row]:
    data = mujoco.MjData(model)
    mujoco.mj_fwdPosition(model, data)
    for flex in range(model.nflex):
        name = mujoco.mj_id2name(model, mujoco.mjtObj.mjOBJ_FLEX, flex)
        vertices = slice(model.flex_vertadr[flex], model.flex_vertadr[flex] + model.flex_vertnum[flex])
        yield "vertices", name, [data.flexvert_xpos[vertices].round(8)]
        count, corners = model.flex_elemnum[flex], model.flex_dim[flex] + 1
        elements = model.flex_elem[model.flex_elemdataadr[flex] :][: count * corners].reshape(count, corners)
        yield "elements", name, [sorted(np.sort(elements).tolist())]
        bodies = [model.body(body) for body in model.flex_vertbodyid[vertices]]
        is_own = np.array([body.name.startswith(f"{name}_") for body in bodies])
        yield "pinned", name, [np.flatnonzero(~is_own)]
        own = np.concatenate([body.mass for body in bodies])[is_own]
        surface = [model.flex_radius[flex], model.flex_friction[flex][0], model.flex_condim[flex]]
        yield "flex", name, [own.min(), own.max(), surface, model.flex_contype[flex] | model.flex_conaffinity[flex]]


def compiled(name: str) -> mujoco.MjModel:
    return mujoco.MjModel.from_xml_path(str(DATA / f"{name}.xml"))


def write(name: str, *, with_order: bool) -> None:
    model = compiled(name)
    rest, moved = mujoco.MjData(model), mujoco.MjData(model)
    moved.qpos = model.key_qpos[0]
    rows = [*poses(model, rest, "rest"), *poses(model, moved, "moved")]
    rows += [*masses(model), *bounds(model, rest), *parameters(model), *(order(model) if with_order else [])]
    write_rows(name, rows)


def write_rows(name: str, rows: list[Row]) -> None:
    lines = [f"# From MuJoCo {mujoco.__version__}, by scripts/mjcf_reference.py."]
    for kind, item, arrays in rows:
        numbers = np.concatenate([np.ravel(array) for array in arrays])
        lines.append(" ".join([kind, item, *(repr(float(number)) for number in numbers)]))
    (DATA / f"{name}.txt").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    write("features", with_order=False)
    write("assembly", with_order=True)
    write_rows("flexes", list(flexes(compiled("flexes"))))
