import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from support import MODELS, G, pendulum

import kinetra
from kinetra import IkTarget, InvalidValueError, Model, Pose


@pytest.fixture(scope="module")
def model():
    return Model(kinetra.load(MODELS / "quadruped.xml"))


def states(model, *leading):
    motion, qvel, given = np.random.default_rng(1).normal(size=(3, *leading, model.dof_count))
    return model.integrate(model.reference_qpos, motion), qvel, given


def test_a_pendulum_has_its_closed_forms():
    model, inertia, angle = Model(pendulum()), 2 * 0.5**2 + 0.01, 0.3
    weight = -2 * G * 0.5 * np.cos(angle)
    assert_allclose(model.mass_matrix([angle]), [[inertia]])
    assert_allclose(model.gravity_forces([angle]), [weight])
    assert_allclose(model.inverse_dynamics([angle], [4], [3]), [3 * inertia + weight])
    assert_allclose(model.forward_dynamics([angle], [4], [1]), [(1 - weight) / inertia])
    assert_allclose(model.pose("bob", [angle]).position, [0.5 * np.cos(angle), 0, -0.5 * np.sin(angle)])
    assert_allclose(model.velocity(model.site("bob"), [0], [4]), [0, 4, 0, 0, 0, -2], atol=1e-15)
    assert_allclose(model.center_of_mass([0]), [0.5, 0, 0], atol=1e-15)
    assert model.kinetic_energy([angle], [4]) == pytest.approx(8 * inertia)
    assert model.potential_energy([angle]) == pytest.approx(-G * np.sin(angle))
    assert model.joint("pivot").dofs == slice(0, 1)


def test_the_functions_agree_with_each_other(model):
    qpos, qvel, qacc = states(model)
    mass, bias = model.mass_matrix(qpos), model.bias_forces(qpos, qvel)
    wrenches = np.random.default_rng(2).normal(size=(len(model.link_names), 6))
    pushed = sum(model.jacobian(link, qpos).T @ wrench for link, wrench in enumerate(wrenches))
    forces = model.inverse_dynamics(qpos, qvel, qacc, wrenches)
    assert_allclose(forces, mass @ qacc + bias - pushed, atol=1e-10)
    assert_allclose(model.forward_dynamics(qpos, qvel, forces, wrenches), qacc, atol=1e-9)
    assert_allclose(model.inverse_mass_matrix(qpos), np.linalg.inv(mass), atol=1e-9)
    assert_allclose(model.coriolis_matrix(qpos, qvel) @ qvel, bias - model.gravity_forces(qpos), atol=1e-10)
    momentum = model.centroidal_momentum(qpos, qvel)
    assert_allclose(model.centroidal_momentum_matrix(qpos) @ qvel, momentum, atol=1e-10)
    total = sum(link.mass for link in model.link_masses)
    assert_allclose(total * model.center_of_mass_jacobian(qpos) @ qvel, momentum[3:], atol=1e-10)
    assert_allclose(model.difference(qpos, model.integrate(qpos, qvel, 0.1)), 0.1 * qvel, atol=1e-12)
    assert_array_equal(model.link_poses(qpos).position[3], model.pose(model.link_names[3], qpos).position)


@pytest.mark.parametrize("name", ["forward_dynamics", "inverse_dynamics"])
def test_derivatives_match_central_differences(model, name):
    qpos, qvel, given = states(model)
    function, found = getattr(model, name), getattr(model, f"{name}_derivatives")(qpos, qvel, given)
    nudges = 1e-6 * np.eye(model.dof_count)
    by_qpos = function(model.integrate(qpos, nudges), qvel, given) - function(
        model.integrate(qpos, -nudges), qvel, given
    )
    by_qvel = function(qpos, qvel + nudges, given) - function(qpos, qvel - nudges, given)
    by_input = function(qpos, qvel, given + nudges) - function(qpos, qvel, given - nudges)
    assert_allclose(found.value, function(qpos, qvel, given), atol=1e-9)
    for analytic, difference in zip(found[1:], [by_qpos, by_qvel, by_input], strict=True):
        assert_allclose(analytic, difference.T / 2e-6, atol=1e-5)


def test_a_jacobians_rate_matches_a_central_difference(model):
    qpos, qvel, _ = states(model)
    frame = model.link(model.link_names[-1], Pose((0.1, 0.2, 0.3)))
    after, before = model.jacobian(frame, model.integrate(qpos, qvel, [1e-6, -1e-6]))
    assert_allclose(model.jacobian_rate(frame, qpos, qvel), (after - before) / 2e-6, atol=1e-7)


def test_each_state_of_an_array_has_the_bits_that_it_has_alone(model):
    qpos, qvel, given = states(model, 3, 7)
    for function in [model.forward_dynamics, model.inverse_dynamics, lambda q, v, _: model.coriolis_matrix(q, v)]:
        together = function(qpos, qvel, given[0, 0])
        for index in np.ndindex(3, 7):
            assert_array_equal(together[index], function(qpos[index], qvel[index], given[0, 0]))
    assert model.mass_matrix(qpos[:0]).shape == (0, 7, model.dof_count, model.dof_count)


def test_a_long_array_is_whole_and_names_its_bad_state():
    model, angles = Model(pendulum(), threads=2), np.linspace(0, 3, 20_000)[:, None]
    assert_allclose(model.gravity_forces(angles), -G * np.cos(angles), atol=1e-12)
    angles[17_000] = np.nan
    for function in [model.gravity_forces, model.mass_matrix]:
        with pytest.raises(InvalidValueError, match="state 17000: .*qpos"):
            function(angles)


def test_any_layout_and_real_type_gives_the_same(model):
    qpos = states(model, 6)[0].astype(np.float32)
    expected = model.mass_matrix(qpos.astype(np.float64))
    misaligned = np.frombuffer(b"x" + qpos.astype(np.float64).tobytes(), offset=1).reshape(qpos.shape)
    strided = np.repeat(qpos.astype(np.float64), 2, axis=0)[::2]
    for form in [qpos, qpos.tolist(), np.asfortranarray(qpos, np.float64), qpos.astype(">f8"), strided, misaligned]:
        assert_array_equal(model.mass_matrix(form), expected)


def test_bad_arguments_are_named(model):
    qpos, qvel, forces = states(model, 4)
    with pytest.raises(InvalidValueError, match=r"qvel has the shape \(4, 2\); give \(\d+,\)"):
        model.forward_dynamics(qpos, qvel[:, :2], forces)
    with pytest.raises(InvalidValueError, match=r"forces has the shape \(3, \d+\), but qpos has \(4,\) states"):
        model.forward_dynamics(qpos, qvel, forces[:3])
    with pytest.raises(InvalidValueError, match="quaternion"):
        model.mass_matrix(np.zeros(model.qpos_count))
    for nonsense in [None, "0.5", qpos * 1j]:
        with pytest.raises(TypeError, match="qpos: give real numbers"):
            model.mass_matrix(nonsense)
    with pytest.raises(KeyError, match="tail"):
        model.jacobian("tail", qpos)
    with pytest.raises(InvalidValueError, match="999"):
        model.pose(999, qpos)


def test_inverse_kinematics_says_whether_it_converged():
    arm = Model(kinetra.load(MODELS / "arm.urdf"))
    wanted = arm.pose("tool", np.full(arm.qpos_count, 0.02) + [0.4, 0.2, -0.3, 0.5, 0.2, 0.1, 0, 0])
    found = arm.inverse_kinematics(IkTarget("tool", wanted.position, wanted.rotation))
    assert found.converged
    assert_allclose(arm.pose("tool", found.qpos).matrix, wanted.matrix, atol=1e-5)
    far = arm.inverse_kinematics([IkTarget("tool", (5, 0, 0))])
    assert not far.converged
    assert far.position_error == pytest.approx(np.linalg.norm(arm.pose("tool", far.qpos).position - (5, 0, 0)))


def test_a_model_with_locked_joints_keeps_the_rest_through_a_pickle():
    arm = Model(kinetra.load(MODELS / "arm.urdf"))
    qpos = np.linspace(0.5, 0.01, 8)
    locked = arm.with_locked_joints(["left_finger", 7], qpos)
    assert_allclose(locked.mass_matrix(qpos[:6]), arm.mass_matrix(qpos)[:6, :6], atol=1e-12)
    assert_array_equal(pickle.loads(pickle.dumps(locked)).mass_matrix(qpos[:6]), locked.mass_matrix(qpos[:6]))


def test_poses_compose_as_matrices_do():
    first = Pose((1, 2, 3), kinetra.rotation_about((0, 0, 2), np.pi / 2))
    many = Pose(np.eye(3), [kinetra.rotation_about(axis, 0.7) for axis in np.eye(3)])
    assert_allclose(first.transform((1, 0, 0)), (1, 3, 3))
    assert_allclose((first @ many).matrix, first.matrix @ many.matrix, atol=1e-15)
    assert_allclose(many.inverse().matrix, np.linalg.inv(many.matrix), atol=1e-15)
