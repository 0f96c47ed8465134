"""The choice of model, or of models to compare, and of the result's size."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PyQt6.QtWidgets import QCheckBox, QComboBox, QVBoxLayout, QWidget

from skeletail.viewer.dialogs.files import ask_for_files
from skeletail.viewer.jobs.completing import Completer
from skeletail.viewer.state.comparison import MAX_MODELS, MODEL_SHOWS, Model
from skeletail.viewer.state.workspace import Workspace
from skeletail.viewer.widgets import Section, button, label, menu_text, narrow_choice, tooltip_text

POINT_COUNTS = (2048, 4096, 8192, 16384, 32768, 65536)
NAME_CHARACTERS = 28


class ModelPanel(Section):
    def __init__(self, workspace: Workspace, completer: Completer) -> None:
        super().__init__("Completion")
        self._workspace, self._completer = workspace, completer
        self._shown: object = None
        self.checks: dict[Model, QCheckBox] = {}
        self.model, self.points, self.shows = narrow_choice(), QComboBox(), QComboBox()
        self.summary, self._list = label("", "muted", wrap=True), QWidget()
        self._column = QVBoxLayout(self._list)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(3)
        self.points.setToolTip("How many points the result has")
        self.shows.setToolTip("What every model's pane shows")
        self.shows.addItems([show.value for show in MODEL_SHOWS])
        self.model.activated.connect(self._choose_model)
        self.points.activated.connect(self._choose_points)
        self.shows.activated.connect(self._choose_show)
        tip = "Add weight files that you trained"
        self.header.addWidget(button("Load…", self._ask_for_weights, "link", tip))
        self.form.addRow(self._list)
        self.add_field("Model", self.model)
        self.add_field("Show", self.shows)
        self.add_field("Points", self.points)
        self.form.addRow(self.summary)
        workspace.changed.connect(self._refresh)

    def load_weights(self, *paths: Path) -> None:
        workspace = self._workspace
        for path in paths:
            if not self._completer.load(path):
                continue
            if workspace.comparison.is_on:
                self._include(path, True)
            else:
                workspace.use(path)

    def _ask_for_weights(self) -> None:
        filters = ["Weights (*.safetensors)"]
        ask_for_files(self, "Load Weights", filters, lambda p: self.load_weights(*p), several=True)

    def _include(self, model: Model, included: bool) -> None:
        others = [other for other in self._workspace.comparison.models if other != model]
        self._workspace.use(self._workspace.options.model, others + [model] * included)

    def _choose_model(self, index: int) -> None:
        with self._workspace.changed.held():
            self._workspace.dismiss()  # or an old notice would hide this model's warnings
            self._workspace.use(list(self._workspace.models)[index])

    def _choose_points(self) -> None:
        self._workspace.options = replace(self._workspace.options, points=self.points.currentData())

    def _choose_show(self, index: int) -> None:
        self._workspace.show_in_panes(MODEL_SHOWS[index])

    def _refresh(self) -> None:
        workspace = self._workspace
        models, options, comparison = workspace.models, workspace.options, workspace.comparison
        if self._shown == (models, options, comparison):
            return
        self._shown, names = (models, options, comparison), workspace.model_names
        for withdrawn in self.checks.keys() - names.keys():
            self.checks.pop(withdrawn).deleteLater()
        for model, name in names.items():
            if model not in self.checks:
                self.checks[model] = QCheckBox()
                self.checks[model].clicked.connect(partial(self._include, model))
                self._column.addWidget(self.checks[model])
            check, is_in = self.checks[model], model in comparison.models
            count = len(comparison.models)
            check.setText(menu_text(name[:NAME_CHARACTERS] + "…" * (len(name) > NAME_CHARACTERS)))
            check.setToolTip(tooltip_text(f"{name}: {models[model].summary}"))
            check.setChecked(is_in)
            check.setEnabled(count > 1 if is_in else count < MAX_MODELS)
        for widget in (self._list, self.shows):
            self.form.setRowVisible(widget, comparison.is_on)
        for widget in (self.model, self.summary):
            self.form.setRowVisible(widget, not comparison.is_on)
        self.model.clear()
        self.model.addItems(names.values())
        self.model.setCurrentIndex(list(names).index(options.model))
        self.shows.setCurrentText(comparison.show.value)
        self.summary.setText(models[options.model].summary)
        self.points.clear()
        fewest, most = workspace.point_range
        for count in sorted({*(n for n in POINT_COUNTS if fewest <= n <= most), options.points}):
            self.points.addItem(f"{count:,}", count)
        self.points.setCurrentIndex(self.points.findData(options.points))
