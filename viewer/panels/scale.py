"""The two ends of a colour scale, in per cent."""

from PyQt6.QtCore import QSignalBlocker
from PyQt6.QtWidgets import QSizePolicy, QSpinBox, QWidget

from skeletail.viewer.state.workspace import Workspace
from skeletail.viewer.widgets import label, row


class ScaleEnds(QWidget):
    """Follows one `field` of the colouring, which goes up to `top` parts of its `unit`."""

    def __init__(self, workspace: Workspace, field: str, top: float, unit: str) -> None:
        super().__init__()
        self._workspace, self._field, self._top = workspace, field, top
        self.low, self.high = QSpinBox(), QSpinBox()
        layout = row(self.low, label("to", "muted"), self.high)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        for end in (self.low, self.high):
            end.setSuffix("%")
            end.setToolTip(f"The colour scale's ends, in parts of {unit}")
            end.setKeyboardTracking(False)
            end.valueChanged.connect(self._rescale)
            layout.setStretchFactor(end, 1)
        workspace.changed.connect(self._refresh)

    def _rescale(self) -> None:
        self._workspace.recolor(**{self._field: (self.low.value() / 100, self.high.value() / 100)})

    def _refresh(self) -> None:
        start, stop = (round(100 * end) for end in getattr(self._workspace.coloring, self._field))
        limits = (0, max(stop - 1, 0)), (start + 1, round(100 * self._top))
        for end, value, limit in zip((self.low, self.high), (start, stop), limits, strict=True):
            if (end.minimum(), end.maximum(), end.value()) != (*limit, value):
                with QSignalBlocker(end):
                    end.setRange(*limit)
                    end.setValue(value)
