"""The choice of model and of the result's size."""

from pathlib import Path

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QComboBox

from skeletail.core.errors import SkeletailError
from skeletail.core.models.catalog import ModelInfo, describe, shipped_models
from skeletail.viewer.dialogs.files import ask_for_files
from skeletail.viewer.state.document import Options
from skeletail.viewer.state.workspace import Workspace
from skeletail.viewer.widgets import Section, button, label, tooltip_text

POINT_COUNTS = (2048, 4096, 8192, 16384, 32768, 65536)


class ModelPanel(Section):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__("Completion")
        self._workspace = workspace
        self._models: dict[str | Path, ModelInfo] = {}
        self._shown: Options | None = None
        self.model, self.points, self.summary = (
            QComboBox(),
            QComboBox(),
            label("", "muted", wrap=True),
        )
        self.model.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.points.setToolTip("How many points the result has")
        for info in shipped_models():
            self._list(info.name, info)
        self.model.activated.connect(lambda index: self._choose(list(self._models)[index]))
        self.points.activated.connect(self._choose_points)
        tip = "Complete with a weight file that you trained"
        self.header.addWidget(button("Load…", self._ask_for_weights, "link", tip))
        self.add_field("Model", self.model)
        self.add_field("Points", self.points)
        self.form.addRow(self.summary)
        workspace.changed.connect(self._refresh)

    def load_weights(self, path: Path) -> None:
        try:
            info = describe(path)
        except SkeletailError as error:
            self._workspace.fail(str(error))
            return
        if path not in self._models:
            self._list(path, info)
        self._choose(path)

    def _list(self, model: str | Path, info: ModelInfo) -> None:
        self._models[model] = info
        self.model.addItem(info.name)
        tip = tooltip_text(f"{info.summary}\n{model}" if isinstance(model, Path) else info.summary)
        self.model.setItemData(self.model.count() - 1, tip, Qt.ItemDataRole.ToolTipRole)

    def _ask_for_weights(self) -> None:
        filters = ["Weights (*.safetensors)"]
        ask_for_files(self, "Load Weights", filters, lambda paths: self.load_weights(paths[0]))

    def _choose(self, model: str | Path) -> None:
        info, points = self._models[model], self._workspace.options.points
        self._workspace.options = Options(model, min(max(points, info.min_points), info.max_points))

    def _choose_points(self) -> None:
        self._workspace.options = Options(self._workspace.options.model, self.points.currentData())

    def _refresh(self) -> None:
        options = self._workspace.options
        if options == self._shown or options.model not in self._models:
            return
        self._shown, info = options, self._models[options.model]
        self.model.setCurrentIndex(list(self._models).index(options.model))
        self.summary.setText(info.summary)
        self.points.clear()
        for count in sorted({*POINT_COUNTS, options.points}):
            if info.min_points <= count <= info.max_points:
                self.points.addItem(f"{count:,}", count)
        self.points.setCurrentIndex(self.points.findData(options.points))
