"""Scenes of one soft body, and their two files: JSON for Rapier's runner and MJCF for kinetra. Units are SI."""

import itertools
import json
import math
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal, TypedDict

from scene_files import GRAVITY, TIME_STEP, Vector, words

# A cube's five tetrahedra: the middle one, then one at each other corner. Bits 0, 1 and 2 of a corner are x, y and z.
CUBE = [(0, 3, 5, 6), (1, 0, 3, 5), (2, 0, 3, 6), (4, 0, 5, 6), (7, 3, 5, 6)]


class Cloth(TypedDict):
    """A square grid of `count` by `count` vertices, y changing fastest."""

    type: Literal["cloth"]
    count: int
    # The natural frequency of Rapier's edges. At its default of 30 Hz they stretch to twice their length.
    edge_hertz: float


class Solid(TypedDict):
    type: Literal["solid"]
    tetrahedra: list[list[int]]
    young: float
    poisson: float
    # Rapier's law is otherwise corotational.
    neo_hookean: bool


@dataclass
class SoftScene:
    body: Cloth | Solid
    vertices: list[Vector]
    mass: float
    # The radius of a fixed ball at the origin. Without one there is a floor at z = 0.
    ball: float | None = None
    radius: float = 0.008
    friction: float = 0.6
    steps: int = 180
    # kinetra's, in a step. Its default is 16.
    substeps: int = 16

    def edges(self) -> set[tuple[int, ...]]:
        """The threads of cloth, or every edge of a solid."""
        if self.body["type"] == "solid":
            return {edge for corners in self.body["tetrahedra"] for edge in itertools.combinations(sorted(corners), 2)}
        count = self.body["count"]
        along_x = {(index, index + count) for index in range(count * count - count)}
        return along_x | {(index, index + 1) for index in range(count * count) if (index + 1) % count}


def drape(scale: float) -> SoftScene:
    count = round(64 * math.sqrt(scale))
    places = [index / (count - 1) - 0.5 for index in range(count)]
    return SoftScene(
        Cloth(type="cloth", count=count, edge_hertz=1000),
        [[x, y, 0.35] for x in places for y in places],
        0.2,
        ball=0.25,
        substeps=32,
    )


def block(scale: float) -> SoftScene:
    cells = round(10 * math.cbrt(scale))
    places = [0.5 * index / cells for index in range(cells + 1)]
    vertices = [[x - 0.25, y - 0.25, z + 0.1] for x, y, z in itertools.product(places, repeat=3)]

    def corner(cell: tuple[int, ...], bits: int) -> int:
        # Each cell mirrors its neighbours, so that their faces match.
        x, y, z = (index + ((index ^ bits >> axis) & 1) for axis, index in enumerate(cell))
        return (x * (cells + 1) + y) * (cells + 1) + z

    every_cell = itertools.product(range(cells), repeat=3)
    tetrahedra = [[corner(cell, bits) for bits in corners] for cell in every_cell for corners in CUBE]
    return SoftScene(
        Solid(type="solid", tetrahedra=tetrahedra, young=1e5, poisson=0.3, neo_hookean=True), vertices, 125
    )


SOFT_SCENES: dict[str, Callable[[float], SoftScene]] = {"drape": drape, "block": block}


def mjcf(name: str, scene: SoftScene) -> str:
    if scene.body["type"] == "solid":
        points = words(x for vertex in scene.vertices for x in vertex)
        corners = " ".join(str(index) for tetrahedron in scene.body["tetrahedra"] for index in tetrahedron)
        form = f'type="direct" dim="3" point="{points}" element="{corners}"'
        material = f'<elasticity young="{scene.body["young"]}" poisson="{scene.body["poisson"]}"/>'
    else:
        count, spacing = scene.body["count"], math.dist(*scene.vertices[:2])
        form = f'count="{count} {count} 1" spacing="{words([spacing] * 3)}" pos="0 0 {scene.vertices[0][2]}"'
        material = '<edge equality="true"/>'
    obstacle = f'size="{scene.ball}"' if scene.ball else 'type="box" size="10 10 1" pos="0 0 -1"'
    return f"""<mujoco model="{name}">
  <option timestep="{TIME_STEP}" gravity="{words(GRAVITY)}"/>
  <worldbody>
    <geom {obstacle} friction="{scene.friction} 0 0"/>
    <flexcomp name="{name}" mass="{scene.mass}" radius="{scene.radius}" {form}>
      {material}
      <contact friction="{scene.friction} 0 0" selfcollide="none"/>
    </flexcomp>
  </worldbody>
</mujoco>
"""


def write(name: str, scene: SoftScene, folder: Path) -> None:
    """Writes NAME.json and NAME.xml."""
    neutral = json.dumps({"gravity": GRAVITY, "dt": TIME_STEP, **asdict(scene)})
    (folder / f"{name}.json").write_text(neutral + "\n", newline="\n")
    (folder / f"{name}.xml").write_text(mjcf(name, scene), newline="\n")
