"""Wishes to stop or pause a long command, from signals or from the program that started it."""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_SIGNALS = [
    getattr(signal, name)
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
    if hasattr(signal, name)
]


class Steering:
    def __init__(self) -> None:
        self.stop, self.pause = threading.Event(), threading.Event()

    @contextmanager
    def listening(self, *, stdin: bool) -> Iterator[None]:
        """A signal that was set to be ignored, as by nohup, stays so."""
        heeded = [
            number
            for number in _SIGNALS
            if number == signal.SIGINT or signal.getsignal(number) != signal.SIG_IGN
        ]
        before = [signal.signal(number, lambda *_: self.stop.set()) for number in heeded]
        if stdin:
            threading.Thread(target=self._obey, args=[_take_stdin()], daemon=True).start()
        try:
            yield
        finally:
            for number, handler in zip(heeded, before, strict=True):
                signal.signal(number, handler)

    def _obey(self, pipe: int) -> None:
        """The pipe closes however its other end dies, on every system."""
        orders = {b"pause": self.pause.set, b"continue": self.pause.clear, b"stop": self.stop.set}
        # Unbuffered, since a thread that holds a buffer's lock aborts the interpreter's exit.
        with suppress(OSError), os.fdopen(pipe, "rb", buffering=0) as lines:
            for line in lines:
                if order := orders.get(line.strip()):
                    order()
        self.stop.set()


def _take_stdin() -> int:
    """Move stdin to a descriptor of its own.

    On Windows, loading scipy's libraries waits for any read of stdin to end (numpy issue 24290).
    """
    with open(os.devnull, "rb") as nothing:  # noqa: PTH123
        pipe = os.dup(0)
        os.dup2(nothing.fileno(), 0)
    return pipe
