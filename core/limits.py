"""What a network can be given, and asked for."""

from typing import TYPE_CHECKING

from skeletail.core.errors import SkeletailError

if TYPE_CHECKING:  # --help reads the limits, and must not wait for numpy
    from skeletail.core.cloud import PointCloud

MIN_POINTS = 16
# Networks are trained on, and given, at most this many points of a scan.
NETWORK_POINTS = 2048
DEFAULT_POINTS = 16384


def check_scan(scan: "PointCloud") -> None:
    """Raise unless the scan has enough points, and some extent."""
    name = scan.source or "the scan"
    if len(scan) < MIN_POINTS:
        raise SkeletailError(f"{name}: has {len(scan)} usable points; {MIN_POINTS} are needed")
    first = scan.points[0]
    if (scan.points[1] == first).all() and (scan.points == first).all():
        raise SkeletailError(f"{name}: all of its points are equal")


def check_points(model: str, fewest: int, most: int, points: int) -> None:
    """Raise unless a model with that range can give a result of so many points."""
    if not fewest <= points <= most:
        raise SkeletailError(f"{model} gives {fewest:,} to {most:,} points, not {points:,}")
