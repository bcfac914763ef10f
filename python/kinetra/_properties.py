"""The properties that native objects answer by name."""

from typing import Any, Generic, Protocol, Self, TypeVar, overload

import numpy as np

Got = TypeVar("Got")
Given = TypeVar("Given")


class Native(Protocol):
    def _read(self, name: str, *arguments: object) -> Any: ...


class Editable(Native, Protocol):
    def _edit(self, name: str, *arguments: object) -> Any: ...


class Reading(Generic[Got]):
    """A property that can only be read. An array is a copy, and is read-only so that no write to it is lost."""

    def __init__(self, doc: str) -> None:
        self.__doc__ = doc

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, instance: None, owner: type) -> Self: ...
    @overload
    def __get__(self, instance: Native, owner: type) -> Got: ...
    def __get__(self, instance: Native | None, owner: type) -> Any:
        if instance is None:
            return self
        value = instance._read(self._name)
        if type(value) is np.ndarray:
            value.setflags(write=False)
        return value


class Setting(Reading[Got], Generic[Got, Given]):
    """A property that can also be assigned."""

    def __set__(self, instance: Editable, value: Given) -> None:
        instance._edit(self._name, value)
