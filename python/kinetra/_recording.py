"""A world's motion as an animated glTF file."""

from os import PathLike

import numpy as np

from kinetra import _core
from kinetra._errors import _warn
from kinetra._world import World
from kinetra.typing import Array


class Recording:
    """Frames of a world's shapes, colours and deformables, for Blender, a web viewer or `kinetra view`.

    Bodies may come, go and change shape meanwhile. If the world's time goes back, as at a reset, the recording goes on
    one frame later. A visual that cannot be drawn gives a `SceneWarning`.
    """

    __slots__ = ("_core",)

    def __init__(self, *, frames_per_second: float = 30.0) -> None:
        """One with no frame yet, for which `record` takes this many in a simulated second."""
        self._core = _core.Recording(frames_per_second)

    def record(self, world: World) -> None:
        """Takes a frame if one is due. Call it before the first step and after each."""
        self._take_frame(world, now=False)

    def capture(self, world: World) -> None:
        """Takes a frame now, as is best at the end. It replaces the last one if the world's time is still the same."""
        self._take_frame(world, now=True)

    def _take_frame(self, world: object, *, now: bool) -> None:
        if not isinstance(world, World):
            raise TypeError(f"give a World, not {type(world).__name__}")
        _warn(world._read("take_frame", self._core, now))

    @property
    def times(self) -> Array:
        """The time of each frame since the first (s)."""
        times = np.array(self._core.times(), dtype=np.float64)
        times.flags.writeable = False
        return times

    def to_glb(self) -> bytes:
        """A binary glTF 2.0 file, with y up."""
        return self._core.to_glb()

    def write_file(self, path: str | PathLike[str]) -> None:
        """Writes `to_glb` to a file. If that fails, the file is as it was."""
        self._core.write_file(path)
