#!/usr/bin/env python3
"""Writes the benchmark scenes, each as NAME.json for the peers and NAME.xml for kinetra.

Only + - * / and a seeded generator are used, so the files are the same on every machine.
"""

import argparse
import itertools
from collections.abc import Callable, Iterable
from pathlib import Path

from scene_files import Bin, Body, Box, Capsule, Hull, Joint, Scene, Shape, Sphere, Vector, write


class Random:
    """A linear congruential generator, with the constants of Knuth's MMIX."""

    def __init__(self, seed: int) -> None:
        self.state = seed

    def uniform(self, low: float, high: float) -> float:
        self.state = (self.state * 6364136223846793005 + 1442695040888963407) % (1 << 64)
        return low + (high - low) * ((self.state >> 40) / (1 << 24))

    def unit_vector(self, dimension: int) -> Vector:
        """By inverse stereographic projection of a point of the unit ball."""
        while True:
            point = [self.uniform(-1.0, 1.0) for _ in range(dimension - 1)]
            squared = length_squared(point)
            if squared <= 1.0:
                sign = 1.0 if self.uniform(0.0, 1.0) < 0.5 else -1.0
                return [sign * (1.0 - squared) / (1.0 + squared)] + [2.0 * x / (1.0 + squared) for x in point]


def length_squared(vector: Iterable[float]) -> float:
    total = 0.0  # Not sum(): its rounding differs between Python versions.
    for x in vector:
        total += x * x
    return total


def smallest(is_enough: Callable[[int], bool]) -> int:
    return next(filter(is_enough, itertools.count(1)))


def box(x: float = 0.5, y: float = 0.5, z: float = 0.5) -> Box:
    return Box(type="box", half=[x, y, z])


def add_ground(scene: Scene, least_half_width: float = 0.0) -> None:
    half = max(100.0, least_half_width)
    scene.add(Body(box(half, half, 1.0), [0, 0, -1], static=True))


def add_pyramid(scene: Scene, base: int, x: float, y: float) -> None:
    for row in range(base):
        for column in range(base - row):
            scene.add(Body(box(), [x + column - (base - row - 1) / 2, y, row + 0.5]))


def add_pile(scene: Scene, count: int, layers: int, random: Random, shapes: list[Shape]) -> None:
    """Turned bodies, of bounding radius 0.7 m at most, on a jittered lattice in a walled bin."""
    side = smallest(lambda n: n * n * min(layers, n) >= count)
    pitch = 1.6
    half, height = side * pitch / 2, layers * pitch + 4.0
    scene.bin = Bin(half, height)
    add_ground(scene, 2 * half)
    for sign in (-1, 1):
        scene.add(Body(box(1.0, half + 2, height / 2), [sign * (half + 1), 0, height / 2], static=True))
        scene.add(Body(box(half, 1.0, height / 2), [0, sign * (half + 1), height / 2], static=True))
    for k in range(count):
        cell = [k % side - (side - 1) / 2, k // side % side - (side - 1) / 2, k // (side * side) + 1]
        position = [x * pitch + random.uniform(-0.08, 0.08) for x in cell]
        scene.add(Body(shapes[int(random.uniform(0, len(shapes)))], position, random.unit_vector(4)))


def pyramid(scale: float) -> Scene:
    scene = Scene(steps=200)
    base = smallest(lambda n: n * (n + 1) / 2 >= 4095 * scale)
    add_ground(scene, base)
    add_pyramid(scene, base, 0, 0)
    return scene


def many_pyramids(scale: float) -> Scene:
    scene = Scene(steps=200)
    count = smallest(lambda n: n >= 90 * scale)
    side = smallest(lambda n: n * n >= count)
    add_ground(scene, 7.0 * side)
    for k in range(count):
        add_pyramid(scene, 10, 12 * (k % side - (side - 1) / 2), 4 * (k // side - (side - 1) / 2))
    return scene


def mixed_pile(scale: float) -> Scene:
    scene = Scene(steps=300)
    shapes: list[Shape] = [
        box(0.4, 0.4, 0.4),
        Sphere(type="sphere", radius=0.5),
        Capsule(type="capsule", radius=0.3, half_length=0.4),
    ]
    add_pile(scene, smallest(lambda n: n >= 4000 * scale), 16, Random(1), shapes)
    return scene


def random_hull(vertex_count: int, random: Random) -> list[Vector]:
    """Points of an ellipsoid, kept apart so that each is a vertex."""
    axes = [0.7, random.uniform(0.5, 0.7), random.uniform(0.4, 0.6)]
    points: list[Vector] = []
    while len(points) < vertex_count:
        new = random.unit_vector(3)
        if all(length_squared(a - b for a, b in zip(new, old, strict=True)) > 5.5 / vertex_count for old in points):
            points.append(new)
    return [[axis * x for axis, x in zip(axes, point, strict=True)] for point in points]


def convex_pile(scale: float) -> Scene:
    random = Random(2)
    scene = Scene(steps=400, hulls=[random_hull(vertex_count, random) for vertex_count in range(16, 33)])
    shapes: list[Shape] = [Hull(type="hull", index=index) for index in range(len(scene.hulls))]
    add_pile(scene, smallest(lambda n: n >= 1500 * scale), 15, random, shapes)
    return scene


def joint_grid(scale: float) -> Scene:
    """A net that starts 37 degrees off the vertical and swings from every second column."""
    scene = Scene(steps=400)
    side = smallest(lambda n: n * n >= 3600 * scale)
    add_ground(scene, 2.0 * side)

    def add_node(column: int, row: int) -> int:
        position = [column - (side - 1) / 2, 0.6 * row, 2 * side - 0.8 * row]
        return scene.add(Body(Sphere(type="sphere", radius=0.4), position, static=row == 0))

    def join(a: int, b: int) -> None:
        middle = [(p + q) / 2 for p, q in zip(scene.bodies[a].pos, scene.bodies[b].pos, strict=True)]
        scene.joints.append(Joint(a, b, middle))

    above = {column: add_node(column, 0) for column in range(0, side, 2)}
    for row in range(1, side + 1):
        for column in range(side):
            node = add_node(column, row)
            if column in above:
                join(above[column], node)
            if column > 0:
                join(node - 1, node)
            above[column] = node
    return scene


def tower(scale: float) -> Scene:
    scene = Scene(steps=600)
    add_ground(scene)
    for level in range(smallest(lambda n: n >= 20 * scale)):
        scene.add(Body(box(), [0, 0, level + 0.5]))
    return scene


def heavy_on_light(_scale: float) -> Scene:
    scene = Scene(steps=600)
    add_ground(scene)
    for x, mass_ratio in ((-10, 100), (10, 1000)):
        light = Body(box(), [x, 0, 0.5])
        scene.add(light)
        scene.add(Body(box(), [x, 0, 1.5], density=light.density * mass_ratio))
    return scene


SCENES: dict[str, Callable[[float], Scene]] = {
    build.__name__: build
    for build in (pyramid, many_pyramids, mixed_pile, convex_pile, joint_grid, tower, heavy_on_light)
}


def scale_factor(text: str) -> float:
    if not 0 < float(text) <= 1000:
        raise argparse.ArgumentTypeError("must be above 0 and at most 1000")
    return float(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=[*SCENES, "all"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--scale", type=scale_factor, default=1.0, help="multiplies the number of bodies")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for name in SCENES if arguments.name == "all" else [arguments.name]:
        write(name, SCENES[name](arguments.scale), arguments.folder)


if __name__ == "__main__":
    main()
