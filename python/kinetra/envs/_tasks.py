"""What each task observes and rewards, for a whole batch at once.

The rules, the options and their defaults are those of Gymnasium's v5 tasks, from the Farama Foundation's documentation.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from kinetra._batch import Batch
from kinetra._errors import InvalidValueError

Rows = NDArray[Any]
Flags = NDArray[np.bool_]
Info = dict[str, Rows]
Interval = tuple[float, float]


def within(values: Rows, interval: Interval) -> Flags:
    return (interval[0] <= values) & (values <= interval[1])


@dataclass(frozen=True)
class Moment:
    """The worlds between two actions. Each array has a row for each."""

    qpos: Rows
    qvel: Rows
    progress: Rows
    """The position whose rate is rewarded, x first (m)."""
    contacts: Rows | None = None


@dataclass(kw_only=True)
class Task:
    """The fields are the options of `gymnasium.make`."""

    xml_file: str
    frame_skip: int
    reset_noise_scale: float

    reward_threshold: ClassVar[float | None] = None
    normal_velocity_noise: ClassVar[bool] = False

    def prepare(self, batch: Batch) -> None:
        """Notes what it needs of a new batch."""
        self._initial_qpos = batch.read("qpos")[0]

    def measure(self, batch: Batch) -> Moment:
        qpos = batch.read("qpos")
        return Moment(qpos, batch.read("qvel"), qpos[:, :1])

    def observed(self, now: Moment) -> dict[str, Rows]:
        """The parts of an observation, in their order."""
        return {"qpos": now.qpos, "qvel": now.qvel}

    def whereabouts(self, now: Moment) -> Info:
        """The info that a reset gives too."""
        return {}

    def judge(self, now: Moment, velocity: Rows, actions: Rows) -> tuple[Rows, Flags, Info]:
        """The reward, whether the episode has ended, and the rest of the info."""
        raise NotImplementedError


@dataclass(kw_only=True)
class InvertedPendulum(Task):
    xml_file: str = "inverted_pendulum.xml"
    frame_skip: int = 2
    reset_noise_scale: float = 0.01

    reward_threshold = 950.0

    def judge(self, now: Moment, velocity: Rows, actions: Rows) -> tuple[Rows, Flags, Info]:
        upright = np.abs(now.qpos[:, 1]) <= 0.2
        return upright.astype(float), ~upright, {"reward_survive": upright.astype(float)}


@dataclass(kw_only=True)
class Runner(Task):
    """It earns its forward speed, less the square of its action."""

    forward_reward_weight: float = 1.0
    ctrl_cost_weight: float
    exclude_current_positions_from_observation: bool = True

    ground_axes: ClassVar[int] = 1

    def observed(self, now: Moment) -> dict[str, Rows]:
        first = self.ground_axes if self.exclude_current_positions_from_observation else 0
        return {"qpos": now.qpos[:, first:], "qvel": now.qvel}

    def whereabouts(self, now: Moment) -> Info:
        return {"x_position": now.qpos[:, 0].copy()}

    def judge(self, now: Moment, velocity: Rows, actions: Rows) -> tuple[Rows, Flags, Info]:
        gain = self.forward_reward_weight * velocity[:, 0]
        effort = -self.ctrl_cost_weight * np.square(actions).sum(axis=1)
        info = {"x_velocity": velocity[:, 0], "reward_forward": gain, "reward_ctrl": effort}
        return gain + effort, np.zeros(len(gain), bool), info


@dataclass(kw_only=True)
class HalfCheetah(Runner):
    xml_file: str = "half_cheetah.xml"
    frame_skip: int = 5
    reset_noise_scale: float = 0.1
    ctrl_cost_weight: float = 0.1

    reward_threshold = 4800.0
    normal_velocity_noise = True


@dataclass(kw_only=True)
class Faller(Runner):
    """A runner that also earns by staying healthy."""

    healthy_reward: float = 1.0
    terminate_when_unhealthy: bool = True
    healthy_z_range: Interval

    def is_healthy(self, now: Moment) -> Flags:
        return within(now.qpos[:, self.ground_axes], self.healthy_z_range)

    def judge(self, now: Moment, velocity: Rows, actions: Rows) -> tuple[Rows, Flags, Info]:
        (reward, never, info), healthy = super().judge(now, velocity, actions), self.is_healthy(now)
        info["reward_survive"] = np.where(healthy, float(self.healthy_reward), 0.0)
        return reward + info["reward_survive"], ~healthy if self.terminate_when_unhealthy else never, info


@dataclass(kw_only=True)
class Walker2d(Faller):
    xml_file: str = "walker2d_v5.xml"
    frame_skip: int = 4
    reset_noise_scale: float = 5e-3
    ctrl_cost_weight: float = 1e-3
    healthy_z_range: Interval = (0.8, 2.0)
    healthy_angle_range: Interval = (-1.0, 1.0)

    def observed(self, now: Moment) -> dict[str, Rows]:
        return super().observed(now) | {"qvel": now.qvel.clip(-10, 10)}

    def whereabouts(self, now: Moment) -> Info:
        return super().whereabouts(now) | {"z_distance_from_origin": now.qpos[:, 1] - self._initial_qpos[1]}

    def is_healthy(self, now: Moment) -> Flags:
        return super().is_healthy(now) & within(now.qpos[:, 2], self.healthy_angle_range)


@dataclass(kw_only=True)
class Hopper(Walker2d):
    xml_file: str = "hopper.xml"
    healthy_z_range: Interval = (0.7, math.inf)
    healthy_angle_range: Interval = (-0.2, 0.2)
    healthy_state_range: Interval = (-100.0, 100.0)

    reward_threshold = 3800.0

    def is_healthy(self, now: Moment) -> Flags:
        bounded = within(np.concatenate([now.qpos[:, 2:], now.qvel], axis=1), self.healthy_state_range)
        return np.logical_and(super().is_healthy(now), bounded.all(axis=1))


@dataclass(kw_only=True)
class Ant(Faller):
    xml_file: str = "ant.xml"
    frame_skip: int = 5
    reset_noise_scale: float = 0.1
    ctrl_cost_weight: float = 0.5
    contact_cost_weight: float = 5e-4
    healthy_z_range: Interval = (0.2, 1.0)
    contact_force_range: Interval = (-1.0, 1.0)
    main_body: int | str = 1
    include_cfrc_ext_in_observation: bool = True

    reward_threshold = 6000.0
    normal_velocity_noise = True
    ground_axes = 2

    def prepare(self, batch: Batch) -> None:
        super().prepare(batch)
        # As in MuJoCo, body 0 is the world.
        names, masses = batch.names("mass"), batch.read("mass")[0, 1:]
        self._main = batch.columns("mass", self.main_body).start if isinstance(self.main_body, str) else self.main_body
        if not 0 <= self._main < len(names):
            raise InvalidValueError(f"main_body must be a body's name, or a number below {len(names)}")
        self._shares = (masses / masses.sum())[:, None]

    def measure(self, batch: Batch) -> Moment:
        # MuJoCo's `cfrc_ext` has the torque first, about the centre of mass of the whole robot.
        wrenches, centers = batch.read("contact_wrenches")[:, 1:], batch.read("link_centers")[:, 1:]
        wrenches[..., :3] += np.cross(centers - (centers * self._shares).sum(axis=1, keepdims=True), wrenches[..., 3:])
        contacts = wrenches.clip(*self.contact_force_range).reshape(len(batch), -1)
        return Moment(batch.read("qpos"), batch.read("qvel"), batch.read("link_poses")[:, self._main, :2], contacts)

    def observed(self, now: Moment) -> dict[str, Rows]:
        if now.contacts is None or not self.include_cfrc_ext_in_observation:
            return super().observed(now)
        return super().observed(now) | {"cfrc_ext": now.contacts}

    def whereabouts(self, now: Moment) -> Info:
        x, y = now.qpos[:, :2].T.copy()
        return {"x_position": x, "y_position": y, "distance_from_origin": np.hypot(x, y)}

    def judge(self, now: Moment, velocity: Rows, actions: Rows) -> tuple[Rows, Flags, Info]:
        assert now.contacts is not None
        reward, ended, info = super().judge(now, velocity, actions)
        blows = -self.contact_cost_weight * np.square(now.contacts).sum(axis=1)
        return reward + blows, ended, info | {"y_velocity": velocity[:, 1], "reward_contact": blows}


TASKS: dict[str, Any] = {task.__name__: task for task in (Ant, HalfCheetah, Hopper, Walker2d, InvertedPendulum)}
