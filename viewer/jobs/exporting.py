"""Writes the result on show to a file."""

from dataclasses import asdict, dataclass
from pathlib import Path

from skeletail.core.errors import SkeletailError
from skeletail.viewer.jobs.runner import Progress, Runner
from skeletail.viewer.state.workspace import Lane, Notice, Workspace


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
        inputs = self._workspace.inputs
        if plan.path.exists() and any(p.exists() and p.samefile(plan.path) for p in inputs):
            raise SkeletailError(f"{plan.path.name} is an input, so it is never replaced.")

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
