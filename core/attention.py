"""Rows and columns of a network's attention, laid on the points that they are about."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import numpy as np

from skeletail.core.errors import SkeletailError
from skeletail.core.frame import Frame
from skeletail.core.ops.search import nearest

if TYPE_CHECKING:
    from skeletail.core.layers.attention import AttentionTrace

CROSS = "cross"
# In the model frame. A network may move its skeleton a little between one layer and the next.
_SKELETON_DRIFT = 0.1

Carrier = Literal["scan", "skeleton", "result"]


@dataclass(frozen=True, eq=False)
class Sites:
    """Where a layer's queries or keys stand, and the cloud that shows their weights.

    Attributes:
        points: [n, 3] in the scan's coordinates.
        on: the name of that cloud.
        cloud: its [N, 3] points.
    """

    points: np.ndarray
    on: Carrier
    cloud: np.ndarray

    def nearest(self, points: np.ndarray) -> np.ndarray:
        """[N] the site that stands for each of [N, 3] points."""
        return nearest(points, self.points)[1]

    @cached_property
    def owners(self) -> np.ndarray:
        """[N] the site that stands for each point of `cloud`."""
        return np.arange(len(self.points)) if self.on == "skeleton" else self.nearest(self.cloud)


@dataclass(frozen=True, eq=False)
class Heatmap:
    """A row of attention, which is over keys, or a column, which is over queries.

    Attributes:
        sites: those keys or queries.
        weights: [n] for each site, as the network used them. A row's sum to 1, unless selective
            attention passed a query over.
        asked: [s, 3] where the row's queries, or the column's key, stand; none for memory slots.
        origins: [n, 3] for each site, the one of `asked` with which it shares most weight.
    """

    sites: Sites
    weights: np.ndarray
    asked: np.ndarray
    origins: np.ndarray | None

    @property
    def points(self) -> np.ndarray:
        """[N, 3] the scan, the skeleton or the result, as `sites.on` says."""
        return self.sites.cloud

    @property
    def values(self) -> np.ndarray:
        """[N] for each of `points`, the scaled weight of its site."""
        return self.scaled[self.sites.owners]

    @property
    def scaled(self) -> np.ndarray:
        """[n] from 0 for the least weight to 1 for the most."""
        return (self.weights - self.weights.min()) / (np.ptp(self.weights) or 1)

    @property
    def distances(self) -> np.ndarray | None:
        """[n] from each site to its origin, in the scan's units."""
        if self.origins is None:
            return None
        return np.linalg.norm(self.sites.points - self.origins, axis=1)

    @property
    def entropy(self) -> float:
        """In bits: 0 if one site has all the weight, and log2(n) if all have the same."""
        shares = self.weights[self.weights > 0].astype(np.float64)
        shares /= shares.sum() or 1
        return abs(float(shares @ np.log2(shares)))

    def strongest(self, count: int) -> np.ndarray:
        """Up to `count` sites that have any weight, the strongest first."""
        order = np.argsort(-self.weights, kind="stable")[:count]
        return order[self.weights[order] > 0]


class AttentionLayer:
    """One layer's attention on one scan. Nothing here runs the network.

    Rows are asked for by skeleton point and columns by scan point. Where the layer has no query
    or key on that point, its nearest stands in. Heads count from 0; None is their mean.

    Attributes:
        keys: a point that the network was given twice is one key, with both weights added.
        queries: None if they are memory slots, which have no position.
        selected: [M] whether each query attends; None unless attention is selective.
    """

    def __init__(
        self, name: str, trace: "AttentionTrace", frame: Frame, clouds: dict[Carrier, np.ndarray]
    ) -> None:
        self.name, self.heads = name, len(trace.keys)
        self.selected = None if trace.selected is None else trace.attends
        self._trace, self._clouds = trace, clouds
        skeleton = frame.to_model(clouds["skeleton"])

        keys = trace.key_points[0].numpy()
        firsts = np.unique(keys, axis=0, return_index=True, return_inverse=True)
        kept, self._merged = np.unique(firsts[1][firsts[2]], return_inverse=True)
        on: Carrier = "result" if _starts_with(keys, skeleton) else "scan"
        self.keys = Sites(frame.to_scan(keys[kept]), on, clouds[on])

        queries = trace.query_points[0].numpy()
        self.queries: Sites | None = None
        self._skeleton_asks = _starts_with(queries, skeleton)
        if len(queries) and np.ptp(queries, axis=0).max() > 0:
            on = "skeleton" if len(queries) == len(skeleton) else "result"
            on = on if self._skeleton_asks else "scan"
            self.queries = Sites(frame.to_scan(queries), on, clouds[on])

    def row(self, query: int | Sequence[int] = (), head: int | None = None) -> Heatmap:
        """What a skeleton point attends to, or several on average. Slots are all averaged."""
        heads = self._heads(head)
        if self.queries is None:
            rows = self._trace.rows(np.arange(self._trace.queries.shape[1]))[heads]
            return Heatmap(self.keys, self._by_key(rows.mean((0, 1))), np.empty((0, 3)), None)
        spots = self._points("skeleton", query)
        indices = np.atleast_1d(query) if self._skeleton_asks else self.queries.nearest(spots)
        rows = np.stack([self._by_key(row) for row in self._trace.rows(indices)[heads].mean(0)])
        asked = self.queries.points[indices]
        return Heatmap(self.keys, rows.mean(0), asked, asked[rows.argmax(0)])

    def column(self, key: int, head: int | None = None) -> Heatmap:
        """How much each query draws on a point of the scan."""
        return self.column_at(self._points("scan", key)[0], head)

    def column_at(self, position: np.ndarray, head: int | None = None) -> Heatmap:
        """How much each query draws on the key nearest to a [3] position."""
        if self.queries is None:
            raise SkeletailError(
                f"the queries of layer {self.name!r} are memory slots, with no place to show"
            )
        key = self.keys.nearest(position[None])
        columns = self._trace.columns(np.flatnonzero(self._merged == key))[self._heads(head)]
        asked = self.keys.points[key]
        origins = np.broadcast_to(asked, self.queries.points.shape)
        return Heatmap(self.queries, columns.mean(0).sum(1), asked, origins)

    def _by_key(self, weights: np.ndarray) -> np.ndarray:
        return np.bincount(self._merged, weights).astype(np.float32)

    def _heads(self, head: int | None) -> slice:
        if head is None:
            return slice(None)
        _check_index(f"head {head} in layer {self.name!r}", head, self.heads)
        return slice(head, head + 1)

    def _points(self, cloud: Carrier, rows: int | Sequence[int]) -> np.ndarray:
        indices = np.atleast_1d(rows)
        if not len(indices) or indices.dtype.kind == "f":
            raise SkeletailError(f"give a {cloud} point by its number")
        for index in indices:
            _check_index(f"{cloud} point {index}", index, len(self._clouds[cloud]))
        return self._clouds[cloud][indices]


def _check_index(name: str, index: int, count: int) -> None:
    if not 0 <= index < count:
        raise SkeletailError(f"there is no {name}: they run from 0 to {count - 1}")


def _starts_with(points: np.ndarray, skeleton: np.ndarray) -> bool:
    """Whether the first of [n, 3] points are the skeleton's, in its order."""
    if len(points) < len(skeleton):
        return False
    gaps = np.linalg.norm(points[: len(skeleton)] - skeleton, axis=1)
    return bool(np.median(gaps) < _SKELETON_DRIFT)
