"""KITTI's cars: real LiDAR scans in `cars`, the corners of their boxes in `bboxes`, no truth."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from skeletail.core.cloud import PointCloud
from skeletail.core.data.benchmarks.base import Benchmark, Pair, json_index
from skeletail.core.errors import SkeletailError
from skeletail.core.frame import Frame
from skeletail.core.io import read

INDEX = "KITTI.json"


@dataclass(frozen=True)
class KittiPair(Pair):
    """Its coordinates have the box's centre as origin, +x along its length of 1, and +y up."""

    @property
    def files(self) -> list[Path]:
        return [self.partial, self.box]

    @property
    def box(self) -> Path:
        return self.partial.parent.with_name("bboxes") / f"{self.partial.stem}.txt"

    def given_frame(self) -> Frame:
        corners = self._corners()
        return Frame(size=float(np.linalg.norm(np.ptp(_normalised(corners, corners), axis=0))))

    def _read_scan(self) -> PointCloud:
        scan = read(self.partial)
        return replace(scan, points=_normalised(scan.points, self._corners()))

    def _corners(self) -> np.ndarray:
        corners = read(self.box).points
        if len(corners) != 8 or not (corners[3] - corners[0])[:2].any():
            raise SkeletailError(f"{self.box}: does not hold the eight corners of a KITTI box")
        return corners


def _normalised(points: np.ndarray, corners: np.ndarray) -> np.ndarray:
    """The benchmark swaps y and z, which mirrors the car."""
    x, y, _ = corners[3] - corners[0]
    length = np.hypot(x, y)
    axes = np.array([[x, y, 0], [0, 0, length], [-y, x, 0]]) / length
    return (points - (corners.min(0) + corners.max(0)) / 2) @ axes.T / length


def splits(folder: Path) -> list[str]:
    return ["test"] if (folder / "cars").is_dir() and (folder / "bboxes").is_dir() else []


def load(folder: Path, split: str) -> Benchmark:
    pairs: list[Pair] = [
        KittiPair(name, "car", folder / "cars" / f"{name}.pcd", None) for name in _names(folder)
    ]
    return Benchmark("KITTI", pairs, average="scan")


def _names(folder: Path) -> list[str]:
    index = folder / INDEX
    if not index.is_file():
        return [path.stem for path in sorted(folder.glob("cars/[!.]*.pcd"))]
    with json_index(index, "KITTI") as entries:
        return [str(name) for entry in entries for name in entry["test"]]
