"""Whose attention is shown, and how its weight falls with distance."""

from PyQt6.QtGui import QAction, QShowEvent

from skeletail.core.attention import CROSS
from skeletail.viewer.jobs.runner import Runner
from skeletail.viewer.panels.plot import Chart, Plot
from skeletail.viewer.panels.scale import ScaleEnds
from skeletail.viewer.state.attention import lack, layer_of, sight_of
from skeletail.viewer.state.workspace import Workspace
from skeletail.viewer.widgets import Section, action_button, narrow_choice, row

HINT = "Click a skeleton point to see what it draws on, or an input point to see what draws on it."


class AttentionPanel(Section):
    def __init__(
        self, workspace: Workspace, runner: Runner, all_heads: QAction, links: QAction
    ) -> None:
        super().__init__()
        self._workspace = workspace
        self._listed: object = None
        self._plotted: object = None
        self.layer, self.head = narrow_choice(), narrow_choice()
        self.layer.setToolTip("The attention layer on show, in running order")
        self.head.setToolTip("One of its heads, or their mean")
        self.layer.activated.connect(self._choose_layer)
        self.head.activated.connect(lambda index: workspace.recolor(head=self.head.itemData(index)))
        source = row(self.layer, self.head, spacing=4)
        source.setStretch(0, 3)
        source.setStretch(1, 2)
        self.add_field("Layer", source)
        self.all_heads, self.links = action_button(all_heads), action_button(links)
        self.add_field("Show", row(self.all_heads, self.links, spacing=4))
        self.scale = ScaleEnds(workspace, "attention", 1.0, "the strongest weight")
        self.add_field("Colours", self.scale)
        self.plot = Plot(runner)
        self.form.addRow(self.plot)
        workspace.changed.connect(self._refresh)
        workspace.previewed.connect(self._replot)

    def showEvent(self, event: QShowEvent | None) -> None:
        self._replot()

    def _choose_layer(self) -> None:
        name, head = self.layer.currentText(), self._workspace.coloring.head
        has_it = head is not None and head < self._heads()[name]
        self._workspace.recolor(layer=name, head=head if has_it else None)

    def _heads(self) -> dict[str, int]:
        """The most that any model in use has, for each layer."""
        workspace, heads = self._workspace, dict[str, int]()
        results = workspace.document.results if workspace.document else {}
        for result in filter(None, (results.get(each.model) for each in workspace.contest)):
            usual = layer_of(result, CROSS)
            for name, count in (*result.heads.items(), (CROSS, usual.heads if usual else 0)):
                heads[name] = max(heads.get(name, 0), count)
        return heads | {workspace.coloring.layer: heads.get(workspace.coloring.layer, 0)}

    def _refresh(self) -> None:
        self._replot()
        heads, coloring = self._heads(), self._workspace.coloring
        if self._listed == (heads, coloring):
            return
        self._listed = (heads, coloring)
        self.layer.clear()
        self.layer.addItems(heads)
        self.layer.setCurrentText(coloring.layer)
        self.head.clear()
        self.head.addItem("Mean", None)
        for head in range(max(heads[coloring.layer], 1 + (coloring.head or 0))):
            self.head.addItem(f"Head {head}", head)
        self.head.setCurrentIndex(0 if coloring.head is None else coloring.head + 1)

    def _replot(self) -> None:
        workspace, theme = self._workspace, self._workspace.look.colors
        result, focus, coloring = workspace.result, workspace.focus, workspace.coloring
        if not self.isVisible() or self._plotted == (result, focus, coloring, theme):
            return
        self._plotted = (result, focus, coloring, theme)
        chart, message = None, HINT
        if result and (sight := sight_of(result, focus, coloring.layer, coloring.head)):
            chart = Chart(sight.heatmap, bool(focus and focus.is_key), coloring.attention, theme)
        elif result:
            message = lack(result, coloring.layer, coloring.head) or HINT
        self.plot.display(chart, message, theme)
