"""Where a person left a scan, without its points: enough to bring it back from its file."""

import zlib
from dataclasses import dataclass

import numpy as np

from skeletail.core.cloud import PointCloud
from skeletail.core.experiment import Experiment
from skeletail.core.frame import Floor
from skeletail.viewer.state.camera import Camera
from skeletail.viewer.state.document import Document, Draft, Each
from skeletail.viewer.state.pose import Pose
from skeletail.viewer.state.scan import Scan
from skeletail.viewer.state.selection import Selection
from skeletail.viewer.state.viewpoint import Viewpoint

_PROBES = 4096


@dataclass(frozen=True, eq=False)
class Edits:
    """A draft's fields, with `kept` and `floor` for its scan.

    Attributes:
        checksum: of the points that were edited, since the edits fit no others.
    """

    checksum: int
    kept: np.ndarray
    floor: Floor | None
    up: str | None
    pose: Pose | None
    each: Each | None
    is_one_object: bool
    viewpoint: Viewpoint | None
    experiment: Experiment

    @classmethod
    def of(cls, draft: Draft) -> "Edits":
        scan, choices = draft.scan, (draft.up, draft.pose, draft.each, draft.is_one_object)
        changes = draft.viewpoint, draft.experiment
        return cls(_checksum(scan.whole), scan.kept, scan.floor, *choices, *changes)

    def applied_to(self, scan: Scan) -> Draft | None:
        """None if the file's points have changed since. Slow enough to need a worker."""
        scan = self.viewpoint.scan() if self.viewpoint else scan
        if (len(scan.whole), _checksum(scan.whole)) != (len(self.kept), self.checksum):
            return None
        if not self.kept.all():
            scan = Scan(scan.whole, self.kept, floor=self.floor)
        choices = self.up, self.pose, self.each, self.is_one_object
        return Draft(scan, *choices, self.viewpoint, self.experiment)


@dataclass(frozen=True)
class Bookmark:
    camera: Camera
    selection: Selection | None = None
    edits: Edits | None = None

    @classmethod
    def of(cls, document: Document) -> "Bookmark":
        edits = None if document.draft == document.original else Edits.of(document.draft)
        return cls(document.camera, document.selection, edits)


def _checksum(cloud: PointCloud) -> int:
    return zlib.crc32(cloud.points[:: len(cloud) // _PROBES + 1].astype("<f4").tobytes())
