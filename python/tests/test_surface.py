"""What the installed package shows is what api/python.txt promises, and it leaves room to grow."""

import importlib
import inspect
import pickle
import re

import pytest
from support import MODELS, ROOT, ball

import kinetra
from kinetra import World

LISTED = set(re.findall(r"kinetra(?:\.\w+)+", (ROOT / "api" / "python.txt").read_text("utf-8")))


def shown(module):
    for name in module.__all__:
        yield f"{module.__name__}.{name}"
        item = getattr(module, name)
        # What a public base has is listed there.
        for owner in item.__mro__ if inspect.isclass(item) else ():
            if owner is item or (owner.__module__.startswith("kinetra") and owner.__name__.startswith("_")):
                yield from (f"{module.__name__}.{name}.{it}" for it in vars(owner) if not it.startswith("_"))


@pytest.mark.parametrize("name", ["kinetra", "kinetra.envs", "kinetra.rollouts", "kinetra.typing"])
def test_all_that_is_public_is_listed(name):
    assert set(shown(importlib.import_module(name))) - LISTED == set()


def test_the_package_shows_nothing_but_its_exports():
    public = {name for name in vars(kinetra) if not name.startswith("_")}
    assert public - {"envs", "rollouts", "typing"} == set(kinetra.__all__)


def test_a_count_of_steps_is_not_taken_for_seconds():
    scene = kinetra.load(MODELS / "arm.urdf")
    for simulation in (World(scene), kinetra.Batch(scene, 1)):
        with pytest.raises(TypeError, match="steps=10"):
            simulation.step(10)
        with pytest.raises(AttributeError):
            simulation.ctrl = [0] * 7


def test_a_body_that_was_added_is_found_by_its_name():
    world = World()
    first = world.add_body(ball((0, 0, 0), name="ball"))
    world.add_body(ball((1, 0, 0)))
    assert (world.body("ball"), first.name) == (first, "ball")
    with pytest.raises(kinetra.UnknownNameError):
        world.body("")
    world.add_body(ball((2, 0, 0), name="ball"))
    with pytest.raises(kinetra.NotApplicableError, match="2 bodies"):
        world.body("ball")


def test_a_robot_and_its_model_name_their_coordinates():
    scene = kinetra.load(MODELS / "arm.urdf")
    robot = World(scene).spawned
    assert robot.joint_names == kinetra.Model(scene).joint_names == (*robot.actuator_names, "right_finger")
    with pytest.raises(kinetra.UnknownNameError, match="give one of time, qpos"):
        robot.read("pos")


@pytest.mark.parametrize("kind", [kinetra.Shape, kinetra.Snapshot])
def test_a_wrapper_is_not_made_of_anything_else(kind):
    with pytest.raises(TypeError, match="by"):
        kind(1.0)


def test_an_error_goes_by_its_public_name_and_crosses_processes():
    with pytest.raises(kinetra.LoadError) as caught:
        kinetra.load_string("<mujoco>\n<worldbody><geom size='x'/></worldbody></mujoco>")
    assert caught.exconly().startswith("kinetra.LoadError: ")
    assert pickle.loads(pickle.dumps(caught.value)).line == 2
