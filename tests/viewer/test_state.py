import subprocess
import sys

import numpy as np
import pytest

from skeletail.core.cloud import PointCloud
from skeletail.viewer.settings import Settings
from skeletail.viewer.state.camera import VIEWS, Camera
from skeletail.viewer.state.display import shaded
from skeletail.viewer.state.events import Event
from skeletail.viewer.state.history import MAX_STEPS, History
from skeletail.viewer.state.picking import pick
from skeletail.viewer.state.scan import Scan

SIZE = (400, 300)


def test_state_needs_neither_qt_nor_vtk_nor_torch():
    code = (
        "import sys, skeletail.viewer.state.workspace, skeletail.viewer.commands;"
        "sys.exit(bool({'PyQt6', 'vtkmodules', 'torch'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_held_changes_are_announced_once():
    event, calls = Event(), []
    event.connect(lambda: calls.append(1))
    with event.held():
        event.emit()
        event.emit()
        assert not calls
    assert calls == [1]


def test_a_new_edit_drops_what_was_undone():
    history = History("file")
    history.push("Crop", "cropped")
    history.undo()
    assert (history.present, history.redo_name) == ("file", "Crop")
    history.push("Turn", "turned")
    assert (history.undo_name, history.redo_name) == ("Turn", None)


def test_undo_reaches_the_file_however_long_the_history():
    history = History(-1)
    for step in range(3 * MAX_STEPS):
        history.push("Turn", step)
    while history.undo_name:
        history.undo()
    assert history.present == -1


@pytest.mark.parametrize("scale, shift", [(1e-3, 0), (1, 5e6), (1e3, 0)])
def test_framing_shows_the_scan_but_not_its_strays(rng, scale, shift):
    points = rng.uniform(-1, 1, (2000, 3)) * scale + shift
    camera = Camera().framing(np.vstack([points, points[0] + 1e3 * scale]))
    screen = camera.project(points, SIZE)[0]
    assert ((screen > 0) & (screen < SIZE)).all()
    assert np.ptp(screen[:, 1]) > SIZE[1] / 2


def test_panning_keeps_the_scan_under_the_pointer():
    screen = Camera().panned(30, -20, SIZE).project(np.zeros((1, 3)), SIZE)[0]
    assert screen[0] == pytest.approx((230, 130))


@pytest.mark.parametrize("up", [*np.eye(3), *-np.eye(3)])
def test_the_six_views_look_along_the_six_axes_whichever_is_up(up):
    camera = Camera().upright(up)
    towards_eye = {name: camera.seen_from(*angles).axes[2] for name, angles in VIEWS.items()}
    assert towards_eye["Top"] == pytest.approx(up)
    assert len({tuple(axis.round()) for axis in towards_eye.values()}) == 6


def test_picking_takes_the_frontmost_point_in_view():
    camera = Camera()
    points = np.outer([-0.2, 0.3, 0.1, 2.0], camera.axes[2])  # the last is behind the eye
    assert pick(points, camera, SIZE, (200, 150), 4) == 1
    assert pick(points, camera, SIZE, (240, 150), 4) is None


def test_the_display_copy_is_thinned_and_knows_its_surface(rng):
    points = rng.uniform(0, 1, (5000, 3)) * (1, 1, 0) + (5e6, 5e6, 100)
    display = shaded(points, limit=500)
    assert len(display) == 500
    assert np.array_equal(display.points, points[display.rows])
    assert np.abs(display.normals[:, 2]) == pytest.approx(1, abs=1e-3)


def test_edits_add_up_and_keep_what_points_carry(chair):
    numbered = PointCloud(chair.points, attributes={"row": np.arange(len(chair))})
    even = Scan(numbered).narrowed(np.arange(len(chair)) % 2 == 0)
    first_hundred = even.narrowed(np.arange(even.count) < 100)
    assert first_hundred.cloud().attributes["row"].tolist() == list(range(0, 200, 2))


@pytest.mark.parametrize(
    "content",
    [b"", b"\xff\xfe{", b"[]", b'{"look": {"theme": "mauve"}}', b'{"look": {"point_scale": "x"}}'],
)
def test_damaged_settings_are_ignored(tmp_path, content):
    (tmp_path / "settings.json").write_bytes(content)
    assert Settings.load(tmp_path / "settings.json") is None
