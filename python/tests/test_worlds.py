import dataclasses
import inspect

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from support import MODELS, G, ball, world_with_floor

import kinetra
from kinetra import Body, Collider, Constraint, Deformable, Material, Motor, Pose, QueryFilter, Shape, World
from kinetra._properties import Reading, Setting


@pytest.mark.parametrize("number", ["f64", "f32", "fixed"])
def test_a_ball_falls_and_is_saved_in_each_number_type(number):
    world = World(number=number)
    falling = world.add_body(ball((0, 0, 0), linear_velocity=(0.1, 0, 0)))
    world.step(0.01, steps=100)
    assert_allclose(falling.linear_velocity, (0.1, 0, -G), atol=1e-3)
    # Each of the 400 substeps moves at the velocity that it ends with.
    assert_allclose(falling.position, (0.1, 0, -G / 2 * (1 + 1 / 400)), atol=1e-3)
    assert (falling.position[2] == np.float32(falling.position[2])) == (number == "f32")
    saved = World.from_bytes(world.to_bytes())
    assert (saved.number, saved.diff(world)) == (number, None)


def test_a_crate_lands_rests_and_sleeps():
    world, floor = world_with_floor()
    crate = world.add_body(
        Body.dynamic(Collider(Shape.cuboid((0.2, 0.2, 0.2)), mass=3), position=(0, 0, 1.2), user_data=7)
    )
    world.step(steps=120)
    began, impact, slept = world.events
    assert isinstance(began, kinetra.ContactBegan)
    assert {(party.body, party.body_user_data) for party in began.parties} == {(floor, 0), (crate, 7)}
    assert impact.speed == pytest.approx(np.sqrt(2 * G), rel=0.05)
    assert slept == kinetra.Slept(crate)
    (contact,) = world.contacts
    assert contact.points.shape == (4, 3)
    assert contact.normal_forces.sum() == pytest.approx(3 * G, rel=1e-3)
    assert_allclose(crate.contact_wrench.force, (0, 0, 3 * G), atol=0.03)
    crate.apply_impulse((0, 0, 6))
    assert not crate.is_asleep
    assert_allclose(world.linear_velocities, [(0, 0, 0), (0, 0, 2)], atol=1e-9)


def test_forces_and_impulses_act_where_they_are_given():
    world = World(gravity=(0, 0, 0))
    body, inertia = world.add_body(ball((1, 0, 0), mass=2)), 0.4 * 2 * 0.1**2
    body.apply_impulse((0, 2, 0), at=(1.1, 0, 0))
    body.apply_angular_impulse((0, 0, -0.1))
    assert_allclose(body.velocity_at((2, 0, 0)), (0, 1 + 0.1 / inertia, 0))
    body.apply_force((20, 0, 0))
    body.apply_torque((0, 0, -1))
    world.step(0.1, steps=2)
    assert_allclose([body.linear_velocity, body.angular_velocity], [(1, 1, 0), (0, 0, 0)], atol=1e-9)


def test_a_robots_views_agree_with_its_model():
    scene = kinetra.load(MODELS / "quadruped.xml")
    world, model = World(scene), kinetra.Model(scene)
    robot, name = world.spawned, model.link_names[-1]
    robot.qvel = np.linspace(-1, 1, robot.dof_count)
    world.step(steps=10)
    link, qpos, qvel = robot.link(name), robot.qpos, robot.qvel
    assert_allclose(link.pose.matrix, model.pose(name, qpos).matrix, atol=1e-12)
    assert_allclose(link.jacobian(), model.jacobian(name, qpos), atol=1e-12)
    assert_allclose([*link.angular_velocity, *link.linear_velocity], model.velocity(name, qpos, qvel), atol=1e-12)
    assert_allclose(robot.mass_matrix(), model.mass_matrix(qpos), atol=1e-12)
    assert_allclose(robot.bias_forces(), model.bias_forces(qpos, qvel), atol=1e-10)
    assert_allclose(robot.read("link_poses")[:, :3], model.link_poses(qpos).position, atol=1e-12)
    assert (link.body, link.body.name) == (world.body(name), name)
    assert qpos[robot.qpos_slice("front_left_knee")].tolist() == [robot.joint_position("front_left_knee")]
    robot.write("mass", 2 * robot.read("mass"))
    assert robot.mass_matrix()[0, 0] == pytest.approx(2 * model.mass_matrix(qpos)[0, 0])
    robot.reset()
    assert_allclose(robot.qpos, scene.initial_state.qpos, atol=1e-15)


def test_a_write_into_a_copy_is_refused():
    robot = World(kinetra.load(MODELS / "arm.urdf")).spawned
    with pytest.raises(ValueError, match="read-only"):
        robot.ctrl[0] = 1
    with pytest.raises(AttributeError):
        robot.sensordata = []
    with pytest.raises(AttributeError):
        robot.control = []


def test_a_rollout_is_the_same_as_a_loop():
    world = World(kinetra.load(MODELS / "quadruped.xml"))
    twin, robot = world.copy(), world.spawned
    controls = robot.ctrl + np.random.default_rng(0).normal(0, 0.2, (6, len(robot.ctrl)))
    path = twin.spawned.rollout(controls, steps=3)
    for row, ctrl in enumerate(controls):
        robot.ctrl = ctrl
        world.step(steps=3)
        for column, present in zip(
            dataclasses.astuple(path), [world.time, robot.qpos, robot.qvel, robot.sensordata], strict=True
        ):
            assert_array_equal(column[row], present)
    controls[4, 2] = np.inf
    with pytest.raises(kinetra.InvalidValueError, match=r"ctrl\[4, 2\]"):
        robot.rollout(controls)
    assert world.diff(twin) is None


def test_constraints_are_driven_limited_and_broken():
    world = World(timestep=1 / 60, sleep=False)
    wheel = world.add_body(ball((0, 0, 0), mass=2))
    axle = world.add_constraint(
        None, wheel, Constraint.hinge(axes=((1, 0, 0), (1, 0, 0)), motor=Motor(target_velocity=2, damping=100))
    )
    world.step(steps=30)
    assert_allclose(wheel.angular_velocity, (2, 0, 0), atol=1e-3)
    assert_allclose(axle.reaction.force, (0, 0, 2 * G), atol=1e-2)
    assert axle.velocity() == pytest.approx(2, abs=1e-3)
    axle.set_motor(Motor(target_position=-0.5, stiffness=5, damping=0.5))
    axle.set_range((0.25, 2))
    world.step(steps=60)
    assert axle.position("twist") == pytest.approx(0.25, abs=0.01)
    axle.set_breaking(force=G)
    world.step()
    assert [(event.constraint, round(event.force / G)) for event in world.events] == [(axle, 2)]
    assert not axle.enabled


def test_queries_find_what_is_there():
    world, floor = world_with_floor()
    target = world.add_body(ball((0, 0, 1)))
    hit = world.cast_ray((0, 0, 3), (0, 0, -5))
    assert (hit.body, hit.distance) == (target, pytest.approx(1.9))
    assert world.cast_ray((0, 0, 3), (0, 0, -1), 1.5) is None
    assert [hit.body for hit in world.cast_ray_all((0, 0, 3), (0, 0, -1))] == [target, floor]
    for only in [
        QueryFilter(without_bodies=[target]),
        QueryFilter(kinds=["fixed"]),
        QueryFilter(as_collider=target.colliders[0]),
    ]:
        assert world.cast_ray((0, 0, 3), (0, 0, -1), filter=only).body == floor
    assert world.cast_ray((0, 0, 3), (0, 0, -1), filter=QueryFilter(mask=2)) is None
    hits = world.cast_rays([[(0, 0, 3)], [(1, 0, 3)]], [(0, 0, -1), (0, 0, 1)])
    assert_allclose(hits.distances, [[1.9, np.inf], [3, np.inf]])
    assert hits.bodies.tolist() == [[target.id, 0], [floor.id, 0]]
    probe = Shape.sphere(0.2)
    assert world.cast_shape(probe, Pose((2, 0, 1)), (-1, 0, 0)).distance == pytest.approx(1.7, abs=1e-4)
    assert world.overlaps(probe, Pose((0.25, 0, 1))) == target.colliders
    assert_allclose(world.closest_point((4, 0, 0.5)).point, (4, 0, 0))
    assert world.distance(probe, Pose((0.5, 0, 1))).distance == pytest.approx(0.2)
    assert [hit.separation for hit in world.shape_contacts(probe, Pose((4, 0, 0.15)))] == pytest.approx([-0.05])
    assert world.explode((0, 0, 0.5), 2, 3, full_radius=1) == 1
    assert_allclose(target.linear_velocity, (0, 0, 3), atol=1e-9)


def test_a_height_field_has_x_along_its_columns():
    world = World()
    world.add_body(Body.fixed(Shape.height_field([[0, 1, 2], [0, 1, 2]], (1, 4), 1)))
    assert_allclose(world.cast_ray((0.5, 1.5, 9), (0, 0, -1)).point, (0.5, 1.5, 1.5))


def test_a_hook_changes_contacts_and_a_trigger_notices():
    world = World(timestep=1 / 60)
    world.add_body(Body.fixed(Collider(Shape.cuboid((5, 5, 0.1)), hooked=True)))
    zone = world.add_body(Body.fixed(Collider(Shape.cuboid((5, 5, 5)), trigger=True, position=(0, 0, -6)))).colliders[0]
    ghost, solid = (world.add_body(ball((x, 0, 0.2))) for x in (0, 1))

    def let_the_ghost_through(contact):
        contact.discard = any(party.body == ghost for party in contact.parties)

    world.step(steps=40, hook=let_the_ghost_through)
    assert solid.position[2] == pytest.approx(0.2, abs=0.005)
    assert zone.occupants == ghost.colliders
    assert [event.other.body for event in world.events if isinstance(event, kinetra.TriggerEntered)] == [ghost]
    solid.wake()
    with pytest.raises(kinetra.InUseError):
        world.step(steps=9, hook=lambda contact: solid.position)
    assert world.time == pytest.approx(41 / 60)


def test_a_character_walks_and_a_car_drives():
    world, floor = world_with_floor()
    person = world.add_character(kinetra.Character((0, 5, 0)))
    chassis = world.add_body(Body.dynamic(Collider(Shape.cuboid((2, 0.8, 0.25)), mass=1200), position=(0, 0, 0.63)))
    car = world.add_vehicle(chassis, kinetra.Vehicle.car(2.6, 1.5, 0.3))
    person.walk((1.5, 0, 0))
    car.set_throttle(0.5)
    world.step(steps=60)
    assert person.position[0] == pytest.approx(1.5, abs=0.03)
    assert person.ground.body == floor
    assert person.jump(3)
    assert car.speed == pytest.approx(chassis.linear_velocity[0], rel=0.01)
    assert car.speed > 1
    assert sum(wheel.contact.load for wheel in car.wheels) == pytest.approx(1200 * G, rel=0.02)


def test_cloth_and_a_compliant_distance_carry_their_loads():
    world = World(timestep=1 / 60, sleep=False)
    upright = kinetra.rotation_about((1, 0, 0), np.pi / 2)
    sheet = Deformable.cloth_grid((1, 1), (4, 4), mass=0.5, rotation=upright, linear_damping=10)
    cloth = world.add_deformable(sheet.pinned(sheet.vertices[:, 1] > 0.49))
    weight = world.add_body(ball((5, 0, -1), mass=2, linear_damping=20))
    spring = world.add_compliant_distance(
        None, weight, kinetra.CompliantDistance(1, 1e-3, anchors=((5, 0, 0), (0, 0, 0)))
    )
    world.step(steps=60)
    assert_allclose(cloth.total_pin_force, (0, 0, -0.5 * G), atol=0.05)
    assert cloth.pin_force(0) is None
    assert cloth.triangles.shape == (18, 3)
    assert world.cast_ray_at_deformables((0.1, 2, 0), (0, -1, 0)).distance == pytest.approx(2, abs=0.01)
    assert spring.extension == pytest.approx(2e-3 * G, rel=0.02)
    cloth.transform(Pose((0, 0, 10)))
    assert cloth.vertices[:, 2].max() == pytest.approx(10.5)


def one_of_everything():
    world = World(kinetra.load(MODELS / "quadruped.xml"), solver="impulse")
    body = world.add_body(ball((3, 0, 0.1)))
    chassis = world.add_body(ball((9, 0, 0.6), mass=250))
    manual = kinetra.Vehicle.two_wheeler(1.4, 0.3, gearbox=kinetra.Gearbox(automatic=False))
    corners = [(0, 0, 5), (1, 0, 5), (0, 1, 5), (0, 0, 6)]
    things = [
        world,
        world.spawned,
        world.spawned.link("trunk"),
        world.spawned.scene,
        body,
        body.colliders[0],
        world.add_constraint(None, body, Constraint.rope(9)),
        world.add_compliant_distance(None, body, kinetra.CompliantDistance(3, 1)),
        world.add_character(kinetra.Character((0, 3, 0))),
        world.add_vehicle(chassis, manual),
        world.add_deformable(Deformable.cloth(corners, [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]], pressure=10)),
    ]
    world.step()
    return things


def test_every_property_can_be_read_and_takes_its_own_value_back():
    for thing in one_of_everything():
        properties = inspect.getmembers(type(thing), lambda member: isinstance(member, Reading))
        assert properties
        for name, attribute in properties:
            value = getattr(thing, name)
            assert attribute.__doc__
            if isinstance(attribute, Setting):
                setattr(thing, name, value)
                again = getattr(thing, name)
                assert np.allclose(again, value) if isinstance(value, np.ndarray) else type(again) is type(value)


def test_edits_are_read_back():
    _, _, _, _, body, collider, *_ = one_of_everything()
    edits = {
        body: {
            "linear_damping": 0.5,
            "angular_damping": 0.25,
            "gravity_scale": 2,
            "locked_axes": kinetra.LockedAxes.PLANAR_XZ,
            "pose": Pose((1, 2, 3), (0, 1, 0, 0)),
            "user_data": 2**64 - 1,
            "continuous": True,
            "can_sleep": False,
            "kind": "kinematic",
        },
        collider: {
            "material": dataclasses.replace(Material(), friction=0.1, friction_rule="min"),
            "filter": kinetra.Filter(2, 5, mjcf=True),
            "shape": Shape.cone(1, 2),
            "hooked": True,
        },
    }
    for thing, values in edits.items():
        for name, value in values.items():
            setattr(thing, name, value)
        assert {name: getattr(thing, name) for name in values} == values


def test_a_profile_counts_the_last_step():
    world, _ = world_with_floor()
    world.add_body(ball((0, 0, 0.1)))
    assert world.profile is None
    world.profiling = True
    world.step(steps=2)
    assert (world.profile.counts["awake_bodies"], world.profile.counts["contacts"]) == (1, 1)
    assert world.profile.seconds["solver"] > 0
