import threading
from dataclasses import replace

import numpy as np
import pytest
from viewer.driving import settle

from skeletail.core import pipeline
from skeletail.core.io import write
from skeletail.viewer.advice import advise
from skeletail.viewer.state.activity import Lane
from skeletail.viewer.state.document import Stopped
from skeletail.viewer.state.scan_list import KEPT_DOCUMENTS


@pytest.fixture
def opened(qtbot, workspace, crew, chair_file):
    crew.opener.open([chair_file])
    settle(qtbot, workspace)


@pytest.fixture
def gate(monkeypatch):
    """Holds each completion at its start until it is set, and lists those that began."""
    complete, gate = pipeline.complete, threading.Event()
    gate.calls = []

    def held(scan, *args, **options):
        gate.calls.append(threading.current_thread())
        gate.wait(60)
        return complete(scan, *args, **options)

    monkeypatch.setattr(pipeline, "complete", held)
    yield gate
    gate.set()


def test_the_result_is_the_pipelines_own(opened, workspace, chair):
    expected = pipeline.complete(chair, points=workspace.options.points)
    assert np.allclose(workspace.result.only.points, expected.points, atol=1e-5)


def test_the_scan_shows_while_another_thread_completes_it(qtbot, workspace, crew, gate, chair_file):
    crew.opener.open([chair_file])
    qtbot.waitUntil(lambda: bool(gate.calls), timeout=60_000)
    assert gate.calls[0] is not threading.main_thread()
    assert workspace.document and workspace.result is None
    assert Lane.COMPLETE in workspace.activities
    camera = workspace.camera
    gate.set()
    settle(qtbot, workspace)
    assert workspace.result and workspace.camera is camera


def test_cancelling_drops_the_answer_until_asked_again(qtbot, workspace, crew, gate, chair_file):
    crew.opener.open([chair_file])
    qtbot.waitUntil(lambda: bool(gate.calls), timeout=60_000)
    crew.cancel()
    assert workspace.outcome == Stopped() and not workspace.activities
    gate.set()
    advise(workspace, crew)[1]["Complete"]()
    settle(qtbot, workspace)
    assert workspace.result and len(gate.calls) == 2


def test_a_stale_answer_is_dropped(qtbot, workspace, crew):
    started, release, answers = threading.Event(), threading.Event(), []

    def slow(progress):
        started.set()
        release.wait(60)
        return "stale"

    crew.runner.start(Lane.EDIT, "Slow", slow, answers.append)
    qtbot.waitUntil(started.is_set)
    crew.runner.start(Lane.EDIT, "Quick", lambda progress: "fresh", answers.append)
    release.set()
    settle(qtbot, workspace)
    assert answers == ["fresh"]


def test_a_result_never_lands_on_a_later_scan(qtbot, workspace, crew, gate, chair, chair_file):
    moved = chair_file.with_name("moved.ply")
    write(moved, chair.points + 100)
    shown = set()
    workspace.changed.connect(lambda: shown.add(workspace.result))
    crew.opener.open([chair_file])
    qtbot.waitUntil(lambda: bool(gate.calls), timeout=60_000)
    crew.opener.open([moved])
    qtbot.waitUntil(lambda: workspace.document.source.path == moved, timeout=60_000)
    gate.set()
    settle(qtbot, workspace)
    assert shown == {None, workspace.result}
    assert workspace.result.only.points.min() > 90


def test_a_failure_in_the_worker_is_told_and_loses_nothing(
    qtbot, opened, workspace, crew, monkeypatch
):
    def fail(*args, **options):
        raise RuntimeError("out of memory\nand a page of detail")

    before = workspace.result
    monkeypatch.setattr(pipeline, "complete", fail)
    workspace.options = replace(workspace.options, points=4096)
    settle(qtbot, workspace)
    notice, offers = advise(workspace, crew)
    assert notice.tone == "error" and notice.text.endswith("out of memory")
    assert workspace.result is before
    monkeypatch.undo()
    offers["Try again"]()
    settle(qtbot, workspace)
    assert len(workspace.result.only.points) == 4096


def test_bad_files_are_named_and_what_was_open_stays(
    qtbot, opened, workspace, crew, chair_file, rng
):
    folder, document, result = chair_file.parent, workspace.document, workspace.result
    (folder / "empty.ply").touch()
    (folder / "cut-off.ply").write_bytes(chair_file.read_bytes()[:-500])
    (folder / "wrong.pcd").write_text("a letter, not a scan")
    (folder / "letter.doc").write_text("a letter, not a scan")
    write(folder / "few.xyz", rng.normal(size=(15, 3)))
    write(folder / "equal.npy", np.ones((50, 3)))
    for path in [folder / "missing.ply", *set(folder.iterdir()) - {chair_file}]:
        crew.opener.open([path])
        settle(qtbot, workspace)
        assert workspace.notice.tone == "error" and workspace.notice.text.startswith(str(path))
        assert (workspace.document, workspace.result) == (document, result)
        assert workspace.scans.sources == (document.source,)


def test_opening_goes_on_past_a_bad_file(qtbot, workspace, crew, chair_file):
    crew.opener.open([chair_file.with_name("missing.ply"), chair_file])
    settle(qtbot, workspace)
    assert workspace.document.source.path == chair_file
    assert "missing.ply" in workspace.notice.text


def test_going_back_reruns_nothing(qtbot, opened, workspace):
    first = workspace.result
    workspace.set_pose("Turn", replace(workspace.pose, turn=90))
    settle(qtbot, workspace)
    assert workspace.result is not first
    workspace.undo()
    assert workspace.result is first and not workspace.activities


def test_only_recent_or_edited_scans_stay_in_memory(qtbot, workspace, crew, chair, tmp_path):
    paths = [tmp_path / f"{number}.ply" for number in range(KEPT_DOCUMENTS + 2)]
    for path in paths:
        write(path, chair.points[::10])
    crew.opener.open(paths)
    settle(qtbot, workspace)
    workspace.set_up_axis("+z")
    for _ in paths[1:]:
        crew.opener.step(1)
        qtbot.waitUntil(lambda: Lane.OPEN not in workspace.activities, timeout=60_000)
    loaded = [workspace.scans.loaded(source) is not None for source in workspace.scans.sources]
    assert loaded == [True, False] + [True] * KEPT_DOCUMENTS
    crew.opener.open(paths[:1])
    assert workspace.document.draft.up == "+z"
