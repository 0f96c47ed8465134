"""The window shows what the API gives, which tests/core/test_attention.py holds to the network."""

import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from PyQt6.QtCore import Qt
from viewer.driving import (
    ATTENTION,
    INPUT,
    RESULT,
    SKELETON,
    click,
    hover,
    lone_skeleton_points,
    on_screen,
    pixels,
    settle,
)

from skeletail.core import pipeline
from skeletail.core.models.sdt import COMPACT, SDT
from skeletail.core.models.weights import save_weights
from skeletail.viewer.state.selection import Selection
from skeletail.viewer.theme import rgb

SHIFT = Qt.KeyboardModifier.ShiftModifier


def assert_shows(window, heatmap, pane=None):
    picture = (pane or window.grid.panes[ATTENTION]).picture
    dots = picture.layers["skeleton" if heatmap.sites.on == "skeleton" else "points"]
    assert np.array_equal(dots.cloud.points, heatmap.points)
    assert np.array_equal(dots.colors, window.workspace.look.colors.heat_colors(heatmap.values))
    assert np.array_equal(picture.markers, heatmap.asked)


def choose(box, text):
    box.setCurrentText(text)
    box.activated.emit(box.currentIndex())


@pytest.fixture
def explored(completed, monkeypatch):
    """Any further run of a network fails."""
    monkeypatch.setattr(pipeline, "complete", None)
    yield completed
    assert not completed.workspace.activities and completed.workspace.notice is None


def test_hovering_previews_a_click_pins_and_shift_averages(qtbot, explored):
    view, layer = explored.grid.panes[SKELETON].view, explored.workspace.result.only.layer()
    (first, here), (second, there) = lone_skeleton_points(explored)[:2]
    hover(view, here)
    assert_shows(explored, layer.row(first))
    hover(view, (3, 3))
    assert explored.grid.panes[ATTENTION].picture.color_bar is None

    click(view, here)
    hover(view, there)
    assert_shows(explored, layer.row(second))
    hover(explored.banner, (3, 3))
    assert_shows(explored, layer.row(first))

    hover(view, there)
    click(view, there, modifier=SHIFT)
    assert_shows(explored, layer.row([first, second]))
    click(view, here, modifier=SHIFT)
    assert_shows(explored, layer.row(second))
    explored.commands.cancel.trigger()
    assert explored.workspace.focus is None


def test_lines_and_the_plot_follow_the_query(qtbot, explored):
    pane, panel = explored.grid.panes[ATTENTION], explored.sidebar.attention
    query, position = lone_skeleton_points(explored)[0]
    click(explored.grid.panes[SKELETON].view, position)
    row = explored.workspace.result.only.layer().row(query)
    ends = [link.end for link in pane.picture.links]
    assert ends and np.array_equal(ends, row.sites.points[np.argsort(-row.weights)[: len(ends)]])
    assert all(np.array_equal(link.start, row.asked[0]) for link in pane.picture.links)

    qtbot.waitUntil(lambda: panel.plot.drawn is not None, timeout=120_000)
    assert f"Entropy {row.entropy:.1f} of" in panel.plot.drawn.title
    hottest = rgb(explored.workspace.look.colors.heat[-1])
    rows, columns = np.nonzero(np.abs(pixels(panel.plot) - hottest).max(2) < 4)
    share = (row.distances[row.weights.argmax()] - row.distances.min()) / np.ptp(row.distances)
    top = rows.argmin()
    assert rows[top] < panel.plot.height() / 4
    assert (columns[top] - 40) / (panel.plot.width() - 44) == pytest.approx(share, abs=0.06)

    with_lines = pixels(pane.view)
    assert panel.links.isChecked()
    click(panel.links)
    assert not pane.picture.links and (pixels(pane.view) != with_lines).any()


def test_input_and_result_points_lead_back_to_the_skeleton(explored):
    panes, completion = explored.grid.panes, explored.workspace.result.only
    click(panes[INPUT].view, on_screen(explored, panes[INPUT], completion.scan.points)[900])
    key = int(panes[INPUT].picture.readout[0].removeprefix("Point "))
    assert_shows(explored, completion.layer().column(key))

    click(panes[RESULT].view, on_screen(explored, panes[RESULT], completion.points)[900])
    query = np.linalg.norm(completion.skeleton - panes[RESULT].picture.markers, axis=1).argmin()
    assert panes[SKELETON].picture.readout[0] == f"Point {query}"
    assert_shows(explored, completion.layer().row(query))


def test_every_layer_and_head_can_be_chosen_or_seen_in_a_grid(qtbot, explored):
    workspace, panel = explored.workspace, explored.sidebar.attention
    completion = workspace.result.only
    for name, layer in completion.layers.items():
        choose(panel.layer, name)
        choose(panel.head, "Head 1")
        workspace.select(Selection.at(completion.scan.points[7], is_key=True))
        assert_shows(explored, layer.column(7, 1))
        choose(panel.head, "Mean")
        workspace.select(Selection.at(completion.skeleton[5]))
        assert_shows(explored, layer.row(5))

    qtbot.wait(1)
    click(panel.all_heads)
    qtbot.wait(1)
    heads = explored.grid.panes[2:]
    assert [pane.title.text() for pane in heads] == [f"Head {n}" for n in range(layer.heads)]
    for head, pane in enumerate(heads):
        assert_shows(explored, layer.row(5, head), pane)
    click(heads[2].view, (3, 3))
    click(panel.all_heads)
    assert_shows(explored, layer.row(5, 2))


def test_arrow_keys_walk_along_the_skeleton(qtbot, explored):
    workspace, view = explored.workspace, explored.grid.panes[SKELETON].view
    skeleton, layer = workspace.result.skeleton.points, workspace.result.only.layer()
    start = skeleton[np.linalg.norm(skeleton - skeleton.mean(0), axis=1).argmin()]
    click(view, (3, 3))
    for key, axis, sign in (("Left", 0, -1), ("Right", 0, 1), ("Up", 1, 1), ("Down", 1, -1)):
        workspace.select(Selection.at(start))
        qtbot.keyClick(explored.focusWidget(), Qt.Key[f"Key_{key}"])
        query = workspace.result.skeleton.closest(workspace.focus.spots[0])[0]
        step = skeleton[query] - start
        assert sign * step @ workspace.camera.axes[axis] > 0
        assert np.linalg.norm(step) < 0.25 * workspace.frame.size
        assert_shows(explored, layer.row(query))


def test_one_click_shows_each_models_own_attention(qtbot, completed):
    workspace = completed.workspace
    completed.commands.compare.trigger()
    settle(qtbot, workspace)
    choose(completed.sidebar.model.shows, "Attention")
    panes = completed.grid.panes[1:]
    click(panes[0].view, lone_skeleton_points(completed, panes[0])[0][1])
    for pane in panes:
        completion = workspace.document.results[pane.slot.contender].only
        gaps = np.linalg.norm(completion.skeleton - workspace.focus.spots[0], axis=1)
        if completion.has_cross_attention:
            assert_shows(completed, completion.layer().row(gaps.argmin()), pane)
        elif completion.attention:
            assert_shows(completed, completion.layer("encoder").row(), pane)
            assert "encoder" in pane.caption.text()
        else:
            assert pane.picture.message == f"{pane.title.text()} has no attention."


def test_selective_attention_shows_its_choice(qtbot, completed, tmp_path):
    torch.manual_seed(0)
    save_weights(SDT(replace(COMPACT, selection=0.25)), {}, tmp_path / "picky.safetensors")
    completed.sidebar.model.load_weights(tmp_path / "picky.safetensors")
    workspace, panes = completed.workspace, completed.grid.panes
    settle(qtbot, workspace)
    completion = workspace.result.only
    chosen = np.sort(completion.attention["cross"].selected.numpy())
    assert np.allclose(panes[ATTENTION].picture.solids["chosen"], completion.skeleton[chosen])
    colors = panes[SKELETON].picture.layers["skeleton"].colors
    lit = (colors == rgb(workspace.look.colors.skeleton)).all(1)
    assert np.array_equal(np.flatnonzero(lit), chosen)
    workspace.select(Selection.at(completion.skeleton[lit.argmin()]))
    assert "attends to nothing" in panes[ATTENTION].picture.readout[0]
    assert not panes[ATTENTION].picture.links


PICK_ON_A_DENSE_SCREEN = """
import numpy as np
from PyQt6.QtWidgets import QApplication
from PyQt6.QtTest import QTest
from driving import click, pixels
from skeletail.viewer.panes.picture import Dots, Picture
from skeletail.viewer.panes.studio import Studio
from skeletail.viewer.panes.view import View
from skeletail.viewer.state.display import beads
from skeletail.viewer.state.workspace import Workspace

app, workspace, studio, hits = QApplication([]), Workspace(), Studio(), []
camera, view = workspace.camera, View(workspace, studio)
# Three dots on one line of sight, of which the green one is nearest, and one elsewhere.
way = camera.target + (0.15, 0.12, 0) @ camera.axes - camera.eye
points = np.vstack([camera.eye + np.outer([1.1, 0.8, 1.0], way), camera.target])
colors = np.uint8([(0, 0, 255), (0, 255, 0), (0, 0, 255), (255, 0, 0)])
view.display(Picture({"points": Dots(beads(points, 0.02), colors, relief=0)}))
view.clicked.connect(lambda position: hits.append(view.pick(position).point))
view.resize(400, 300)
view.show()
QTest.qWaitForWindowExposed(view)
image = pixels(view)
assert image.shape[:2] == (450, 600)
click(view, np.argwhere((image[..., 1] > 200) & (image[..., 0] < 30)).mean(0)[::-1] / 1.5)
studio.close()
assert np.array_equal(hits, points[[1]])
"""


def test_picking_takes_the_frontmost_point_on_a_dense_screen():
    environment = os.environ | {"QT_SCALE_FACTOR": "1.5"}
    command = [sys.executable, "-c", PICK_ON_A_DENSE_SCREEN]
    here = Path(__file__).parent
    run = subprocess.run(command, cwd=here, env=environment, capture_output=True, timeout=200)
    assert run.returncode == 0, run.stderr.decode()
