import numpy as np
import pytest
from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QPlainTextEdit
from viewer.driving import INPUT, click, dialog_of, drag, on_screen, settle

from skeletail.core.cloud import PointCloud
from skeletail.core.io import read, write
from skeletail.core.scene import Box
from skeletail.viewer.jobs.exporting import ExportPlan
from skeletail.viewer.state.attention import sight_of
from skeletail.viewer.state.display import MAX_DRAWN
from skeletail.viewer.state.document import Each
from skeletail.viewer.state.modes import Tool
from skeletail.viewer.state.selection import Selection

APART = np.array([0, 3.0, 0])


def kept(workspace):
    return workspace.document.draft.scan.kept


@pytest.fixture
def pair_file(chair, tmp_path):
    """Two chairs labelled 7 and 8, and five points labelled 9."""
    points = np.vstack([chair.points, chair.points + APART, chair.points[:5]])
    part = np.repeat([7, 8, 9], [len(chair), len(chair), 5]).astype(np.int32)
    write(tmp_path / "pair.ply", PointCloud(points, attributes={"part": part}))
    return tmp_path / "pair.ply"


def test_a_chair_in_a_corner_takes_one_click_after_opening(qtbot, window, room, room_file):
    workspace, is_chair = window.workspace, room.labels[::3] == 0
    window.crew.opener.open([room_file])
    settle(qtbot, workspace)
    assert workspace.outcome is None and "floor" in window.banner.text.text()
    assert workspace.camera.up @ room.up > 0.99

    click(window.banner.buttons["Isolate the object"])
    settle(qtbot, workspace)
    assert kept(workspace)[is_chair].mean() > 0.9 and is_chair[kept(workspace)].mean() > 0.97
    completion = workspace.result.only
    assert completion.frame.up @ room.up > 0.99
    assert completion.floor.height(completion.points).min() > -1e-9

    window.commands.undo.trigger()
    assert kept(workspace).all() and workspace.result is None and not workspace.activities
    window.commands.redo.trigger()
    assert workspace.result.only is completion


def test_removing_the_floor_completes_what_stood_on_it(qtbot, workspace, crew, room, room_file):
    crew.opener.open([room_file])
    settle(qtbot, workspace)
    crew.editor.remove_floor()
    settle(qtbot, workspace)
    assert (room.labels[::3] == 0)[kept(workspace)].mean() > 0.97
    assert workspace.result.only.floor.up @ room.up > 0.99


def test_a_scene_is_completed_whole_only_on_request(qtbot, workspace, crew, pair_file):
    crew.opener.open([pair_file])
    settle(qtbot, workspace)
    assert workspace.result is None
    crew.editor.complete_as_one()
    settle(qtbot, workspace)
    assert len(workspace.result.only.scan) == len(kept(workspace))


def test_clicking_a_cluster_keeps_it(qtbot, window, chair, pair_file):
    window.crew.opener.open([pair_file])
    settle(qtbot, window.workspace)
    click(window.banner.buttons["Pick an object"])
    pane = window.grid.panes[INPUT]
    click(pane.view, on_screen(window, pane, chair.points + APART)[100])
    settle(qtbot, window.workspace)
    parts = window.workspace.result.only.scan.attributes["part"]
    assert set(parts) == {8} and len(parts) > 0.95 * len(chair)
    assert window.workspace.tool is Tool.ORBIT


@pytest.mark.parametrize("tool", ["box", "lasso"])
def test_an_outline_keeps_or_removes_what_it_holds(qtbot, completed, chair, tool):
    pane, workspace = completed.grid.panes[INPUT], completed.workspace
    camera, (x, y) = workspace.camera, on_screen(completed, pane, chair.points).T
    width, cut = pane.view.width() - 2, round(np.median(y))
    if tool == "box":
        path, margin = [(9, 9), (50, 50), (width, cut)], cut - y
    else:
        path = [(9, 9), (width, 9), (width, cut + 40), (9, cut - 40)]
        margin = np.interp(x, (9, width), (cut - 40, cut + 40)) - y
    for modifier, side in (
        (Qt.KeyboardModifier.NoModifier, 1),
        (Qt.KeyboardModifier.ShiftModifier, -1),
    ):
        workspace.camera = camera
        qtbot.keyClick(completed, tool[0])
        drag(pane.view, path, modifier=modifier)
        settle(qtbot, workspace)
        assert np.array_equal(kept(workspace), side * margin > 0)
        completed.commands.undo.trigger()
        settle(qtbot, workspace)


def test_a_crop_that_leaves_too_little_is_refused(qtbot, completed, chair):
    workspace, result = completed.workspace, completed.workspace.result
    completed.commands.crop.trigger()
    dialog = dialog_of(completed)
    dialog.fields[5].setText("-5")
    dialog.confirm.click()
    settle(qtbot, workspace)
    assert workspace.notice.tone == "error" and workspace.result is result

    completed.commands.crop.trigger()
    dialog = dialog_of(completed)
    dialog.fields[5].setText("0.5")
    dialog.confirm.click()
    settle(qtbot, workspace)
    assert np.array_equal(kept(workspace), chair.points[:, 2] <= 0.5)


def test_strays_are_removed(qtbot, workspace, crew, chair, tmp_path, rng):
    strays = rng.normal(size=(12, 3))
    strays *= 2 / np.linalg.norm(strays, axis=1, keepdims=True)
    write(tmp_path / "noisy.ply", np.vstack([strays, chair.points]))
    crew.opener.open([tmp_path / "noisy.ply"])
    settle(qtbot, workspace)
    crew.editor.remove_strays()
    settle(qtbot, workspace)
    assert not kept(workspace)[:12].any() and kept(workspace)[12:].mean() > 0.97


def test_crops_and_exports_use_the_points_that_are_not_drawn(
    qtbot, workspace, crew, chair, tmp_path, rng
):
    points = rng.choice(chair.points, MAX_DRAWN + 20_000)
    points += rng.normal(0, 0.003, points.shape)
    write(tmp_path / "dense.npy", points)
    crew.opener.open([tmp_path / "dense.npy"])
    qtbot.waitUntil(lambda: workspace.document is not None, timeout=60_000)
    assert len(workspace.document.draft.scan.display) == MAX_DRAWN
    crew.editor.crop_to_box(Box.between((-9, -9, -9), (9, 9, 0.3)))
    settle(qtbot, workspace)
    crew.editor.complete_as_one()
    settle(qtbot, workspace)
    crew.exporter.export(ExportPlan(tmp_path / "out.ply"))
    settle(qtbot, workspace)
    written = read(tmp_path / "out.ply")
    measured = written.points[written.attributes["invented"] == 0]
    assert np.array_equal(measured, points[points[:, 2] <= 0.3])


def test_each_label_is_completed_and_the_skipped_are_listed(qtbot, window, chair, pair_file):
    workspace = window.workspace
    window.crew.opener.open([pair_file])
    settle(qtbot, workspace)
    window.menus.labels.aboutToShow.emit()
    window.menus.labels.actions()[0].trigger()
    settle(qtbot, workspace)
    assert workspace.result.ids == (7, 8) and "Skipped 1" in window.banner.text.text()
    window.banner.buttons["Details…"].click()
    assert "part 9" in dialog_of(window).findChild(QPlainTextEdit).toPlainText()

    second = workspace.result.completions[1]
    heat = sight_of(workspace.result, Selection.at(second.skeleton[3]), "cross", None).values
    assert not heat[: len(chair)].any() and np.allclose(heat[len(chair) :], second.heatmap(3))

    window.crew.exporter.export(ExportPlan(pair_file.with_name("out.ply")))
    settle(qtbot, workspace)
    assert set(read(pair_file.with_name("out.ply")).attributes["object_id"]) == {7, 8}


def test_each_cluster_or_box_is_completed_in_place(qtbot, workspace, crew, pair_file):
    def centres():
        return sorted(round(one.points[:, 1].mean()) for one in workspace.result.completions)

    crew.opener.open([pair_file])
    settle(qtbot, workspace)
    crew.editor.complete_each(Each())
    settle(qtbot, workspace)
    assert centres() == [0, 3]

    corners = np.array([(x, y, z) for x in (-1, 1) for y in (2, 4) for z in (-1, 2)])
    write(pair_file.with_name("box.xyz"), corners)
    crew.editor.complete_each_box(pair_file.with_name("box.xyz"))
    settle(qtbot, workspace)
    assert centres() == [3]
