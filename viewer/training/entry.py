"""The training panel's place in the main window: an action, and a say in closing."""

from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_data_path
from PyQt6.QtCore import QObject
from PyQt6.QtGui import QAction
from PyQt6.QtWidgets import QWidget

from skeletail.viewer.dialogs.form import FormDialog
from skeletail.viewer.state.activity import Lane
from skeletail.viewer.state.notice import Notice
from skeletail.viewer.style import icon
from skeletail.viewer.widgets import label

if TYPE_CHECKING:
    from skeletail.viewer.training.panel import TrainingPanel
    from skeletail.viewer.window import MainWindow


def attach(window: "MainWindow") -> "Training":
    return Training(window)


class Training(QObject):
    """`folder` is where the runs are kept when the panel first opens."""

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        self.folder = user_data_path("skeletail", appauthor=False) / "runs"
        self.panel: TrainingPanel | None = None
        self.action = QAction(icon("school-outline"), "&Train…", window)
        self.action.setShortcut("Ctrl+Shift+T")
        self.action.setToolTip("Train a model on your own shapes (Ctrl+Shift+T)")
        self.action.triggered.connect(self.open)
        window.add_page_action(self.action)
        window.close_guards.append(self._may_close)
        window.workspace.changed.connect(self._pass_look_on)

    def open(self) -> None:
        if self.panel:
            _bring_forward(self.panel)
            return
        load = partial(import_module, "skeletail.viewer.training.panel")
        self.action.setIconText("Opening…")
        self._window.crew.runner.start_quietly(Lane.STARTUP, load, lambda _: self._build())

    def _build(self) -> None:
        from skeletail.viewer.training.panel import TrainingPanel

        if self.panel:  # it was asked for twice
            return
        self.panel = panel = TrainingPanel(self.folder, self._window.workspace.look)
        panel.state.changed.connect(self._show_progress)
        panel.coach.weights_ready.connect(self._compare)
        panel.coach.check_target = self._window.crew.exporter.protect_inputs
        panel.coach.ended.connect(self._tell)
        self._show_progress()
        self.open()

    def _pass_look_on(self) -> None:
        if self.panel:
            self.panel.stage.look = self._window.workspace.look

    def _show_progress(self) -> None:
        history = self.panel.state.in_training if self.panel else None
        self.action.setIconText(f"Training {history.done:.0%}" if history else "Train")

    def _compare(self, weights: Path) -> None:
        self._window.compare_with(weights)
        if self._window.workspace.document is None:
            text = f"Open a scan to compare {weights.stem} with the other models."
            self._window.workspace.notice = Notice(text, "offer")
        _bring_forward(self._window)

    def _tell(self, notice: Notice) -> None:
        if self.panel and not self.panel.isActiveWindow():
            self._window.workspace.notice = notice

    def _may_close(self) -> bool:
        if self.panel and (history := self.panel.state.in_training):
            question = _StopDialog(self._window, history.name)
            question.accepted.connect(self._stop_and_close)
            question.open()
            return False
        if self.panel:
            self.panel.release()
            self.panel = None
        return True

    def _stop_and_close(self) -> None:
        def close() -> None:
            self._window.setEnabled(True)
            self._window.discard_and_close()  # unsaved edits were settled before the guards

        if self.panel:
            self._window.setEnabled(False)
            self._window.workspace.notice = Notice("Saving the run…", "offer")
            self.panel.coach.finish(close)


class _StopDialog(FormDialog):
    def __init__(self, parent: QWidget, run: str) -> None:
        super().__init__(parent, "Training Is Under Way", "Save and Quit")
        text = f"{run} is still training. Quitting saves and stops it; you can resume it later."
        self.form.addRow(label(text, wrap=True))

    def submit(self) -> None:
        """There is nothing to check."""


def _bring_forward(window: QWidget) -> None:
    window.showNormal() if window.isMinimized() else window.show()
    window.raise_()
    window.activateWindow()
