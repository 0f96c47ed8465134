"""Times a real window, and prints JSON. `skeletail bench` runs this as a process of its own."""

import json
import shutil
import sys
import time
from collections.abc import Callable
from itertools import cycle, pairwise
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from PyQt6.QtCore import QEvent, QEventLoop, QObject, QPoint, Qt, QTimer
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QApplication

from skeletail.assets import sample_scans
from skeletail.viewer.application import start_qt
from skeletail.viewer.state.comparison import MAX_MODELS
from skeletail.viewer.window import FIRST_SIZE, MainWindow

if TYPE_CHECKING:
    from skeletail.viewer.panes.view import View

FRAMES = 40
IDLE_MS = 2000
TICK_MS = 5
CLICKS = 15
LEFT = Qt.MouseButton.LeftButton
DRAG_MS = 3000
MOUSE_MS = 16  # between the moves of a drag
MEMORY_SCANS = 200


def longest_stall_ms(window: MainWindow, start: Callable[[], object]) -> float:
    """The longest that the event loop is held up, from `start` until no work is left."""
    ticks, loop, timer = [time.perf_counter()], QEventLoop(), QTimer()

    def tick() -> None:
        ticks.append(time.perf_counter())
        if not window.workspace.activities:
            loop.quit()

    timer.setTimerType(Qt.TimerType.PreciseTimer)
    timer.timeout.connect(tick)
    timer.start(TICK_MS)
    start()
    loop.exec()
    timer.stop()
    return 1000 * max(later - earlier for earlier, later in pairwise(ticks))


def wait(milliseconds: int) -> None:
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


class Redraws(QObject):
    """Counts the different pictures that a view paints."""

    def __init__(self, view: "View") -> None:
        super().__init__()
        self.count, self._view, self._last = 0, view, view.picture
        view.installEventFilter(self)

    def eventFilter(self, _: QObject | None, event: QEvent | None) -> bool:
        if event and event.type() == QEvent.Type.Paint and self._view.picture is not self._last:
            self.count, self._last = self.count + 1, self._view.picture
        return False


def click_to_heatmap_ms(window: MainWindow, skeleton: "View", attention: "View") -> float:
    """The median, from a click on a skeleton point until its heatmap has been painted."""
    redraws, times = Redraws(attention), []
    points = skeleton.picture.points[:: len(skeleton.picture.points) // CLICKS]
    for place in window.workspace.camera.project(points, skeleton.extent)[0].round().astype(int):
        before, start = redraws.count, time.perf_counter()
        QTest.mouseClick(skeleton, LEFT, pos=QPoint(*place.tolist()))  # type: ignore[call-overload]
        QApplication.processEvents()
        if redraws.count > before:
            times.append(1000 * (time.perf_counter() - start))
        wait(250)
    window.workspace.select(None)
    return median(times)


def slider_redraws_per_second(window: MainWindow, result: "View") -> float:
    """While the slider of points is dragged from the whole scan down to the fewest."""
    slider, timer = window.sidebar.experiment.points, QTimer()
    window.sidebar.pages.setCurrentWidget(window.sidebar.experiment)
    redraws, start = Redraws(result), time.perf_counter()

    def move() -> None:
        gone = (time.perf_counter() - start) * 1000 / DRAG_MS
        slider.setValue(int(slider.maximum() * (1 - gone)))

    timer.timeout.connect(move)
    slider.setSliderDown(True)
    timer.start(MOUSE_MS)
    wait(DRAG_MS)
    timer.stop()
    rate = redraws.count / (time.perf_counter() - start)
    slider.setSliderDown(False)
    window.workspace.undo()
    return rate


def time_window(window: MainWindow, scratch: Path) -> dict[str, float]:
    workspace = window.workspace
    window.start([])
    from skeletail.core.timing import median_ms

    def frame() -> None:
        workspace.camera = workspace.camera.orbited(3, 0)
        QApplication.processEvents()

    while window.grid is None:
        wait(100)
    wait(IDLE_MS)
    chair = [path for path in sample_scans() if path.stem == "chair"]
    found = {"first_scan_stall_ms": longest_stall_ms(window, lambda: window.filing.open(chair))}
    workspace.is_dragging = True
    found["orbit_fps"] = 1000 / median_ms(frame, FRAMES)
    workspace.is_dragging = False
    wait(IDLE_MS // 10)
    before = time.process_time()
    wait(IDLE_MS)
    found["idle_cpu_percent"] = 100 * (time.process_time() - before) / (IDLE_MS / 1000)

    _, skeleton, result, attention = (pane.view for pane in window.grid.panes)
    found["click_to_heatmap_ms"] = click_to_heatmap_ms(window, skeleton, attention)
    found["slider_redraws_per_second"] = slider_redraws_per_second(window, result)

    copies = [scratch / f"copy-{number}.safetensors" for number in range(MAX_MODELS)]
    for copy, info in zip(copies, cycle(workspace.models.values())):
        shutil.copy(info.path, copy)
    with workspace.changed.held():
        model = workspace.options.model
        window.sidebar.model.load_weights(*copies)
        workspace.use(model)
    found["six_models_stall_ms"] = longest_stall_ms(window, lambda: workspace.use(model, copies))
    return found


def follow_memory(window: MainWindow, scratch: Path) -> dict[str, float]:
    """Peak memory, half way through many scans and at the end."""
    import resource  # not on Windows

    found, megabyte = {}, 1e6 if sys.platform == "darwin" else 1e3
    window.workspace.set_comparing(False)
    for number, sample in zip(range(1, MEMORY_SCANS + 1), cycle(sample_scans())):
        window.filing.open([Path(shutil.copy(sample, scratch / f"{number}{sample.suffix}"))])
        longest_stall_ms(window, lambda: None)
        if number % (MEMORY_SCANS // 4) == 0:
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / megabyte
            found[f"peak_mb_after_{number}_scans"] = peak
    return found


def main() -> None:
    app = start_qt()
    with TemporaryDirectory() as folder:
        window = MainWindow(Path(folder) / "settings.json")
        window.resize(FIRST_SIZE)
        window.show()
        found = time_window(window, Path(folder))
        if "--memory" in sys.argv:
            found |= follow_memory(window, Path(folder))
        window.close()
        window.crew.runner.join()
    print(json.dumps(found))
    app.quit()


if __name__ == "__main__":
    main()
