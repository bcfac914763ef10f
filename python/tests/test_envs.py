import pickle
import runpy
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode

import kinetra.envs

# The length of an observation and of an action, and the time between actions, from Gymnasium's documentation.
TASKS = {
    "Ant": (105, 8, 0.05),
    "HalfCheetah": (17, 6, 0.05),
    "Hopper": (11, 3, 0.008),
    "Walker2d": (17, 6, 0.008),
    "InvertedPendulum": (4, 1, 0.04),
}


# The checker's advice against unbounded observations, and the pendulum's actions of ±3, holds for Gymnasium's own too.
@pytest.mark.filterwarnings("ignore:.*Box observation space m..imum value", "ignore:.*symmetric and normalized")
@pytest.mark.parametrize("task", TASKS)
def test_it_passes_the_checker(task):
    env = gymnasium.make(f"kinetra/{task}-v5").unwrapped
    check_env(env)
    assert (*env.observation_space.shape, *env.action_space.shape, env.dt) == TASKS[task]


@pytest.mark.parametrize(
    ("task", "mode"),
    [(task, AutoresetMode.NEXT_STEP) for task in TASKS] + [("Hopper", AutoresetMode.SAME_STEP)],
)
def test_a_vector_gives_what_single_ones_do(task, mode):
    name, options = f"kinetra/{task}-v5", {"max_episode_steps": 17}
    together = gymnasium.make_vec(name, 3, autoreset_mode=mode, threads=2, **options)
    apart = gymnasium.make_vec(name, 3, "sync", {"autoreset_mode": mode}, **options)
    assert isinstance(together, kinetra.envs.VectorEnv)
    assert data_equivalence(together.reset(seed=5), apart.reset(seed=5), exact=True)
    apart.action_space.seed(0)
    endings = 0
    for _ in range(40):
        actions = apart.action_space.sample()
        found, expected = together.step(actions), apart.step(actions)
        assert data_equivalence(found, expected, exact=True), (found, expected)
        endings += (found[2] | found[3]).sum()
    assert endings >= 6


def test_the_hopper_earns_its_speed_until_it_falls():
    env = gymnasium.make("kinetra/Hopper-v5", exclude_current_positions_from_observation=False, healthy_reward=2.0)
    before, _ = env.reset(seed=0)
    action, ended = np.float32([-1, -0.5, 0.25]), False
    while not ended:
        after, reward, ended, cut, _ = env.step(action)
        assert not cut and ended == (after[1] < 0.7 or abs(after[2]) > 0.2)
        assert reward == pytest.approx((after[0] - before[0]) / 0.008 + 2 * (not ended) - 1e-3 * 1.3125)
        before = after


def test_a_resting_ant_s_contacts_bear_its_weight():
    env = gymnasium.make("kinetra/Ant-v5", contact_force_range=(-1e3, 1e3))
    env.reset(seed=0)
    for _ in range(100):
        observation, *_ = env.step(np.zeros(8, np.float32))
    weight = 9.81 * env.unwrapped.batch.read("mass").sum()
    assert observation[27:].reshape(13, 6).sum(axis=0) == pytest.approx([0, 0, 0, 0, 0, weight], abs=0.01 * weight)


def test_a_nan_action_ends_its_own_episode_alone():
    clean = gymnasium.make_vec("kinetra/HalfCheetah-v5", 3, autoreset_mode="Disabled")
    clean.reset(seed=0)
    upset, actions = pickle.loads(pickle.dumps(clean)), np.full((3, 6), 0.5)
    expected = clean.step(actions)
    actions[1, 0] = np.nan
    observations, rewards, ended, _, info = upset.step(actions)
    assert ended.tolist() == info["failed"].tolist() == [False, True, False] and rewards[1] == 0
    assert np.array_equal(observations[::2], expected[0][::2]) and np.isfinite(observations).all()
    with pytest.raises(gymnasium.error.ResetNeeded):
        upset.step(actions)
    again, _ = upset.reset(options={"reset_mask": ended})
    assert np.array_equal(again[::2], observations[::2]) and not upset.batch.failed.any()


def test_bad_options_and_actions_are_named():
    with pytest.raises(TypeError, match="no option 'healthy_reward'"):
        kinetra.envs.Env("HalfCheetah", healthy_reward=1)
    with pytest.raises(ValueError, match="do not render"):
        kinetra.envs.Env("Hopper", render_mode="human")
    with pytest.raises(ValueError, match=r"give \(3,\)"):
        kinetra.envs.Env("Hopper").step([0.0])


def test_the_example_learns_to_balance_the_pendulum(tmp_path, monkeypatch, capsys):
    arguments = ["--task", "InvertedPendulum", "--rounds", "15", "--threads", "1", "--out", str(tmp_path / "policy")]
    monkeypatch.setattr(sys, "argv", ["train.py", *arguments])
    runpy.run_path(str(Path(__file__).parents[2] / "examples" / "train.py"), run_name="__main__")
    assert "mean return of 16 whole episodes: 1000;" in capsys.readouterr().out
    assert np.load(tmp_path / "policy.npz")["weights"].shape == (1, 4)
    assert (tmp_path / "policy.png").read_bytes().startswith(b"\x89PNG")
