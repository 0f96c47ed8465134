"""Writes a workspace file."""

import base64
import json
import os
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from skeletail.core.files import atomic_path
from skeletail.viewer.state.archive import FORMAT, FORMAT_VERSION, Archive
from skeletail.viewer.state.bookmark import Bookmark
from skeletail.viewer.state.comparison import (
    Contender,
)
from skeletail.viewer.state.sources import Companions, Source


def write_archive(archive: Archive, path: Path) -> None:
    text = json.dumps(_Writer(path.parent).archive(archive), indent=1, default=_plain)
    with atomic_path(path) as scratch:
        scratch.write_text(text, encoding="ascii")


def _plain(value: Any) -> Any:
    """Arrays as lists, and cameras, frames, poses and the like as their fields."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return {name: getattr(value, name) for name in value.__dataclass_fields__}


class _Writer:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def archive(self, archive: Archive) -> dict[str, Any]:
        comparison = archive.comparison
        return {
            "format": FORMAT,
            "version": FORMAT_VERSION,
            "scans": [self._scan(source, *rest) for source, rest in archive.scans.items()],
            "current": list(archive.scans).index(archive.current) if archive.current else 0,
            "model": self._file_or_name(archive.options.model),
            "points": archive.options.points,
            "comparison": {
                "is_on": comparison.is_on,
                "models": [self._file_or_name(model) for model in comparison.models],
                "show": comparison.show.name,
                "exceptions": [
                    [self._file_or_name(one), show.name]
                    for one, show in comparison.exceptions.items()
                ],
                "alone": comparison.alone.name,
            },
            "coloring": archive.coloring,
        }

    def _scan(self, source: Source, others: Companions, mark: Bookmark | None) -> dict[str, Any]:
        saved = {
            "source": self._file_or_name(source),
            "reference": others.reference and self._file_or_name(others.reference),
            "imports": [self._file_or_name(one) for one in others.imports],
        }
        if mark:
            saved |= {"camera": mark.camera, "selection": mark.selection}
        if mark and mark.edits:
            bits = base64.b64encode(zlib.compress(np.packbits(mark.edits.kept).tobytes())).decode()
            saved["edits"] = _plain(mark.edits) | {"count": len(mark.edits.kept), "kept": bits}
            if view := mark.edits.viewpoint:
                saved["edits"]["viewpoint"] = {
                    "shape": self._file_or_name(view.shape),
                    "eye": view.eye,
                }
        return saved

    def _file_or_name(self, contender: Contender) -> Any:
        """A file has two paths, so that it is found whether or not it moves with the workspace."""
        if isinstance(contender, Source):
            return contender.told | self._file_or_name(contender.path) | {"is_cloud": True}
        if isinstance(contender, str):
            return contender
        is_near = contender.drive == self._folder.drive
        relative = Path(os.path.relpath(contender, self._folder)) if is_near else contender
        return {"path": str(contender), "relative": relative.as_posix()}
