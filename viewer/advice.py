"""The most pressing thing to tell the user, and what they can do about it."""

from collections.abc import Callable
from functools import partial

import numpy as np

from skeletail.core.attention import CROSS
from skeletail.viewer.jobs.crew import Crew
from skeletail.viewer.state.comparison import MEASURED_SHOWS, Show
from skeletail.viewer.state.document import Draft, Each, Stopped
from skeletail.viewer.state.modes import Tool
from skeletail.viewer.state.notice import Notice
from skeletail.viewer.state.result import Result
from skeletail.viewer.state.scan import Scan
from skeletail.viewer.state.selection import Selection
from skeletail.viewer.state.workspace import Workspace

Offers = dict[str, Callable[[], object]]

TOOL_HINTS = {
    Tool.BOX: "Drag a box around the points to keep. Hold Shift to remove them instead.",
    Tool.LASSO: "Draw around the points to keep. Hold Shift to remove them instead.",
    Tool.PICK: "Click the object to keep.",
}
ASKEW = np.cos(np.radians(20))


def advise(workspace: Workspace, crew: Crew) -> tuple[Notice | None, Offers]:
    notice, offers = _about_the_work(workspace, crew)
    if not workspace.faults or (notice and notice.tone != "hint"):
        return notice, offers
    first, *others = faults = tuple(fault[0].upper() + fault[1:] for fault in workspace.faults)
    warning = Notice(first, "warning", faults if others else ())
    return warning, {"Dismiss": partial(setattr, workspace, "faults", ())}


def _about_the_work(workspace: Workspace, crew: Crew) -> tuple[Notice | None, Offers]:
    document, outcome, result = workspace.document, workspace.outcome, workspace.result
    if workspace.notice:
        return workspace.notice, {"Dismiss": workspace.dismiss}
    if document is None:
        return None, {}
    if workspace.tool is Tool.BRUSH:
        hint = Notice("Paint over the scan to cut it away. One undo brings it all back.", "offer")
        return hint, {"Done": partial(workspace.take, Tool.ORBIT)}
    if workspace.tool in TOOL_HINTS:
        return Notice(TOOL_HINTS[workspace.tool], "offer"), {
            "Cancel": partial(workspace.take, Tool.ORBIT)
        }
    if document.draft.is_undecided:
        return _about_scene(workspace, crew, document.draft.scan)
    if isinstance(outcome, Stopped) and outcome.reason:
        failure = Notice(f"The completion failed. {outcome.reason}", "error")
        return failure, {"Try again": crew.completer.retry}
    if isinstance(outcome, Stopped):
        return Notice("The completion was cancelled.", "offer"), {"Complete": crew.completer.retry}
    if document.draft.is_changed:
        return _about_experiment(workspace, document.draft)
    if workspace.comparison.is_on and not (result and (result.warnings or result.ids)):
        return _about_comparison(workspace, crew)
    if result is None:
        return Notice("Completing the scan. You can look around meanwhile.", "hint"), {}
    is_askew = workspace.frame and workspace.frame.up @ workspace.camera.up < ASKEW
    offers: Offers = {"View upright": workspace.reset_view} if is_askew else {}
    if (mesh := document.draft.scan.whole.mesh) and (mesh.sampled or result.warnings):
        offers["Scan from here"] = crew.editor.scan_from_here
    return _about_result(result, document.selection), offers


def _about_experiment(workspace: Workspace, draft: Draft) -> tuple[Notice, Offers]:
    experiment, comparison, result = draft.experiment, workspace.comparison, workspace.result
    changes = {
        "a region cut away": experiment.cuts,
        f"only {experiment.points or 0:,} points": experiment.points,
        f"{100 * experiment.noise:.3g}% noise": experiment.noise,
    }
    said = [f"This is a virtual scan of {draft.viewpoint.shape.name}."] if draft.viewpoint else []
    if experiment:
        *others, last = filter(changes.get, changes)
        said.append(f"What if the scan had {', '.join(others)}{' and ' * bool(others)}{last}?")
    warnings = result.warnings if result and not workspace.is_adjusting else []
    offers: Offers = {}
    shown = comparison.show if comparison.is_on else comparison.alone
    if workspace.has_reference and shown not in MEASURED_SHOWS:
        offers["Show error"] = partial(workspace.show_in_panes, Show.ERROR)
    offers["Restore the original"] = workspace.end_experiment
    return Notice(" ".join(said), "warning" if warnings else "offer", tuple(warnings)), offers


def _about_comparison(workspace: Workspace, crew: Crew) -> tuple[Notice, Offers]:
    document = workspace.document
    if document and any(isinstance(document.outcome(each), Stopped) for each in workspace.contest):
        return Notice("Some models have no result.", "warning"), {"Try again": crew.completer.retry}
    if workspace.comparison.show is Show.ATTENTION or workspace.coloring.all_heads:
        return Notice("Click a point to see the attention there in every pane.", "hint"), {}
    offers: Offers = {"Show attention": partial(workspace.show_in_panes, Show.ATTENTION)}
    if workspace.has_reference:
        return Notice("Click a point to read its value in every pane.", "hint"), offers
    return Notice("Load the true shape as a reference to see each model's error.", "hint"), offers


def _about_scene(workspace: Workspace, crew: Crew, scan: Scan) -> tuple[Notice, Offers]:
    offers: Offers = {}
    if scan.inspection.objects == 1:
        offers["Isolate the object"] = crew.editor.keep_object
    offers["Pick an object"] = partial(workspace.take, Tool.PICK)
    if scan.inspection.objects > 1:
        offers["Complete each"] = lambda: crew.editor.complete_each(Each())
    offers["All as one object"] = crew.editor.complete_as_one
    if scan.whole.mesh and scan.whole.mesh.sampled:
        offers["Scan from here"] = crew.editor.scan_from_here
    said = f"This scan holds {scan.inspection.reason}. What should be completed?"
    return Notice(said, "offer"), offers


def _about_result(result: Result, selection: Selection | None) -> Notice:
    if result.ids:
        doubted = sum(bool(one.warnings) for one in result.completions)
        said = f"Completed {len(result.ids)} object{'s' * (len(result.ids) > 1)}."
        said += f" Skipped {len(result.skipped)}." if result.skipped else ""
        said += f" The result may be wrong for {doubted}." if doubted else ""
        skipped = [text[0].upper() + text[1:] for text in result.skipped]
        details = (*skipped, *result.warnings)
        return Notice(said, "warning" if details else "success", details)
    if result.warnings:
        return Notice(" ".join(result.warnings), "warning")
    if CROSS in result.heads and selection is None:
        hint = "Click a skeleton point to see which parts of the scan it draws on"
        return Notice(f"{hint}, or export the result.", "hint")
    if CROSS in result.heads and selection:
        hint = "Shift-click to average several skeleton points, or walk with the arrow keys."
        if selection.is_key:
            hint = "In reverse: the colours show which points draw on the one that you clicked."
        return Notice(hint, "hint")
    return Notice(
        "If the result looks wrong, try another pose. If it looks right, export it.", "hint"
    )
