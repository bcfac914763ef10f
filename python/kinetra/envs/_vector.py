"""Many environments in one batch."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike

from kinetra._batch import Batch
from kinetra._errors import InvalidValueError
from kinetra.envs._episodes import Episodes
from kinetra.envs._tasks import Flags, Info, Rows
from kinetra.typing import BatchNumber


def flagged(info: Info, mask: Flags) -> dict[str, Any]:
    """In the form of a vector environment, where `_key` says which entries of `key` count."""
    if not mask.any():
        return {}
    values = info if mask.all() else {key: np.where(mask, it, it.dtype.type()) for key, it in info.items()}
    return values | {f"_{key}": mask.copy() for key in info}


class VectorEnv(gymnasium.vector.VectorEnv[Rows, Rows, Rows]):
    """`num_envs` environments that step as one `kinetra.Batch`, and give what as many single ones would."""

    def __init__(
        self,
        task: str,
        num_envs: int = 1,
        *,
        threads: int = 1,
        number: BatchNumber = "f64",
        max_episode_steps: int | None = 1000,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        """As for `Env`. `autoreset_mode` is any of Gymnasium's."""
        self._episodes = episodes = Episodes(task, num_envs, threads, number, render_mode, options)
        self.batch: Batch = episodes.batch
        """Holds its worlds. Parameters that are written there, such as masses, outlast resets."""
        self.dt: float = episodes.dt
        """How long an action holds (s)."""
        self.max_episode_steps: int | None = max_episode_steps
        """An episode is truncated after this many actions."""
        self.autoreset_mode: AutoresetMode = AutoresetMode(autoreset_mode)
        """When an episode that is over begins again."""
        self.num_envs, self.metadata = num_envs, {"render_modes": [], "autoreset_mode": self.autoreset_mode}
        self.single_observation_space, self.single_action_space = episodes.observation_space, episodes.action_space
        self.observation_space = batch_space(episodes.observation_space, num_envs)
        self.action_space = batch_space(episodes.action_space, num_envs)
        self._generators = np.random.default_rng().spawn(num_envs)
        self._ages, self._over = np.zeros(num_envs, int), np.zeros(num_envs, bool)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Rows, dict[str, Any]]:
        """Begins episodes in all, or in those of `options["reset_mask"]`. One seed counts up through them."""
        mask = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs, bool)))
        if mask.shape != (self.num_envs,) or mask.dtype != bool:
            raise InvalidValueError(f"reset_mask must be an array of {self.num_envs} booleans")
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
            seed = range(seed, seed + self.num_envs)
        if seed is not None:
            if len(seed) != self.num_envs:
                raise InvalidValueError(f"there are {len(seed)} seeds; give one, or {self.num_envs}")
            for slot, own in enumerate(seed):
                if mask[slot] and own is not None:
                    self._generators[slot] = seeding.np_random(int(own))[0]
        self._begin(mask)
        return self._episodes.observations(), flagged(self._episodes.whereabouts(), mask)

    def step(self, actions: ArrayLike) -> tuple[Rows, Rows, Flags, Flags, dict[str, Any]]:
        """Holds an action in each. One whose world fails ends its episode with `info["failed"]`, and the rest go on."""
        late, everyone = self._over.copy(), np.ones(self.num_envs, bool)
        if self.autoreset_mode == AutoresetMode.DISABLED and late.any():
            raise gymnasium.error.ResetNeeded(f"the episode in environment {late.argmax()} is over; reset it first")
        reward, ended, terms = self._episodes.step(actions)
        self._ages += 1
        cut = ~everyone if self.max_episode_steps is None else self._ages >= self.max_episode_steps
        ended, cut = ended & ~late, cut & ~late
        self._over = ended | cut

        same_step = self.autoreset_mode == AutoresetMode.SAME_STEP
        renewed = self._over.copy() if same_step else late
        info = flagged(terms, ~renewed)
        if renewed.any():
            if same_step:
                info |= self._endings(terms, renewed)
            else:
                reward[late] = 0.0
            self._begin(renewed)
            info |= flagged(self._episodes.whereabouts(), everyone)
        return self._episodes.observations(), reward, ended, cut, info

    def _begin(self, mask: Flags) -> None:
        self._episodes.reset(mask, self._generators)
        self._ages[mask], self._over[mask] = 0, False

    def _endings(self, terms: Info, mask: Flags) -> dict[str, Any]:
        observations, last = self._episodes.observations(), np.full(self.num_envs, None)
        for slot in np.flatnonzero(mask):
            last[slot] = observations[slot]
        return {"final_obs": last, "_final_obs": mask, "final_info": flagged(terms, mask), "_final_info": mask.copy()}
