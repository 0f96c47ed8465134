"""Full disks, vanished files, odd names and points, broken plug-ins and closing in mid-work."""

import json
import threading
from functools import partial
from importlib.metadata import EntryPoint

import numpy as np
import pytest
from PyQt6.QtGui import QImage
from PyQt6.QtWidgets import QLineEdit, QWidget
from viewer.driving import dialog_of, settle

from skeletail.core.cloud import PointCloud
from skeletail.core.errors import SkeletailError
from skeletail.core.io import write
from skeletail.core.models import plugins, registry
from skeletail.viewer.advice import advise
from skeletail.viewer.dialogs.files import ask_where_to_save
from skeletail.viewer.dialogs.form import numbers
from skeletail.viewer.panes.figure import write_png
from skeletail.viewer.state.archive_reader import read_archive
from skeletail.viewer.state.display import MAX_DRAWN, shaded
from skeletail.viewer.state.scan import Scan
from skeletail.viewer.state.sources import Source


@pytest.fixture
def three(qtbot, workspace, crew, chair, tmp_path):
    """Three listed scans, of which the first is on show."""
    paths = [tmp_path / f"{name}.ply" for name in "abc"]
    for path in paths:
        write(path, chair.points[::10])
    crew.opener.open(paths)
    settle(qtbot, workspace)
    return paths


def test_a_figure_on_a_full_disk_leaves_the_old_one(tmp_path):
    resource = pytest.importorskip("resource")
    path, image = tmp_path / "figure.png", QImage(64, 64, QImage.Format.Format_RGB32)
    path.write_text("precious")
    image.fill(0)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20, limits[1]))
    try:
        with pytest.raises(SkeletailError, match="cannot be written"):
            write_png(image, path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["precious"]


def test_the_window_closes_once_a_file_is_written_but_not_if_that_fails(qtbot, window, tmp_path):
    def write_later(path, go, works):
        go.wait(60)
        if not works:
            raise SkeletailError("No space left")

    for works in (False, True):
        go = threading.Event()
        window.crew.exporter.save(tmp_path / "out", partial(write_later, go=go, works=works))
        assert not window.close()
        go.set()
        settle(qtbot, window.workspace)
        assert window.isVisible() != works


def test_a_name_with_a_dot_gets_its_suffix_and_replaces_nothing_unasked(qtbot, tmp_path):
    parent, chosen = QWidget(), []
    qtbot.addWidget(parent)
    (tmp_path / "old.v1.skeletail").touch()
    for name in ("room.v2", "old.v1"):
        ask_where_to_save(parent, "Save", tmp_path / "work.skeletail", chosen.append)
        dialog = dialog_of(parent)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(name)
        dialog.accept()
    assert chosen == [tmp_path / "room.v2.skeletail"]
    assert dialog_of(parent).selectedFiles()[0].endswith("old.v1.skeletail")


def test_closing_a_scan_goes_past_one_that_has_vanished(qtbot, three, workspace, crew):
    three[1].unlink()
    crew.opener.close()
    settle(qtbot, workspace)
    assert workspace.document.source.path == three[2] and "b.ply" in workspace.notice.text
    crew.opener.close_all()
    assert workspace.document is None and not workspace.scans.sources


def test_a_workspace_opens_although_its_scan_on_show_is_damaged(qtbot, three, workspace, crew):
    file = three[0].with_name("work.skeletail")
    workspace.set_up_axis("+z")
    crew.archiver.save(file)
    settle(qtbot, workspace)
    three[0].write_text("ply")
    crew.archiver.open(file)
    settle(qtbot, workspace)
    assert workspace.document.source.path == three[1] and "a.ply" in workspace.notice.details[0]
    assert workspace.scans.edits_of(Source(three[0])).up == "+z"

    text = file.read_text()
    wrong = (json.loads(text) | {"scans": []}, json.loads(text) | {"points": float("inf")})
    for damaged in (*(text[:end] for end in range(0, len(text), 37)), *map(json.dumps, wrong)):
        file.write_text(damaged)
        with pytest.raises(SkeletailError, match="is cut off or damaged"):
            read_archive(file, lambda places: places[0])


def test_an_impossible_name_is_told_and_blocks_no_later_saving(qtbot, workspace, crew, tmp_path):
    crew.opener.open([tmp_path / "partial" / f"{'x' * 300}.ply", tmp_path / f"{'x' * 300}.ply"])
    settle(qtbot, workspace)
    assert workspace.notice.text.startswith(str(tmp_path))
    (tmp_path / "old.csv").touch()
    crew.exporter.save(tmp_path / "old.csv", lambda path: path.write_text("new"))
    settle(qtbot, workspace)
    assert (tmp_path / "old.csv").read_text() == "new"
    assert Source(tmp_path / "two\nlines.ply").name == "two lines.ply"


def test_copies_of_points_change_no_shading(rng):
    points = rng.uniform(0, 1, (300, 3)) * (1, 1, 0)
    once, often = shaded(points), shaded(np.tile(points, (20, 1)))
    assert often.dot_size == pytest.approx(once.dot_size)
    assert np.abs(often.normals[:, 2]) == pytest.approx(1, abs=1e-3)


def test_a_scan_has_a_size_even_if_its_drawn_points_are_all_one():
    points = np.ones((3 * MAX_DRAWN, 3))
    points[np.setdiff1d(np.arange(50), shaded(points).rows)[0]] = (1, 4, 5)
    assert Scan(PointCloud(points)).size == 5


def test_typed_numbers_are_finite(qtbot):
    assert numbers([QLineEdit("\N{MINUS SIGN}1,5")]) == [-1.5]
    with pytest.raises(SkeletailError):
        numbers([QLineEdit("nan")])


def test_a_broken_plug_in_is_told_before_it_is_used(qtbot, window, monkeypatch):
    workspace, entry = window.workspace, EntryPoint("bad", "json:Missing", plugins.GROUP)
    monkeypatch.setattr(plugins, "entries", lambda: {"bad": entry})
    monkeypatch.setattr(plugins, "faults", {})
    monkeypatch.setattr(registry, "load_plugin", registry.load_plugin.__wrapped__)
    workspace.models = workspace.models | {"bad": workspace.models["sdt"]}
    window.crew.completer.preload()
    qtbot.waitUntil(lambda: bool(workspace.faults), timeout=60_000)
    assert window.banner.isVisible() and "plug-in bad" in window.banner.text.text()
    assert "bad" not in workspace.models and "bad" not in window.sidebar.model.checks
    window.banner.buttons["Dismiss"].click()
    assert advise(workspace, window.crew)[0] is None
