"""Stale handles and numbers that are not finite are refused or named, and harm nothing else."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from support import MODELS, ball, world_with_floor

import kinetra
from kinetra import Body, Collider, Constraint, InvalidValueError, Pose, Shape, StaleHandleError, World


def assert_stale(world, handle, *uses):
    before = world.snapshot()
    assert not handle.exists
    assert "removed" in repr(handle)
    for use in [*uses, handle.remove]:
        with pytest.raises(StaleHandleError, match="has been removed"):
            use()
    assert world.diff(before) is None


def test_a_handle_does_not_reach_its_slots_next_owner():
    world, floor = world_with_floor()
    old = world.add_body(ball((0, 0, 0.1)))
    (old_collider,) = old.colliders
    old.remove()
    new = world.add_body(ball((0, 0, 0.1)))
    assert new.id & 0xFFFF_FFFF == old.id & 0xFFFF_FFFF
    assert new != old
    assert_stale(
        world,
        old,
        lambda: old.position,
        lambda: old.apply_impulse((9, 0, 0)),
        lambda: setattr(old, "position", (5, 5, 5)),
        lambda: world.add_constraint(floor, old, Constraint.fixed()),
    )
    assert_stale(world, old_collider, lambda: old_collider.pose)
    world.step()
    assert world.bodies == (floor, new)
    assert [{party.body for party in event.parties} for event in world.events] == [{floor, new}]


@pytest.mark.parametrize("joints_first", [True, False])
def test_a_sleeping_ragdoll_is_removed_in_either_order(joints_first):
    world, floor = world_with_floor()
    limbs = [world.add_body(Body.dynamic(Shape.cuboid((0.1, 0.1, 0.1)), position=(0.3 * n, 0, 0.1))) for n in range(5)]
    socket = Constraint.ball(anchors=((0.15, 0, 0), (-0.15, 0, 0)), axis_ranges={"cone": (0, 0.5)})
    joints = [world.add_constraint(limbs[n], limbs[n + 1], socket) for n in range(4)]
    world.step(steps=60)
    assert all(limb.is_asleep for limb in limbs)
    for handle in joints + limbs if joints_first else limbs:
        handle.remove()
    heir = world.add_body(ball((0, 0, 0.1)))
    leash = world.add_constraint(None, heir, Constraint.rope(1))
    for joint in joints:
        assert_stale(world, joint, lambda joint=joint: joint.reaction, lambda joint=joint: joint.set_breaking(force=0))
    for limb in limbs:
        assert_stale(world, limb, lambda limb=limb: limb.pose, lambda limb=limb: limb.apply_force((9, 9, 9)))
    world.step(steps=5)
    assert (world.bodies, world.constraints, leash.enabled) == ((floor, heir), (leash,), True)
    np.testing.assert_allclose(heir.position, (0, 0, 0.1), atol=1e-3)


def test_a_removed_robot_is_stale_in_all_its_parts():
    scene = kinetra.load(MODELS / "arm.urdf")
    world = World(scene)
    old = world.spawned
    palm, frame = old.body("palm"), old.link("tool")
    with pytest.raises(kinetra.NotApplicableError):
        palm.remove()
    old.remove()
    world.spawn(scene)
    assert_stale(
        world,
        old,
        lambda: old.qpos,
        lambda: frame.pose,
        lambda: old.set_control("elbow", 1),
        lambda: old.rollout([[0] * 7]),
    )
    assert_stale(world, palm, lambda: palm.apply_torque((1, 0, 0)))


def test_a_handle_of_another_world_or_kind_is_refused():
    (world, floor), (_, foreign) = world_with_floor(), world_with_floor()
    assert foreign.id == floor.id
    with pytest.raises(StaleHandleError, match="another world"):
        world.add_constraint(None, foreign, Constraint.fixed())
    with pytest.raises(TypeError, match="give a kinetra.BodyHandle, not ColliderHandle"):
        world.set_excluded(floor, floor.colliders[0])


def hundred_balls():
    scene = kinetra.Scene(timestep=1 / 60)
    scene.add_floor()
    for n in range(100):
        scene.add_body(ball((n % 10, n // 10, 0.1 + 0.002 * n), name=f"ball {n}", linear_velocity=(0.1, 0, 0)))
    return World(scene)


def test_bad_numbers_are_refused_by_name_and_change_nothing():
    world, clean = hundred_balls(), hundred_balls()
    victim = world.body("ball 42")
    refusals = {
        "force": lambda: victim.apply_force((np.nan, 0, 0)),
        "quaternion": lambda: setattr(victim, "rotation", (0, 0, 0, 0)),
        "pose": lambda: setattr(victim, "pose", Pose((np.inf, 0, 0))),
        "qvel": lambda: setattr(world.spawned, "qvel", np.full(600, np.nan)),
        "positive": lambda: world.step(0),
        "finite": lambda: world.step(np.nan),
        "steps": lambda: world.step(steps=-1),
    }
    for word, misuse in refusals.items():
        with pytest.raises(InvalidValueError, match=word):
            misuse()
    for each in (world, clean):
        each.step(steps=20)
    assert world.diff(clean) is None


def test_a_control_that_is_not_finite_is_refused():
    robot = World(kinetra.load(MODELS / "arm.urdf")).spawned
    with pytest.raises(InvalidValueError, match="c(on)?tro?l"):
        robot.ctrl = [1, 1, 1, np.nan, 1, 1, 1]
    assert robot.ctrl.tolist() == [0] * 7


def test_a_body_that_blows_up_is_named_and_the_others_keep_their_bits():
    world, clean = hundred_balls(), hundred_balls()
    victim = world.body("ball 42")
    victim.apply_torque((1.7e308, 1.7e308, 0))
    with pytest.warns(kinetra.FrozenWarning, match="'ball 42'"):
        report = world.step(steps=20)
    clean.step(steps=20)
    assert report.frozen == 1
    assert kinetra.Frozen(victim) in world.events
    assert not victim.enabled
    assert np.isfinite(victim.position).all()
    others = [body != victim for body in world.bodies]
    for name in ["positions", "rotations", "linear_velocities", "angular_velocities"]:
        assert_array_equal(getattr(world, name)[others], getattr(clean, name)[others])


def test_a_locked_body_in_the_floor_stays_put():
    world, _ = world_with_floor()
    stuck = Body.dynamic(Collider(Shape.cuboid((1, 1, 1))), position=(0, 0, 0.5), locked_axes=kinetra.LockedAxes.ALL)
    body = world.add_body(stuck)
    assert world.step(steps=30).frozen == 0
    assert body.pose == stuck.pose
    assert body.linear_velocity.tolist() == [0, 0, 0]
