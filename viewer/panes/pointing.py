"""What clicks, hovering, arrow keys and the brush do in a pane."""

from functools import partial

import numpy as np
from PyQt6.QtCore import QPointF

from skeletail.viewer.jobs.editing import Editor
from skeletail.viewer.panes.pane import Pane
from skeletail.viewer.state.brush import MAX_CUTS, Stroke
from skeletail.viewer.state.comparison import Show
from skeletail.viewer.state.modes import Tool
from skeletail.viewer.state.picking import next_along
from skeletail.viewer.state.selection import Selection
from skeletail.viewer.state.workspace import Workspace


class Pointing:
    def __init__(self, workspace: Workspace, editor: Editor) -> None:
        self._workspace, self._editor = workspace, editor
        self._stroke: Stroke | None = None

    def listen_to(self, pane: Pane) -> None:
        pane.view.clicked.connect(partial(self._click, pane))
        pane.view.hovered.connect(partial(self._hover, pane))
        pane.view.outlined.connect(partial(self._crop, pane))
        pane.view.brushed.connect(partial(self._brush, pane))
        pane.view.stepped.connect(self._walk)

    def _click(self, pane: Pane, position: QPointF, adding: bool) -> None:
        workspace, hit, slot = self._workspace, pane.view.pick(position), pane.slot
        if workspace.document is None or slot is None:
            return
        pinned = workspace.document.selection
        with workspace.changed.held():
            if hit and workspace.tool is Tool.PICK:
                self._editor.keep_object(hit.point)
            elif hit and slot.subject.show is Show.INPUT:
                workspace.select(Selection.at(hit.point, is_key=True))
            elif hit and adding and pinned:
                workspace.select(pinned.toggled(hit.point))
            elif hit:
                workspace.select(Selection.at(hit.point))
            if slot.contender is not None:
                workspace.make_current(slot.contender)
            if slot.head is not None:
                workspace.recolor(head=slot.head)

    def _hover(self, pane: Pane, position: QPointF | None) -> None:
        """Only skeleton points give a preview, so that crossing a scan never hides a pin."""
        workspace, preview = self._workspace, None
        if workspace.document and position is not None and "skeleton" in pane.picture.layers:
            hit, pinned = pane.view.pick(position), workspace.document.selection
            if hit and hit.layer == "skeleton":
                preview = Selection.at(hit.point)
                preview = None if pinned and preview.spots[0] in pinned.spots else preview
        workspace.preview = preview

    def _walk(self, right: int, up: int) -> None:
        workspace, result = self._workspace, self._workspace.result
        if not (workspace.document and result):
            return
        skeleton = result.skeleton
        if pinned := workspace.document.selection:
            start = skeleton.closest(pinned.spots[-1])[0]
            query = next_along(skeleton.points, start, workspace.camera, (right, up))
        else:
            query = result.telling_query()
        workspace.select(Selection.at(skeleton.points[query]))

    def _crop(self, pane: Pane, outline: np.ndarray, inside: bool) -> None:
        projection = self._workspace.camera.projection(pane.view.extent)
        self._editor.crop_to_outline(outline, projection, inside)

    def _brush(self, pane: Pane, position: QPointF | None) -> None:
        workspace, document = self._workspace, self._workspace.document
        if position is None or document is None:
            self._stroke, workspace.is_adjusting = None, False
            return
        scan, experiment = document.draft.scan, document.draft.experiment
        if self._stroke is None:
            left = scan.display.points[experiment.uncut(scan.display.points)]
            radius = workspace.brush * scan.size
            self._stroke = Stroke(left, workspace.camera, pane.view.extent, radius)
        cuts = (*experiment.cuts, *self._stroke.move_to((position.x(), position.y())))
        with workspace.changed.held():
            workspace.is_adjusting = True
            if len(cuts) > MAX_CUTS:
                workspace.fail(f"An experiment takes up to {MAX_CUTS:,} dabs of the brush.")
            else:
                workspace.vary(cuts=cuts)
