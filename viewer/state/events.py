"""Fields that announce their changes."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class Event:
    """Calls its listeners in order. A change made by a listener starts another round afterwards."""

    def __init__(self) -> None:
        self._listeners: list[Callable[[], None]] = []
        self._holds = 0
        self._due = False

    def connect(self, listener: Callable[[], None]) -> None:
        self._listeners.append(listener)

    def emit(self) -> None:
        self._due = True
        while self._due and not self._holds:
            self._due, self._holds = False, 1
            try:
                for listener in self._listeners:
                    listener()
            finally:
                self._holds = 0

    @contextmanager
    def held(self) -> Iterator[None]:
        """Announce the block's changes once, at its end, so that nobody sees half of them."""
        self._holds += 1
        try:
            yield
        finally:
            self._holds -= 1
            if self._due:
                self.emit()


class Watched(Generic[T]):
    """A field that emits its owner's event of the given name when it takes a new value."""

    def __init__(self, default: T, event: str = "changed") -> None:
        self._default, self._event = default, event

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, instance: Any, owner: type | None = None) -> T:
        return vars(instance).get(self._name, self._default)

    def __set__(self, instance: Any, value: T) -> None:
        if value != self.__get__(instance):
            vars(instance)[self._name] = value
            getattr(instance, self._event).emit()
