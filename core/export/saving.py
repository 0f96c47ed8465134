"""`export`: one or several completions to one file."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

import numpy as np

from skeletail.core import io
from skeletail.core.cloud import INVENTED, NORMALS, join
from skeletail.core.completion import Completion
from skeletail.core.errors import SkeletailError
from skeletail.core.export.points import OBJECT_ID, flagged_points, flagged_vertices, with_values
from skeletail.core.export.solid import Solid
from skeletail.core.io.columns import DEEP_COLORS
from skeletail.core.version import version

EXPORT_SUFFIXES = tuple(dict.fromkeys(io.WRITE_SUFFIXES + io.MESH_WRITE_SUFFIXES))


def export(
    completions: Completion | Sequence[Completion],
    path: str | PathLike[str],
    *,
    merge: bool = False,
    normals: bool = False,
    mesh: bool = False,
    ids: Sequence[int] | None = None,
) -> list[str]:
    """Write completions in their scan's coordinates, and return warnings fit to show.

    Args:
        completions: one, or the objects of one scene, which each get an `object_id`.
        path: a file with one of EXPORT_SUFFIXES. It is replaced only once the new one is whole.
        merge: every measured point, with invented ones only where the scan has none.
        normals: add outward normals.
        mesh: write the closed surface. STL and OBJ always hold that.
        ids: each object's id; by default they count from 1.
    """
    path = Path(path)
    mesh = check_format(path, mesh)
    objects = [completions] if isinstance(completions, Completion) else list(completions)
    if not objects:
        raise SkeletailError(f"{path}: there is nothing to export")
    for source in {each.scan.source for each in objects}:
        if source is not None and source.exists() and path.exists() and path.samefile(source):
            raise SkeletailError(f"{path}: this is the scan itself, which is never replaced")

    faces = []
    if mesh:
        parts, count = [], 0
        for each in objects:
            vertices, triangles = surface(each)
            parts.append(flagged_vertices(each, vertices, triangles if normals else None))
            faces.append(triangles + count)
            count += len(vertices)
    else:
        parts = [flagged_points(each, merge=merge, normals=normals) for each in objects]
    if not isinstance(completions, Completion):
        parts = [
            with_values(part, {OBJECT_ID: np.full(len(part), number, np.int32)})
            for part, number in zip(parts, ids or range(1, len(parts) + 1), strict=True)
        ]

    provenance = objects[0].provenance | {
        "version": version(),
        "export": {"merge": merge and not mesh, "normals": normals, "mesh": mesh},
    }
    cloud = join(parts)
    if mesh:
        io.write_mesh(path, cloud, np.concatenate(faces), provenance=provenance)
        return []
    lost = io.write(path, cloud, columns=NORMALS if normals else (), provenance=provenance)
    if not merge:
        lost = [name for name in lost if name == OBJECT_ID]
    return _warnings(path, lost)


def check_format(path: Path, mesh: bool) -> bool:
    """Refuse a format that cannot hold the export, and say whether it will be a mesh."""
    suffix = path.suffix.lower()
    allowed = io.MESH_WRITE_SUFFIXES if mesh else EXPORT_SUFFIXES
    if suffix not in allowed:
        what = "a mesh" if mesh else "a result"
        raise SkeletailError(f"{path}: cannot write {what} as {suffix!r}; use {' '.join(allowed)}")
    return mesh or suffix not in io.WRITE_SUFFIXES


def surface(completion: Completion) -> tuple[np.ndarray, np.ndarray]:
    """The closed surface: [V, 3] vertices in the scan's coordinates, [F, 3] facing outwards."""
    return Solid(completion).surface()


def _warnings(path: Path, lost: list[str]) -> list[str]:
    words = {INVENTED: "the flag that tells measured points from invented ones"}
    lost = [words.get(name, name) for name in lost if name not in DEEP_COLORS]
    lost.sort(key=lambda name: name not in words.values())
    if not lost:
        return []
    shown = ", ".join(lost[:6]) + (f" and {len(lost) - 6} more" if len(lost) > 6 else "")
    return [f"{path}: {path.suffix[1:].upper()} cannot hold {shown}. CSV holds everything."]
