"""The training window. It only arranges the parts, which each follow the state."""

from pathlib import Path

from PyQt6.QtCore import QSize, Qt
from PyQt6.QtGui import QDragEnterEvent, QDropEvent, QHideEvent, QKeySequence, QShortcut, QShowEvent
from PyQt6.QtWidgets import QApplication, QHBoxLayout, QSplitter, QVBoxLayout, QWidget

from skeletail.viewer.jobs.runner import Runner
from skeletail.viewer.state.look import Look
from skeletail.viewer.style import app_icon, apply_theme
from skeletail.viewer.theme import Theme
from skeletail.viewer.training.coach import Coach
from skeletail.viewer.training.curves import Curves
from skeletail.viewer.training.form import RunForm
from skeletail.viewer.training.monitor import Monitor
from skeletail.viewer.training.previews import Previews
from skeletail.viewer.training.runs import RunList
from skeletail.viewer.training.sampler import Sampler
from skeletail.viewer.training.state import Stage, TrainingState

FIRST_SIZE = QSize(1280, 760)


class TrainingPanel(QWidget):
    """Closing it only hides it: a run goes on for as long as the main window is open."""

    def __init__(self, folder: Path, look: Look) -> None:
        super().__init__()
        self.setWindowTitle("Training \N{EN DASH} Skeletail")
        self.setWindowIcon(app_icon())
        self.setAcceptDrops(True)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        QShortcut(QKeySequence.StandardKey.Close, self).activated.connect(self.close)
        self._theme: Theme | None = None
        self.state, self.stage = state, stage = TrainingState(folder), Stage()
        self.runner = runner = Runner(stage)
        self.coach, self.sampler = Coach(state, runner), Sampler(state, runner)

        self.form = RunForm(state, self.coach.start)
        self.monitor = Monitor(state, stage, self.coach)
        self.curves = Curves(state, stage, runner)
        self.runs = RunList(state, self.coach.use_folder)
        self.previews = Previews(state, stage, self.sampler.another_pair)
        lower = _split(Qt.Orientation.Horizontal, {self.runs: 35, self.previews: 65})
        right = QWidget()
        column = QVBoxLayout(right)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.monitor)
        column.addWidget(_split(Qt.Orientation.Vertical, {self.curves: 54, lower: 46}), 1)
        whole = QHBoxLayout(self)
        whole.setContentsMargins(0, 0, 0, 0)
        whole.addWidget(_split(Qt.Orientation.Horizontal, {self.form: 0, right: 100}))
        if screen := QApplication.primaryScreen():
            self.resize(FIRST_SIZE.boundedTo(screen.availableSize() * 0.94))

        stage.changed.connect(self._follow_theme)
        stage.look = look
        stage.changed.emit()
        state.changed.emit()

    def release(self) -> None:
        """For good, once no run is under way."""
        self.close()
        self.runner.close()
        self.previews.release()
        self.deleteLater()

    def showEvent(self, event: QShowEvent | None) -> None:
        self.coach.read_runs()
        self.coach.poll.start()

    def hideEvent(self, event: QHideEvent | None) -> None:
        self.coach.poll.stop()

    def dragEnterEvent(self, event: QDragEnterEvent | None) -> None:
        if event and _dropped_path(event):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent | None) -> None:
        if event and (path := _dropped_path(event)):
            self.form.use_dataset(path)

    def _follow_theme(self) -> None:
        if (theme := self.stage.look.colors) != self._theme:
            self._theme = theme
            apply_theme(self, theme)
            self.setStyleSheet(f"""{self.styleSheet()}
                QSplitter::handle {{ background: {theme.border}; }}
                QProgressBar {{ background: {theme.border}; border: none; }}
                QProgressBar::chunk {{ background: {theme.accent}; }}""")


def _split(orientation: Qt.Orientation, shares: dict[QWidget, int]) -> QSplitter:
    splitter = QSplitter(orientation)
    splitter.setHandleWidth(1)
    splitter.setChildrenCollapsible(False)
    for widget in shares:
        splitter.addWidget(widget)
    splitter.setSizes([100 * share for share in shares.values()])
    return splitter


def _dropped_path(event: QDropEvent) -> Path | None:
    urls = data.urls() if (data := event.mimeData()) else []
    return Path(urls[0].toLocalFile()) if len(urls) == 1 and urls[0].isLocalFile() else None
