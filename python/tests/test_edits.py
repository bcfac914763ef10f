"""The edits of scenes and worlds that no other test makes, each by its effect."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from support import G, ball, pendulum, world_with_floor

import kinetra
from kinetra import Actuator, Body, Collider, Constraint, Deformable, Motor, Pose, Scene, Shape, Tendon, World


def test_each_kind_of_item_is_updated_and_removed():
    scene = pendulum()
    scene.update_body("arm", colliders=[Collider(Shape.sphere(0.1), name="it")])
    scene.add_tendon(Tendon(("fixed", [("pivot", 1)]), name="it"))
    scene.add_sensor(kinetra.Sensor("clock", name="it"))
    scene.add_actuator(Actuator.velocity("pivot", 3, name="it"))
    scene.add_deformable(Deformable.cloth_grid((1, 1), (2, 2), name="it"))
    scene.add_keyframe(kinetra.Keyframe("it"))
    scene.add_constraint(None, "arm", Constraint.slider(name="it"))
    changes = {"tendon": "damping", "sensor": "cutoff", "actuator": "gear", "deformable": "mass", "collider": "mass"}
    for kind, field in changes.items():
        getattr(scene, f"update_{kind}")("it", **{field: 2.5})
        assert getattr(getattr(scene, kind)("it"), field) == 2.5
    scene.update_site("bob", position=(1, 0, 0))
    assert scene.site("bob").pose == Pose((1, 0, 0))
    for kind in [*changes, "keyframe", "constraint"]:
        scene.remove(kind, "it")
        with pytest.raises(kinetra.UnknownNameError):
            scene.remove(kind, "it")
    scene.remove("joint", "pivot")
    assert World(scene).spawned.dof_count == 0


def test_joints_and_tendons_follow_their_leaders():
    scene = Scene(solver="newton")
    for name in "abc":
        scene.attach(pendulum(), prefix=name)
        scene.add_tendon(Tendon(("fixed", [(f"{name}pivot", 1)]), name=name))
    scene.add_coupling(kinetra.Coupling("bpivot", "apivot", (0, 2, 0, 0, 0)))
    scene.add_tendon_coupling(kinetra.Coupling("c", "a", (0, -1, 0, 0, 0)))
    world = World(scene)
    world.step(steps=150)
    robot = world.spawned
    assert robot.qpos[0] > 0.2
    assert_allclose(robot.qpos / robot.qpos[0], (1, 2, -1), atol=0.02)
    assert robot.tendon_velocity("a") == robot.joint_velocity("apivot") == robot.qvel[robot.dof_slice("apivot")][0]


def test_a_robot_is_held_and_reports_its_loads():
    scene = pendulum()
    scene.add_holding_drives()
    world = World(scene, sleep=False)
    robot = world.spawned
    robot.set_joint_damping("pivot", 5)
    world.step(steps=250)
    assert robot.actuator_index("pivot") == 0
    assert robot.joint_actuator_force("pivot") == pytest.approx(-G, rel=1e-3)
    assert_allclose(robot.joint_reaction("pivot").force, (0, 0, 2 * G), atol=0.01)
    free = World(pendulum())
    free.spawned.apply_joint_forces([-G])
    free.step()
    assert_allclose(free.spawned.site("bob").linear_velocity, 0, atol=1e-9)


def test_exclusions_and_pairs_decide_who_touches():
    scene, aloof = Scene(timestep=1 / 60), kinetra.Filter(0, 0)
    scene.add_body(Body.fixed(Collider(Shape.plane(), name="ground"), name="floor"))
    scene.add_body(ball((0, 0, 0.1), name="excluded"))
    scene.add_body(Body.dynamic(Collider(Shape.sphere(0.1), name="skin", filter=aloof), position=(1, 0, 0.1)))
    scene.add_body(ball((2, 0, 0.1), name="later"))
    scene.exclude("floor", "excluded")
    scene.add_pair(kinetra.ContactPair(("ground", "skin")))
    world = World(scene)
    world.set_excluded(world.body("floor"), world.body("later"))
    world.step(steps=20)
    assert (world.positions[1:, 2] > 0).tolist() == [False, True, False]
    assert {collider.name for collider in world.spawned.collider("skin").contacts[0].colliders} == {"ground", "skin"}


def test_each_kind_of_constraint_holds_its_ball():
    scene = Scene(timestep=1 / 60, contacts=False, sleep=False)
    resting_depths = {
        "fixed": (Constraint.fixed(anchors=((0, 0, -1), (0, 0, 0))), 1),
        "ball": (Constraint.ball(anchors=((0, 0, -1), (0, 0, 0))), 1),
        "rod": (Constraint.distance(1), 1),
        "spring": (Constraint.spring(1, 100, 20), 1 + G / 100),
        "slider": (Constraint.slider(range=(-1.25, 0)), 1.25),
        "six": (
            Constraint.six_axis(axis_motors={"z": Motor(target_position=-1, stiffness=200, damping=30)}),
            1 + G / 200,
        ),
    }
    for name, (constraint, _) in resting_depths.items():
        scene.add_constraint(None, scene.add_body(ball((0, 0, -1), name=name)), replace(constraint, name=name))
    world = World(scene)
    world.step(steps=90)
    assert -world.positions[:, 2] == pytest.approx([depth for _, depth in resting_depths.values()], abs=2e-3)
    assert world.spawned.constraint("six").motor_force("z") == pytest.approx(G, rel=1e-3)
    socket, turned = world.spawned.constraint("ball"), kinetra.rotation_about((0, 0, 1), 0.5)
    socket.set_frames(Pose((0, 0, -1.1)), Pose())
    socket.set_target_orientation(turned)
    socket.set_orientation_motor(Motor(stiffness=5, damping=0.3))
    world.step(steps=60)
    assert_allclose(world.body("ball").pose.matrix, Pose((0, 0, -1.1), turned).matrix, atol=2e-3)


def test_a_platform_moves_and_the_origin_shifts():
    world = World()
    platform = world.add_body(Body.kinematic())
    platform.add_collider(Collider(Shape.sphere(1)))
    platform.move_to(Pose((1, 0, 0)))
    world.step(0.5)
    world.shift_origin((0, 10, 0))
    assert_allclose(platform.colliders[0].aabb, [(0, -11, -1), (2, -9, 1)])


def test_a_car_steers_and_brakes_and_a_character_flies():
    world, _ = world_with_floor()
    chassis = Body.dynamic(
        Collider(Shape.cuboid((2, 0.8, 0.25)), mass=1200), position=(0, 0, 0.63), linear_velocity=(3, 0, 0)
    )
    car = world.add_vehicle(world.add_body(chassis), kinetra.Vehicle.car(2.6, 1.5, 0.3))
    for press in [car.set_steering, car.set_brake, car.set_handbrake, car.set_clutch]:
        press(1)
    person = world.add_character(kinetra.Character((0, 9, 1)))
    person.set_gravity(0)
    person.set_vertical_speed(2)
    world.step(steps=60)
    assert abs(car.speed) < 0.05
    assert car.wheels[0].steering_angle > 0.3
    assert person.position[2] == pytest.approx(3)
    for handle in [car, person]:
        handle.remove()
    assert world.vehicles == world.characters == ()


def test_a_rope_is_pushed_pinned_and_let_go():
    world = World(gravity=(0, 0, 0), timestep=1 / 60)
    rope = world.add_deformable(Deformable.rope_between((0, 0, 0), (1, 0, 0), 4, 0.01, mass=2))
    rope.set_damping(0, 0)
    rope.set_substeps(8)
    rope.apply_impulse(4, (1, 0, 0))
    rope.apply_force(4, (60, 0, 0))
    world.step()
    assert_allclose(rope.linear_velocity, (1, 0, 0), atol=1e-6)
    rope.pin(0)
    rope.move_pin(0, (0, 0.01, 0))
    world.step()
    assert_allclose(rope.vertices[0], (0, 0.01, 0), atol=1e-9)
    rope.unpin(0)
    assert rope.pin_force(0) is None
    assert np.sort(rope.segments).tolist() == [[0, 1], [1, 2], [2, 3], [3, 4]]


def test_a_clamped_rod_stands_out_and_cloth_goes_with_the_wind():
    world = World(timestep=1 / 60)
    rod = world.add_deformable(Deformable.rod_between((0, 0, 0), (0.1, 0, 0), 2, 0.01))
    rod.clamp(0)
    sail = world.add_deformable(Deformable.cloth_grid((1, 1), (2, 2), position=(5, 0, 0), mass=0.01))
    sail.set_fluid(kinetra.Fluid(1.2, wind=(0, 0, 3)))
    world.step(steps=20)
    assert_allclose(rod.vertices[-1], (0.1, 0, 0), atol=0.005)
    # Its drag, half the density times its area and the square of its slip, carries its weight.
    assert sail.linear_velocity[2] == pytest.approx(3 - np.sqrt(0.01 * G / 0.6), rel=0.02)


def test_a_mesh_is_filled_and_its_repairs_are_told():
    corners = np.array([(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)])
    with pytest.warns(kinetra.SceneWarning, match="wrong way"):
        solid = Deformable.filled(corners, [[0, 1, 2], [0, 1, 3], [0, 3, 2], [1, 2, 3]], 0.15)
    assert World().add_deformable(solid).volume == pytest.approx(1 / 6, rel=0.2)
