"""Exceptions and warnings. A call that raises leaves its scene or world as it was, unless it had begun to step."""

import warnings
from collections.abc import Iterable
from inspect import currentframe
from pathlib import Path


class KinetraError(Exception):
    """The base of all of kinetra's exceptions. An argument of the wrong type is a plain `TypeError`."""


class InvalidValueError(KinetraError, ValueError):
    """A value is not finite, is out of range or has the wrong shape, or a description cannot be simulated."""


class UnknownNameError(KinetraError, KeyError):
    """Nothing has that name."""

    def __str__(self) -> str:
        return str(self.args[0])


class StaleHandleError(KinetraError, LookupError):
    """What a handle names has been removed, or is of another world."""


class NotApplicableError(KinetraError, ValueError):
    """The call does not apply to this kind of thing, as when a link is teleported away from its joints."""


class InUseError(KinetraError, RuntimeError):
    """Another thread, or a hook's own caller, is in a call that holds the object."""


class SavedWorldError(KinetraError, ValueError):
    """The bytes are not a whole saved world that this version can read."""


class LoadError(KinetraError, ValueError):
    """A model's file cannot be read, or is wrong."""

    def __init__(self, message: str, file: Path, line: int | None) -> None:
        super().__init__(message, file, line)
        self.file: Path = file
        """The model's file, or one that it names."""
        self.line: int | None = line
        """Counted from 1; `None` if no line is to blame."""

    def __str__(self) -> str:
        return str(self.args[0])


class SceneWarning(UserWarning):
    """Something that a file, an edit or the settings ask for is not applied, or had to be repaired."""


class FrozenWarning(RuntimeWarning):
    """A state stopped being finite. Its bodies are disabled at their last poses, and the others go on."""


# So that tracebacks give the names to catch.
for _kind in (KinetraError, *KinetraError.__subclasses__(), SceneWarning, FrozenWarning):
    _kind.__module__ = "kinetra"


def _warn(messages: Iterable[str], category: type[Warning] = SceneWarning) -> None:
    """Warns at the line that called into the package."""
    frame, level = currentframe(), 1
    while frame is not None and str(frame.f_globals.get("__name__")).partition(".")[0] == "kinetra":
        frame, level = frame.f_back, level + 1
    for message in messages:
        warnings.warn(message, category, stacklevel=level)
