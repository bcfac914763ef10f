"""One environment."""

from __future__ import annotations

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import ArrayLike

from kinetra._batch import Batch
from kinetra._errors import InvalidValueError
from kinetra.envs._episodes import Episodes
from kinetra.envs._tasks import Info, Rows
from kinetra.typing import BatchNumber


def first_of(info: Info) -> dict[str, Any]:
    return {key: values[0] for key, values in info.items()}


class Env(gymnasium.Env[Rows, Rows]):
    """A task such as "Hopper", with the options of Gymnasium's version 5 of it. It does not render."""

    def __init__(
        self, task: str, *, number: BatchNumber = "f64", render_mode: str | None = None, **options: Any
    ) -> None:
        """`task` is a registered name without its prefix and version. Keywords are that task's options."""
        self._episodes = episodes = Episodes(task, 1, 1, number, render_mode, options)
        self.batch: Batch = episodes.batch
        """Holds its one world. Parameters that are written there, such as masses, outlast a reset."""
        self.dt: float = episodes.dt
        """How long an action holds (s)."""
        self.frame_skip: int = episodes.task.frame_skip
        """The steps for each action."""
        self.init_qpos: Rows = episodes.init_qpos
        """The positions to which a reset adds its noise."""
        self.init_qvel: Rows = episodes.init_qvel
        """The velocities, likewise."""
        self.observation_space, self.action_space = episodes.observation_space, episodes.action_space
        self.observation_structure: dict[str, int] = episodes.structure
        """The length of each part of an observation, in their order."""
        self.metadata = {"render_modes": [], "render_fps": round(1 / self.dt)}

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Rows, dict[str, Any]]:
        """Begins an episode. One seed gives the start that it gives in Gymnasium's own environment."""
        super().reset(seed=seed)
        self._episodes.reset(np.ones(1, bool), [self.np_random])
        return self._episodes.observations()[0], first_of(self._episodes.whereabouts())

    def step(self, action: ArrayLike) -> tuple[Rows, float, bool, bool, dict[str, Any]]:
        """Holds an action for `frame_skip` steps. If the world fails, the episode ends with `info["failed"]`."""
        if np.shape(action) != self.action_space.shape:
            raise InvalidValueError(f"the action has the shape {np.shape(action)}; give {self.action_space.shape}")
        reward, ended, info = self._episodes.step(np.asarray(action)[None])
        return self._episodes.observations()[0], float(reward[0]), bool(ended[0]), False, first_of(info)

    def set_state(self, qpos: ArrayLike, qvel: ArrayLike) -> None:
        """Teleports the robot."""
        refused = self.batch.write("qpos", qpos) or self.batch.write("qvel", qvel)
        self._episodes.remeasure()
        if refused:
            raise InvalidValueError(f"{self.batch.status(0)}; reset the environment")
