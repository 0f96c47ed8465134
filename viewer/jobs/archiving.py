"""Saves the workspace to a file, and brings it back."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from skeletail.core.errors import SkeletailError
from skeletail.core.models.catalog import ModelInfo, describe
from skeletail.viewer.jobs.exporting import Exporter
from skeletail.viewer.jobs.opening import Loaded
from skeletail.viewer.jobs.runner import Progress, Runner
from skeletail.viewer.state.activity import Lane
from skeletail.viewer.state.archive import Archive
from skeletail.viewer.state.archive_reader import read_archive
from skeletail.viewer.state.archive_writer import write_archive
from skeletail.viewer.state.comparison import Model
from skeletail.viewer.state.document import Options
from skeletail.viewer.state.modes import Tab
from skeletail.viewer.state.notice import Notice
from skeletail.viewer.state.workspace import Workspace

# Asks where the first of some missing files is now. The answer None leaves them all out.
AskWhere = Callable[[list[Path], Callable[[Path | None], None]], None]


@dataclass(frozen=True)
class _Restored:
    archive: Archive
    models: dict[Model, ModelInfo]
    current: Loaded | None
    problems: list[str]


class Archiver:
    def __init__(
        self, workspace: Workspace, runner: Runner, exporter: Exporter, ask: AskWhere
    ) -> None:
        self._workspace, self._runner, self._exporter, self._ask = workspace, runner, exporter, ask

    def save(self, path: Path, then: Callable[[], object] = lambda: None) -> None:
        workspace = self._workspace
        drafts = [(document, document.draft) for document in workspace.scans.unsaved]

        def saved() -> None:
            for document, draft in drafts:
                document.saved = draft
            workspace.file = path
            workspace.remember(path)
            then()

        self._exporter.save(path, partial(write_archive, workspace.archive()), saved)

    def open(self, path: Path) -> None:
        """Replaces what is open, but only once the file and its first scan have been read."""
        self._open(path.absolute(), {}, give_up=False)

    def _open(self, path: Path, moved: dict[Path, Path], *, give_up: bool) -> None:
        missing: dict[Path, None] = {}

        def locate(places: list[Path]) -> Path | None:
            guesses = (
                guess for old, new in moved.items() for guess in _guesses(places[-1], old, new)
            )
            found = next(filter(os.path.exists, (*places, *guesses)), None)
            if found is None:
                missing[places[-1]] = None
            return found

        def work(progress: Progress) -> _Restored | None:
            archive = read_archive(path, locate)
            if missing and not give_up:
                return None
            return _restored(archive, [f"{gone}: was not found" for gone in missing], progress)

        def done(restored: _Restored | None) -> None:
            if restored is None:
                self._ask(list(missing), answered)
            else:
                self._replace(restored, path)

        def answered(place: Path | None) -> None:
            found = {next(iter(missing)): place} if place else {}
            self._open(path, moved | found, give_up=place is None)

        self._workspace.notice = None
        self._runner.start(Lane.OPEN, f"Opening {path.name}", work, done)

    def _replace(self, restored: _Restored, path: Path) -> None:
        workspace, archive = self._workspace, restored.archive
        workspace.remove(*workspace.scans.sources)
        workspace.add({source: others for source, (others, _) in archive.scans.items()})
        workspace.scans.bookmarks = {one: mark for one, (_, mark) in archive.scans.items() if mark}
        workspace.models = workspace.models | restored.models
        workspace.inputs.update(info.path for info in restored.models.values())

        model = archive.options.model if archive.options.model in restored.models else None
        compared = tuple(each for each in archive.comparison.models if each in restored.models)
        model = model or Options().model
        workspace.options = replace(archive.options, model=model)
        workspace.comparison = replace(archive.comparison, models=compared or (model,))
        workspace.use(model)
        workspace.coloring = archive.coloring
        workspace.tab = Tab.MODELS if archive.comparison.is_on else None
        # Saving over a file that was opened in part would lose the rest of it.
        workspace.file = None if restored.problems else path
        workspace.remember(path)
        if restored.problems:
            said = f"Parts of {path.name} were left out."
            workspace.notice = Notice(said, "warning", tuple(restored.problems))
        if restored.current:
            restored.current.show_in(workspace)


def _guesses(lost: Path, old: Path, new: Path) -> list[Path]:
    """Where a file may be, given that `old` is now `new`: files tend to move together."""
    if lost == old:
        return [new]
    pairs = zip(old.parents, new.parents, strict=False)
    return [now / lost.relative_to(was) for was, now in pairs if lost.is_relative_to(was)]


def _restored(archive: Archive, problems: list[str], progress: Progress) -> _Restored:
    models = {}
    for model in dict.fromkeys([archive.options.model, *archive.comparison.models]):
        try:
            models[model] = describe(model)
        except SkeletailError as error:
            problems.append(str(error))
    unread = []
    for source in sorted(archive.scans, key=lambda source: source != archive.current):
        progress(source.name)
        try:
            current = Loaded.of(source, source.read(), archive.scans[source][1])
        except SkeletailError as error:  # it stays listed, with its edits
            unread.append(str(error))
        else:
            return _Restored(archive, models, current, problems + unread)
    if unread or problems:
        raise SkeletailError(unread[0] if unread else "None of the workspace's scans was found.")
    return _Restored(archive, models, None, problems)
