"""Gymnasium's MuJoCo tasks, version 5, simulated by kinetra. Needs `kinetra[gym]`, and not MuJoCo.

Importing this module registers `kinetra/Ant-v5`, `kinetra/HalfCheetah-v5`, `kinetra/Hopper-v5`, `kinetra/Walker2d-v5`
and `kinetra/InvertedPendulum-v5`, for `gymnasium.make` and for `gymnasium.make_vec`.
"""

try:
    import gymnasium
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("kinetra.envs needs Gymnasium: pip install 'kinetra[gym]'", name=error.name) from error

from kinetra.envs._single import Env
from kinetra.envs._tasks import TASKS
from kinetra.envs._vector import VectorEnv

__all__ = ["Env", "VectorEnv"]

for _name, _task in TASKS.items():
    gymnasium.register(
        f"kinetra/{_name}-v5",
        entry_point="kinetra.envs:Env",
        vector_entry_point="kinetra.envs:VectorEnv",
        reward_threshold=_task.reward_threshold,
        max_episode_steps=1000,
        kwargs={"task": _name},
    )
