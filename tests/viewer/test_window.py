import os
import shutil
import subprocess
import sys
from ctypes.util import find_library
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from PyQt6.QtCore import QMimeData, QPointF, Qt, QUrl
from PyQt6.QtGui import QAction, QDropEvent
from PyQt6.QtWidgets import QLineEdit, QToolBar
from viewer.driving import INPUT, LEFT, PLAIN, RESULT, click, dialog_of, drag, pixels, settle

from skeletail.core import pipeline
from skeletail.core.io import READ_SUFFIXES
from skeletail.core.models.catalog import describe
from skeletail.viewer.settings import Settings
from skeletail.viewer.theme import THEMES, rgb


def test_the_first_completion_is_one_click_away(qtbot, window):
    path, card = next(iter(window.welcome.samples.items()))
    settle(qtbot, window.workspace)
    assert not card.icon().isNull() and not window.commands.export.isEnabled()
    click(card)
    settle(qtbot, window.workspace)
    assert window.workspace.result and window.grid.isVisible()
    assert path.name in window.windowTitle()
    assert window.workspace.result.only.device.upper() in window.status.run.text()
    window.commands.close.trigger()
    assert window.welcome.isVisible()


def test_the_menu_offers_every_format_and_opens_the_choice(qtbot, window, chair_file):
    window.commands.open.trigger()
    dialog = dialog_of(window)
    assert all(f"*{suffix}" in dialog.nameFilters()[0] for suffix in READ_SUFFIXES)
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(chair_file))
    dialog.accept()
    settle(qtbot, window.workspace)
    assert window.workspace.result and window.workspace.recent == (chair_file,)


def test_a_dropped_files_name_stays_text(qtbot, window, chair_file):
    path = chair_file.rename(chair_file.with_name("<b>R&D [*] 点云.ply"))
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, LEFT, PLAIN))
    settle(qtbot, window.workspace)
    assert window.workspace.result
    assert window.windowHandle().title().startswith(path.name)
    first = window.sidebar.scans.list.model().index(0)
    assert "&lt;b&gt;R&amp;D" in first.data(Qt.ItemDataRole.ToolTipRole)
    window.menus.recent.aboutToShow.emit()
    assert "R&&D" in window.menus.recent.actions()[0].text()

    window.crew.opener.open([path.with_name("<i>gone.ply")])
    settle(qtbot, window.workspace)
    assert "<i>gone.ply" in window.banner.text.text()
    assert window.banner.text.textFormat() == Qt.TextFormat.PlainText
    assert window.grid.isVisible()


def test_a_depth_image_asks_for_its_camera(qtbot, window, tmp_path):
    rows, columns = np.mgrid[:40, :60]
    depth = 1500 + (rows - 20) ** 2 // 2 + (columns - 30) ** 2 // 2
    Image.fromarray(depth.astype(np.uint16)).save(tmp_path / "depth.png")
    window.crew.opener.open([tmp_path / "depth.png"])
    settle(qtbot, window.workspace)
    dialog = dialog_of(window)
    dialog.confirm.click()
    assert dialog.isVisible() and dialog.problem.text()
    for field, text in zip(dialog.fields, ("50", "50", "29,5", "19.5", "1000"), strict=True):
        qtbot.keyClicks(field, text)
    dialog.confirm.click()
    settle(qtbot, window.workspace)
    points = window.workspace.document.draft.scan.cloud().points
    assert points[:, 2] == pytest.approx(depth.ravel() / 1000)


def test_model_and_point_count_can_be_chosen(qtbot, completed, tmp_path):
    panel, workspace = completed.sidebar.model, completed.workspace
    qtbot.keyClick(panel.points, Qt.Key.Key_Down)
    settle(qtbot, workspace)
    assert len(workspace.result.only.points) == 4096

    shutil.copy(describe(workspace.options.model).path, tmp_path / "mine.safetensors")
    panel.load_weights(tmp_path / "mine.safetensors")
    settle(qtbot, workspace)
    assert workspace.result.model == panel.model.currentText() == "mine"

    (tmp_path / "bad.safetensors").write_text("not weights")
    panel.load_weights(tmp_path / "bad.safetensors")
    assert completed.banner.notice.tone == "error" and workspace.result.model == "mine"


def test_a_page_gets_an_action_a_veto_and_a_place_in_the_comparison(qtbot, completed, tmp_path):
    workspace, action, run = completed.workspace, QAction("Train", completed), tmp_path / "run"
    completed.add_page_action(action)
    assert action in completed.menus.models.actions() and action in completed.tools.actions()
    completed.close_guards.append(lambda: False)
    assert not completed.close()
    completed.close_guards.clear()

    run.mkdir()
    results = []
    for name in ("sdt-plus", None, "sdt"):
        if name:
            shutil.copy(describe(name).path, run / "model.safetensors")
        completed.compare_with(run)
        settle(qtbot, workspace)
        results.append(workspace.document.results[run])
    assert workspace.comparison.models == ("sdt-plus", run)
    assert results[0] is results[1] and len(results[2].skeleton) != len(results[0].skeleton)


def test_the_result_follows_the_pose(qtbot, completed):
    panel, workspace = completed.sidebar.pose, completed.workspace
    found = workspace.result.only
    assert "frame" in completed.grid.panes[INPUT].picture.layers

    click(panel.choices[1])
    settle(qtbot, workspace)
    assert np.allclose(workspace.frame.axes, found.other_frames[0].axes)
    click(panel.choices[0])
    assert workspace.result.only is found

    slider = panel.sliders["turn"]
    drag(slider, [(slider.width() / 2 + step, slider.height() / 2) for step in (0, 10, 20, 40)])
    settle(qtbot, workspace)
    assert slider.value() > 20
    assert np.allclose(workspace.frame.axes, found.frame.turned(1, slider.value()).axes)
    completed.commands.undo.trigger()
    assert slider.value() == 0 and workspace.result.only is found

    panel.sliders["percent"].setValue(150)
    settle(qtbot, workspace)
    assert workspace.frame.size == pytest.approx(1.5 * found.frame.size)

    qtbot.keyClick(panel.up, Qt.Key.Key_Down)
    settle(qtbot, workspace)
    assert workspace.frame.up == pytest.approx((1, 0, 0), abs=1e-4)
    assert workspace.camera.up == pytest.approx((1, 0, 0))


def test_a_warning_is_shown_without_moving_the_panes(qtbot, completed, monkeypatch):
    complete, size = pipeline.complete, completed.grid.size()
    monkeypatch.setattr(
        pipeline, "complete", lambda *a, **k: replace(complete(*a, **k), warnings=("No fit.",))
    )
    completed.commands.retry.trigger()
    settle(qtbot, completed.workspace)
    assert (completed.banner.text.text(), completed.banner.notice.tone) == ("No fit.", "warning")
    assert completed.grid.size() == size


def test_nothing_is_cut_off_at_1280_by_720(qtbot, completed):
    assert (completed.width(), completed.height()) == (1280, 720)
    completed.resize(1200, 720)  # as the window first opens on such a screen
    qtbot.wait(1)
    tools, scroller = completed.findChild(QToolBar), completed.sidebar.scroller
    assert all(tools.widgetForAction(action).isVisible() for action in tools.actions())
    needed = scroller.widget().minimumSizeHint()
    assert needed.boundedTo(scroller.viewport().size()) == needed


def test_the_theme_reaches_the_panes_and_is_remembered(qtbot, completed, chair_file):
    qtbot.keyClick(completed, "t", Qt.KeyboardModifier.ControlModifier)
    qtbot.wait(1)
    light = THEMES["light"]
    assert np.array_equal(pixels(completed.grid.panes[RESULT].view)[2, 2], rgb(light.pane))
    assert np.array_equal(pixels(completed.sidebar)[-5, 5], rgb(light.window))
    completed.close()
    saved = Settings.load(chair_file.with_name("settings.json"))
    assert (saved.look.theme, saved.recent) == ("light", (chair_file,))


def run_window(tmp_path, code, *files, **environment):
    """`code` runs in a new process before the window opens, with settings of its own."""
    script = f"""
import sys, pathlib
from skeletail.viewer import commands, settings
settings.default_path = lambda: pathlib.Path({str(tmp_path / "settings.json")!r})
{code}
sys.exit(commands.open_window([pathlib.Path(name) for name in sys.argv[1:]]))
"""
    changed = {name: value for name, value in (os.environ | environment).items() if value}
    return subprocess.run(
        [sys.executable, "-c", script, *files],
        env=changed,
        capture_output=True,
        text=True,
        timeout=200,
    )


def test_the_real_application_outlives_a_bug_and_ends_on_ctrl_c_in_mid_work(tmp_path, chair_file):
    code = """
import signal, time
from PyQt6.QtCore import QTimer
from skeletail.viewer import application
from skeletail.viewer.state.activity import Lane
from skeletail.viewer.window import MainWindow

def start(window, files, start=MainWindow.start):
    print("heavy imports:", {"torch", "pyvista"} & set(sys.modules))
    start(window, files)
    timer = QTimer(window, objectName="check", interval=50, timeout=lambda: check(window))
    timer.start()

def check(window):
    if window.workspace.notice:
        window.findChild(QTimer, "check").stop()
        print(window.banner.text.text(), flush=True)
        window.crew.runner.start_quietly(Lane.EDIT, lambda: time.sleep(600), print)
        signal.raise_signal(signal.SIGINT)
    elif window.workspace.result:
        raise ValueError("a bug in a slot")

MainWindow.start, application.PARTING_SECONDS = start, 0.1
"""
    run = run_window(tmp_path, code, chair_file)
    assert run.returncode == 130 and (tmp_path / "settings.json").exists(), run.stderr
    assert "ValueError: a bug in a slot" in run.stdout
    assert sys.platform == "win32" or "heavy imports: set()" in run.stdout


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize("platform, missing", [("", "no display"), ("minimal", "OpenGL")])
def test_what_is_missing_is_named(tmp_path, platform, missing):
    run = run_window(tmp_path, "", DISPLAY="", WAYLAND_DISPLAY="", QT_QPA_PLATFORM=platform)
    assert "SkeletailError" in run.stderr and missing in run.stderr.splitlines()[-1]


def test_without_opengl_for_vtk_the_window_says_so_and_still_completes(
    qtbot, window, chair_file, monkeypatch
):
    if find_library("OSMesa") or sys.platform == "darwin":
        pytest.skip("VTK cannot be left without OpenGL here")
    monkeypatch.setenv("VTK_DEFAULT_OPENGL_WINDOW", "vtkOSOpenGLRenderWindow")
    window.start([chair_file])
    settle(qtbot, window.workspace)
    assert "needs OpenGL" in window.banner.text.text() and window.commands.export.isEnabled()
    assert pixels(window.grid.panes[RESULT].view).std() > 0
