"""Asks which array, item or columns of a file hold the scan."""

import re
from collections.abc import Callable
from dataclasses import replace

from PyQt6.QtWidgets import QLineEdit, QWidget

from skeletail.core.errors import SkeletailError
from skeletail.viewer.dialogs.form import FormDialog
from skeletail.viewer.jobs.questions import Question
from skeletail.viewer.state.sources import Source
from skeletail.viewer.widgets import label

HINTS = {"array": "its name", "item": "counted from 0", "columns": "such as id, x, y, z"}


class ReadingDialog(FormDialog):
    def __init__(
        self, parent: QWidget, question: Question, chosen: Callable[[Source], None]
    ) -> None:
        super().__init__(parent, "Open File", "Open")
        self._question, self._chosen = question, chosen
        topic = question.topic
        reason = question.reason.replace(f" with --{topic}", "").replace(f"--{topic}", topic)
        self.form.addRow(label(f"{question.source.path.name}: {reason}", wrap=True))
        self.field = QLineEdit()
        self.field.setPlaceholderText(HINTS[topic])
        self.form.addRow(topic.capitalize(), self.field)
        self.field.setFocus()

    def submit(self) -> None:
        source, topic, text = self._question.source, self._question.topic, self.field.text().strip()
        if not text or (topic == "item" and not text.isdecimal()):
            raise SkeletailError(f"Give the {topic}, {HINTS[topic]}.")
        if topic == "item":
            self._chosen(replace(source, item=int(text)))
        elif topic == "array":
            self._chosen(replace(source, array=text))
        else:
            self._chosen(replace(source, columns=tuple(re.findall(r"[^\s,;]+", text))))
