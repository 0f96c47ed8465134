"""What a scan must be for a network to complete it."""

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
