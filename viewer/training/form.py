"""The form for a new run, with its command line and the Start button."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from PyQt6.QtCore import Qt
from PyQt6.QtGui import QFontDatabase
from PyQt6.QtWidgets import (
    QApplication,
    QFrame,
    QLineEdit,
    QPlainTextEdit,
    QScrollArea,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from skeletail.core.errors import SkeletailError
from skeletail.core.models.base import Completer
from skeletail.core.models.catalog import shipped_models
from skeletail.core.models.registry import ARCHITECTURES
from skeletail.viewer.dialogs.files import ask_for_files, ask_for_folder, name_filter
from skeletail.viewer.dialogs.text import show_text
from skeletail.viewer.training.draft import Draft
from skeletail.viewer.training.editors import FieldForm, choice, ignore_wheel, offer
from skeletail.viewer.training.fields import fields_of
from skeletail.viewer.training.state import Showing, TrainingState
from skeletail.viewer.widgets import Section, button, label, row

WIDTH_IN_CHARACTERS = 42
BROWSE = "\0browse"  # no path holds that character
UP_AXES = {"auto": "Automatic", **{axis: axis for axis in ("y", "z", "x", "-y", "-z", "-x")}}
PROCEDURAL = "Cars, chairs, lamps and more, made as needed. For your own objects, choose a folder."
NO_WEIGHTS = "Starting afresh takes hours to match the shipped weights."


def devices() -> list[str]:
    gpus = [f"cuda:{number}" for number in range(torch.cuda.device_count())]
    return ["auto", "cpu", *gpus, *["mps"] * torch.backends.mps.is_available()]


class RunForm(QWidget):
    def __init__(self, state: TrainingState, start: Callable[[], None]) -> None:
        super().__init__()
        self._state, self._start = state, start
        self._shipped = shipped_models()
        self._refusal = ""
        self._shown: object = None
        self.setFixedWidth(WIDTH_IN_CHARACTERS * self.fontMetrics().horizontalAdvance("0"))
        sections = QWidget()
        column = _column(sections)
        for section in (self._shapes(), self._model(), self._run(), self._advanced()):
            column.addWidget(section)
        column.addStretch()
        self.scroller = scroller = QScrollArea()
        scroller.setFrameShape(QFrame.Shape.NoFrame)
        scroller.setWidgetResizable(True)
        scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroller.setWidget(sections)
        whole = _column(self)
        whole.addWidget(scroller, 1)
        whole.addWidget(_rule())
        whole.addWidget(self._footer())
        state.changed.connect(self._refresh)

    def use_dataset(self, dataset: Path | None) -> None:
        with self._state.changed.held():
            self._edit(dataset=dataset)
            self._state.showing = Showing.PAIR

    def _shapes(self) -> Section:
        section = Section("Shapes")
        self.details = button("", self._show_findings, "link")
        section.header.addWidget(self.details)
        self.dataset, self.up = choice(self._choose_dataset), choice(self._choose_up)
        self.findings = label("", "muted", wrap=True)
        section.add_field("Source", self.dataset)
        section.add_field("Up axis", self.up)
        section.form.addRow(self.findings)
        self._shapes_form = section.form
        return section

    def _model(self) -> Section:
        section = Section("Model")
        self.model = choice(lambda name: self._change(lambda draft: draft.with_model(name)))
        self.preset, self.init = choice(self._choose_preset), choice(self._choose_init)
        self.switches = FieldForm(self._set_value)
        self.advice = label(NO_WEIGHTS, "muted", wrap=True)
        self.init.setToolTip("The weights that training starts from")
        section.add_field("Network", self.model)
        section.add_field("Weights", self.init)
        section.add_field("Preset", self.preset)
        section.form.addRow(self.switches)
        section.form.addRow(self.advice)
        return section

    def _run(self) -> Section:
        section = Section("Run")
        self.minutes = self._number("minutes", 1, 99_999)
        self.minutes.setSuffix(" min")
        self.device = choice(lambda device: self._edit(device=device))
        offer(self.device, {name: name for name in devices()} | {"auto": "Automatic"}, "auto")
        self.name = QLineEdit()
        self.name.setMaxLength(80)
        self.name.textEdited.connect(lambda name: self._edit(name=name))
        section.add_field("Time", self.minutes)
        section.add_field("Device", self.device)
        section.add_field("Name", self.name)
        return section

    def _advanced(self) -> Section:
        section, folded = Section("Advanced"), QWidget()
        column = _column(folded, spacing=6)
        self.seed = self._number("seed", 0, 999_999)
        self.groups = {
            title: FieldForm(self._set_value) for title in ("Learning", "Scans", "Sizes")
        }
        column.addLayout(row(label("Seed"), self.seed))
        for title, group in self.groups.items():
            column.addSpacing(4)
            column.addWidget(label(title, "muted"))
            column.addWidget(group)
        folded.hide()

        def fold() -> None:
            folded.setVisible(folded.isHidden())
            self.fold.setText("Show" if folded.isHidden() else "Hide")

        self.fold = button("Show", fold, "link")
        section.header.addWidget(self.fold)
        section.form.addRow(folded)
        return section

    def _footer(self) -> QWidget:
        footer = QWidget()
        self.command = QPlainTextEdit()
        self.command.setReadOnly(True)
        self.command.setFrameShape(QFrame.Shape.NoFrame)
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setPointSizeF(0.9 * self.font().pointSizeF())
        self.command.setFont(font)
        self.command.setFixedHeight(4 * self.command.fontMetrics().lineSpacing() + 10)
        self.problem = label("", "error", wrap=True)
        self.start = button("Start Training", self._submit, "primary")
        self.copy = button("Copy", self._copy, "link")
        header = row(label("The same as a command", "muted"), self.copy)
        header.insertStretch(1)
        column = _column(footer, spacing=6)
        column.setContentsMargins(14, 8, 14, 12)
        column.addLayout(header)
        for widget in (self.command, self.problem, self.start):
            column.addWidget(widget)
        return footer

    def _number(self, name: str, least: int, most: int) -> QSpinBox:
        box = QSpinBox()
        box.setRange(least, most)
        box.setValue(getattr(self._state.draft, name))
        box.valueChanged.connect(lambda value: self._edit(**{name: value}))
        ignore_wheel(box)
        return box

    def _submit(self) -> None:
        self.setFocus()  # which enters a value that is still being typed
        if not self._state.draft.problem:
            self._start()

    def _copy(self) -> None:
        if clipboard := QApplication.clipboard():
            clipboard.setText(self.command.toPlainText())

    def _change(self, change: Callable[[Draft], Draft]) -> None:
        self._shown, self._refusal = None, ""
        try:
            self._state.draft = change(self._state.draft)
        except SkeletailError as error:
            self._refusal = str(error)
        self._state.changed.emit()

    def _edit(self, **fields: Any) -> None:
        self._change(lambda draft: replace(draft, **fields))

    def _set_value(self, name: str, text: str | None) -> None:
        if text != self._state.draft.values.get(name):
            self._change(lambda draft: draft.with_value(name, text))

    def _choose_up(self, axis: str) -> None:
        self._set_value("up", None if axis == "auto" else axis)
        self._state.showing = Showing.PAIR

    def _choose_dataset(self, value: str | None) -> None:
        if value == BROWSE:
            self._edit()  # shows the present choice again, in case the dialog is cancelled
            title = "Choose a Folder of Meshes or Clouds, or a Benchmark"
            ask_for_folder(self, title, self._state.draft.dataset, self.use_dataset)
        else:
            self.use_dataset(Path(value) if value else None)

    def _choose_preset(self, preset: str | None) -> None:
        if preset:
            self._change(lambda draft: draft.with_preset(preset))

    def _choose_init(self, value: str | None) -> None:
        if value == BROWSE:
            self._edit()
            filters = [name_filter("Weights", [".safetensors"])]
            ask_for_files(self, "Start From", filters, lambda at: self._choose_init(str(at[0])))
        else:
            self._change(lambda draft: draft.with_init(value))

    def _show_findings(self) -> None:
        show_text(self, "The Shapes", "\n".join(each.text for each in self._state.findings))

    def _refresh(self) -> None:
        state, draft = self._state, self._state.draft
        problem, folder = self._refusal or draft.problem, state.new_folder
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))
        self.start.setEnabled(not (draft.problem or state.job))
        self.name.setPlaceholderText(folder.name)
        if (command := draft.command(folder)) != self.command.toPlainText():
            self.command.setPlainText(command)
        self._refresh_findings()
        trained = {
            str(run.folder): run.name
            for run in state.runs.values()
            if run.has_weights and run.started and run.started.architecture == draft.model
        }
        if (draft, trained) != self._shown:
            self._shown = draft, trained
            self._refresh_choices(trained)
            self._refresh_fields()

    def _refresh_findings(self) -> None:
        findings = self._state.findings
        notes = "".join(f"{each.text}. " for each in findings if not each.warning)
        warnings = sum(each.warning for each in findings)
        self.findings.setText(notes if self._state.draft.dataset else PROCEDURAL)
        self.findings.setVisible(bool(self.findings.text()))
        self.details.setText(f"{warnings} warning{'s' * (warnings > 1)}…")
        self.details.setVisible(bool(warnings))

    def _refresh_choices(self, trained: dict[str, str]) -> None:
        draft = self._state.draft
        dataset = str(draft.dataset) if draft.dataset else None
        own = {dataset: draft.dataset.name} if draft.dataset else {}
        offer(self.dataset, {None: "Procedural shapes", **own, BROWSE: "Choose a folder…"}, dataset)
        offer(self.up, UP_AXES, draft.values.get("up", "auto"))
        self._shapes_form.setRowVisible(self.up, bool(dataset))

        models = [name for name, kind in ARCHITECTURES.items() if issubclass(kind, Completer)]
        offer(self.model, {name: name for name in (*models, draft.model)}, draft.model)
        shipped = [info.name for info in self._shipped if info.architecture == draft.model]
        starts: dict[str | None, str] = dict.fromkeys(shipped, "Shipped")
        starts.update(trained.items())
        if draft.init:
            starts.setdefault(draft.init, Path(draft.init).name)
        offer(
            self.init, {**starts, None: "None: start afresh", BROWSE: "Choose a file…"}, draft.init
        )
        presets = {name: name.capitalize() for name in ARCHITECTURES[draft.model].presets}
        offer(
            self.preset, {None: "As the weights"} | presets if draft.init else presets, draft.preset
        )
        self.advice.setVisible(draft.init is None)

    def _refresh_fields(self) -> None:
        draft = self._state.draft
        try:
            defaults = draft.defaults
        except SkeletailError:
            return  # the starting weights have gone, which `problem` says
        config = fields_of(type(defaults.config))
        for form, fields in {
            self.switches: [field for field in config if field.is_switch],
            self.groups["Learning"]: [f for f in fields_of(type(defaults.hyper)) if f.name != "up"],
            self.groups["Scans"]: list(fields_of(type(defaults.mix))),
            self.groups["Sizes"]: [field for field in config if not field.is_switch],
        }.items():
            form.display(fields, defaults.values(), draft.values)


def _rule() -> QFrame:
    rule = QFrame()
    rule.setProperty("role", "grid")
    rule.setFixedHeight(1)
    return rule


def _column(widget: QWidget, spacing: int = 0) -> QVBoxLayout:
    column = QVBoxLayout(widget)
    column.setContentsMargins(0, 0, 0, 0)
    column.setSpacing(spacing)
    return column
