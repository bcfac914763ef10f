from pathlib import Path

from kinetra import Body, Collider, Joint, MassProperties, Scene, Shape, Site, World

ROOT = Path(__file__).resolve().parents[2]
MODELS = ROOT / "models"
G = 9.81


def ball(position, mass=1.0, **fields):
    return Body.dynamic(Collider(Shape.sphere(0.1), mass=mass), position=position, **fields)


def world_with_floor(**settings):
    world = World(timestep=1 / 60, **settings)
    return world, world.add_body(Body.fixed(Shape.plane()))


def pendulum(mass=2.0, length=0.5):
    """Level at zero, and down at a quarter turn. It is a point mass, but for 0.01 kg m^2 of its own."""
    scene = Scene()
    bob = MassProperties(mass, (0.01, 0.01, 0.01), center=(length, 0, 0))
    sites = [Site("bob", position=(length, 0, 0))]
    scene.add_body(Body.link(Joint("hinge", (0, 1, 0), name="pivot"), name="arm", mass_properties=bob, sites=sites))
    return scene
