"""A long call here ends early only because another thread gets to run, and sends Ctrl-C."""

import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import MODELS, ball, pendulum

import kinetra
from kinetra import World


def test_a_stepping_world_refuses_other_threads_and_heeds_ctrl_c():
    world = World(gravity=(0, 0, 0), sleep=False)
    body = world.add_body(ball((0, 0, 0), linear_velocity=(1, 0, 0)))
    refusals = []

    def meddle():
        while not refusals:
            try:
                world.state_hash()
            except kinetra.InUseError as error:
                refusals.append(error)
        for use in [world.step, body.wake]:
            try:
                use()
            except kinetra.InUseError as error:
                refusals.append(error)
        signal.raise_signal(signal.SIGINT)

    meddler = threading.Thread(target=meddle)
    with pytest.raises(KeyboardInterrupt):
        meddler.start()
        world.step(steps=10**12)
    meddler.join()
    assert ["the world is in use" in str(error) for error in refusals] == [True] * 3
    world.step()
    assert body.position[0] == pytest.approx(world.time)


def test_a_long_array_of_states_heeds_ctrl_c():
    chain = pendulum()
    for link in range(300):
        chain.attach(pendulum(), kinetra.Pose((0.5, 0, 0)), prefix=str(link), to=chain.body_names[-1])
    model, alarm = kinetra.Model(chain), threading.Timer(0.05, signal.raise_signal, [signal.SIGINT])
    # Only the last state is wrong, so a call that went on to it would raise another error.
    qpos = np.zeros((50_000, model.qpos_count))
    qpos[-1] = np.nan
    with pytest.raises(KeyboardInterrupt) as caught:
        alarm.start()
        model.forward_dynamics(qpos, qpos[0], qpos[0], np.zeros((301, 6)))
    assert caught.value.__context__ is None


def test_threads_share_a_scene_and_a_model_and_get_the_same_bits():
    scene = kinetra.load(MODELS / "quadruped.xml")
    model = kinetra.Model(scene)

    def simulate(push):
        world = World(scene)
        world.body("trunk").apply_impulse((push, 0, 0))
        world.step(steps=20)
        return model.gravity_forces(np.tile(world.spawned.qpos, (50, 1))).tobytes()

    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(simulate, range(8)))
    assert together == [simulate(push) for push in range(8)]
    assert len(set(together)) == 8
