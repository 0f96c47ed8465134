"""How much is read at once and in all, and the refusals that several formats share."""

import re
from collections.abc import Iterator
from pathlib import Path

from skeletail.core.errors import SkeletailError

MAX_POINTS = 200_000_000
MAX_TEXT_BYTES = 20 * 10**9
# Meshes, NPZ arrays and compressed PCD can only be unpacked whole.
MAX_WHOLE_BYTES = 2 * 10**9
# Nothing measured lies farther out. Some scanners mark a miss by float32's largest value.
MAX_COORDINATE = 1e30

# Small enough to stay in the processor's cache, and for other threads to run in between.
CHUNK_ROWS = 1 << 16
CHUNK_CHARACTERS = 1 << 18


def spans(count: int, step: int = CHUNK_ROWS) -> Iterator[slice]:
    """Slices that cover `count` rows, a chunk at a time."""
    return (slice(start, min(start + step, count)) for start in range(0, count, step))


def check_count(count: int) -> None:
    if count > MAX_POINTS:
        raise SkeletailError(
            f"more than the limit of {MAX_POINTS:,} points; crop it to a box while reading"
        )


def check_size(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise SkeletailError(
            f"{size / 1e9:.1f} GB is past the limit of {limit / 1e9:g} GB for {what}"
        )


def check_mesh_size(path: Path) -> int:
    """The file's size, if it is within the limit."""
    check_size(size := path.stat().st_size, MAX_WHOLE_BYTES, "a mesh")
    return size


def cut_off(claimed: int, what: str = "points") -> SkeletailError:
    return SkeletailError(
        f"cut off: the header claims {claimed:,} {what}, but the file holds fewer"
    )


def in_degrees(evidence: str) -> SkeletailError:
    return SkeletailError(
        f"the coordinates are in degrees ({evidence}); project them to metres or feet first"
    )


def check_projected(wkt: str) -> None:
    """Refuse a coordinate system, in well-known text, that is longitude and latitude."""
    if re.search(r"(?i)PROJC(R)?S|PROJECTEDCRS|GEOCCS|CS\[Cartesian", wkt):
        return
    if found := re.search(r'(?i)(?:GEOGC|GEO[GD]CR|GEO(?:GRAPHIC|DETIC)CR)S\s*\[\s*"([^"]*)', wkt):
        raise in_degrees(found[1])
