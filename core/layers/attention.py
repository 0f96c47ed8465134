"""Fused attention, and the record from which any of its weights can be worked out later."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

_QUERIES_AT_ONCE = 256


@dataclass(frozen=True, eq=False)
class AttentionTrace:
    """One layer's queries and keys for one scan, on the CPU. Their products are the logits.

    Attributes:
        queries: [heads, M, D], scaled, with any positional term appended.
        keys: [heads, N, D].
        query_points: [1, M, 3] where each query stands, in the model frame. Queries that have
            no position, such as memory slots, all stand on one spot.
        key_points: [1, N, 3].
        selected: the queries that selective attention let attend; None if all did.
    """

    queries: Tensor
    keys: Tensor
    query_points: Tensor
    key_points: Tensor
    selected: Tensor | None = None

    @cached_property
    def attends(self) -> np.ndarray:
        """[M] whether each query attends. One that was not selected has no weights but zeros."""
        everyone = np.arange(self.queries.shape[1])
        return np.isin(everyone, everyone if self.selected is None else self.selected.numpy())

    def row(self, query: int) -> np.ndarray:
        """[heads, N] weights of one query; each head's sum to 1."""
        return self.rows(np.array([query]))[:, 0]

    def rows(self, queries: np.ndarray) -> np.ndarray:
        """[heads, n, N] weights of [n] queries."""
        weights = (self.queries[:, queries] @ self.keys.mT).softmax(-1).numpy()
        return weights * self.attends[queries, None]

    def columns(self, keys: np.ndarray) -> np.ndarray:
        """[heads, M, n] the weight that every query gives to each of [n] keys."""
        logits = self.queries @ self.keys[:, keys].mT
        return (logits - self._log_totals).exp().numpy() * self.attends[:, None]

    @cached_property
    def _log_totals(self) -> Tensor:
        """[heads, M, 1] the logarithm of each query's softmax denominator."""
        blocks = self.queries.split(_QUERIES_AT_ONCE, 1)
        return torch.cat([(block @ self.keys.mT).logsumexp(-1, True) for block in blocks], 1)


class Recorder:
    """Collects a trace from each attention layer that a forward pass goes through."""

    def __init__(self) -> None:
        self.traces: dict[str, AttentionTrace] = {}

    def add(
        self,
        name: str,
        queries: Tensor,
        keys: Tensor,
        points: tuple[Tensor, Tensor],
        selected: Tensor | None = None,
    ) -> None:
        """Keep the first scan of the batch. `points` are those of the queries and of the keys."""
        self.traces[name] = AttentionTrace(
            queries[0].detach().cpu(),
            keys[0].detach().cpu(),
            points[0][:1].detach().cpu(),
            points[1][:1].detach().cpu(),
            None if selected is None else selected[0].cpu(),
        )


def attend(queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
    """softmax(queries keysᵀ) values for [B, heads, n, width] inputs, with no n x n tensor."""
    # The fused kernels want one width, a multiple of 8; zeros change no product.
    width = -(-max(queries.shape[-1], values.shape[-1]) // 8) * 8
    q, k, v = (
        part if part.shape[-1] == width else F.pad(part, (0, width - part.shape[-1]))
        for part in (queries, keys, values)
    )
    return F.scaled_dot_product_attention(q, k, v, scale=1.0)[..., : values.shape[-1]]
