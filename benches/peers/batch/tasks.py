"""Holds kinetra's Gymnasium environments against Gymnasium's MuJoCo ones, step by step.

Both begin from one seed and get the same random actions. After each step kinetra's is put in MuJoCo's state, so that
each difference is that of one step, and is not amplified by chaos.
"""

import sys
from collections import defaultdict
from typing import Any

import gymnasium
import numpy as np

import kinetra.envs  # noqa: F401 (it registers the tasks)

STEPS = 500
RUNNING = {"forward_reward_weight": 2, "ctrl_cost_weight": 0.3, "exclude_current_positions_from_observation": False}
FALLING = RUNNING | {"healthy_reward": 0.5}
OTHER_OPTIONS: dict[str, dict[str, Any]] = {
    "Ant": FALLING | {"main_body": "aux_1", "contact_force_range": (-2, 3), "healthy_z_range": (0.4, 0.9)},
    "HalfCheetah": RUNNING | {"frame_skip": 3},
    "Hopper": FALLING | {"healthy_state_range": (-5, 5), "healthy_angle_range": (-0.4, 0.4)},
    "Walker2d": FALLING | {"terminate_when_unhealthy": False, "healthy_z_range": (1.0, 1.3)},
    "InvertedPendulum": {"reset_noise_scale": 0.1},
}
# Of nine steps in ten. In the rest a contact may begin in one engine and not yet in the other.
MOST_DIFFERENCE = 1e-4
# The Ant's speed and the levers of its contacts come from positions. MuJoCo has those of its last Runge-Kutta stage,
# and kinetra those of the end of the step.
MOST_STAGE_DIFFERENCE = 0.05
FROM_A_STAGE = ("contact torques", "reward", "x_velocity", "y_velocity", "reward_forward")


def compare(task: str, options: dict[str, Any]) -> bool:
    ours: Any = gymnasium.make(f"kinetra/{task}-v5", **options).unwrapped
    theirs: Any = gymnasium.make(f"{task}-v5", **options).unwrapped
    same = (ours.observation_space, ours.action_space, ours.dt) == (
        theirs.observation_space,
        theirs.action_space,
        theirs.dt,
    )
    differences, endings, over = defaultdict(list), 0, True
    theirs.action_space.seed(0)
    for step in range(STEPS):
        if over:
            (own, own_info), (other, other_info) = ours.reset(seed=step), theirs.reset(seed=step)
            # kinetra normalises the Ant's quaternion at once, and MuJoCo in its first step.
            if task == "Ant":
                turn = other[len(other) - 104 : len(other) - 100]
                turn /= np.linalg.norm(turn)
            same &= own_info.keys() == other_info.keys() and np.allclose(own, other, rtol=0, atol=1e-12)
        action = theirs.action_space.sample()
        own, own_reward, own_end, _, own_info = ours.step(action)
        other, other_reward, over, _, other_info = theirs.step(action)
        same &= own_info.keys() == other_info.keys() and own_end == over
        endings += over
        apart = np.abs(own - other)
        if task == "Ant":
            torques = apart[-78:].reshape(13, 6)[:, :3]
            differences["contact torques"].append(torques.max())
            torques[:] = 0
        differences["observation"].append(apart.max())
        differences["reward"].append(abs(own_reward - other_reward))
        for key in own_info.keys() & other_info.keys():
            differences[key].append(abs(own_info[key] - other_info[key]))
        theirs.set_state(theirs.data.qpos.copy(), theirs.data.qvel.copy())
        ours.set_state(theirs.data.qpos, theirs.data.qvel)

    def allowed(key: str) -> float:
        return MOST_STAGE_DIFFERENCE if task == "Ant" and key in FROM_A_STAGE else MOST_DIFFERENCE

    far = [key for key, values in differences.items() if not np.quantile(values, 0.9) <= allowed(key)]
    figures = "   ".join(
        f"{key} " + " ".join(f"{it:.0e}" for it in np.quantile(differences[key], [0.5, 0.9, 1]))
        for key in ("observation", "reward", "contact torques")
        if key in differences
    )
    faults = far + ([] if same else ["spaces, starts, keys or endings"])
    name = f"{task}, {'other options' if options else 'defaults'}"
    print(f"{'FAIL' if faults else 'ok':4} {name:32} {figures}   {endings:3} endings", *faults)
    return not faults


if __name__ == "__main__":
    print(f"Differences in {STEPS} steps: the median, the ninth decile and the largest")
    passes = [compare(task, options) for task, other in OTHER_OPTIONS.items() for options in ({}, other)]
    sys.exit(not all(passes))
