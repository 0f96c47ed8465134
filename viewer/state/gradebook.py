"""The grade of each scan under each model, kept when the results are long gone."""

from collections.abc import Callable, Mapping

from skeletail.viewer.state.bookmark import Edits
from skeletail.viewer.state.document import Draft, Options, Stopped
from skeletail.viewer.state.events import Event
from skeletail.viewer.state.measurement import Grade
from skeletail.viewer.state.scan_list import ScanList
from skeletail.viewer.state.sources import Source

Grades = Mapping[Options, Grade | Stopped]
# What a scan's grades rest on: its reference and its edits.
Basis = tuple[Source | None, Draft | Edits | None]


class Gradebook:
    """Grades hold only while their basis does. `revision` counts the changes."""

    def __init__(self, scans: ScanList, changed: Event) -> None:
        self._scans, self._changed = scans, changed
        self._pages: dict[Source, tuple[Basis, Grades]] = {}
        self.revision = 0

    @property
    def sources(self) -> list[Source]:
        """Those that have been graded."""
        return list(self._pages)

    def basis(self, source: Source) -> Basis:
        return self._scans.companions_of(source).reference, self._scans.edits_of(source)

    def of(self, source: Source) -> Grades:
        page = self._pages.get(source)
        return page[1] if page and page[0] == self.basis(source) else {}

    def record(self, source: Source, basis: Basis, grades: Grades) -> None:
        """Unless the scan has been closed or changed since `basis` was taken."""
        known = self.of(source)
        merged = {**known, **grades}
        if merged != known and source in self._scans and basis == self.basis(source):
            self._pages[source] = basis, merged
            self._announce()

    def forget(self, *sources: Source) -> None:
        for source in sources:
            self._pages.pop(source, None)
        self._announce()

    def forget_if(self, is_void: Callable[[Options, Grade | Stopped], bool]) -> None:
        for source, (basis, grades) in self._pages.items():
            self._pages[source] = basis, {o: g for o, g in grades.items() if not is_void(o, g)}
        self._announce()

    def _announce(self) -> None:
        self.revision += 1
        self._changed.emit()
