"""Whole shapes made ready to show: a model's result, or one read from a file."""

from collections.abc import Sequence

import numpy as np

from skeletail.core.attention import CROSS, Heatmap, Sites
from skeletail.core.completion import Completion
from skeletail.core.ops.search import nearest
from skeletail.viewer.state.display import (
    MAX_DRAWN,
    DisplayCloud,
    beads,
    diagonal,
    shaded,
    thinned_rows,
)

# As parts of the object's size: a skeleton point's diameter, and the least that counts as a gap.
SKELETON_DOT = 1 / 50
GAP = 0.025


class Shape:
    """[N, 3] `points`, their display copy `dense` and its diagonal `size`. Build it in a worker."""

    def __init__(self, points: np.ndarray) -> None:
        self.points, self.dense = points, shaded(points)
        self.size = diagonal(points)


class Result(Shape):
    """One completed object, or each object of a scene.

    Attributes:
        completions: one for each object.
        ids: of the objects of a scene; none for a scan that is one object.
        skipped: a sentence for each object that was not completed.
        parameters, megabytes: the size of the network and of its weight file.
        seconds: how long completing took, without loading the model.
        network_seconds: the network's part of that.
        inputs, skeleton: those of all objects together, for display.
        input_owners: for each point of `inputs`, the index of its object.
        removed: the points of the scan that an experiment took away; None without an experiment.
        filled: for each point of `dense`, whether it lies where the scan has none.
        boxes: [objects, 2, 3] the lowest and highest corner of each, in its model frame.
        surface: [V, 3] vertices and [F, 3] faces, once they have been asked for.
    """

    def __init__(
        self,
        completions: Sequence[Completion],
        ids: Sequence[int] = (),
        skipped: Sequence[str] = (),
        inputs: DisplayCloud | None = None,
        *,
        parameters: int | None = None,
        megabytes: float | None = None,
        removed: DisplayCloud | None = None,
    ) -> None:
        """Pass a lone scan's display copy as `inputs`, to spare making it again."""
        super().__init__(np.concatenate([one.points for one in completions]))
        self.completions, self.ids, self.skipped = completions, ids, skipped
        self.parameters, self.megabytes, self.removed = parameters, megabytes, removed
        self.seconds = sum(sum(one.timings.values()) - one.timings["load"] for one in completions)
        self.network_seconds = sum(one.timings["complete"] for one in completions)
        share = MAX_DRAWN // len(completions)
        drawn = [one.scan.points[thinned_rows(len(one.scan), share)] for one in completions]
        self.inputs = inputs or shaded(np.concatenate(drawn))
        self.input_owners = np.repeat(np.arange(len(drawn)), [len(part) for part in drawn])
        size = float(np.median([one.frame.size for one in completions]))
        self.skeleton = beads(
            np.concatenate([one.skeleton for one in completions]), SKELETON_DOT * size
        )
        self.filled = nearest(self.dense.points, self.inputs.points)[0] > GAP * size
        in_frames = [one.frame.to_model(one.points) for one in completions]
        self.boxes = np.array([(points.min(0), points.max(0)) for points in in_frames])
        self.surface: tuple[np.ndarray, np.ndarray] | None = None
        self._laid: dict[Sites, tuple[DisplayCloud, np.ndarray, np.ndarray]] = {}
        if CROSS in self.heads:
            self._lay(completions[0].layer().keys, 0)  # here, so that the first click is instant

    @property
    def only(self) -> Completion | None:
        """The completion, unless there are several."""
        return self.completions[0] if len(self.completions) == 1 else None

    @property
    def heads(self) -> dict[str, int]:
        """How many each attention layer has, in running order."""
        return {name: len(trace.keys) for name, trace in self.completions[0].attention.items()}

    @property
    def model(self) -> str:
        return self.completions[0].provenance["model"]

    @property
    def warnings(self) -> list[str]:
        names = [f"Object {number}: " for number in self.ids] or [""]
        named = zip(names, self.completions, strict=True)
        return [name + text for name, one in named for text in one.warnings]

    def spread(self, heatmap: Heatmap, owner: int) -> tuple[DisplayCloud, np.ndarray]:
        """The display copy of the cloud that one object's heatmap is on, and its [n] values."""
        cloud, owned, sites = self._lay(heatmap.sites, owner)
        values = np.zeros(len(cloud), np.float32)
        values[owned] = heatmap.scaled[sites]
        return cloud, values

    def telling_query(self) -> int:
        """Of the tenth of the skeleton farthest from the scan, the point that draws on most."""
        gaps = nearest(self.skeleton.points, self.inputs.points)[0]
        unseen = np.argsort(-gaps)[: len(gaps) // 10]
        if not (self.only and self.only.has_cross_attention):
            return int(unseen[0])
        cross = self.only.layer()
        return int(max(unseen, key=lambda query: cross.row(query).scaled.sum()))

    def _lay(self, sites: Sites, owner: int) -> tuple[DisplayCloud, np.ndarray, np.ndarray]:
        """The cloud that shows the sites, the mask of one object in it, and those points' sites."""
        if sites not in self._laid:
            if sites.on == "scan":
                cloud, owned = self.inputs, self.input_owners == owner
            else:
                cloud = self.skeleton if sites.on == "skeleton" else self.dense
                owned = cloud.rows // len(sites.cloud) == owner
            own = sites.owners if cloud is self.skeleton else sites.nearest(cloud.points[owned])
            self._laid[sites] = cloud, owned, own
        return self._laid[sites]
