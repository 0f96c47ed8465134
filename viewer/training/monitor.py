"""The strip above the curves: how the selected run is doing, and the buttons that act on it."""

from functools import partial
from pathlib import Path

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QFrame, QProgressBar, QSizePolicy, QVBoxLayout

from skeletail.core.training.events import Failed
from skeletail.viewer.dialogs.files import ask_where_to_save
from skeletail.viewer.dialogs.text import show_text
from skeletail.viewer.state.notice import Notice
from skeletail.viewer.style import icon, set_role
from skeletail.viewer.training.coach import Coach
from skeletail.viewer.training.history import History, Status
from skeletail.viewer.training.state import Stage, TrainingState
from skeletail.viewer.widgets import ElidedLabel, button, label, row

RESUMABLE = Status.STOPPED, Status.INTERRUPTED, Status.FAILED
# Above this share of the time, the data is worth a mention.
LONG_WAIT = 0.1
BAR_STEPS = 1000


class Monitor(QFrame):
    def __init__(self, state: TrainingState, stage: Stage, coach: Coach) -> None:
        super().__init__()
        self._state, self._stage, self._coach = state, stage, coach
        self.title, self.facts = ElidedLabel(), ElidedLabel()
        set_role(self.title, "heading")
        self.problem = label("", "error", wrap=True)
        self.problem.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.problem.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.warnings = button("", self._show_warnings, "link")
        self.pause = button("Pause", coach.pause, tip="Save, and leave the processor idle")
        self.resume = button("Resume", coach.resume, tip="Go on from the last checkpoint")
        self.stop = button("Stop", coach.stop, tip="Save and stop; the run can be resumed")
        self.best, self.latest = (
            button(f"Compare {which}", partial(coach.send_weights, best=which == "Best"), tip=tip)
            for which, tip in (
                ("Best", "Compare the weights that validated best with the window's models"),
                ("Latest", "Compare the weights that were saved last with the window's models"),
            )
        )
        tip = "Copy the latest weights to a file, to use with --model or to pass on"
        self.save = button("Save Weights…", self._ask_where_to_save, tip=tip)
        for widget, symbol in ((self.pause, "pause"), (self.resume, "play"), (self.stop, "stop")):
            widget.setIcon(icon(symbol))
        for widget in (self.resume, self.best, self.latest, self.save):
            widget.pressed.connect(stage.dismiss)
        self.bar = QProgressBar()
        self.bar.setRange(0, BAR_STEPS)
        self.bar.setTextVisible(False)
        self.bar.setFixedHeight(3)

        top = row(self.title, self.pause, self.resume, self.stop, self.best, self.latest, self.save)
        top.setStretch(0, 1)
        top.insertSpacing(4, 12)
        under = row(self.facts, self.warnings)
        under.setStretch(0, 1)
        texts = QVBoxLayout()
        texts.setContentsMargins(14, 9, 12, 7)
        texts.setSpacing(3)
        texts.addLayout(top)
        texts.addLayout(under)
        texts.addWidget(self.problem)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addLayout(texts)
        column.addWidget(self.bar)
        state.changed.connect(self._refresh)
        stage.changed.connect(self._refresh)
        coach.saved.connect(
            lambda path: setattr(stage, "notice", Notice(f"Saved {path}", "success"))
        )

    def _ask_where_to_save(self) -> None:
        if history := self._state.history:
            suggestion = Path.home() / f"{history.name}.safetensors"
            save = partial(self._coach.save_weights, history)
            ask_where_to_save(self, "Save Weights", suggestion, save)

    def _show_warnings(self) -> None:
        if history := self._state.history:
            show_text(self, "The Shapes", "\n".join(note.text for note in history.notes))

    def _refresh(self) -> None:
        state, history, job = self._state, self._state.history, self._state.job
        status = state.status_of(history) if history else None
        is_ours = bool(job and job.folder == state.selected)
        is_listed = state.selected in state.runs
        self.title.setText(f"{history.name}  ·  {status.value}" if history and status else "No run")
        facts = describe(history, status) if history else ""
        self.facts.setText(job.doing if job and is_ours and job.doing else facts)
        self.bar.setValue(round(BAR_STEPS * history.done) if history else 0)

        is_going = status in (Status.STARTING, Status.TRAINING, Status.STOPPING)
        self.pause.setVisible(is_going)
        self.pause.setEnabled(status is Status.TRAINING)
        self.resume.setVisible(not is_going)
        can_resume = status in RESUMABLE and is_listed and job is None
        self.resume.setEnabled(status is Status.PAUSED or can_resume)
        self.stop.setEnabled(is_ours and status is not Status.STOPPING)
        self.best.setEnabled(bool(history and history.best))
        for widget in (self.latest, self.save):
            widget.setEnabled(bool(history and history.has_weights))

        warnings = sum(note.warning for note in history.notes) if history else 0
        self.warnings.setText(f"{warnings} warning{'s' * (warnings > 1)}…")
        self.warnings.setVisible(bool(warnings))
        notice = self._stage.notice
        problem, is_good_news = (notice.text, notice.tone == "success") if notice else ("", False)
        if history and status is Status.FAILED and not is_good_news:
            logged = history.last.message if isinstance(history.last, Failed) else ""
            problem = state.failures.get(history.folder) or logged
        set_role(self.problem, "muted" if is_good_news else "error")
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))


def describe(history: History, status: Status | None) -> str:
    parts = (
        [f"{history.started.architecture} on {history.started.device}"] if history.started else []
    )
    if history.progress:
        last = history.progress[-1]
        parts += [f"step {last.step:,}", last.phase, f"{last.samples_per_second:,.0f} samples/s"]
        if status is Status.FINISHED:
            parts.append(f"took {duration(last.seconds)}")
        elif last.seconds_left:
            parts.append(f"{duration(last.seconds_left)} left")
        recent = history.progress[-5:]
        if len(recent) == 5 and min(each.waiting for each in recent) > LONG_WAIT:
            parts.append(f"waits for data {last.waiting:.0%} of the time")
    return "  ·  ".join(filter(None, parts))


def duration(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60} h {minutes % 60} min"
    return f"{minutes} min {seconds} s" if minutes else f"{seconds} s"
