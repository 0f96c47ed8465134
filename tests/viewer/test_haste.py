"""A person who never waits. SKELETAIL_HASTE sets how many steps they take."""

import os
import random
from dataclasses import replace
from functools import partial

import numpy as np
from viewer.driving import click, drag, hover, settle

from skeletail import complete, write
from skeletail.viewer.state.comparison import MODEL_SHOWS

STEPS = int(os.environ.get("SKELETAIL_HASTE", 120))


def moves(window, dice):
    workspace, a, sidebar = window.workspace, window.commands, window.sidebar

    def with_mouse(do):
        view = dice.choice([pane for pane in window.grid.panes if pane.isVisible()] or [None])
        if view:
            do(view.view, np.multiply(view.view.extent, [dice.uniform(0.4, 0.6) for _ in "xy"]))

    def turn():
        if workspace.pose:
            workspace.set_pose("Turn", replace(workspace.pose, turn=dice.randrange(90)))

    actions = [a.next, a.next, a.previous, a.compare, a.all_heads, a.undo, a.redo, a.cancel]
    actions += [a.brush, a.scan_from_here, a.restore, a.strays, a.retry, a.tables, a.theme]
    return [
        *(action.trigger for action in actions),
        *[lambda: workspace.use(dice.choice(list(workspace.models)))] * 3,
        *(partial(with_mouse, do) for do in (click, click, hover)),
        partial(with_mouse, lambda view, place: drag(view, [place, place + 20])),
        lambda: workspace.show_in_panes(dice.choice(MODEL_SHOWS)),
        lambda: workspace.recolor(layer=dice.choice(["cross", "self", "input", "encoder"])),
        lambda: sidebar.experiment.points.setValue(dice.randrange(200)),
        lambda: sidebar.experiment.noise.setValue(dice.randrange(30)),
        lambda: sidebar.pages.setCurrentIndex(dice.randrange(4)),
        turn,
    ]


def test_rapid_switching_ends_on_the_right_result(qtbot, completed, chair, tmp_path):
    workspace, dice, failures = completed.workspace, random.Random(STEPS), set()
    for number in (1, 2):
        write(tmp_path / f"{number}.ply", chair.points[::4] + 10 * number)
    completed.filing.open([tmp_path / "1.ply", tmp_path / "2.ply"])
    workspace.changed.connect(lambda: failures.add(workspace.notice))
    choices = moves(completed, dice)
    for _ in range(STEPS):
        dice.choice(choices)()
        qtbot.wait(dice.choice([1, 1, 10]))
    workspace.set_comparing(False)
    settle(qtbot, workspace)
    completed.crew.completer.retry()
    settle(qtbot, workspace)
    assert not [notice for notice in failures if notice and "Error" in notice.text]
    draft, shown = workspace.document.draft, workspace.result.only
    given = draft.experiment.apply(draft.scan.cloud())
    expected = complete(given, workspace.options.model, frame=shown.frame, points=len(shown.points))
    assert np.allclose(shown.points, expected.points, atol=1e-4)


def test_closing_in_mid_work_drops_it_quietly(qtbot, completed):
    workspace, result = completed.workspace, completed.workspace.result
    click(completed.grid.panes[0].view)
    workspace.restyle(surface=True)
    qtbot.wait(1)
    workspace.vary(points=100)
    completed.commands.compare.trigger()
    completed.commands.scan_from_here.trigger()
    assert len(workspace.activities) > 1
    completed.discard_and_close()
    workspace.use("sdt")
    completed.crew.runner.join()
    qtbot.wait(100)
    assert not completed.isVisible() and workspace.notice is None
    assert list(workspace.document.results.values()) == [result]


def test_a_scan_that_is_closed_while_it_is_read_again_stays_closed(qtbot, completed):
    workspace = completed.workspace
    completed.filing.open([workspace.document.source.path])
    completed.filing.close_scan()
    settle(qtbot, workspace)
    assert workspace.document is None and not workspace.scans.sources
