import json

import numpy as np
import pytest
import trimesh
from PyQt6.QtTest import QTest
from scipy.spatial.distance import cdist
from viewer.driving import (
    INPUT,
    LEFT,
    PLAIN,
    RESULT,
    at,
    click,
    dialog_of,
    drag,
    hover,
    on_screen,
    settle,
)

from skeletail import Experiment, complete, read, write
from skeletail.core.data.procedural import generate
from skeletail.viewer.jobs import completing
from skeletail.viewer.state.brush import Stroke
from skeletail.viewer.state.camera import Camera
from skeletail.viewer.state.selection import Selection
from skeletail.viewer.state.sources import Source


@pytest.fixture
def panel(qtbot, completed):
    completed.sidebar.pages.setCurrentWidget(completed.sidebar.experiment)
    qtbot.wait(1)
    return completed.sidebar.experiment


def test_the_result_follows_the_sliders_and_one_undo_ends_it(qtbot, completed, panel, monkeypatch):
    monkeypatch.setattr(completing, "ROUGH_RESULT", 1024)
    workspace, slider, shown = completed.workspace, panel.points, []
    original, middle = workspace.result, slider.height() / 2
    workspace.changed.connect(lambda: shown.append(workspace.result))
    handle, end = at(slider, (slider.width() - 6, middle))
    QTest.mousePress(handle, LEFT, PLAIN, end)
    for place in (slider.width() / 2, 0):
        hover(slider, (place, middle))
        settle(qtbot, workspace)
    assert len(completed.grid.panes[INPUT].picture.points) == 16 and slider.isSliderDown()
    QTest.mouseRelease(handle, LEFT, PLAIN, at(slider, (0, middle))[1])
    assert [len(each.points) for each in dict.fromkeys(shown)] == [2048, 1024, 2048, 1024, 2048]

    drag(panel.noise, [(6, middle), (20, middle), (40, middle)])
    settle(qtbot, workspace)
    noise = workspace.document.draft.experiment.noise
    changed = Experiment(16, noise).apply(original.only.scan)
    expected = complete(changed, frame=original.only.frame, points=2048)
    assert noise > 0 and np.allclose(completed.grid.panes[RESULT].picture.points, expected.points)
    assert np.array_equal(completed.grid.panes[INPUT].picture.points, changed.points)

    completed.commands.undo.trigger()
    assert workspace.result is original and not workspace.activities
    assert (slider.value(), panel.noise.value()) == (slider.maximum(), 0)


def test_the_brush_cuts_what_it_passes_over(qtbot, completed, panel):
    workspace, pane = completed.workspace, completed.grid.panes[INPUT]
    original, camera, points = workspace.result, workspace.camera, pane.picture.points
    screen = on_screen(completed, pane, points)
    start = screen[len(screen) // 2]
    click(panel.brush)
    drag(pane.view, [start, start + np.array([25, 0])])
    settle(qtbot, workspace)
    gone = cdist(points, workspace.result.only.scan.points).min(1) > 0
    radius = workspace.brush * workspace.document.draft.scan.size
    reach = 25 + 2.5 * radius * camera.pixels_per_unit(pane.view.extent)
    assert gone.sum() > 10 and np.linalg.norm(screen[gone] - start, axis=1).max() < reach
    assert workspace.camera is camera and not workspace.is_adjusting
    click(panel.restore)
    assert workspace.result is original and not panel.brush.isChecked()


def test_a_stroke_stays_on_the_front_surface_and_leaves_enough(rng):
    camera, size = Camera(), (400, 400)
    sheet = rng.uniform(-0.1, 0.1, (2000, 2)) @ camera.axes[:2]
    points = np.vstack([sheet + 0.2 * camera.axes[2], sheet])
    for radius, fewest, most in ((0.03, 1000, 1900), (0.15, 0, 0)):
        stroke = Stroke(points, camera, size, radius)
        cuts = [cut for x in (150, 250, 150, 250) for cut in stroke.move_to((x, 200))]
        left = Experiment(cuts=tuple(cuts)).uncut(points)
        assert left[2000:].all() and fewest <= left[:2000].sum() <= most
    assert not Stroke(points, camera, size, 1.0).move_to((200, 200))


def export(qtbot, window, path):
    window.commands.export.trigger()
    dialog = dialog_of(window)
    dialog.file.setText(str(path))
    dialog.confirm.click()
    settle(qtbot, window.workspace)
    return read(path)


def test_only_untouched_points_are_exported_as_measured(qtbot, completed, panel, chair, tmp_path):
    panel.points.setValue(100)
    settle(qtbot, completed.workspace)
    thinned = export(qtbot, completed, tmp_path / "thinned.ply")
    measured = thinned.points[thinned.attributes["invented"] == 0]
    assert len(measured) == completed.workspace.document.draft.experiment.points
    assert cdist(measured, chair.points).min(1).max() < 1e-6
    panel.noise.setValue(10)
    settle(qtbot, completed.workspace)
    assert export(qtbot, completed, tmp_path / "noisy.ply").attributes["invented"].all()
    assert b"experiment" in (tmp_path / "noisy.ply").read_bytes()[:2000]


def test_a_mesh_is_scanned_from_the_view_and_becomes_the_reference(qtbot, window, tmp_path):
    shape, workspace = generate("chair", 900_001), window.workspace
    mesh = trimesh.Trimesh(shape.vertices, shape.faces, process=False)
    mesh.export(tmp_path / "chair.stl")
    window.filing.open([tmp_path / "chair.stl"])
    settle(qtbot, workspace)
    whole = workspace.document.draft.scan
    click(window.banner.buttons["Scan from here"])
    settle(qtbot, workspace)
    seen, eye = workspace.result.only.scan.points[::50], workspace.camera.eye
    hits, rays, _ = mesh.ray.intersects_location(
        np.tile(eye, (len(seen), 1)), seen - eye, multiple_hits=False
    )
    assert (np.linalg.norm(hits - seen[rays], axis=1) < 1e-3).sum() > 0.98 * len(seen)
    assert np.array_equal(workspace.yardstick.reference.points, whole.whole.points)
    click(window.banner.buttons["Show error"])
    assert window.grid.panes[RESULT].picture.color_bar.title == "error"
    assert export(qtbot, window, tmp_path / "out.ply").attributes["invented"].all()

    window.commands.undo.trigger()
    assert workspace.document.draft.scan is whole and not workspace.has_reference


def test_a_workspace_keeps_experiments_and_pins(
    qtbot, workspace, crew, chair, chair_file, tmp_path
):
    truth, file = tmp_path / "truth.npy", tmp_path / "work.skeletail"
    write(truth, np.vstack([chair.points, chair.points * (1, -1, 1)]))
    crew.opener.open([chair_file])
    settle(qtbot, workspace)
    crew.attacher.set_reference(Source(truth))
    settle(qtbot, workspace)
    crew.editor.scan_from_here()
    settle(qtbot, workspace)
    stroke = Stroke(workspace.result.inputs.points, workspace.camera, (400, 400), 0.1)
    workspace.vary(points=300, noise=0.01, cuts=tuple(stroke.move_to((200, 200))))
    workspace.select(Selection.at(chair.points[3], is_key=True))
    workspace.recolor(layer="self", head=2, all_heads=True)
    crew.archiver.save(file)
    settle(qtbot, workspace)
    before, coloring, points = workspace.document, workspace.coloring, workspace.result.points
    assert before.draft.viewpoint.shape.path == truth and before.draft.experiment.cuts

    workspace.recolor(layer="cross", all_heads=False)
    crew.archiver.open(file)
    settle(qtbot, workspace)
    after = workspace.document
    assert after is not before and after.draft.experiment == before.draft.experiment
    assert (after.selection, workspace.coloring) == (before.selection, coloring)
    assert np.allclose(workspace.result.points, points, atol=1e-5)

    saved = json.loads(file.read_text())
    saved["scans"][0]["edits"]["experiment"]["points"] = 3
    file.write_text(json.dumps(saved))
    crew.archiver.open(file)
    settle(qtbot, workspace)
    assert workspace.notice.text.startswith(str(file)) and workspace.document is after
