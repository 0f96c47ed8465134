import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from viewer.driving import choose_file, click, dialog_of, settle

from skeletail.core.io import write
from skeletail.core.scene import Box
from skeletail.viewer.state.comparison import Show
from skeletail.viewer.state.selection import Selection
from skeletail.viewer.state.sources import Companions, Source

KEPT = Path(__file__).with_name("fixtures") / "version-1.skeletail"


def test_closing_asks_and_a_workspace_restores_a_moved_scan(qtbot, completed, chair_file, tmp_path):
    workspace, file = completed.workspace, tmp_path / "work.skeletail"
    completed.crew.editor.crop_to_box(Box.between((-9, -9, -9), (9, 9, 0.5)))
    settle(qtbot, workspace)
    workspace.set_pose("Turn", replace(workspace.pose, turn=30))
    workspace.set_comparing(True)
    settle(qtbot, workspace)
    workspace.look_from(10, 20)
    workspace.select(Selection(((0.1, 0.2, 0.3), (0.0, 0.0, 0.0))))
    before, camera, result = workspace.document, workspace.camera, workspace.result
    assert not completed.close()
    dialog_of(completed).reject()
    completed.commands.close.trigger()
    dialog_of(completed).confirm.click()
    choose_file(qtbot, completed, file)
    assert workspace.document is None
    workspace.set_comparing(False)

    moved = chair_file.rename(tmp_path / "moved.ply")
    completed.filing.open([file])
    settle(qtbot, workspace)
    dialog_of(completed).confirm.click()
    choose_file(qtbot, completed, moved)
    after = workspace.document
    assert (
        np.array_equal(after.draft.scan.kept, before.draft.scan.kept)
        and not workspace.scans.unsaved
    )
    assert np.allclose(workspace.result.points, result.points, atol=1e-5)
    assert np.allclose(workspace.camera.eye, camera.eye) and after.selection == before.selection
    assert workspace.comparison.is_on and len(after.results) == len(workspace.contest) > 1


@pytest.fixture
def kept(qtbot, workspace, crew, tmp_path):
    shutil.copytree(KEPT.parent, tmp_path / "kept")
    crew.archiver.open(tmp_path / "kept" / KEPT.name)
    settle(qtbot, workspace)
    return tmp_path / "kept" / KEPT.name


def test_the_first_format_still_opens(kept, workspace):
    draft = workspace.document.draft
    assert (draft.scan.count, draft.up, draft.pose.turn) == (32, "+z", 30)
    assert workspace.document.selection == Selection(((0.5, 0.5, 0.5),)) and not draft.is_changed
    assert workspace.comparison.show is Show.ERROR and workspace.yardstick.reference


def test_a_moved_file_can_be_left_out(qtbot, completed, chair, tmp_path):
    workspace, file, other = completed.workspace, tmp_path / "work.skeletail", tmp_path / "b.ply"
    write(other, chair)
    workspace.add({Source(other): Companions()})
    completed.crew.archiver.save(file)
    settle(qtbot, workspace)
    other.unlink()
    completed.filing.open([file])
    settle(qtbot, workspace)
    click(dialog_of(completed).other)
    settle(qtbot, workspace)
    assert [source.name for source in workspace.scans.sources] == ["chair.ply"] and workspace.result
    assert workspace.notice.details == (f"{other}: was not found",)
    assert workspace.file is None  # so that saving does not drop the file from the workspace


def test_edits_are_not_applied_to_a_scan_that_changed(qtbot, kept, workspace, crew, rng):
    write(kept.with_name("scan.xyz"), rng.normal(size=(64, 3)))
    crew.archiver.open(kept)
    settle(qtbot, workspace)
    assert workspace.document.draft.scan.count == 64 and workspace.notice.tone == "warning"


def test_a_damaged_workspace_is_named_and_changes_nothing(qtbot, kept, workspace, crew):
    document, text = workspace.document, kept.read_text()
    newer, no_camera = json.loads(text) | {"version": 99}, json.loads(text)
    no_camera["scans"][0]["camera"]["up"] = [0, 0, 0]
    for damaged in (text[:200], "[]", json.dumps(newer), json.dumps(no_camera)):
        kept.write_text(damaged)
        crew.archiver.open(kept)
        settle(qtbot, workspace)
        assert workspace.notice.text.startswith(str(kept)) and workspace.document is document
