"""How the panes draw: the size of points, the colour scales, and whose attention is shown."""

from functools import partial

from PyQt6.QtCore import QSignalBlocker, Qt
from PyQt6.QtWidgets import QSlider, QSpinBox

from skeletail.viewer.state.comparison import MAX_DISTANCE, MEASURED_SHOWS, Show
from skeletail.viewer.state.look import POINT_SCALES
from skeletail.viewer.state.result import CROSS
from skeletail.viewer.state.workspace import Workspace
from skeletail.viewer.widgets import Section, label, narrow_choice, row

# For each range of a colouring: its name, top and tooltip.
RANGES = {
    "attention": ("Attention", 1.0, "The colour scale's ends, in parts of the strongest weight"),
    "distance": ("Distance", MAX_DISTANCE, "The colour scale's ends, in parts of the diagonal"),
}


class DisplayPanel(Section):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__("Display")
        self._workspace = workspace
        self._listed: object = None
        self.point_size = QSlider(Qt.Orientation.Horizontal)
        self.point_size.setRange(*(round(100 * scale) for scale in POINT_SCALES))
        self.point_size.setSingleStep(10)
        self.point_size.setToolTip("How large points are drawn")
        self.point_size.valueChanged.connect(self._resize_points)
        self.add_field("Point size", self.point_size)

        self.layer, self.head = narrow_choice(), narrow_choice()
        self.layer.setToolTip("The attention layer on show")
        self.head.setToolTip("One of its heads, or their mean")
        self.layer.activated.connect(lambda: workspace.recolor(layer=self.layer.currentText()))
        self.head.activated.connect(lambda index: workspace.recolor(head=self.head.itemData(index)))
        self._source_row = row(self.layer, self.head, spacing=4)
        self.add_field("Layer", self._source_row)

        self.ends = {field: (QSpinBox(), QSpinBox()) for field in RANGES}
        self._range_rows = {}
        for field, (name, _, tip) in RANGES.items():
            for end in self.ends[field]:
                end.setSuffix("%")
                end.setToolTip(tip)
                end.setKeyboardTracking(False)
                end.valueChanged.connect(partial(self._rescale, field))
            low, high = self.ends[field]
            self._range_rows[field] = row(low, label("to", "muted"), high)
            self._range_rows[field].setStretchFactor(low, 1)
            self._range_rows[field].setStretchFactor(high, 1)
            self.add_field(name, self._range_rows[field])
        workspace.changed.connect(self._refresh)

    def _resize_points(self, percent: int) -> None:
        self._workspace.restyle(point_scale=percent / 100)

    def _rescale(self, field: str) -> None:
        self._workspace.recolor(**{field: tuple(end.value() / 100 for end in self.ends[field])})

    def _refresh(self) -> None:
        workspace, comparison = self._workspace, self._workspace.comparison
        with QSignalBlocker(self.point_size):
            self.point_size.setValue(round(100 * workspace.look.point_scale))
        for field, (low, high) in self.ends.items():
            start, stop = (round(100 * end) for end in getattr(workspace.coloring, field))
            limits = (0, max(stop - 1, 0)), (start + 1, round(100 * RANGES[field][1]))
            for end, value, limit in zip((low, high), (start, stop), limits, strict=True):
                if (end.minimum(), end.maximum(), end.value()) != (*limit, value):
                    with QSignalBlocker(end):
                        end.setRange(*limit)
                        end.setValue(value)
        shows = {Show.ATTENTION, comparison.alone}
        if comparison.is_on:
            shows = {comparison.show, *comparison.exceptions.values()}
        self.form.setRowVisible(self._range_rows["distance"], bool(shows & {*MEASURED_SHOWS}))
        for line in (self._source_row, self._range_rows["attention"]):
            self.form.setRowVisible(line, Show.ATTENTION in shows)
        self._list_layers()

    def _list_layers(self) -> None:
        workspace, coloring = self._workspace, self._workspace.coloring
        results = workspace.document.results if workspace.document else {}
        heads = dict.fromkeys([CROSS, coloring.layer], 0)
        for options in workspace.contest:
            for name, count in (
                results[options.model].heads.items() if options.model in results else ()
            ):
                heads[name] = max(heads.get(name, 0), count)
        if self._listed == (heads, coloring):
            return
        self._listed = (heads, coloring)
        self.layer.clear()
        self.layer.addItems(sorted(heads))
        self.layer.setCurrentText(coloring.layer)
        self.head.clear()
        self.head.addItem("Mean", None)
        for head in range(max(heads[coloring.layer], 1 + (coloring.head or 0))):
            self.head.addItem(f"Head {head + 1}", head)
        self.head.setCurrentIndex(0 if coloring.head is None else coloring.head + 1)
