"""Plays a policy that examples/train.py saved, in kinetra's environment and in Gymnasium's MuJoCo one."""

import argparse
import sys
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

import kinetra.envs  # noqa: F401 (it registers the tasks)


def returns_in(task: str, policy: dict[str, Any], episodes: int) -> NDArray[np.float64]:
    envs = gymnasium.make_vec(task, episodes)
    observations, _ = envs.reset(seed=1000)
    returns, playing = np.zeros(episodes), np.ones(episodes, bool)
    while playing.any():
        actions = (observations - policy["mean"]) / policy["spread"] @ policy["weights"].T
        observations, rewards, ended, cut, _ = envs.step(actions.clip(-1, 1))
        returns += rewards * playing
        playing &= ~(ended | cut)
    return returns


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("policy", type=Path)
    parser.add_argument("--episodes", type=int, default=400, help="many, since one fall halves a return")
    arguments = parser.parse_args()
    policy, means = dict(np.load(arguments.policy)), []
    for task in (f"kinetra/{policy['task']}-v5", f"{policy['task']}-v5"):
        returns = returns_in(task, policy, arguments.episodes)
        means.append(returns.mean())
        print(f"{task:28} mean return {returns.mean():7.1f} ± {returns.std() / len(returns) ** 0.5:.1f}")
    apart = abs(means[1] / means[0] - 1)
    print(f"{'ok' if apart <= 0.1 else 'FAIL'}: they are {apart:.2%} apart, and may be 10%")
    return int(not apart <= 0.1)


if __name__ == "__main__":
    sys.exit(main())
