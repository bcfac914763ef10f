"""A task on a batch: what the single and the vector environment share."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box
from numpy.typing import ArrayLike

from kinetra._batch import Batch
from kinetra._errors import InvalidValueError, UnknownNameError
from kinetra._scene import load
from kinetra.envs._tasks import TASKS, Flags, Info, Rows, Task
from kinetra.typing import BatchNumber


def model_path(xml_file: str) -> Path:
    """A bare name is one of Gymnasium's own files. Importing the package that holds them would need MuJoCo."""
    if str(xml_file).startswith((".", "~")) or Path(xml_file).is_absolute():
        return Path(xml_file).expanduser()
    return Path(gymnasium.__file__).parent / "envs" / "mujoco" / "assets" / xml_file


def make_task(name: str, options: dict[str, Any]) -> Task:
    if name not in TASKS:
        raise UnknownNameError(f"there is no task named {name!r}; give one of {', '.join(TASKS)}")
    known = [field.name for field in dataclasses.fields(TASKS[name])]
    if unknown := sorted(options.keys() - known):
        raise TypeError(f"{name} has no option {unknown[0]!r}; it has {', '.join(known)}")
    task: Task = TASKS[name](**options)
    if task.frame_skip < 1:
        raise InvalidValueError("frame_skip must be at least 1")
    return task


class Episodes:
    """One episode in each world of a batch."""

    def __init__(
        self, task: str, count: int, threads: int, number: BatchNumber, render_mode: str | None, options: dict[str, Any]
    ) -> None:
        if render_mode is not None:
            raise InvalidValueError(f"these environments do not render; give render_mode=None, not {render_mode!r}")
        self.task = make_task(task, options)
        scene = load(model_path(self.task.xml_file))
        self.batch = Batch(scene, count, threads=threads, number=number)
        self.dt = self.batch.timestep * self.task.frame_skip
        self.task.prepare(self.batch)
        self._now = self.task.measure(self.batch)
        self.init_qpos, self.init_qvel = self._now.qpos[0].astype(float), self._now.qvel[0].astype(float)

        ranges = np.array([actuator.control_range or (-math.inf, math.inf) for actuator in scene.actuators], np.float32)
        self.action_space = Box(ranges[:, 0], ranges[:, 1], dtype=np.float32)
        self.structure = {name: part.shape[1] for name, part in self.task.observed(self._now).items()}
        self.observation_space = Box(-math.inf, math.inf, (sum(self.structure.values()),), np.float64)

    def reset(self, mask: Flags, generators: Sequence[np.random.Generator]) -> None:
        """Each chosen world draws its start from its own generator, in the order in which Gymnasium does."""
        scale = self.task.reset_noise_scale
        qpos, qvel = np.zeros_like(self._now.qpos, np.float64), np.zeros_like(self._now.qvel, np.float64)
        for slot in np.flatnonzero(mask).tolist():
            random = generators[slot]
            qpos[slot] = random.uniform(-scale, scale, qpos.shape[1])
            if self.task.normal_velocity_noise:
                qvel[slot] = scale * random.standard_normal(qvel.shape[1])
            else:
                qvel[slot] = random.uniform(-scale, scale, qvel.shape[1])
        self.batch.reset(mask, qpos=self.init_qpos + qpos, qvel=self.init_qvel + qvel)
        self.remeasure()

    def remeasure(self) -> None:
        """Follows a change of the worlds' states."""
        self._now = self.task.measure(self.batch)

    def observations(self) -> Rows:
        return np.concatenate(list(self.task.observed(self._now).values()), axis=1, dtype=float)

    def whereabouts(self) -> Info:
        return self.task.whereabouts(self._now)

    def step(self, actions: ArrayLike) -> tuple[Rows, Flags, Info]:
        """Gives the rewards, the terminations and the info. A world that fails ends its episode, with no reward."""
        given, shape = np.asarray(actions), (len(self.batch), *self.action_space.shape)
        if given.shape != shape:
            raise InvalidValueError(f"the actions have the shape {given.shape}; give {shape}")
        self.batch.write("ctrl", given)
        self.batch.step(steps=self.task.frame_skip)
        before, self._now = self._now, self.task.measure(self.batch)
        velocity = np.subtract(self._now.progress, before.progress, dtype=float) / self.dt
        reward, ended, info = self.task.judge(self._now, velocity, given.astype(float, copy=False))
        info |= self.whereabouts()
        if (failed := self.batch.failed).any():
            return np.where(failed, 0.0, reward), ended | failed, info | {"failed": failed}
        return reward, ended, info
