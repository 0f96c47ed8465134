"""Ctrl+C in the terminal closes the window as Quit does; a second soon after ends the process."""

import signal
import socket
import sys

from PyQt6.QtCore import QObject, QSocketNotifier, QTimer
from PyQt6.QtWidgets import QWidget

INTERRUPTED = 130
_SECOND_WITHIN_MS = 10_000


class Interrupts(QObject):
    """`status` is the process's exit status once it has been interrupted, and else 0."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window, self.status = window, 0
        # Python runs a handler only once it next has control, so the signal must wake Qt's loop.
        self._sockets = reader, writer = socket.socketpair()
        writer.setblocking(False)
        signal.set_wakeup_fd(writer.fileno())
        notifier = QSocketNotifier(reader.fileno(), QSocketNotifier.Type.Read, self)  # type: ignore[call-overload]
        notifier.activated.connect(lambda: reader.recv(1))
        self._listen()

    def _listen(self) -> None:
        self.status = 0
        signal.signal(signal.SIGINT, self._interrupt)

    def _interrupt(self, *_: object) -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        self.status = INTERRUPTED
        QTimer.singleShot(0, self._close)  # a handler may run in the middle of any other code

    def _close(self) -> None:
        if not self._window.close():
            print("the window has work to save; Ctrl+C again now gives it up", file=sys.stderr)
            QTimer.singleShot(_SECOND_WITHIN_MS, self._listen)  # the person may choose to go on
