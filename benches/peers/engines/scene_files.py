"""A scene of rigid bodies, and its two files: JSON for the peers' runner and MJCF for kinetra.

Units are SI and z is up. Quaternions are (w, x, y, z), capsules lie along their own z axis and joint anchors are
world points. Everything starts at rest, and only hinges have damping. Nothing has restitution.
"""

import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Literal, TypedDict

TIME_STEP = 1 / 60
GRAVITY = [0.0, 0.0, -9.81]

Vector = list[float]


class Box(TypedDict):
    type: Literal["box"]
    half: Vector


class Sphere(TypedDict):
    type: Literal["sphere"]
    radius: float


class Capsule(TypedDict):
    type: Literal["capsule"]
    radius: float
    half_length: float


class Hull(TypedDict):
    type: Literal["hull"]
    index: int


Shape = Box | Sphere | Capsule | Hull


@dataclass
class Hinge:
    """Makes its body a link of an articulation. It starts turned as its parent is, and bodies are in depth-first order."""

    parent: int
    # In the frames of the parent and of the link.
    anchors: tuple[Vector, Vector]
    axis: Vector
    range: tuple[float, float]
    damping: float
    armature: float


@dataclass
class Body:
    shape: Shape
    pos: Vector
    quat: Vector = field(default_factory=lambda: [1.0, 0.0, 0.0, 0.0])
    density: float = 1000.0
    friction: float = 0.6
    static: bool = False
    hinge: Hinge | None = None


@dataclass
class Joint:
    """A ball joint between two bodies, by index. `b` must be a moving body that starts unturned."""

    a: int
    b: int
    anchor: Vector


@dataclass
class Bin:
    """The space between the walls around a pile."""

    half: float
    height: float


@dataclass
class Scene:
    steps: int
    bin: Bin | None = None
    hulls: list[list[Vector]] = field(default_factory=list)
    bodies: list[Body] = field(default_factory=list)
    joints: list[Joint] = field(default_factory=list)

    def add(self, body: Body) -> int:
        self.bodies.append(body)
        return len(self.bodies) - 1


def cross(a: Vector, b: Vector) -> Vector:
    return [a[i - 2] * b[i - 1] - a[i - 1] * b[i - 2] for i in range(3)]


def world_point(pose: Vector, local: Vector) -> Vector:
    """`pose` is x, y, z and a wxyz quaternion."""
    position, w, axis = pose[:3], pose[3], pose[4:]
    turn = [2 * x for x in cross(axis, local)]
    return [p + v + w * a + b for p, v, a, b in zip(position, local, turn, cross(axis, turn), strict=True)]


def words(values: Iterable[float]) -> str:
    return " ".join(repr(float(value)) for value in values)


def geom_form(shape: Shape) -> str:
    if shape["type"] == "box":
        return f'type="box" size="{words(shape["half"])}"'
    if shape["type"] == "sphere":
        return f'type="sphere" size="{shape["radius"]}"'
    if shape["type"] == "capsule":
        return f'type="capsule" size="{shape["radius"]} {shape["half_length"]}"'
    return f'type="mesh" mesh="hull{shape["index"]}"'


def body_element(index: int, body: Body, links: list[str]) -> str:
    pose, joint = f'pos="{words(body.pos)}" quat="{words(body.quat)}"', "<freejoint/>"
    material = f'density="{body.density}" friction="{body.friction} 0 0"'
    if body.static:
        return f"<geom {geom_form(body.shape)} {pose} {material}/>"
    if hinge := body.hinge:
        pose = f'pos="{words(a - b for a, b in zip(*hinge.anchors, strict=True))}"'
        motion = f'pos="{words(hinge.anchors[1])}" axis="{words(hinge.axis)}" range="{words(hinge.range)}"'
        joint = f'<joint {motion} damping="{hinge.damping}" armature="{hinge.armature}"/>'
    return f'<body name="b{index}" {pose}>{joint}<geom {geom_form(body.shape)} {material}/>{"".join(links)}</body>'


def body_elements(scene: Scene) -> list[str]:
    # By parent, from the last to the first.
    children: dict[int | None, list[str]] = defaultdict(list)
    for index, body in reversed(list(enumerate(scene.bodies))):
        element = body_element(index, body, children.pop(index, [])[::-1])
        children[body.hinge.parent if body.hinge else None].append(element)
    return children[None][::-1]


def joint_element(scene: Scene, joint: Joint) -> str:
    other = "" if scene.bodies[joint.a].static else f' body2="b{joint.a}"'
    anchor = words(x - origin for x, origin in zip(joint.anchor, scene.bodies[joint.b].pos, strict=True))
    return f'<connect body1="b{joint.b}"{other} anchor="{anchor}"/>'


def section(tag: str, elements: list[str]) -> list[str]:
    return [f"  <{tag}>", *(f"    {element}" for element in elements), f"  </{tag}>"] if elements else []


def mjcf(name: str, scene: Scene) -> str:
    vertices = [words(x for point in hull for x in point) for hull in scene.hulls]
    lines = [
        f'<mujoco model="{name}">',
        '  <compiler angle="radian"/>',
        f'  <option timestep="{TIME_STEP}" gravity="{words(GRAVITY)}"/>',
        f'  <custom><numeric name="steps" data="{scene.steps}"/></custom>',
        *section("asset", [f'<mesh name="hull{index}" vertex="{text}"/>' for index, text in enumerate(vertices)]),
        *section("worldbody", body_elements(scene)),
        *section("equality", [joint_element(scene, joint) for joint in scene.joints]),
        "</mujoco>",
    ]
    return "\n".join(lines)


def write(name: str, scene: Scene, folder: Path) -> None:
    """Writes NAME.json and NAME.xml."""
    neutral = json.dumps({"name": name, "gravity": GRAVITY, "dt": TIME_STEP, **asdict(scene)})
    (folder / f"{name}.json").write_text(neutral + "\n", newline="\n")
    (folder / f"{name}.xml").write_text(mjcf(name, scene) + "\n", newline="\n")
