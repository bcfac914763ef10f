import copy
import pickle
import threading
from pathlib import Path

import numpy as np
import pytest

import kinetra

QUADRUPED = Path(__file__).parents[2] / "models" / "quadruped.xml"


@pytest.fixture(scope="module")
def scene():
    return kinetra.load(QUADRUPED)


def controls(count):
    return np.random.default_rng(0).uniform(-0.5, 0.5, (count, 12))


@pytest.mark.parametrize("number", ["f64", "f32"])
def test_each_world_is_what_it_would_be_alone(scene, number):
    batch, ctrl = kinetra.Batch(scene, 5, number=number, threads=2), controls(5)
    batch.write("ctrl", ctrl)
    batch.step(steps=40)
    assert batch.read("qpos").dtype == batch.dtype == {"f64": np.float64, "f32": np.float32}[number]
    for slot in range(5):
        world = kinetra.World(scene, number=number)
        world.spawned.ctrl = ctrl[slot]
        world.step(steps=40)
        assert world.state_hash() == batch.state_hashes()[slot]
        assert np.array_equal(world.spawned.qpos, batch.read("qpos")[slot])


def test_worlds_permuted_among_slots_give_the_same_bits(scene):
    order, ctrl, scales = np.random.default_rng(1).permutation(32), controls(32), np.linspace(0.8, 1.2, 32)[:, None]
    hashes = []
    for slots, threads in ((np.arange(32), 1), (order, 3)):
        batch = kinetra.Batch(scene, 32, threads=threads)
        batch.write("mass", batch.read("mass") * scales[slots])
        batch.write("ctrl", ctrl[slots])
        batch.step(steps=30)
        hashes.append(batch.state_hashes())
    assert np.array_equal(hashes[0][order], hashes[1]) and len(set(hashes[0])) == 32


def test_one_nan_control_among_64_worlds_is_flagged_by_name_and_touches_no_other(scene):
    clean, upset, ctrl = kinetra.Batch(scene, 64), kinetra.Batch(scene, 64), controls(64)
    others = np.arange(64) != 17
    clean.write("ctrl", ctrl, mask=others)
    ctrl[17, 2] = np.nan
    assert upset.write("ctrl", ctrl) == 1
    clean.step(steps=15)
    upset.step(steps=15)
    assert np.array_equal(upset.failed, ~others) and upset.status(16) is None
    assert f'actuator "{upset.names("ctrl")[2]}"' in upset.status(17)
    assert np.array_equal(upset.state_hashes(), clean.state_hashes())

    upset.write("joint_forces", 1e300, "front_left_knee", mask=[5])
    upset.step(steps=3)
    assert '"trunk" stopped being finite' in upset.status(5) and np.isfinite(upset.read("qpos")).all()
    upset.reset(upset.failed)
    assert not upset.failed.any()


def test_parts_by_name_follow_closed_forms(scene):
    batch, lifts = kinetra.Batch(scene, 3), np.array([0.0, 1.0, 2.0])
    start = batch.read("qpos", "root")
    start[:, 2] = 5
    batch.reset(gravity=[0, 0, -4])
    batch.write("qpos", start, "root")
    batch.write("mass", [5, 7, 9], "trunk")
    assert np.array_equal(batch.read("mass")[:, batch.columns("mass", "trunk")], [[5], [7], [9]])
    # Each link is lifted by a multiple of its own weight.
    wrenches = np.zeros(batch.shape("applied_wrenches"))
    wrenches[..., 5] = 4 * batch.read("mass") * lifts[:, None]
    batch.write("applied_wrenches", wrenches)
    batch.step(0.001, steps=50)
    assert batch.read("time") == pytest.approx([0.05] * 3)
    assert batch.read("link_velocities", "front_left_foot")[:, 5] == pytest.approx(4 * (lifts - 1) * 0.05, abs=1e-9)
    heights = batch.scan(kinetra.RayScan.grid("trunk", (3, 2), 0.1))
    assert heights.shape == (3, 3, 2)
    assert heights[:, 1, 1] == pytest.approx(batch.read("link_poses", "trunk")[:, 2] + 1)


def test_out_and_masks(scene):
    batch = kinetra.Batch(scene, 4, number="f32")
    batch.write("ctrl", np.asfortranarray(controls(4)), mask=[0, -1])
    out = np.full((4, 12), 9, np.float32)
    assert batch.read("ctrl", out=out, mask=np.array([True, True, False, True])) is out
    assert np.array_equal(out, np.float32([controls(4)[0], [0] * 12, [9] * 12, controls(4)[3]]))


def test_a_reset_keeps_parameters_and_drops_inputs(scene):
    batch, fresh = kinetra.Batch(scene, 2), kinetra.Batch(scene, 2)
    for each in (batch, fresh):
        each.write("friction", [[0.3, 0, 0], [0.9, 0, 0]], "floor")
    batch.write("joint_forces", 0.5)
    batch.step(steps=10)
    batch.reset(qvel=0.1)
    fresh.write("qvel", 0.1)
    for each in (batch, fresh):
        each.step(steps=10)
    assert np.array_equal(batch.state_hashes(), fresh.state_hashes())


@pytest.mark.parametrize("number", ["f64", "f32"])
def test_copies_pickles_and_a_world_taken_out_go_on_alike(scene, number):
    batch = kinetra.Batch(scene, 3, number=number, threads=2)
    batch.write("ctrl", controls(3))
    batch.write("applied_wrenches", [0, 0, 0, 0, 30, 0], "trunk")
    batch.write("time", [0, 0, np.inf])
    batch.step(steps=5)
    others, alone = [pickle.loads(pickle.dumps(batch)), copy.copy(batch), copy.deepcopy(batch)], batch.world(1)
    batch.restore(0, pickle.loads(pickle.dumps(batch.snapshot(1))))
    for each in (batch, alone, *others):
        each.step(steps=20)
    assert batch.state_hashes()[0] == batch.state_hashes()[1] == alone.state_hash()
    for other in others:
        assert np.array_equal(other.state_hashes()[1:], batch.state_hashes()[1:])
        assert (other.threads, other.dtype, other.status(2)) == (2, batch.dtype, batch.status(2))


def test_other_threads_run_while_it_steps(scene):
    batch, refused = kinetra.Batch(scene, 16), threading.Event()

    def step():
        for _ in range(500):
            if not refused.is_set():
                batch.step(steps=50)

    stepper = threading.Thread(target=step)
    stepper.start()
    # Only a step that has let go of the GIL can be found holding the batch.
    while stepper.is_alive():
        try:
            batch.status(0)
        except kinetra.InUseError:
            refused.set()
    assert refused.is_set()


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda it: it.read("pos"), kinetra.UnknownNameError, "give one of time, qpos"),
        (lambda it: it.read("qpos", "neck"), kinetra.UnknownNameError, "no joint named 'neck'"),
        (lambda it: it.read("ctrl", out=np.zeros((2, 12), np.float32)), ValueError, "array of float64"),
        (lambda it: it.read("ctrl", out=np.zeros((12, 2)).T), ValueError, "C order"),
        (lambda it: it.write("ctrl", np.zeros((12, 2))), ValueError, r"\(12, 2\); give \(2, 12\)"),
        (lambda it: it.write("ctrl", None), TypeError, "real numbers"),
        (lambda it: it.write("qacc", 0), ValueError, "result of stepping"),
        (lambda it: it.reset([True]), ValueError, "2 booleans"),
        (lambda it: it.reset([2]), IndexError, "out of bounds"),
        (lambda it: it.reset(keyframe="nap"), kinetra.UnknownNameError, "nap"),
        (lambda it: it.step(0.0), ValueError, "time step"),
        (lambda it: it.step(steps=-1), ValueError, "not negative"),
        (lambda it: it.snapshot(2), IndexError, "no slot 2"),
        (lambda it: it.restore(0, kinetra.World().snapshot()), ValueError, "another scene"),
        (lambda it: it.scan(kinetra.RayScan("trunk", [0, 0, 0], [0, 0, 0])), ValueError, "direction"),
        (lambda it: kinetra.Batch.from_spawn(it.world(0).spawned, 10**12), ValueError, "1,048,576"),
        (lambda it: kinetra.Batch(kinetra.Scene(), 1, number="fixed"), ValueError, "'f64' or 'f32'"),
    ],
)
def test_bad_calls_say_what_is_wrong_and_change_nothing(scene, call, error, words):
    batch = kinetra.Batch(scene, 2)
    batch.step()
    before = batch.state_hashes()
    with pytest.raises(error, match=words):
        call(batch)
    assert np.array_equal(batch.state_hashes(), before)
