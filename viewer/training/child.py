"""`skeletail train` in a child process, which stops by itself if this one dies."""

import sys
from pathlib import Path

from PyQt6.QtCore import QObject, QProcess, QProcessEnvironment, QTimer, pyqtSignal

import skeletail
from skeletail.core.training.events import from_json

KILLED = (
    "The training process was killed, perhaps for want of memory. The last checkpoint stands: "
    "resume it, or start a new run with a smaller batch."
)
# A child that has not stopped by then is killed; its last checkpoint stands.
PATIENCE_MS = 90_000
_KEPT_ERROR_BYTES = 4000


class Child(QObject):
    """`ended` carries what went wrong, or nothing."""

    reported = pyqtSignal(object)
    ended = pyqtSignal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._errors = b""
        self.process = process = QProcess(self)
        environment = QProcessEnvironment.systemEnvironment()
        environment.insert("PYTHONIOENCODING", "utf-8:backslashreplace")
        process.setProcessEnvironment(environment)
        process.readyReadStandardOutput.connect(self._read_events)
        process.readyReadStandardError.connect(self._read_errors)
        process.finished.connect(self._end)
        process.errorOccurred.connect(self._fail_to_start)
        self._patience = QTimer(self)
        self._patience.timeout.connect(process.kill)
        process.finished.connect(self._patience.stop)

    def start(self, arguments: list[str]) -> None:
        # By its path, so that a checkout that is not installed works too.
        main = Path(skeletail.__file__).with_name("main.py")
        self._errors = b""
        self.process.start(sys.executable, ["-P", str(main), *arguments, "--json", "--obey-stdin"])

    def order(self, word: str) -> None:
        self.process.write(f"{word}\n".encode())

    def stop(self) -> None:
        self.order("stop")
        self._patience.start(PATIENCE_MS)

    def _read_events(self) -> None:
        while self.process.canReadLine():
            if event := from_json(self.process.readLine().data()):
                self.reported.emit(event)

    def _read_errors(self) -> None:
        self._errors = self._errors + self.process.readAllStandardError().data()
        self._errors = self._errors[-_KEPT_ERROR_BYTES:]

    def _end(self, code: int, status: QProcess.ExitStatus) -> None:
        self._read_events()
        self._read_errors()
        last = self._errors.decode(errors="replace").strip().rpartition("\n")[2]
        if status is QProcess.ExitStatus.CrashExit:
            self.ended.emit(KILLED)
        elif code in (0, 130):  # the latter when stopped while it read the shapes
            self.ended.emit("")
        else:
            self.ended.emit(last.removeprefix("error: ") or KILLED)

    def _fail_to_start(self, error: QProcess.ProcessError) -> None:
        if error is QProcess.ProcessError.FailedToStart:
            self.ended.emit(f"Training could not be started: {self.process.errorString()}")
