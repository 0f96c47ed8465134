"""A file's points, and what is left of them after cropping and cleaning."""

import weakref

import numpy as np

from skeletail.core.cloud import PointCloud
from skeletail.core.frame import Floor
from skeletail.core.limits import check_scan
from skeletail.core.scene import NO_CLUSTER, Ground, find_clusters, inspect
from skeletail.viewer.state.display import diagonal, shaded


class Scan:
    """One step of editing. It keeps a mask, not a copy, so a long history of a big scan is cheap.

    Build it in a worker.

    Attributes:
        whole: every point of the file.
        kept: [N] which of them are left.
        ground: the floor and walls that were removed; `floor` is its plane under what is left.
        display: the thinned copy of the points left.
        file_rows: [n] where each point of that copy is in `whole`.
        size: the diagonal of that copy's box, or of the cloud's if the copy's points are all one.
        colors: [n, 3] uint8 for that copy, if the file has colours.
        inspection: whether the points left are one object or a scene.
        clusters: [n] the object of each point of that copy, or NO_CLUSTER; only for a scene.
    """

    def __init__(
        self,
        whole: PointCloud,
        kept: np.ndarray | None = None,
        ground: Ground | None = None,
        floor: Floor | None = None,
    ) -> None:
        self.whole, self.ground = whole, ground
        self.kept = np.ones(len(whole), bool) if kept is None else kept
        cloud = whole if self.kept.all() else whole.select(self.kept)
        check_scan(cloud)
        self._cloud = weakref.ref(cloud)
        self.count = len(cloud)
        self.display = shaded(cloud.points)
        self.file_rows = np.flatnonzero(self.kept)[self.display.rows]
        self.size = diagonal(self.display.points) or diagonal(cloud.points)
        self.colors = None if cloud.colors is None else cloud.colors[self.display.rows]
        self.floor = ground.under(self.display.points) if ground else floor
        self.inspection = inspect(cloud.points, self.floor)
        self.clusters = self.label(self.display.points) if self.inspection.is_scene else None

    def cloud(self) -> PointCloud:
        """Every point that is left. All who hold it at one time share one copy."""
        cloud = self._cloud() or self.whole.select(self.kept)
        self._cloud = weakref.ref(cloud)
        return cloud

    def label(self, points: np.ndarray, ground: Ground | None = None) -> np.ndarray:
        """[n] the object of each of [n, 3] points, largest first. Floor and walls have none."""
        ground = ground or self.inspection.ground
        if ground is None:
            return find_clusters(points, self.floor)
        labels, clear = np.full(len(points), NO_CLUSTER), ground.clear(points)
        labels[clear] = find_clusters(points[clear], ground.floor)
        return labels

    def narrowed(self, mask: np.ndarray, ground: Ground | None = None) -> "Scan":
        """With only those points of `cloud()` that `mask` keeps, and without `ground`."""
        kept = self.kept.copy()
        kept[self.kept] = mask
        return Scan(self.whole, kept, ground or self.ground, self.floor)
