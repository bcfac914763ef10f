"""Trains a linear policy for a Gymnasium task in plain NumPy, and saves it with a plot of its progress.

    pip install 'kinetra[gym]' matplotlib tqdm
    python train.py                  # HalfCheetah; or --task Hopper

The method is augmented random search (Mania, Guy and Recht, *Simple random search provides a competitive approach to
reinforcement learning*, 2018): nudge the policy both ways along many directions, try each in a world of its own, and
move towards the best.
"""

import argparse
import os
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray
from tqdm import trange

import kinetra.envs  # noqa: F401 (it registers the tasks)

Array = NDArray[np.float64]
Envs = gymnasium.vector.VectorEnv[Any, Any, Any]

DIRECTIONS, BEST, NUDGE, RATE = 16, 8, 0.03, 0.02
HORIZONS = {"HalfCheetah": 250, "Hopper": 1000, "Walker2d": 1000, "InvertedPendulum": 200}


class Scaler:
    """The mean and the spread of all observations so far."""

    def __init__(self, size: int) -> None:
        self.count, self.sums = 0, np.zeros((2, size))
        self.mean, self.spread = np.zeros(size), np.ones(size)

    def learn(self, observations: Array) -> None:
        self.count += len(observations)
        self.sums += [observations.sum(axis=0), np.square(observations).sum(axis=0)]
        self.mean = self.sums[0] / self.count
        self.spread = np.sqrt(np.maximum(self.sums[1] / self.count - self.mean**2, 1e-8))


def play(envs: Envs, weights: Array, scaler: Scaler, horizon: int, seeds: list[int]) -> tuple[Array, Array]:
    """One episode for each policy. Gives their returns, and all that they observed."""
    observations, _ = envs.reset(seed=seeds)  # type: ignore[arg-type]
    returns, playing, seen = np.zeros(len(weights)), np.ones(len(weights), bool), []
    for _ in range(horizon):
        seen.append(observations[playing])
        actions = np.einsum("wao,wo->wa", weights, (observations - scaler.mean) / scaler.spread)
        observations, rewards, ended, cut, _ = envs.step(actions.clip(-1, 1))
        returns += rewards * playing
        playing &= ~(ended | cut)
        if not playing.any():
            break
    return returns, np.concatenate(seen)


def train(task: str, rounds: int, threads: int, seed: int) -> tuple[Array, Scaler, list[float]]:
    # With its bonus for staying up, a walker learns to stand still.
    options: dict[str, Any] = {"healthy_reward": 0.0} if task in ("Hopper", "Walker2d") else {}
    envs = gymnasium.make_vec(f"kinetra/{task}-v5", 2 * DIRECTIONS, threads=threads, **options)
    shape = (*(envs.single_action_space.shape or ()), *(envs.single_observation_space.shape or ()))
    random, weights, scaler, history = np.random.default_rng(seed), np.zeros(shape), Scaler(shape[1]), []
    for _ in (bar := trange(rounds, desc=task, unit="round")):
        directions = random.standard_normal((DIRECTIONS, *shape))
        trials = weights + NUDGE * np.concatenate([directions, -directions])
        # Both ways along a direction start from one state, so that luck cancels.
        returns, seen = play(envs, trials, scaler, HORIZONS[task], 2 * random.integers(2**31, size=DIRECTIONS).tolist())
        pairs = returns.reshape(2, DIRECTIONS)
        best = np.argsort(pairs.max(axis=0))[-BEST:]
        ascent = np.tensordot(pairs[0, best] - pairs[1, best], directions[best], axes=1)
        weights += RATE / (BEST * pairs[:, best].std() + 1e-8) * ascent
        scaler.learn(seen)
        history.append(float(returns.mean()))
        bar.set_postfix(mean_return=f"{history[-1]:.0f}", refresh=False)
    return weights, scaler, history


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--task", choices=HORIZONS, default="HalfCheetah")
    parser.add_argument("--rounds", type=int, default=300)
    parser.add_argument("--threads", type=int, default=min(os.cpu_count() or 1, 4))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path("policy.npz"), help="the plot goes beside it, as .png")
    arguments = parser.parse_args()
    task, policy, plot = arguments.task, arguments.out.with_suffix(".npz"), arguments.out.with_suffix(".png")
    if not policy.parent.is_dir():
        parser.error(f"there is no folder {policy.parent}")

    weights, scaler, history = train(task, arguments.rounds, arguments.threads, arguments.seed)
    np.savez(policy, task=task, weights=weights, mean=scaler.mean, spread=scaler.spread)
    figure = Figure(figsize=(6, 3.5), layout="constrained")
    figure.add_subplot(title=task, xlabel="round", ylabel=f"mean return over {HORIZONS[task]} steps").plot(history)
    figure.savefig(plot, dpi=150)

    envs = gymnasium.make_vec(f"kinetra/{task}-v5", 16, threads=arguments.threads)
    returns, _ = play(envs, np.repeat(weights[None], 16, axis=0), scaler, 1000, list(range(16)))
    print(f"mean return of 16 whole episodes: {returns.mean():.0f}; wrote {policy} and {plot}")


if __name__ == "__main__":
    main()
