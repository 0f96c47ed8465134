"""The scans of a window: their order, what goes with each, and which are in memory."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from skeletail.viewer.state.bookmark import Bookmark, Edits
from skeletail.viewer.state.document import Document, Draft
from skeletail.viewer.state.events import Event
from skeletail.viewer.state.sources import Companions, Source

# Scans without edits are read again once this many scans, or points, have been shown since.
KEPT_DOCUMENTS = 12
KEPT_POINTS = 20_000_000

_ALONE = Companions()


class ScanList:
    """A benchmark lists tens of thousands, so no question about one scan looks through them all.

    Attributes:
        sources: in the order shown.
        bookmarks: where the scans that are not in memory were left.
    """

    def __init__(self, changed: Event) -> None:
        self._changed = changed
        self.sources: tuple[Source, ...] = ()
        self.bookmarks: dict[Source, Bookmark] = {}
        self._places: dict[Source, int] = {}
        self._namesakes: Counter[str] = Counter()
        self._companions: dict[Source, Companions] = {}
        self._documents: dict[Source, Document] = {}

    def __contains__(self, source: object) -> bool:
        return source in self._places

    def place_of(self, source: Source) -> int:
        return self._places[source]

    def name_of(self, source: Source) -> str:
        """With its folder's name in front, if another scan has the same."""
        is_shared = self._namesakes[source.name] > 1
        return f"{source.path.parent.name}/{source.name}" if is_shared else source.name

    def add(self, scans: dict[Source, Companions]) -> None:
        """Those already listed keep their place and their companions."""
        new = [source for source in scans if source not in self._places]
        self._companions = scans | self._companions
        self._namesakes.update(source.name for source in new)
        self.arrange([*self.sources, *new])

    def remove(self, *sources: Source) -> None:
        for source in sources:
            if self._companions.pop(source, None):
                self._namesakes[source.name] -= 1
            self._documents.pop(source, None)
            self.bookmarks.pop(source, None)
        self.arrange(source for source in self.sources if source in self._companions)

    def arrange(self, sources: Iterable[Source]) -> None:
        """Put all the listed scans in this order."""
        self.sources = tuple(sources)
        self._places = {source: place for place, source in enumerate(self.sources)}
        self._changed.emit()

    def attached_to(self, source: Source) -> Companions:
        """The files that were found beside a scan, or loaded for it."""
        return self._companions.get(source, _ALONE)

    def companions_of(self, source: Source) -> Companions:
        """Those; and the shape that a virtual scan was taken of, if it has no other reference."""
        companions = self.attached_to(source)
        if not companions.reference and (edits := self.edits_of(source)) and edits.viewpoint:
            return replace(companions, reference=edits.viewpoint.shape)
        return companions

    def accompany(self, source: Source, **fields: Any) -> None:
        """Change fields of a listed scan's companions."""
        if source in self:
            self._companions[source] = replace(self._companions[source], **fields)
            self._changed.emit()

    @property
    def has_references(self) -> bool:
        return any(each.reference for each in self._companions.values())

    def edits_of(self, source: Source) -> Draft | Edits | None:
        """None for a scan that is as its file has it."""
        if document := self._documents.get(source):
            return None if document.draft == document.original else document.draft
        mark = self.bookmarks.get(source)
        return mark.edits if mark else None

    def loaded(self, source: Source) -> Document | None:
        return self._documents.get(source)

    @property
    def documents(self) -> list[Document]:
        return list(self._documents.values())

    @property
    def unsaved(self) -> list[Document]:
        return [document for document in self.documents if document.is_unsaved]

    def keep(self, document: Document) -> None:
        """Hold a scan in memory, and let go of those without edits that were shown longest ago."""
        self._documents.pop(document.source, None)
        self._documents[document.source] = document
        points = 0
        for age, older in enumerate(reversed(self.documents)):
            if (age >= KEPT_DOCUMENTS or points > KEPT_POINTS) and older.history.is_empty:
                self.bookmarks[older.source] = Bookmark.of(self._documents.pop(older.source))
            points += len(older.draft.scan.whole)

    def as_left(self) -> dict[Source, tuple[Companions, Bookmark | None]]:
        """What a workspace file keeps of each scan."""
        marks = self.bookmarks | {one: Bookmark.of(its) for one, its in self._documents.items()}
        return {source: (self._companions[source], marks.get(source)) for source in self.sources}
