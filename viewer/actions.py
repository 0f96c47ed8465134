"""Everything that menus, tool bar and shortcuts can do."""

import sys
from functools import partial

from PyQt6.QtGui import QAction
from PyQt6.QtWidgets import QWidget

from skeletail.viewer.action_maker import ActionMaker
from skeletail.viewer.dialogs.about import show_about, show_controls
from skeletail.viewer.dialogs.crop import CropDialog
from skeletail.viewer.filing import Filing
from skeletail.viewer.jobs.crew import Crew
from skeletail.viewer.state.activity import Lane
from skeletail.viewer.state.camera import VIEWS
from skeletail.viewer.state.document import Each
from skeletail.viewer.state.look import POINT_SCALES
from skeletail.viewer.state.modes import Tab, Tool
from skeletail.viewer.state.result import Result
from skeletail.viewer.state.workspace import Workspace

POINT_STEP = 1.2
# On macOS, Command+M minimises a window.
COMPARE_KEYS = "Ctrl+Shift+M" if sys.platform == "darwin" else "Ctrl+M"


class Actions:
    """Each action is declared once, with when it is enabled and checked, and follows the state."""

    def __init__(self, window: QWidget, workspace: Workspace, crew: Crew, filing: Filing) -> None:
        self._filing = filing
        self._window, self._workspace, self._crew = window, workspace, crew
        self._add = ActionMaker(window, workspace.changed).add
        self._declare_file_actions()
        self._declare_edit_actions()
        self._declare_view_actions()
        self._declare_explore_actions()
        self._declare_compare_actions()
        self.controls = self._add("Mouse and &Keys", partial(show_controls, window), keys="F1")
        self.about = self._add("&About Skeletail", partial(show_about, window))
        workspace.changed.connect(self._name_steps)

    def _declare_file_actions(self) -> None:
        workspace, opener, filing = self._workspace, self._crew.opener, self._filing
        self.open = self._add(
            "&Open…", filing.ask_for_scans, "folder-open-outline", "Ctrl+O", "Open scans"
        )
        self.export = self._add(
            "&Export…",
            filing.ask_to_export,
            "export-variant",
            "Ctrl+E",
            "Save the result as points or as a mesh",
            when=lambda: isinstance(workspace.outcome, Result) and self._is_free(Lane.EXPORT),
        )
        self.open_folder = self._add(
            "Open &Folder…", filing.ask_for_folder, "folder-multiple-outline", "Ctrl+Shift+O"
        )
        self.open_workspace = self._add("Open &Workspace…", filing.ask_for_workspace)
        saving = partial(self._add, when=lambda: self._has_scan() and self._is_free(Lane.EXPORT))
        self.save = saving("&Save Workspace", filing.save, "content-save-outline", "Ctrl+S")
        self.save_as = saving(
            "Save Workspace &As…", partial(filing.save, anew=True), keys="Ctrl+Shift+S"
        )
        self.figure = saving(
            "Save Fi&gure…", filing.ask_for_figure, "camera-outline", "P", "Save panes as a picture"
        )
        self.close = self._add("&Close Scan", filing.close_scan, keys="Ctrl+W", when=self._has_scan)
        self.close_all = self._add(
            "Close A&ll",
            filing.close_all,
            keys="Ctrl+Shift+W",
            when=lambda: workspace.scans.sources,
        )
        self.next, self.previous = (
            self._add(
                name,
                partial(opener.step, by),
                keys=keys,
                when=lambda: len(workspace.scans.sources) > 1,
            )
            for name, by, keys in (("&Next Scan", 1, "PgDown"), ("&Previous Scan", -1, "PgUp"))
        )
        self.quit = self._add("&Quit", self._window.close, keys="Ctrl+Q")

    def _declare_edit_actions(self) -> None:
        workspace, editor = self._workspace, self._crew.editor
        edit = partial(self._add, when=lambda: self._has_scan() and self._is_free(Lane.EDIT))
        self.undo = self._add("Undo", workspace.undo, "undo", "Ctrl+Z", when=self._undo_name)
        self.redo = self._add(
            "Redo", workspace.redo, "redo", "Ctrl+Shift+Z; Ctrl+Y", when=self._redo_name
        )

        def tool(held: Tool, text: str, *rest: str) -> QAction:
            return edit(text, partial(self._toggle, held), *rest, checked=lambda: self._holds(held))

        self.box = tool(Tool.BOX, "&Box", "selection-drag", "B", "Crop to a box that you drag")
        self.lasso = tool(Tool.LASSO, "&Lasso", "lasso", "L", "Crop to an outline that you draw")
        self.pick = tool(
            Tool.PICK,
            "&Pick Object",
            "cursor-default-click-outline",
            "K",
            "Click the object to keep",
        )
        self.pick.setIconText("Pick")
        self.crop = edit("&Crop to Coordinates…", self._ask_for_crop, "crop")
        self.floor = edit(
            "Remove &Floor",
            editor.remove_floor,
            "layers-remove",
            "F",
            "Remove the floor or table, and any walls",
        )
        self.strays = edit(
            "Remove &Strays", editor.remove_strays, "broom", "S", "Remove lone points and haze"
        )
        self.each_cluster = edit("Each &Cluster", lambda: editor.complete_each(Each()))
        self.each_box = edit("Each &Box of a File…", self._filing.ask_for_boxes)
        self.as_one = edit("As &One Object", editor.complete_as_one)
        self.retry = self._add(
            "Complete &Again", self._crew.completer.retry, keys="F5", when=self._has_scan
        )
        self.cancel = self._add("Cancel", self._escape, keys="Esc")

    def _declare_view_actions(self) -> None:
        workspace = self._workspace
        view = partial(self._add, when=self._has_scan)
        self.reset_view = view(
            "&Reset View",
            workspace.reset_view,
            "fit-to-screen-outline",
            "R",
            "Show it all, upright",
        )
        self.views = [
            view(name, partial(workspace.look_from, *angles), keys=str(number))
            for number, (name, angles) in enumerate(VIEWS.items(), 1)
        ]
        self.larger = self._add("&Larger Points", partial(self._scale, POINT_STEP), keys="+; =")
        self.smaller = self._add("S&maller Points", partial(self._scale, 1 / POINT_STEP), keys="-")
        self.surface = self._switch(
            "surface", "&Surface", "vector-triangle", "M", "Show the result as a closed surface"
        )
        self.switches = [
            self._switch("frame", "&Frame and Ground", keys="G"),
            self._switch("file_colors", "The Scan's Own &Colours", keys="C"),
            self._switch("spheres", "Points as S&pheres"),
            self._switch("eye_dome", "&Eye-Dome Lighting", keys="E"),
        ]
        self.theme = self._add(
            "Switch &Theme", self._switch_theme, "circle-half-full", "Ctrl+T", "Light or dark theme"
        )

    def _declare_explore_actions(self) -> None:
        workspace = self._workspace
        self.all_heads = self._add(
            "All &Heads",
            workspace.toggle_all_heads,
            "grid",
            "H",
            "Give each head of the layer a pane",
            when=self._has_scan,
            checked=lambda: workspace.coloring.all_heads,
        )
        self.links = self._switch("links", "&Lines", keys="N", tip="Draw lines to the strongest")
        self.brush = self._add(
            "Cut with &Brush",
            partial(self._toggle, Tool.BRUSH),
            "eraser",
            "X",
            "Paint over the scan to take a region away",
            when=lambda: workspace.can_experiment,
            checked=lambda: self._holds(Tool.BRUSH),
        )
        self.scan_from_here = self._add(
            "&Scan from Here",
            self._crew.editor.scan_from_here,
            "camera-metering-center",
            "V",
            "Scan the reference, or a complete shape that is open, from the present viewpoint",
            when=lambda: self._has_scan() and self._is_free(Lane.EDIT),
        )
        self.restore = self._add(
            "&Restore the Original",
            workspace.end_experiment,
            "restore",
            when=lambda: workspace.document and workspace.document.draft.is_changed,
        )

    def _declare_compare_actions(self) -> None:
        workspace, filing = self._workspace, self._filing
        add = partial(self._add, when=self._has_scan)
        self.compare = add(
            "&Compare",
            lambda: workspace.set_comparing(not workspace.comparison.is_on),
            "view-grid-outline",
            COMPARE_KEYS,
            "Show several models side by side",
            checked=lambda: workspace.comparison.is_on,
        )
        self.reference = add(
            "&Reference…", filing.ask_for_reference, "target", "Ctrl+R", "Load the true shape"
        )
        self.no_reference = self._add(
            "Re&move Reference", filing.remove_reference, when=lambda: workspace.loaded_reference
        )
        self.other_result = add(
            "&Another Tool's Result…", filing.ask_for_results, "import", "Ctrl+I"
        )
        self.tables = add(
            "&Scores",
            self._switch_tables,
            "table",
            "T",
            "Show the tables of scores",
            checked=lambda: workspace.tab,
        )

    def _switch(
        self, field: str, text: str, symbol: str = "", keys: str = "", tip: str = ""
    ) -> QAction:
        def is_on() -> bool:
            return getattr(self._workspace.look, field)

        def flip() -> None:
            self._workspace.restyle(**{field: not is_on()})

        return self._add(text, flip, symbol, keys, tip, checked=is_on)

    def _name_steps(self) -> None:
        self.undo.setText(f"&Undo {self._undo_name() or ''}".strip())
        self.redo.setText(f"&Redo {self._redo_name() or ''}".strip())

    def _has_scan(self) -> bool:
        return self._workspace.document is not None

    def _is_free(self, *lanes: Lane) -> bool:
        return not any(lane in self._workspace.activities for lane in lanes)

    def _undo_name(self) -> str | None:
        document = self._workspace.document
        return document.history.undo_name if document else None

    def _redo_name(self) -> str | None:
        document = self._workspace.document
        return document.history.redo_name if document else None

    def _holds(self, tool: Tool) -> bool:
        return self._workspace.tool is tool

    def _toggle(self, tool: Tool) -> None:
        self._workspace.take(Tool.ORBIT if self._holds(tool) else tool)

    def _escape(self) -> None:
        """Put down the tool in hand; or else stop the work in progress; or else deselect."""
        if not self._holds(Tool.ORBIT):
            self._workspace.take(Tool.ORBIT)
        elif self._crew.cancellable:
            self._crew.cancel()
        elif self._workspace.document:
            self._workspace.select(None)

    def _scale(self, factor: float) -> None:
        smallest, largest = POINT_SCALES
        scale = self._workspace.look.point_scale * factor
        self._workspace.restyle(point_scale=min(max(scale, smallest), largest))

    def _switch_theme(self) -> None:
        self._workspace.restyle(theme="light" if self._workspace.look.theme == "dark" else "dark")

    def _switch_tables(self) -> None:
        self._workspace.tab = None if self._workspace.tab else Tab.MODELS

    def _ask_for_crop(self) -> None:
        if document := self._workspace.document:
            CropDialog(self._window, document.draft.scan, self._crew.editor.crop_to_box).open()
