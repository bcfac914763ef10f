"""A crowd of limp humanoids that falls on stacked boxes.

Each link has one shape and one limited hinge, which is what every engine's articulations can hold exactly.
"""

import math
from typing import NamedTuple

from scene_files import Body, Capsule, Hinge, Scene, Shape, Sphere, Vector, world_point
from scenes import Random, add_ground, box, smallest

# Of every hinge (N·m·s/rad and kg·m²).
DAMPING, ARMATURE = 2.0, 0.02
ROLL, PITCH, YAW = [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]
BOX_SIDE, BOX_PITCH, BOX_LAYERS, BOX_DENSITY = 0.5, 0.8, 4, 100.0
# Between the humanoids, which reach 1 m from their pelvises (m).
CROWD_PITCH = 2.1


class Link(NamedTuple):
    """Points are from the pelvis of a humanoid that stands and faces +x. The range is in degrees."""

    parent: str
    shape: Shape
    center: Vector
    anchor: Vector
    axis: Vector
    range: tuple[float, float]


def ball(radius: float) -> Sphere:
    return Sphere(type="sphere", radius=radius)


def limb(radius: float, half_length: float) -> Capsule:
    return Capsule(type="capsule", radius=radius, half_length=half_length)


def arm(side: float) -> dict[str, Link]:
    y, outward = 0.23 * side, [side, 0.0, 0.0]
    return {
        f"shoulder{side}": Link("chest", ball(0.05), [0, y, 0.44], [0, y, 0.44], outward, (-5, 120)),
        f"arm{side}": Link(f"shoulder{side}", limb(0.04, 0.09), [0, y, 0.28], [0, y, 0.44], PITCH, (-150, 50)),
        f"forearm{side}": Link(f"arm{side}", limb(0.035, 0.13), [0, y, -0.02], [0, y, 0.15], PITCH, (-140, 3)),
    }


def leg(side: float) -> dict[str, Link]:
    y, outward = 0.09 * side, [side, 0.0, 0.0]
    return {
        f"hip{side}": Link("pelvis", ball(0.07), [0, y, -0.11], [0, y, -0.11], outward, (-15, 45)),
        f"thigh{side}": Link(f"hip{side}", limb(0.065, 0.12), [0, y, -0.33], [0, y, -0.11], PITCH, (-110, 25)),
        f"shin{side}": Link(f"thigh{side}", limb(0.05, 0.14), [0, y, -0.7], [0, y, -0.51], PITCH, (-3, 140)),
        f"foot{side}": Link(f"shin{side}", box(0.11, 0.045, 0.025), [0.04, y, -0.92], [0, y, -0.89], PITCH, (-30, 45)),
    }


PELVIS = box(0.09, 0.15, 0.07)
LINKS = {
    "belly": Link("pelvis", ball(0.11), [0, 0, 0.16], [0, 0, 0.08], PITCH, (-25, 60)),
    "chest": Link("belly", box(0.1, 0.16, 0.13), [0, 0, 0.37], [0, 0, 0.24], YAW, (-45, 45)),
    "head": Link("chest", ball(0.1), [0, 0, 0.63], [0, 0, 0.52], PITCH, (-40, 50)),
    **arm(1.0),
    **arm(-1.0),
    **leg(1.0),
    **leg(-1.0),
}


def add_humanoid(scene: Scene, position: Vector, quat: Vector) -> None:
    indices, centers = {"pelvis": scene.add(Body(PELVIS, position, quat))}, {"pelvis": [0.0, 0.0, 0.0]}
    for name, link in LINKS.items():
        centers[name] = link.center
        first, second = ([a - c for a, c in zip(link.anchor, centers[it], strict=True)] for it in (link.parent, name))
        low, high = map(math.radians, link.range)
        hinge = Hinge(indices[link.parent], (first, second), link.axis, (low, high), DAMPING, ARMATURE)
        indices[name] = scene.add(Body(link.shape, world_point(position + quat, link.center), quat, hinge=hinge))


def crowd(scale: float) -> Scene:
    """The boxes come first, in columns. The humanoids start turned at random, in two layers above them."""
    scene, random = Scene(steps=180), Random(3)
    boxes, humanoids = math.ceil(2000 * scale), math.ceil(100 * scale)
    side = smallest(lambda n: n * n * BOX_LAYERS >= boxes)
    add_ground(scene, BOX_PITCH * side)
    for k in range(boxes):
        column, level = divmod(k, BOX_LAYERS)
        x, y = (BOX_PITCH * (place - (side - 1) / 2) for place in divmod(column, side))
        scene.add(Body(box(*[BOX_SIDE / 2] * 3), [x, y, BOX_SIDE * (level + 0.5)], density=BOX_DENSITY))
    side = smallest(lambda n: 2 * n * n >= humanoids)
    for k in range(humanoids):
        layer, cell = divmod(k, side * side)
        x, y = (CROWD_PITCH * (place - (side - 1) / 2) for place in divmod(cell, side))
        add_humanoid(scene, [x, y, BOX_SIDE * BOX_LAYERS + CROWD_PITCH * (layer + 0.6)], random.unit_vector(4))
    return scene
