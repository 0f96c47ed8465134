"""Writes files: the result on show, and figures, tables and workspaces."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from skeletail.core.errors import SkeletailError
from skeletail.viewer.jobs.runner import Progress, Runner
from skeletail.viewer.state.activity import Lane
from skeletail.viewer.state.notice import Notice
from skeletail.viewer.state.workspace import Workspace


@dataclass(frozen=True)
class ExportPlan:
    """The arguments of `core.export.export`, which explains them."""

    path: Path
    merge: bool = True
    normals: bool = False
    mesh: bool = False


class Exporter:
    def __init__(self, workspace: Workspace, runner: Runner) -> None:
        self._workspace, self._runner = workspace, runner

    def check(self, plan: ExportPlan) -> None:
        """Raise unless the format fits, and the file is not an input."""
        from skeletail.core.export import check_format

        check_format(plan.path, plan.mesh)
        self.protect_inputs(plan.path)

    def protect_inputs(self, path: Path) -> None:
        # A copy, since a worker asks this while more files may be opened.
        for each in tuple(self._workspace.inputs) if os.path.lexists(path) else ():
            with suppress(OSError):  # one that has gone, or could never be read, is not this one
                if each.samefile(path):
                    raise SkeletailError(f"{path.name} is an input, so it is never replaced.")

    def save(
        self, path: Path, write: Callable[[Path], None], then: Callable[[], object] = lambda: None
    ) -> None:
        """Have `write` make a file that is not an input."""
        if Lane.EXPORT in self._workspace.activities:  # a second job would drop the first
            self._workspace.notice = Notice("Another file is still being written.", "warning")
            return

        def work(progress: Progress) -> None:
            self.protect_inputs(path)
            write(path)

        def done(_: None) -> None:
            self._workspace.notice = Notice(f"Saved {path}", "success")
            then()

        self._runner.start(Lane.EXPORT, f"Saving {path.name}", work, done)

    def export(self, plan: ExportPlan) -> None:
        self.check(plan)
        workspace, result = self._workspace, self._workspace.result
        if result is None:
            return

        def write(progress: Progress) -> list[str]:
            from skeletail.core.export import export

            objects = result.completions if result.ids else result.completions[0]
            return export(objects, **asdict(plan), ids=result.ids)

        def done(warnings: list[str]) -> None:
            said = " ".join(["Exported.", *warnings]) if warnings else f"Exported to {plan.path}"
            workspace.notice = Notice(said, "warning" if warnings else "success")

        workspace.notice = None
        self._runner.start(Lane.EXPORT, f"Exporting {plan.path.name}", write, done)
