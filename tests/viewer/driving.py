"""Using the window as a person does, and seeing what it shows."""

import numpy as np
from PyQt6.QtCore import QPoint, Qt
from PyQt6.QtGui import QImage
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QDialog, QLineEdit

from skeletail.viewer.theme import rgb

INPUT, SKELETON, RESULT, ATTENTION = range(4)
LEFT = Qt.MouseButton.LeftButton
PLAIN = Qt.KeyboardModifier.NoModifier


def settle(qtbot, workspace):
    qtbot.waitUntil(lambda: not workspace.activities, timeout=180_000)
    qtbot.wait(1)


def on_screen(window, pane, points):
    """[n, 2] where [n, 3] points show in a pane."""
    return window.workspace.camera.project(points, pane.view.extent)[0]


def lone_skeleton_points(window, pane=None):
    """Indices and screen positions, those farthest from any other point on screen first."""
    pane = pane or window.grid.panes[SKELETON]
    screen = on_screen(window, pane, pane.picture.solids["skeleton"])
    gaps = np.linalg.norm(screen[:, None] - on_screen(window, pane, pane.picture.points), axis=2)
    visible = ((screen > 5) & (screen + 5 < pane.view.extent)).all(1)
    order = np.argsort(-np.sort(gaps, axis=1)[:, 1])
    return [(int(index), screen[index]) for index in order if visible[index]]


def at(widget, position):
    """The arguments that send an event through the window, to whatever lies on top there."""
    top = widget.window()
    return top.windowHandle(), widget.mapTo(top, QPoint(*np.rint(position).astype(int).tolist()))


def click(widget, position=None, *, double=False, modifier=PLAIN):
    handle, place = at(
        widget, (widget.width() / 2, widget.height() / 2) if position is None else position
    )
    (QTest.mouseDClick if double else QTest.mouseClick)(handle, LEFT, modifier, place)


def hover(widget, position):
    QTest.mouseMove(*at(widget, position))


def drag(widget, path, button=LEFT, modifier=PLAIN):
    handle, start = at(widget, path[0])
    QTest.mousePress(handle, button, modifier, start)
    for position in path[1:]:
        QTest.mouseMove(*at(widget, position))
    QTest.mouseRelease(handle, button, modifier, at(widget, path[-1])[1])


def dialog_of(window):
    (dialog,) = (each for each in window.findChildren(QDialog) if each.isVisible())
    return dialog


def pixels(widget):
    """[height, width, 3] as the widget stands in its window, without asking it to redraw."""
    top = widget.window()
    area = widget.rect().translated(widget.mapTo(top, QPoint()))
    image = top.grab(area).toImage().convertToFormat(QImage.Format.Format_RGBA8888)
    values = np.frombuffer(image.constBits().asstring(image.sizeInBytes()), np.uint8)
    return values.reshape(image.height(), image.width(), 4)[..., :3].astype(int)


def drawn(window, pane):
    """[height, width] whether VTK drew anything at each pixel of a pane."""
    background = rgb(window.workspace.look.colors.pane)
    return np.abs(pixels(pane.view) - background).max(2) > 40


def choose_file(qtbot, window, path):
    """Answer the file dialog that is open."""
    dialog = dialog_of(window)
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    dialog.accept()
    settle(qtbot, window.workspace)
