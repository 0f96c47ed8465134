"""The completions of a scan, made ready to show."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from skeletail.core.completion import Completion
from skeletail.core.ops.search import nearest
from skeletail.viewer.state.display import MAX_POINTS, DisplayCloud, beads, shaded, thinned_rows

# As parts of the object's size: a skeleton point's diameter, and the least that counts as a gap.
SKELETON_DOT = 1 / 50
GAP = 0.025


class Result:
    """One completed object, or each object of a scene. Build it in a worker.

    Attributes:
        completions: one for each object.
        ids: of the objects of a scene; none for a scan that is one object.
        skipped: a sentence for each object that was not completed.
        seconds: how long completing took, without loading the model.
        inputs, skeleton, dense: those of all objects together, for display.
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
    ) -> None:
        """Pass a lone scan's display copy as `inputs`, to spare making it again."""
        self.completions, self.ids, self.skipped = completions, ids, skipped
        self.seconds = sum(sum(one.timings.values()) - one.timings["load"] for one in completions)
        self._probes = [_probe(one, MAX_POINTS // len(completions)) for one in completions]
        self.inputs = inputs or shaded(np.concatenate([one.scan.points for one in self._probes]))
        size = float(np.median([one.frame.size for one in completions]))
        self.skeleton = beads(
            np.concatenate([one.skeleton for one in completions]), SKELETON_DOT * size
        )
        self.dense = shaded(np.concatenate([one.points for one in completions]))
        self.filled = nearest(self.dense.points, self.inputs.points)[0] > GAP * size
        in_frames = [one.frame.to_model(one.points) for one in completions]
        self.boxes = np.array([(points.min(0), points.max(0)) for points in in_frames])
        self.surface: tuple[np.ndarray, np.ndarray] | None = None

    @property
    def only(self) -> Completion | None:
        """The completion, unless there are several."""
        return self.completions[0] if len(self.completions) == 1 else None

    @property
    def has_attention(self) -> bool:
        return self.completions[0].has_cross_attention

    @property
    def model(self) -> str:
        return self.completions[0].provenance["model"]

    @property
    def warnings(self) -> list[str]:
        names = [f"Object {number}: " for number in self.ids] or [""]
        named = zip(names, self.completions, strict=True)
        return [name + text for name, one in named for text in one.warnings]

    def heatmap(self, query: int) -> np.ndarray:
        """For each point of `inputs`, the attention of point `query` of `skeleton`, from 0 to 1."""
        owner, query = divmod(query, len(self.skeleton) // len(self.completions))
        return np.concatenate(
            [
                probe.heatmap(query) if index == owner else np.zeros(len(probe.scan), np.float32)
                for index, probe in enumerate(self._probes)
            ]
        )


def _probe(completion: Completion, limit: int) -> Completion:
    """The completion over only those scan points that are drawn, so that a click is instant."""
    scan = completion.scan
    probe = replace(completion, scan=scan.select(thinned_rows(len(scan), limit)))
    if probe.has_cross_attention:
        probe.heatmap(0)  # finds and keeps each point's nearest key
    return probe
