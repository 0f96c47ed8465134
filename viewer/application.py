"""Starts Qt, makes sure that it can draw, and runs the window."""

import os
import sys
import threading
from pathlib import Path
from types import TracebackType

from PyQt6.QtCore import QMessageLogContext, QtMsgType, qInstallMessageHandler
from PyQt6.QtGui import QOpenGLContext, QSurfaceFormat
from PyQt6.QtWidgets import QApplication

from skeletail.core.errors import SkeletailError
from skeletail.viewer.interrupts import Interrupts
from skeletail.viewer.jobs.runner import explain
from skeletail.viewer.settings import default_path
from skeletail.viewer.system import HEADLESS_HINT, OPENGL_REMEDY
from skeletail.viewer.window import MainWindow

OPENGL_VERSION = (3, 2)
# How long a busy worker may keep the window waiting, each time it needs the interpreter.
SWITCH_SECONDS = 0.0005
PARTING_SECONDS = 2


def run(files: list[Path]) -> int:
    app = start_qt()
    window = MainWindow(default_path())

    def show_error(_: type, error: BaseException, __: TracebackType | None) -> None:
        window.workspace.fail(explain(error))

    sys.excepthook = show_error  # without one, PyQt aborts when a slot raises
    interrupts = Interrupts(window)
    window.show()
    app.processEvents()  # paint before the workers compete for the interpreter
    window.start(files)
    status = app.exec()
    status = interrupts.status or status
    # Nothing is being written by now. A thread cannot be stopped, and reading may take minutes.
    leave = threading.Timer(PARTING_SECONDS, os._exit, [status])
    leave.start()
    window.crew.runner.join()
    leave.cancel()
    return status


def start_qt() -> QApplication:
    """Raises SkeletailError where there is no OpenGL for VTK."""
    wanted = QSurfaceFormat()
    wanted.setRenderableType(QSurfaceFormat.RenderableType.OpenGL)
    wanted.setProfile(QSurfaceFormat.OpenGLContextProfile.CoreProfile)
    wanted.setVersion(*OPENGL_VERSION)
    QSurfaceFormat.setDefaultFormat(wanted)

    usual_handler = qInstallMessageHandler(_exit_if_fatal)
    app = QApplication(["skeletail"])
    context = QOpenGLContext()
    can_draw = context.create() and context.format().version() >= OPENGL_VERSION
    qInstallMessageHandler(usual_handler)
    if not can_draw:
        raise SkeletailError(
            f"the window needs OpenGL 3.2, which this display lacks ({OPENGL_REMEDY}); "
            f"{HEADLESS_HINT}"
        )
    sys.setswitchinterval(SWITCH_SECONDS)
    app.setApplicationName("Skeletail")
    app.setStyle("Fusion")
    return app


def _exit_if_fatal(kind: QtMsgType, _: QMessageLogContext, message: str | None) -> None:
    """Qt aborts when it cannot reach the display, so no exception can get out of it."""
    if kind == QtMsgType.QtFatalMsg:
        print(
            "error: the display cannot be reached, or Qt's libraries for it (such as "
            f"libxcb-cursor0) are missing; {HEADLESS_HINT}",
            file=sys.stderr,
            flush=True,
        )
        os._exit(1)
