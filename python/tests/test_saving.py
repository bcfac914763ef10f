import copy
import pickle

import pytest
from support import MODELS, ball

import kinetra
from kinetra import World


@pytest.fixture
def world():
    world = World(kinetra.load(MODELS / "humanoid.xml"))
    world.spawned.reset("shove")
    world.step(steps=10)
    return world


def future(world):
    world.step(steps=10)
    return world.state_hash()


def test_every_kind_of_copy_goes_on_to_the_bit(world, tmp_path):
    snapshot = world.snapshot()
    world.write_file(tmp_path / "saved")
    copies = [
        world.copy(),
        copy.deepcopy(world),
        pickle.loads(pickle.dumps(world)),
        pickle.loads(pickle.dumps(snapshot)).to_world(),
        World.from_bytes(bytearray(world.to_bytes())),
        World.read_file(tmp_path / "saved"),
    ]
    expected = future(world)
    assert world.diff(snapshot) is not None
    assert [future(each) for each in copies] == [expected] * len(copies)
    world.restore(snapshot)
    assert future(world) == expected
    assert world.snapshot(into=snapshot).to_world().state_hash() == expected


def test_restoring_brings_handles_back(world):
    kept = world.add_body(ball((3, 0, 1)))
    snapshot = world.snapshot()
    kept.remove()
    world.restore(snapshot)
    assert kept.position.tolist() == [3, 0, 1]


def test_handles_pickled_together_share_a_world(world):
    world.update_settings(threads=2)
    link = world.bodies[-1]
    robot, body, frame = pickle.loads(pickle.dumps((world.spawned, link, world.spawned.link(link.name))))
    assert robot.world is body.world is frame.body.world is not world
    assert (body, robot.world.settings.threads) == (link.in_world(robot.world), 2)
    assert body.pose == frame.pose == link.pose


def test_damage_and_refusals_are_told_apart(world, tmp_path):
    data = world.to_bytes()
    for damaged, word in [
        (data[:-9], "cut short"),
        (data[:99] + bytes([data[99] ^ 1]) + data[100:], "altered"),
        (b"text", "not a saved"),
    ]:
        with pytest.raises(kinetra.SavedWorldError, match=word):
            World.from_bytes(damaged)
    with pytest.raises(FileNotFoundError):
        world.write_file(tmp_path / "absent" / "saved")
    with pytest.raises(kinetra.InvalidValueError, match="another number type"):
        World(number="f32").restore(world.snapshot())
