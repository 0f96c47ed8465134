"""Arranges the actions in menus and on the tool bar."""

from collections.abc import Callable, Iterable
from functools import partial

from PyQt6.QtCore import QSize, Qt
from PyQt6.QtGui import QAction
from PyQt6.QtWidgets import QMenu, QMenuBar, QSizePolicy, QToolBar, QToolButton, QWidget

from skeletail.assets import sample_scans
from skeletail.viewer.actions import Actions
from skeletail.viewer.filing import Filing
from skeletail.viewer.jobs.crew import Crew
from skeletail.viewer.state.document import Each
from skeletail.viewer.state.workspace import Workspace
from skeletail.viewer.style import icon
from skeletail.viewer.widgets import menu_text

Entries = Iterable[tuple[str, Callable[[], object]]]


class MenuBar(QMenuBar):
    """`layout_actions` belong to the window: they show its docks and put them back."""

    def __init__(
        self,
        workspace: Workspace,
        crew: Crew,
        filing: Filing,
        a: Actions,
        layout_actions: list[QAction],
    ) -> None:
        super().__init__()
        self._workspace, self._crew, self._filing = workspace, crew, filing
        self.recent = self._live_menu("Open &Recent", self._recent_entries)
        self.samples = self._live_menu("Open &Sample", self._sample_entries)
        self.labels = self._live_menu("Each &Value Of", self._label_entries)
        self.each = self._menu("Co&mplete", [a.each_cluster, self.labels, a.each_box], [a.as_one])
        self.sides = self._menu("Look &From", a.views)
        self.models = self._menu(
            "&Models", [a.compare, a.tables], [a.reference, a.no_reference, a.other_result], []
        )
        for menu in (
            self._menu(
                "&File",
                [a.open, a.open_folder, self.recent, self.samples],
                [a.open_workspace, a.save, a.save_as],
                [a.export, a.figure],
                [a.next, a.previous, a.close, a.close_all],
                [a.quit],
            ),
            self._menu(
                "&Edit",
                [a.undo, a.redo],
                [a.box, a.lasso, a.crop, a.pick],
                [a.floor, a.strays],
                [self.each, a.retry, a.cancel],
            ),
            self._menu(
                "&View",
                [a.reset_view, self.sides],
                [a.surface, *a.switches],
                [a.larger, a.smaller],
                [a.theme, *layout_actions],
            ),
            self._menu("E&xplore", [a.all_heads, a.links], [a.brush, a.scan_from_here, a.restore]),
            self.models,
            self._menu("&Help", [a.controls, a.about]),
        ):
            self.addMenu(menu)

    def _menu(self, title: str, *groups: Iterable[QAction | QMenu]) -> QMenu:
        menu = QMenu(title, self)
        for group in groups:
            menu.addSeparator()
            for entry in group:
                menu.addAction(entry.menuAction() if isinstance(entry, QMenu) else entry)
        return menu

    def _live_menu(self, title: str, entries: Callable[[], Entries]) -> QMenu:
        """One whose entries are listed afresh each time it opens."""
        menu = QMenu(title, self)

        def fill() -> None:
            menu.clear()
            for text, run in entries():
                menu.addAction(menu_text(text), run)
            if menu.isEmpty():
                nothing = QAction("None", menu)
                nothing.setEnabled(False)
                menu.addAction(nothing)

        menu.aboutToShow.connect(fill)
        return menu

    def _recent_entries(self) -> Entries:
        return [(str(p), partial(self._filing.open, [p])) for p in self._workspace.recent]

    def _sample_entries(self) -> Entries:
        return [(p.name, partial(self._crew.opener.open, [p])) for p in sample_scans()]

    def _label_entries(self) -> Entries:
        document = self._workspace.document
        names = document.draft.scan.whole.attributes if document else ()
        return [(name, partial(self._crew.editor.complete_each, Each(name))) for name in names]


class ToolBar(QToolBar):
    def __init__(self, workspace: Workspace, a: Actions, menus: MenuBar) -> None:
        super().__init__("Tools")
        self.setObjectName("tools")
        self.setMovable(False)
        self.setIconSize(QSize(18, 18))
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.addActions([a.open, a.export])
        self.addSeparator()
        self._add_icons(a.undo, a.redo)
        self.addSeparator()
        self.addActions([a.box, a.lasso, a.pick])
        self._add_icons(a.floor, a.strays)
        self.addSeparator()
        each = self._add_menu(menus.each, "shape-outline", "Complete each object of a scene")
        each.setText("Complete Each")
        each.setToolButtonStyle(self.toolButtonStyle())
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(gap)
        self.addAction(a.compare)
        self._add_icons(a.reference, a.tables, a.surface, a.figure)
        self.addSeparator()
        sides = self._add_menu(menus.sides, "axis-arrow", "Look from one side (1 to 6)")
        self._add_icons(a.reset_view, a.theme)
        for button in (each, sides):
            workspace.changed.connect(partial(_enable_with_scan, button, workspace))

    def _add_icons(self, *actions: QAction) -> None:
        for action in actions:
            self.addAction(action)
            if isinstance(button := self.widgetForAction(action), QToolButton):
                button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)

    def _add_menu(self, menu: QMenu, symbol: str, tip: str) -> QToolButton:
        button = QToolButton()
        button.setIcon(icon(symbol))
        button.setToolTip(tip)
        button.setMenu(menu)
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.addWidget(button)
        return button


def _enable_with_scan(button: QToolButton, workspace: Workspace) -> None:
    button.setEnabled(workspace.document is not None)
