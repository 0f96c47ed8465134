"""The SDT paper's attention layer (Eqs. 3-10, Algorithm 1) and its transformer (Fig. 3)."""

from dataclasses import dataclass
from typing import Literal

import torch
from torch import Tensor, nn

from skeletail.core.layers.attention import Recorder, attend
from skeletail.core.layers.basic import fourier, mlp, waves
from skeletail.core.layers.dense import in_pieces, works_in_pieces
from skeletail.core.layers.edges import DenseEdgeBlock
from skeletail.core.ops.batched import farthest, take

OCTAVES = 3
FOURIER_WIDTH = 3 + 6 * OCTAVES


@dataclass(frozen=True)
class Selection:
    """Selective attention: the share of queries that attend, and how they are chosen."""

    factor: float = 1.0
    selector: Literal["learned", "farthest"] = "learned"


EVERY_QUERY = Selection()


class PositionalTerm(nn.Module):
    """PE(p, q) of Eq. 9: a linear layer on the waves of p - q.

    The angle-difference identities split it into a factor for p and one for q, so it joins the
    queries and keys and attention stays fused. Eq. 6 as printed, a linear layer on a difference
    of waves, has a query part that softmax cancels.
    """

    def __init__(self, frequency: float) -> None:
        super().__init__()
        self.frequency = frequency
        self.sine = nn.Parameter(torch.zeros(3 * OCTAVES))
        # Positive cosine weights favour near keys from the first step.
        self.cosine = nn.Parameter(torch.ones(3 * OCTAVES))

    def forward(self, query_points: Tensor, key_points: Tensor) -> tuple[Tensor, Tensor]:
        sin, cos = waves(query_points, self.frequency, OCTAVES)
        factors = [self.cosine * sin - self.sine * cos, self.cosine * cos + self.sine * sin]
        return torch.cat(factors, -1), torch.cat(waves(key_points, self.frequency, OCTAVES), -1)


class OffsetAttention(nn.Module):
    """One head, which adds a function of the gap between a feature and what it attended to."""

    def __init__(
        self, name: str, width: int, selection: Selection, position: PositionalTerm | None = None
    ) -> None:
        super().__init__()
        self.name, self.selection, self.position = name, selection, position
        self.query = nn.Linear(width, width // 4, bias=False)
        self.key = nn.Linear(width, width // 4, bias=False)
        self.value = nn.Linear(width, width)
        self.update = nn.Sequential(nn.Linear(width, width), nn.BatchNorm1d(width), nn.ReLU())
        learned = selection.factor < 1 and selection.selector == "learned"
        self.scorer = mlp(width, width, 1) if learned else None

    def forward(
        self,
        features: Tensor,
        points: Tensor,
        recorder: Recorder | None,
        context: tuple[Tensor, Tensor] | None = None,
    ) -> Tensor:
        """Update [B, M, C] features at [B, M, 3] points from `context`, or from themselves."""
        sources, source_points = context or (features, points)
        queries, keys = self.query(features) * self.query.out_features**-0.5, self.key(sources)
        if self.position is not None:
            for_queries, for_keys = self.position(points, source_points)
            queries, keys = torch.cat([queries, for_queries], -1), torch.cat([keys, for_keys], -1)
        chosen, gate = self._choose(features, points)
        if recorder is not None:
            recorder.add(
                self.name, queries[:, None], keys[:, None], (points, source_points), chosen
            )

        own = features
        if chosen is not None:
            own, queries = take(features, chosen), take(queries, chosen)
        attended = self._attend(queries, keys, self.value(sources))
        update = self.update((own - attended).flatten(0, 1)).view_as(own)
        if chosen is None:
            return features + update
        return features.scatter_add(1, chosen[..., None].expand_as(update), gate * update)

    def _attend(self, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        if not works_in_pieces(self, queries):
            return attend(queries[:, None], keys[:, None], values[:, None])[:, 0]
        # The fused kernel pads queries and keys to the values' width, at four times their cost.
        return in_pieces(
            self, lambda some: (some @ keys.mT).softmax(-1) @ values, keys.shape[1], queries
        )

    def _choose(self, features: Tensor, points: Tensor) -> tuple[Tensor | None, Tensor | float]:
        """The [B, U] queries that attend, and the [B, U, 1] gate that lets the scorer learn."""
        if self.selection.factor >= 1:
            return None, 1.0
        count = max(1, int(self.selection.factor * features.shape[1]))
        if self.scorer is None:
            return farthest(points, count), 1.0
        scores, chosen = self.scorer(features).topk(count, 1)
        return chosen[..., 0], scores.sigmoid()


class SkeletonDetailTransformer(nn.Module):
    """Lets the features of a coarse skeleton draw on those of the partial scan."""

    def __init__(
        self,
        width: int,
        selection: Selection,
        frequency: float,
        *,
        self_attention: bool = True,
        cross_attention: bool = True,
        global_attention: bool = True,
    ) -> None:
        super().__init__()
        self.layers = nn.ModuleDict()
        if self_attention:
            for name in ("skeleton", "input"):
                self.layers[name] = OffsetAttention(name, width, selection)
        if cross_attention:
            position = PositionalTerm(frequency)
            self.layers["cross"] = OffsetAttention("cross", width, selection, position)
            self.layers["detail"] = nn.Sequential(nn.Linear(width, width), nn.ReLU())
        if global_attention:
            self.layers["global"] = OffsetAttention("global", width, selection)

    def forward(
        self,
        coarse: Tensor,
        skeleton: Tensor,
        detail: Tensor,
        scan: Tensor,
        recorder: Recorder | None,
    ) -> tuple[Tensor, Tensor]:
        """Joined [B, M + N, C] features and [B, M + N, 3] points, the skeleton's first.

        `coarse` is [B, M, C] for the skeleton's points, and `detail` [B, N, C] for the scan's.
        """
        if "skeleton" in self.layers:
            coarse = self.layers["skeleton"](coarse, skeleton, recorder)
            detail = self.layers["input"](detail, scan, recorder)
        if "cross" in self.layers:
            coarse = self.layers["cross"](coarse, skeleton, recorder, (detail, scan))
            detail = self.layers["detail"](detail)
        features, points = torch.cat([coarse, detail], 1), torch.cat([skeleton, scan], 1)
        if "global" in self.layers:
            features = self.layers["global"](features, points, recorder)
        return features, points


class Embedding(nn.Module):
    """Fourier features to [B, N, 5 * growth]."""

    def __init__(self, growth: int, k: int) -> None:
        super().__init__()
        self.first = nn.Linear(FOURIER_WIDTH, growth)
        self.dense = DenseEdgeBlock(growth, growth, k)

    def forward(self, encoded: Tensor) -> Tensor:
        first = self.first(encoded).relu()
        return torch.cat([self.dense(first), first], -1)


class SkeletonDetailBlock(nn.Module):
    """The transformer with its two embeddings: all that a coarse-to-fine network has to add.

    Attributes:
        width: of the features that it returns.
    """

    def __init__(
        self,
        growth: int = 24,
        neighbours: int = 16,
        frequency: float = 1.0,
        selection: Selection = EVERY_QUERY,
        **layers: bool,
    ) -> None:
        """`layers` are the switches of `SkeletonDetailTransformer`."""
        super().__init__()
        self.width, self.frequency = 5 * growth, frequency
        self.embed_skeleton = Embedding(growth, neighbours)
        self.embed_scan = Embedding(growth, neighbours)
        self.transformer = SkeletonDetailTransformer(self.width, selection, frequency, **layers)

    def forward(
        self, skeleton: Tensor, scan: Tensor, recorder: Recorder | None = None
    ) -> tuple[Tensor, Tensor]:
        """[B, M + N, width] features and their points, for [B, M, 3] and [B, N, 3] points."""
        coarse = self.embed_skeleton(fourier(skeleton, self.frequency, OCTAVES))
        detail = self.embed_scan(fourier(scan, self.frequency, OCTAVES))
        return self.transformer(coarse, skeleton, detail, scan, recorder)
