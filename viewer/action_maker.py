"""Makes actions that follow the state: each is enabled and checked when a condition holds."""

from collections.abc import Callable

from PyQt6.QtGui import QAction, QKeySequence
from PyQt6.QtWidgets import QWidget

from skeletail.viewer.state.events import Event
from skeletail.viewer.style import icon


class ActionMaker:
    def __init__(self, window: QWidget, changed: Event) -> None:
        self._window = window
        self._enabled: dict[QAction, Callable[[], object]] = {}
        self._checked: dict[QAction, Callable[[], object]] = {}
        changed.connect(self._refresh)

    def add(
        self,
        text: str,
        run: Callable[[], object],
        symbol: str = "",
        keys: str = "",
        tip: str = "",
        *,
        when: Callable[[], object] | None = None,
        checked: Callable[[], object] | None = None,
    ) -> QAction:
        """`symbol` names an icon. Qt takes Ctrl in `keys` to mean Command on macOS."""
        action = QAction(text, self._window)
        action.setIconText(text.replace("&", "").removesuffix("…"))
        if symbol:
            action.setIcon(icon(symbol))
        if keys:
            action.setShortcuts(QKeySequence.listFromString(keys))
            native = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            action.setToolTip(f"{tip or action.iconText()} ({native})")
        if when:
            self._enabled[action] = when
        if checked:
            action.setCheckable(True)
            self._checked[action] = checked
        action.triggered.connect(lambda: run())
        self._window.addAction(action)
        return action

    def _refresh(self) -> None:
        for action, is_enabled in self._enabled.items():
            action.setEnabled(bool(is_enabled()))
        for action, is_checked in self._checked.items():
            action.setChecked(bool(is_checked()))
