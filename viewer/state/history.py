"""Undo and redo over immutable states."""

from typing import Generic, TypeVar

T = TypeVar("T")

MAX_STEPS = 50


class History(Generic[T]):
    """A line of states, each with the name of the edit that led to it."""

    def __init__(self, first: T) -> None:
        self._steps = [("", first)]
        self._position = 0

    @property
    def present(self) -> T:
        return self._steps[self._position][1]

    @property
    def states(self) -> list[T]:
        return [state for _, state in self._steps]

    @property
    def undo_name(self) -> str | None:
        return self._steps[self._position][0] if self._position else None

    @property
    def redo_name(self) -> str | None:
        later = self._steps[self._position + 1 :]
        return later[0][0] if later else None

    @property
    def is_empty(self) -> bool:
        return len(self._steps) == 1

    def push(self, name: str, state: T, *, merge: bool = False) -> None:
        """With `merge`, continue the last edit if it has the same name: a drag is one step."""
        kept = self._position + (not (merge and name == self.undo_name))
        self._steps[kept:] = [(name, state)]
        # The first state stays, so that undoing always leads back to the file.
        del self._steps[1:-MAX_STEPS]
        self._position = len(self._steps) - 1

    def undo(self) -> None:
        self._position = max(self._position - 1, 0)

    def redo(self) -> None:
        self._position = min(self._position + 1, len(self._steps) - 1)
