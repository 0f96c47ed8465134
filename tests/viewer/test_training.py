import json
import shlex
import subprocess
import sys

import numpy as np
import pytest
from own_shapes import save_meshes
from PyQt6.QtCore import QProcess, Qt
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QLineEdit
from viewer.driving import click, dialog_of, pixels, settle

from skeletail.core.training import events
from skeletail.core.training.plan import plan
from skeletail.viewer.state.result import Result
from skeletail.viewer.theme import THEMES, rgb
from skeletail.viewer.training.history import History, Status
from skeletail.viewer.training.plot import Plot, loss_series, phases
from skeletail.viewer.training.samples import Sample

PATIENCE = 240_000


@pytest.fixture
def panel(qtbot, window, tmp_path):
    window.training.folder = tmp_path / "runs"
    click(window.tools.widgetForAction(window.training.action))
    qtbot.waitUntil(lambda: window.training.panel is not None, timeout=PATIENCE)
    panel = window.training.panel
    panel.resize(1280, 660)
    with qtbot.waitExposed(panel):
        panel.show()
    settle(qtbot, panel.stage)
    yield panel
    if window.training.panel:
        panel.coach.stop()
        qtbot.waitUntil(lambda: panel.state.job is None, timeout=PATIENCE)


def choose(box, text):
    box.setCurrentText(text)
    box.activated.emit(box.currentIndex())


def enter(editor, text):
    editor.setText(text)
    QTest.keyClick(editor, Qt.Key.Key_Return)


def progress(step, phase="", **losses):
    return events.Progress(step, step, step / 10, 0.001, 20, losses or {"result": 1 / step}, phase)


def write_run(folder, *happened):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "run.json").write_text("{}")
    with (folder / "events.jsonl").open("a") as file:
        file.writelines(events.to_json(event) + "\n" for event in happened)
    return folder


def test_a_run_is_started_watched_paused_stopped_and_used(qtbot, completed, panel, tmp_path):
    def until(condition):
        qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)

    def curve():
        axes = panel.curves.plot.axes.get("result")
        return axes.lines[0].get_xdata() if axes and axes.lines else []

    window, form, state, monitor = completed, panel.form, panel.state, panel.monitor
    save_meshes(tmp_path / "my & chairs", count=5)
    (tmp_path / "my & chairs" / "bad.obj").write_text("junk")
    choose(form.dataset, "Choose a folder…")
    dialog_of(panel).findChild(QLineEdit, "fileNameEdit").setText(str(tmp_path / "my & chairs"))
    dialog_of(panel).accept()
    until(lambda: isinstance(state.pair, Sample) and state.pair.caption.startswith("chair "))
    assert "4 shapes to train on" in form.findings.text() and form.details.isVisible()
    choose(form.model, "sdt")
    for name, text in {"batch": "2", "validation_scans": "1"}.items():
        enter(form.groups["Learning"].editors[name], text)
    QTest.keyClicks(form.name, "mine")
    click(form.start)

    until(lambda: len(curve()) >= 1)
    click(monitor.pause)
    until(lambda: state.job.status is Status.PAUSED and state.history.has_weights)
    paused_at = state.history.progress[-1].step
    click(monitor.resume)
    until(lambda: state.job.status is Status.TRAINING)
    click(monitor.stop)
    until(lambda: state.job is None and len(curve()) >= 2 and curve()[-1] > paused_at)
    assert state.status_of(state.history) is Status.STOPPED and monitor.resume.isEnabled()
    until(lambda: state.validation.caption == f"at step {state.history.saved}")
    assert (np.abs(pixels(panel.previews.views[1]) - rgb(THEMES["dark"].pane)) > 40).any()

    click(monitor.save)
    dialog_of(panel).findChild(QLineEdit, "fileNameEdit").setText(str(tmp_path / "chairs"))
    dialog_of(panel).accept()
    until(lambda: "chairs.safetensors" in monitor.problem.text())
    latest = (state.selected / "model.safetensors").read_bytes()
    assert (tmp_path / "chairs.safetensors").read_bytes() == latest

    click(monitor.latest)
    until(lambda: window.workspace.comparison.is_on)
    settle(qtbot, window.workspace)
    weights = window.workspace.comparison.models[-1]
    assert weights.is_relative_to(tmp_path / "runs" / "mine")
    assert isinstance(window.workspace.document.results[weights], Result)
    panel.coach.save_weights(state.history, weights)
    until(lambda: "never replaced" in monitor.problem.text())

    click(monitor.resume)
    until(lambda: state.job.status is Status.TRAINING)
    process, log = panel.coach.child.process, tmp_path / "runs" / "mine" / "events.jsonl"
    assert not window.close()
    dialog_of(window).reject()
    assert process.state() is QProcess.ProcessState.Running
    window.close()
    dialog_of(window).accept()
    until(lambda: not window.isVisible())
    assert window.training.panel is None
    ended = json.loads(log.read_text().splitlines()[-1])
    assert ended["event"] == "ended" and ended["step"] > paused_at + 1


def test_the_form_has_every_field_and_shows_the_equal_command(qtbot, panel):
    form, state = panel.form, panel.state
    assert state.draft.init == "sdt-plus" and isinstance(state.pair, Sample)
    choose(form.model, "sdt")
    editors = [name for each in (form.switches, *form.groups.values()) for name in each.editors]
    assert sorted([*editors, "up"]) == sorted(plan(model="sdt").values())
    assert "cross_attention" in form.switches.editors
    assert not form.groups["Sizes"].isVisible()
    assert "highest learning rate" in form.groups["Learning"].editors["rate"].toolTip()

    enter(form.groups["Learning"].editors["rate"], "0,002")
    assert state.draft.init == "sdt"
    qtbot.wait(1)
    click(form.switches.editors["cross_attention"], (8, 8))
    assert form.advice.isVisible()  # the shipped weights do not fit that network
    words = shlex.split(form.command.toPlainText())
    assert words[:4] == ["skeletail", "train", "-o", str(state.folder / "procedural")]
    assert " ".join(words[4:]) == (
        "--model sdt --preset compact --minutes 10 --set rate=0.002 --set cross_attention=false"
    )
    enter(form.groups["Learning"].editors["batch"], "many")
    assert "whole number" in form.problem.text() and not form.start.isEnabled()
    least = panel.minimumSizeHint()
    assert least.width() <= 1200 and least.height() <= 640


def test_runs_are_listed_and_laid_over_each_other(qtbot, panel):
    state, started = panel.state, events.Started("sdt", 1, "cpu", 0)
    first = write_run(state.folder / "$a$", started, progress(1), events.Ended(1, 1, True))
    second = write_run(state.folder / "b", started, progress(2), events.Failed("disk is full"))
    qtbot.waitUntil(lambda: panel.coach.read_runs() or len(state.runs) == 2, timeout=PATIENCE)
    state.select(second)
    assert panel.monitor.problem.text() == "disk is full"
    qtbot.wait(1)
    click(panel.runs.ticks[first])
    assert [history.folder for history in state.plotted] == [second, first]

    def drawn():
        axes = panel.curves.plot.axes.get("result")
        return {line.get_ydata()[0] for line in axes.lines} if axes else set()

    qtbot.waitUntil(lambda: drawn() == {1, 0.5}, timeout=PATIENCE)


def test_a_history_follows_its_file_and_drops_what_a_resume_does_again(tmp_path):
    write_run(tmp_path, events.Started("sdt", 1, "cpu", 0), progress(2), progress(4))
    history = History(tmp_path).updated()
    with (tmp_path / "events.jsonl").open("a") as file:
        file.write('{"event": "prog')
    assert history.updated() is history
    write_run(tmp_path, progress(9), events.Started("sdt", 1, "cpu", 2), progress(3))
    assert [event.step for event in history.updated().progress] == [2, 3]


def test_phases_are_marked_and_the_critic_has_a_curve_in_its_own(tmp_path):
    steps = (
        progress(2, "pre-training"),
        progress(5, "WGAN", critic=-1.0),
        progress(9, "fine-tuning"),
    )
    history, plot = History(write_run(tmp_path, *steps)).updated(), Plot()
    assert phases(history) == [("pre-training", 0, 2), ("WGAN", 2, 5), ("fine-tuning", 5, 9)]
    assert np.array_equal(loss_series(history)["critic"][1], [np.nan, -1, np.nan], equal_nan=True)
    assert plot.draw({history: "#ff0000"}, THEMES["light"], (600, 300), 2).shape == (600, 1200, 4)
    assert "WGAN" in [text.get_text() for text in plot.axes[""].texts]


def test_the_window_starts_without_the_panels_libraries():
    code = "import sys, skeletail.viewer.window; print({'torch', 'matplotlib'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b"set()"
