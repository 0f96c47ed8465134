"""A widget for each field of a config dataclass."""

from collections.abc import Callable, Iterable
from typing import Any

from PyQt6.QtCore import QEvent, QObject, Qt
from PyQt6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QWidget

from skeletail.core.training.command_line import as_text
from skeletail.viewer.training.fields import Field
from skeletail.viewer.widgets import label, narrow_choice, tooltip_text

Editor = QCheckBox | QComboBox | QLineEdit


class _NoWheel(QObject):
    def eventFilter(self, watched: QObject | None, event: QEvent | None) -> bool:
        if event and event.type() == QEvent.Type.Wheel:
            event.ignore()
            return True
        return False


def ignore_wheel(widget: QWidget) -> None:
    """Scrolling the form must not change the values that pass under the pointer."""
    widget.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    widget.installEventFilter(_NoWheel(widget))


def choice(chosen: Callable[[Any], None]) -> QComboBox:
    made = narrow_choice()
    made.activated.connect(lambda index: chosen(made.itemData(index)))
    ignore_wheel(made)
    return made


def offer(box: QComboBox, entries: dict[Any, str], current: Any) -> None:
    """Fill a choice with texts by value. An open list is left alone unless they change."""
    if [(box.itemData(n), box.itemText(n)) for n in range(box.count())] != list(entries.items()):
        box.clear()
        for value, text in entries.items():
            box.addItem(text, value)
    box.setCurrentIndex(list(entries).index(current))


class FieldForm(QWidget):
    """`edited` gets a field's name and its text, or None for its default."""

    def __init__(self, edited: Callable[[str, str | None], None]) -> None:
        super().__init__()
        self._edited = edited
        self._fields: list[Field] = []
        self._defaults: dict[str, str] = {}
        self.editors: dict[str, Editor] = {}
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.setVerticalSpacing(5)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)

    def display(
        self, fields: Iterable[Field], defaults: dict[str, Any], values: dict[str, str]
    ) -> None:
        if (fields := list(fields)) != self._fields:
            self._fields, self.editors = fields, {}
            while self._form.rowCount():
                self._form.removeRow(0)
            for field in fields:
                self._add(field)
        self.setVisible(bool(fields))
        self._defaults = {name: as_text(defaults[name]) for name in self.editors}
        for name, editor in self.editors.items():
            text = values.get(name, self._defaults[name])
            if isinstance(editor, QCheckBox):
                editor.setChecked(text == as_text(True))
            elif isinstance(editor, QComboBox):
                editor.setCurrentText(text)
            else:
                editor.setPlaceholderText(self._defaults[name])
                if not editor.hasFocus():
                    editor.setText(values.get(name, ""))

    def _add(self, field: Field) -> None:
        def edited(text: str) -> None:
            text = text.strip().replace(",", ".") if field.kind is float else text.strip()
            self._edited(field.name, None if text in ("", self._defaults[field.name]) else text)

        editor: Editor
        if field.kind is bool:
            editor = QCheckBox(field.title)
            editor.clicked.connect(lambda is_on: edited(as_text(is_on)))
            self._form.addRow(editor)
        elif field.choices:
            editor = choice(edited)
            offer(editor, {each: each for each in field.choices}, field.choices[0])
            self._form.addRow(label(field.title), editor)
        else:
            editor = line = QLineEdit()
            line.editingFinished.connect(lambda: edited(line.text()))
            self._form.addRow(label(field.title), editor)
        editor.setToolTip(tooltip_text(": ".join(filter(None, (field.name, field.meaning)))))
        self.editors[field.name] = editor
