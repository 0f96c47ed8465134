import csv
import gc
import shutil
import weakref
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from PyQt6.QtWidgets import QToolBar
from viewer.driving import choose_file, click, dialog_of, drawn, on_screen, settle

from skeletail.core import pipeline
from skeletail.core.io import read, write
from skeletail.core.metrics import fidelity, score
from skeletail.core.models.catalog import describe
from skeletail.viewer.state import scan_list
from skeletail.viewer.state.comparison import Show
from skeletail.viewer.state.modes import Tab
from skeletail.viewer.state.sources import Companions, Source, reference_beside


@pytest.fixture
def compared(qtbot, completed):
    completed.commands.compare.trigger()
    settle(qtbot, completed.workspace)
    return completed


def test_six_models_share_a_placement_and_are_kept(qtbot, compared, tmp_path, monkeypatch):
    workspace, panel = compared.workspace, compared.sidebar.model
    copies = [tmp_path / f"=copy{number}.safetensors" for number in range(5)]
    for copy in copies:
        shutil.copy(describe("sdt").path, copy)
    panel.load_weights(*copies)
    settle(qtbot, workspace)
    assert len(workspace.contest) == 6 and not panel.checks[copies[-1]].isEnabled()
    assert len({id(result.only.frame) for result in workspace.document.results.values()}) == 1
    assert len(compared.grid.panes) == 7 and compared.size().width() == 1280
    assert all(drawn(compared, pane).sum() > 300 for pane in compared.grid.panes)
    tools = compared.findChild(QToolBar)
    assert all(tools.widgetForAction(action).isVisible() for action in tools.actions())

    monkeypatch.setattr(pipeline, "complete", None)
    for _ in range(2):
        panel.checks["sdt"].click()
        compared.commands.compare.trigger()
        compared.commands.compare.trigger()
    assert not workspace.activities

    assert "cannot tell" in compared.scores.models.note.text()
    compared.scores.export.click()
    choose_file(qtbot, compared, tmp_path / "scores.csv")
    rows = {row[0]: row for row in csv.reader((tmp_path / "scores.csv").open(encoding="utf-8"))}
    scan, result = workspace.document.draft.scan, workspace.document.results[copies[0]]
    expected = 1000 * fidelity(scan.whole.points, result.points) / scan.size
    assert float(rows["'=copy0"][1]) == pytest.approx(expected)


def test_a_reference_and_another_tools_result(qtbot, compared, chair, tmp_path):
    workspace, table = compared.workspace, compared.scores.models.view
    truth = np.vstack([chair.points, chair.points * (1, -1, 1)])
    write(tmp_path / "truth.npy", truth)
    write(tmp_path / "other.npy", truth[::-1] + 1e-4)
    compared.commands.reference.trigger()
    choose_file(qtbot, compared, tmp_path / "truth.npy")
    compared.commands.other_result.trigger()
    choose_file(qtbot, compared, tmp_path / "other.npy")
    panes = compared.grid.panes[2:]
    assert panes[-1].title.text() == "other.npy"
    assert {pane.picture.color_bar.title for pane in panes} == {"error"}
    assert len({pane.picture.color_bar for pane in panes}) == 1
    unit = np.linalg.norm(np.ptp(truth, axis=0))
    expected = score(workspace.result.points / unit, truth / unit).cd_l1
    assert table.table.rows[workspace.options.model][1] == pytest.approx(1000 * expected)
    workspace.show_in_panes(Show.RESULT)
    assert panes[0].slot.score.endswith(f"{1000 * expected:.2f}")
    workspace.show_in_panes(Show.ERROR)
    click(table.header, (table.header.sectionViewportPosition(1) + 30, 8))
    assert next(iter(table.table.rows)) == Source(tmp_path / "other.npy")

    compared.sidebar.display.distance.high.setValue(10)
    assert panes[0].picture.color_bar.high == pytest.approx(0.1 * unit)
    click(panes[-1].view, on_screen(compared, panes[-1], truth)[0])
    assert "error 0.000" in panes[-1].picture.readout[0]
    panes[0].menu.aboutToShow.emit()
    next(each for each in panes[0].menu.actions() if each.text() == "Missed").trigger()
    assert np.array_equal(panes[0].picture.points, truth)
    assert panes[1].slot.subject.show is Show.ERROR

    compared.crew.attacher.set_reference(Source(tmp_path / "missing.ply"))
    settle(qtbot, workspace)
    assert workspace.notice.tone == "error" and len(workspace.yardstick.reference.points) == len(
        truth
    )

    panes[-1].menu.aboutToShow.emit()
    next(each for each in panes[-1].menu.actions() if "Remove" in each.text()).trigger()
    compared.commands.no_reference.trigger()
    settle(qtbot, workspace)
    assert [pane.title.text() for pane in compared.grid.panes] == ["Input", *workspace.models]
    assert list(table.table.rows) == list(workspace.models)
    assert "Load a reference" in compared.grid.panes[1].picture.message
    assert not compared.commands.no_reference.isEnabled()


def test_a_benchmark_is_scored_sorted_and_stepped_through(qtbot, window, benchmark):
    workspace, page = window.workspace, window.scores.scans
    workspace.set_comparing(True)
    window.filing.open([benchmark])
    settle(qtbot, workspace)
    page.survey.click()
    settle(qtbot, workspace)
    last = workspace.scans.sources[-1]
    done = pipeline.complete(read(last.path), points=workspace.options.points, frame="canonical")
    expected = score(done.points, read(reference_beside(last.path)).points).cd_l1
    assert page.view.table.rows[last][1] == pytest.approx(1000 * expected, rel=1e-4)

    column = [each.title for each in page.view.table.columns].index("Difference")
    click(page.view.header, (page.view.header.sectionViewportPosition(column) + 30, 8))
    rows = [page.view.table.rows[source] for source in workspace.scans.sources]
    assert [row[column] for row in rows] == sorted((r[1] - r[2] for r in rows), reverse=True)
    assert f"sdt-plus {np.mean([row[1] for row in rows]):.2f}" in page.means.text()
    place = workspace.scans.sources.index(workspace.document.source)
    window.commands.next.trigger()
    settle(qtbot, workspace)
    assert workspace.document.source == workspace.scans.sources[(place + 1) % 3]


def test_the_first_view_holds_the_whole_reference(qtbot, workspace, crew, benchmark):
    crew.opener.open([benchmark / "test/partial/1/b/00.pcd"])
    settle(qtbot, workspace)
    screen = workspace.camera.project(workspace.yardstick.reference.points, (300, 300))[0]
    assert ((screen > 0) & (screen < 300)).all()
    assert workspace.suggest(".png") == benchmark / "test/1-b-00.png"  # not among the scans


def test_a_long_list_costs_only_the_rows_on_show(qtbot, completed, monkeypatch):
    workspace, asked = completed.workspace, set()
    for name in ("name_of", "companions_of"):
        ask = getattr(workspace.scans, name)
        monkeypatch.setattr(workspace.scans, name, lambda one, ask=ask: asked.add(one) or ask(one))
    workspace.tab = Tab.SCANS
    many = [Source(Path(f"set/partial/03001627/{number}/00.pcd")) for number in range(2000)]
    workspace.add(dict.fromkeys(many, Companions()))
    qtbot.wait(20)
    assert many[0] in asked and len(asked) < 100 and many[7].name == "chair/7/00.pcd"
    assert completed.sidebar.scans.list.selectedIndexes()[0].row() == 0

    bar = completed.scores.scans.view.verticalScrollBar()
    bar.setValue(500)
    workspace.grades.forget(many[0])  # as after each scan of a survey
    assert bar.value() == 500
    completed.scores.scans.view.sorted.emit(0, True)
    assert bar.value() == 0 and workspace.scans.sources[-1] == workspace.document.source
    names = completed.sidebar.scans.list
    assert names.viewport().rect().contains(names.visualRect(names.currentIndex()).center())


def test_results_of_old_scans_are_freed(qtbot, workspace, crew, benchmark, monkeypatch):
    monkeypatch.setattr(scan_list, "KEPT_DOCUMENTS", 1)
    crew.opener.open([benchmark])
    settle(qtbot, workspace)
    first = weakref.ref(workspace.result)
    crew.opener.step(1)
    settle(qtbot, workspace)
    gc.collect()
    assert first() is None and workspace.grades.of(workspace.scans.sources[0])


def test_a_figure_of_one_pane_or_all(qtbot, completed, tmp_path):
    width = completed.grid.panes[0].view.width()
    for choice, columns in ((0, 2), (3, 1)):
        completed.commands.figure.trigger()
        dialog = dialog_of(completed)
        dialog.panes.setCurrentIndex(choice)
        dialog.scale.setCurrentIndex(1)
        dialog.transparent.setChecked(bool(choice))
        dialog.confirm.click()
        choose_file(qtbot, completed, tmp_path / f"{choice}.png")
        image = np.array(Image.open(tmp_path / f"{choice}.png").convert("RGBA"))
        assert image.shape[1] == 2 * columns * width and image[..., 3].min() == (
            0 if choice else 255
        )
        assert (np.ptp(image[..., :3], axis=2) > 60).sum() > 5000


def test_a_file_is_asked_for_its_array_and_item(qtbot, window, chair, tmp_path):
    batch = np.stack([chair.points, chair.points[::-1] + 5])
    np.savez(tmp_path / "two.npz", first=batch, second=batch)
    window.filing.open([tmp_path / "two.npz"])
    for answer in ("second", "1"):
        settle(qtbot, window.workspace)
        dialog = dialog_of(window)
        dialog.field.setText(answer)
        dialog.confirm.click()
    settle(qtbot, window.workspace)
    assert np.allclose(window.workspace.result.only.scan.points, batch[1])


def test_a_table_is_asked_for_its_columns(qtbot, window, chair, tmp_path):
    rows = (f"{number % 7} {z} {x} {y}" for number, (x, y, z) in enumerate(chair.points))
    (tmp_path / "odd.txt").write_text("\n".join(rows))
    window.filing.open([tmp_path / "odd.txt"])
    settle(qtbot, window.workspace)
    dialog = dialog_of(window)
    dialog.confirm.click()
    assert dialog.isVisible() and "columns" in dialog.problem.text()
    qtbot.keyClicks(dialog.field, "label, z x; y")
    dialog.confirm.click()
    settle(qtbot, window.workspace)
    assert np.allclose(window.workspace.result.only.scan.points, chair.points)
