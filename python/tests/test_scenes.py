import copy
import dataclasses
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose
from support import MODELS, G, ball, pendulum

import kinetra
from kinetra import Actuator, Body, Collider, Deformable, InvalidValueError, Joint, Pose, Scene, Sensor, Shape, World

STRAY = '<mujoco>\n<worldbody><geom size="1" sparkle="much"/></worldbody></mujoco>'
TETRAHEDRON = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]], [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]


def test_what_is_not_applied_warns_at_the_callers_line():
    with pytest.warns(kinetra.SceneWarning, match=":2:.*sparkle") as caught:
        scene = kinetra.load_string(STRAY)
    assert caught[0].filename == __file__
    assert scene.warnings == (str(caught[0].message),)
    with pytest.raises(kinetra.LoadError, match="sparkle"):
        kinetra.load_string(STRAY, strict=True)


def test_a_wrong_file_says_where(tmp_path):
    path = tmp_path / "bad.xml"
    path.write_text('<mujoco>\n\n<worldbody><geom size="wide"/></worldbody></mujoco>')
    with pytest.raises(kinetra.LoadError, match='size="wide"') as caught:
        kinetra.load(path)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.file, error.line, str(error)) == (path, 3, str(caught.value))
    with pytest.raises(kinetra.LoadError, match="absent.urdf"):
        kinetra.load(tmp_path / "absent.urdf")


def test_load_options_apply_or_are_refused():
    arm = kinetra.load(
        MODELS / "arm.urdf", floating_base=True, drive=("position", 90, 3), joint_drives={"elbow": "passive"}
    )
    assert arm.joints[0].kind == "free"
    assert "elbow" not in arm.actuator_names
    assert arm.actuator("wrist_roll").bias == (0, -90, -3)
    with pytest.raises(TypeError, match="floating: there is no such option"):
        kinetra.load(MODELS / "arm.urdf", floating=True)
    with pytest.raises(InvalidValueError, match=r"\('position', stiffness, damping\)"):
        kinetra.load(MODELS / "arm.urdf", drive="position")


@pytest.mark.parametrize("path", sorted(MODELS.glob("*.*")), ids=lambda path: path.name)
def test_nothing_is_lost_on_the_way_to_python_and_back(path):
    scene = kinetra.load(path)
    before = pickle.dumps(scene)
    scene.update_options()
    for body in scene.body_ids:
        scene.update_body(body)
    for kind in ["actuator", "tendon", "sensor", "deformable"]:
        for item in getattr(scene, f"{kind}s"):
            if item.name:
                getattr(scene, f"update_{kind}")(item.name)
    assert pickle.dumps(scene) == before
    assert pickle.dumps(pickle.loads(before)) == before
    assert pickle.loads(pickle.dumps(scene.bodies)) == scene.bodies


def test_pythons_defaults_are_the_engines():
    for found in kinetra._core.make("defaults"):
        required = {
            field.name: getattr(found, field.name)
            for field in dataclasses.fields(found)
            if field.default is dataclasses.MISSING
        }
        assert found == type(found)(**required)


def test_edits_reach_the_physics_and_spare_copies():
    scene = Scene(gravity=(0, 0, -1))
    scene.add_body(Body.dynamic(Collider(Shape.cuboid((0.5, 0.5, 0.5)), name="box", mass=3), name="crate"))
    spare = copy.copy(scene)
    scene.update_collider("box", density=20)
    assert [World(it).body("crate").mass for it in (scene, spare)] == pytest.approx([20, 3])
    assert World(scene).settings.gravity == (0, 0, -1)
    with pytest.raises(dataclasses.FrozenInstanceError):
        scene.collider("box").density = 5


def test_scenes_attach_and_lose_items():
    scene = pendulum()
    scene.add_actuator(Actuator.torque("pivot", name="motor"))
    scene.add_keyframe(kinetra.Keyframe("down", qpos=[1.5]))
    scene.attach(scene, Pose((0.5, 0, 0)), prefix="lower/", to="arm")
    assert scene.joint_names == ("pivot", "lower/pivot")
    assert scene.parent("lower/arm") == scene.body_ids[0]
    assert_allclose(kinetra.Model(scene).pose("lower/bob", [0, 0]).position, (1, 0, 0), atol=1e-15)
    assert scene.keyframe("lower/down").qpos.tolist() == [0, 1.5]
    scene.remove("actuator", "motor")
    assert scene.actuator_names == ("lower/motor",)
    lower = scene.body_ids[1]
    scene.remove("body", lower)
    assert (scene.body_names, scene.actuator_names) == (("arm",), ())
    with pytest.raises(kinetra.StaleHandleError):
        scene.body(lower)


def test_a_built_robot_is_driven_and_measured():
    scene = pendulum()
    scene.add_tendon(kinetra.Tendon(("fixed", [("pivot", 2.0)]), name="belt"))
    scene.add_actuator(Actuator.position(("tendon", "belt"), 500, 10, name="servo"))
    scene.add_sensor(Sensor("accelerometer", ("site", "bob"), name="imu"))
    scene.add_sensor(Sensor("rangefinder", ("site", "bob"), name="range"))
    world = World(scene, solver="newton", integrator="implicit_fast")
    world.step(steps=500)
    robot, sag = world.spawned, G / (4 * 500)
    assert robot.joint_position("pivot") == pytest.approx(sag, rel=1e-4)
    assert robot.tendon_length("belt") == pytest.approx(2 * sag, rel=1e-4)
    assert robot.actuator_force("servo") == pytest.approx(-G / 2, rel=1e-4)
    assert_allclose(robot.sensor("imu"), (-G * sag, 0, G), atol=1e-3)
    assert robot.sensordata[robot.sensor_slices["range"]].tolist() == [-1]


def test_a_wrong_description_names_its_field_and_changes_nothing():
    scene = pendulum()
    before = pickle.dumps(scene)
    with pytest.raises(InvalidValueError, match=r"Body.position: its shape is \(2,\); give \(3,\)"):
        scene.add_body(ball((1, 2)))
    with pytest.raises(TypeError, match="Body.colliders: item 0: give a kinetra.Collider, not str"):
        scene.add_body(Body.dynamic("sphere"))
    with pytest.raises(InvalidValueError, match="'screw' is none of 'hinge', 'slide'"):
        scene.add_body(Body.link(Joint("screw")))
    with pytest.raises(TypeError, match="Joint.damping"):
        scene.update_joint("pivot", armature=1, damping="some")
    with pytest.raises(kinetra.UnknownNameError, match='no joint named "knee"'):
        scene.update_joint("knee", damping=1)
    assert pickle.dumps(scene) == before
    scene.update_joint("pivot", damping=-1)
    for use in [Scene.validate, World, kinetra.Model]:
        with pytest.raises(InvalidValueError, match="pivot.*damping"):
            use(scene)


def test_shapes_have_their_volumes_and_can_be_made_again():
    volumes = {
        Shape.sphere(2): 32 * np.pi / 3,
        Shape.capsule(1, 2): 16 * np.pi / 3,
        Shape.cylinder(1, 2): 4 * np.pi,
        Shape.cone(1, 3): 2 * np.pi,
        Shape.cuboid((1, 2, 3)): 48,
        Shape.ellipsoid((1, 2, 3)): 8 * np.pi,
        Shape.plane(): 0,
        Shape.convex_hull(TETRAHEDRON[0]): 1 / 6,
        Shape.triangle_mesh(*TETRAHEDRON): 1 / 6,
        Shape.convex_decomposition(*TETRAHEDRON): 1 / 6,
        Shape.compound([(Pose((x, 0, 0)), Shape.cuboid((1, 1, 1))) for x in (0, 5)]): 16,
    }
    for shape, volume in volumes.items():
        assert pickle.loads(pickle.dumps(shape)) == shape
        assert getattr(Shape, shape.kind)(**shape.dimensions).mass_properties(1).mass == pytest.approx(volume, rel=1e-5)
    assert repr(Shape.capsule(1, 2)) == "Shape.capsule(radius=1.0, half_height=2.0)"
    with pytest.raises(InvalidValueError, match="radius"):
        Shape.sphere(-1)


def test_each_kind_of_deformable_has_its_mass():
    masses = [
        (Deformable.cloth_grid((2, 1), (3, 3)), 0.4),
        (Deformable.cloth(*TETRAHEDRON, vertex_mass=0.5), 2),
        (Deformable.rope_between((0, 0, 0), (2, 0, 0), 4, 0.01), 0.2 * np.pi),
        (Deformable.rod_between((0, 0, 0), (2, 0, 0), 4, 0.01), 0.2 * np.pi),
        (Deformable.solid(TETRAHEDRON[0], [[0, 1, 2, 3]], density=6), 1),
        (Deformable.solid_box((0.1, 0.1, 0.1), (2, 2, 2)), 8),
        (Deformable.solid_sphere(0.1, 0.05, mass=3), 3),
    ]
    for deformable, mass in masses:
        assert World().add_deformable(deformable).mass == pytest.approx(mass)
