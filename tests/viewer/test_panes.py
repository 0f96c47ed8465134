import numpy as np
import pytest
from PyQt6.QtCore import QPoint, QPointF, Qt
from PyQt6.QtGui import QWheelEvent
from PyQt6.QtWidgets import QApplication
from viewer.driving import (
    ATTENTION,
    INPUT,
    PLAIN,
    RESULT,
    SKELETON,
    click,
    drag,
    drawn,
    lone_skeleton_points,
    on_screen,
    pixels,
    settle,
)

from skeletail.core.cloud import PointCloud
from skeletail.core.io import write
from skeletail.viewer.state.selection import Selection


def test_clicking_the_skeleton_colours_the_input_by_its_attention(qtbot, completed):
    grid, workspace = completed.grid, completed.workspace
    completion, theme = workspace.result.only, workspace.look.colors
    seen = [pixels(grid.panes[ATTENTION].view)]
    for query, position in lone_skeleton_points(completed)[:2]:
        click(grid.panes[SKELETON].view, position)
        qtbot.wait(1)
        assert workspace.document.selection == Selection.at(completion.skeleton[query])
        picture = grid.panes[ATTENTION].picture
        assert np.array_equal(picture.layers["points"].cloud.points, completion.scan.points)
        expected = theme.heat_colors(completion.heatmap(query)).astype(int)
        assert np.abs(picture.layers["points"].colors - expected).max() <= 1
        assert picture.color_bar
        assert np.array_equal(grid.panes[SKELETON].picture.markers, completion.skeleton[[query]])
        seen.append(pixels(grid.panes[ATTENTION].view))
    assert (seen[0] != seen[1]).any(2).sum() > 500 and (seen[1] != seen[2]).any()


def test_the_pixels_show_the_heatmap_where_it_belongs(qtbot, completed, monkeypatch):
    pane, result = completed.grid.panes[ATTENTION], completed.workspace.result
    screen = on_screen(completed, pane, result.inputs.points)
    middle = np.median(screen[:, 1])
    monkeypatch.setattr(result, "spread", lambda *_: (result.inputs, 1.0 * (screen[:, 1] < middle)))
    completed.workspace.select(Selection.at(result.skeleton.points[0]))
    qtbot.wait(1)
    columns, rows = screen.round().astype(int).T
    shown = pixels(pane.view)[rows, columns]
    cold, hot = completed.workspace.look.colors.heat_colors(np.array([0, 1]))
    assert np.median(shown[rows < middle - 5], axis=0) == pytest.approx(hot, rel=0.2)
    assert np.median(shown[rows > middle + 5], axis=0) == pytest.approx(cold, rel=0.2)


def test_a_drag_orbits_every_pane_and_picks_nothing(qtbot, completed):
    grid, workspace = completed.grid, completed.workspace
    before, camera = [drawn(completed, pane) for pane in grid.panes], workspace.camera
    assert all(mask.sum() > 1000 for mask in before)
    start = lone_skeleton_points(completed)[0][1]
    drag(grid.panes[SKELETON].view, [start, start + np.array([30, 0]), start + np.array([90, 5])])
    qtbot.wait(1)
    assert workspace.document.selection is None
    assert workspace.camera.azimuth < camera.azimuth - 20
    assert np.array_equal(workspace.camera.target, camera.target)
    for pane, mask in zip(grid.panes, before, strict=True):
        assert (drawn(completed, pane) != mask).sum() > 500


def test_pan_zoom_pivot_and_views(qtbot, completed):
    pane, workspace = completed.grid.panes[INPUT], completed.workspace
    for button in (Qt.MouseButton.RightButton, Qt.MouseButton.MiddleButton):
        camera = workspace.camera
        was = on_screen(completed, pane, camera.target[None])
        drag(pane.view, [(100, 100), (120, 90)], button)
        assert on_screen(completed, pane, camera.target[None]) - was == pytest.approx(
            np.array([[20, -10]])
        )
        assert workspace.camera.azimuth == camera.azimuth

    no_button, no_phase = Qt.MouseButton.NoButton, Qt.ScrollPhase.NoScrollPhase
    turn = QWheelEvent(
        QPointF(), QPointF(), QPoint(), QPoint(0, 120), no_button, PLAIN, no_phase, False
    )
    QApplication.sendEvent(pane.view, turn)
    assert workspace.camera.distance < camera.distance

    points = pane.picture.points
    click(pane.view, on_screen(completed, pane, points)[len(points) // 2], double=True)
    assert (points == workspace.camera.target).all(1).any()

    qtbot.keyClick(completed, "5")
    assert workspace.camera.axes[2] == pytest.approx(workspace.frame.up)
    qtbot.keyClick(completed, "r")
    screen = on_screen(completed, pane, points)
    assert ((screen > 0) & (screen < pane.view.extent)).all()


def test_colours_and_survey_coordinates_are_drawn_true(qtbot, window, chair, tmp_path):
    red = np.tile(np.uint8([220, 30, 30]), (len(chair), 1))
    images = []
    for name, shift in (("near.ply", 0), ("far.ply", np.array([512_000, 5_403_000, 300]))):
        write(tmp_path / name, PointCloud(chair.points + shift, red))
        window.crew.opener.open([tmp_path / name])
        settle(qtbot, window.workspace)
        image = pixels(window.grid.panes[INPUT].view)
        images.append(image[..., 0] > 3 * image[..., 2])
    assert images[0].sum() > 2000
    assert (images[0] != images[1]).sum() < 0.05 * images[0].sum()


def test_a_pane_that_was_hidden_shows_the_present(qtbot, completed):
    pane = completed.grid.panes[RESULT]
    pane.hide()
    completed.workspace.camera = completed.workspace.camera.panned(5000, 0, (100, 100))
    qtbot.wait(1)
    pane.show()
    qtbot.wait(1)
    assert not drawn(completed, pane)[:-80].any()


def test_the_surface_is_shown_on_request(qtbot, completed):
    completed.commands.surface.trigger()
    settle(qtbot, completed.workspace)
    assert "surface" in completed.grid.panes[RESULT].picture.layers
    assert drawn(completed, completed.grid.panes[RESULT]).sum() > 3000
    completed.commands.surface.trigger()
    assert "points" in completed.grid.panes[RESULT].picture.layers


def test_a_big_cloud_is_drawn_roughly_only_during_a_drag(qtbot, completed, monkeypatch):
    monkeypatch.setattr("skeletail.viewer.panes.scene.ROUGH_POINTS", 100)
    view = completed.grid.panes[INPUT].view
    at_rest = pixels(view)
    completed.workspace.is_dragging = True
    qtbot.wait(1)
    assert (pixels(view) != at_rest).any(2).sum() > 1000
    drag(view, [(100, 100), (150, 100), (100, 100)])
    qtbot.wait(1)
    assert (pixels(view) != at_rest).any(2).sum() < 50
