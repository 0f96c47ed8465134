"""Opening, saving and closing, with the questions that each may need."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PyQt6.QtWidgets import QWidget

from skeletail.core.io import READ_SUFFIXES
from skeletail.viewer.dialogs.choice import ChoiceDialog, ask_where_moved
from skeletail.viewer.dialogs.depth import DepthCameraDialog
from skeletail.viewer.dialogs.export import ExportDialog
from skeletail.viewer.dialogs.files import (
    ask_for_files,
    ask_for_folder,
    ask_for_scans,
    ask_where_to_save,
    name_filter,
)
from skeletail.viewer.dialogs.reading import ReadingDialog
from skeletail.viewer.jobs.crew import Crew
from skeletail.viewer.jobs.questions import CAMERA, Question
from skeletail.viewer.state.archive import SUFFIX
from skeletail.viewer.state.sources import Source
from skeletail.viewer.state.workspace import Workspace


class Filing:
    def __init__(self, window: QWidget, workspace: Workspace, crew: Crew) -> None:
        self._window, self._workspace, self._crew = window, workspace, crew
        crew.reading_unclear.connect(self._ask_how_to_read)
        crew.files_missing.connect(partial(ask_where_moved, window))

    def open(self, paths: Sequence[Path]) -> None:
        """Scans and folders; or a workspace file, which replaces what is open."""
        if archives := [path for path in paths if path.suffix.lower() == SUFFIX]:
            self.unless_unsaved(partial(self._crew.archiver.open, archives[0]))
        else:
            self._crew.opener.open(paths)

    def ask_for_scans(self) -> None:
        ask_for_scans(self._window, "Open Scans", self._folder, self.open)

    def ask_for_folder(self) -> None:
        title = "Open Folder or Benchmark"
        ask_for_folder(self._window, title, self._folder, lambda folder: self.open([folder]))

    def ask_for_workspace(self) -> None:
        filters = [name_filter("Workspaces", [SUFFIX])]
        ask_for_files(self._window, "Open Workspace", filters, self.open, folder=self._folder)

    def ask_for_reference(self) -> None:
        def chosen(paths: list[Path]) -> None:
            self._crew.attacher.set_reference(Source(paths[0]))

        ask_for_scans(self._window, "Load Reference", self._folder, chosen, several=False)

    def ask_for_results(self) -> None:
        def chosen(paths: list[Path]) -> None:
            self._crew.attacher.add_results([Source(path) for path in paths])

        ask_for_scans(self._window, "Load Another Tool's Result", self._folder, chosen)

    def ask_for_boxes(self) -> None:
        if document := self._workspace.document:
            ask_for_files(
                self._window,
                "Open Boxes",
                [name_filter("Box corners, eight rows for each box", READ_SUFFIXES)],
                lambda paths: self._crew.editor.complete_each_box(paths[0]),
                folder=document.source.path.parent,
            )

    def ask_to_export(self) -> None:
        if document := self._workspace.document:
            suffix = document.source.path.suffix.lower()
            # LAS stays LAS, which keeps its coordinate system.
            ending = "-completed" + (suffix if suffix in (".las", ".laz") else ".ply")
            suggestion, exporter = self._workspace.suggest(ending), self._crew.exporter
            ExportDialog(self._window, exporter, suggestion, document.draft.is_changed).open()

    def ask_for_figure(self) -> None:
        # These import VTK, which the window does not wait for.
        from skeletail.viewer.dialogs.figure import FigureDialog
        from skeletail.viewer.panes.grid import PaneGrid

        for grid in self._window.findChildren(PaneGrid):
            FigureDialog(self._window, self._workspace, grid, self._crew.exporter).open()

    def remove_reference(self) -> None:
        if document := self._workspace.document:
            self._workspace.scans.accompany(document.source, reference=None)

    def save(self, then: Callable[[], object] = lambda: None, *, anew: bool = False) -> None:
        file, save = self._workspace.file, partial(self._crew.archiver.save, then=then)
        if file and not anew:
            save(file)
        else:
            suggestion = file or self._workspace.suggest(SUFFIX)
            ask_where_to_save(self._window, "Save Workspace", suggestion, save)

    def close_scan(self) -> None:
        document, close = self._workspace.document, self._crew.opener.close
        if document and document.is_unsaved:
            self.unless_unsaved(close)
        else:
            close()

    def close_all(self) -> None:
        self.unless_unsaved(self._crew.opener.close_all)

    def unless_unsaved(self, go_on: Callable[[], object]) -> None:
        """Go on at once if no edit would be lost; else once they are saved or given up."""
        if not (unsaved := self._workspace.scans.unsaved):
            go_on()
            return
        whose = f"{len(unsaved)} scans" if unsaved[1:] else unsaved[0].source.name
        text = f"Your edits to {whose} are not saved. A workspace file keeps them."
        answers = ("Save Workspace", partial(self.save, go_on)), ("Discard", go_on)
        ChoiceDialog(self._window, "Unsaved Edits", text, *answers).open()

    @property
    def _folder(self) -> Path | None:
        return self._workspace.recent[0].parent if self._workspace.recent else None

    def _ask_how_to_read(self, question: Question, answered: Callable[[Source], None]) -> None:
        if question.topic == CAMERA:
            earlier = next(
                (one for one in self._workspace.scans.sources[::-1] if one.intrinsics), None
            )
            DepthCameraDialog(self._window, question.source, earlier, answered).open()
        else:
            ReadingDialog(self._window, question, answered).open()
