"""Triton kernels for nearest neighbours and farthest points in three dimensions.

Neither builds a matrix of all pairs. Both pack a squared distance and an index into one integer,
which sorts as the pair does, so a plain minimum or maximum finds the two at once.
"""

# mypy: allow-untyped-defs

import torch
import triton
import triton.language as tl
from torch import Tensor

from skeletail.core.ops import portable

# Each program of the search takes this many queries, against this many points at a time.
_QUERIES, _POINTS = 16, 128
_MOST_WALKED_AT_ONCE = 4096


@triton.jit
def _load(cloud, rows, mask):
    x = tl.load(cloud + 3 * rows, mask, 0.0)
    y = tl.load(cloud + 3 * rows + 1, mask, 0.0)
    z = tl.load(cloud + 3 * rows + 2, mask, 0.0)
    return x, y, z


@triton.jit
def _pack(squares, index):
    # Without its sign, a NaN sorts last, and so the index stays in range whatever the points are.
    bits = squares.to(tl.int32, bitcast=True) & 0x7FFFFFFF
    return (bits.to(tl.int64) << 32) | index.to(tl.int64)


@triton.jit(do_not_specialize=["m", "n", "k"])
def _search(queries, points, found, m, n, k, QUERIES: tl.constexpr, POINTS: tl.constexpr):
    """One pass over the points for each rank, for the nearest that is beyond the last."""
    blocks = tl.cdiv(m, QUERIES)
    cloud = (tl.program_id(0) // blocks).to(tl.int64)
    rows = (tl.program_id(0) % blocks) * QUERIES + tl.arange(0, QUERIES)
    x, y, z = _load(queries + cloud * m * 3, rows, rows < m)
    last = tl.full([QUERIES], -1, tl.int64)
    for rank in range(k):
        best = tl.full([QUERIES, POINTS], 0x7FFFFFFFFFFFFFFF, tl.int64)
        for start in range(0, n, POINTS):
            columns = start + tl.arange(0, POINTS)
            u, v, w = _load(points + cloud * n * 3, columns, columns < n)
            dx, dy, dz = x[:, None] - u[None, :], y[:, None] - v[None, :], z[:, None] - w[None, :]
            keys = _pack(dx * dx + dy * dy + dz * dz, columns[None, :])
            is_better = (columns < n)[None, :] & (keys > last[:, None]) & (keys < best)
            best = tl.where(is_better, keys, best)
        last = tl.min(best, 1)
        tl.store(found + (cloud * m + rows) * k + rank, last & 0x7FFFFFFF, rows < m)


@triton.jit(do_not_specialize=["n", "count"])
def _walk(points, starts, gaps, picks, widths, n, count, POINTS: tl.constexpr):
    """One program for each cloud, since each pick depends on the one before."""
    cloud = tl.program_id(0).to(tl.int64)
    points += cloud * n * 3
    gaps += cloud * n
    x, y, z = _load(starts, cloud, cloud >= 0)
    for step in range(count):
        best = tl.zeros([POINTS], tl.int64)
        for start in range(0, n, POINTS):
            rows = start + tl.arange(0, POINTS)
            u, v, w = _load(points, rows, rows < n)
            squares = (u - x) * (u - x) + (v - y) * (v - y) + (w - z) * (w - z)
            squares = tl.minimum(squares, tl.load(gaps + rows, rows < n, 0.0))
            tl.store(gaps + rows, squares, rows < n)
            # Counted from the end, so that the first of equals wins.
            best = tl.maximum(best, tl.where(rows < n, _pack(squares, n - 1 - rows), 0))
        winner = tl.max(best, 0)
        pick = n - 1 - (winner & 0x7FFFFFFF)
        tl.store(picks + cloud * count + step, pick)
        tl.store(
            widths + cloud * count + step, (winner >> 32).to(tl.int32).to(tl.float32, bitcast=True)
        )
        x, y, z = _load(points, pick, pick < n)
        tl.debug_barrier()


def nearest(queries: Tensor, points: Tensor, k: int) -> Tensor:
    """[B, M, k] indices into [B, N, 3] `points` for [B, M, 3] `queries`, nearest first."""
    (batch, m, _), n = queries.shape, points.shape[1]
    if k > n:
        raise ValueError(f"{n} points have no {k} nearest")
    found = queries.new_empty((batch, m, k), dtype=torch.int64)
    queries, points = queries.float().contiguous(), points.float().contiguous()
    with torch.cuda.device_of(points):
        _search[batch * triton.cdiv(m, _QUERIES),](
            queries, points, found, m, n, k, _QUERIES, _POINTS
        )
    return found


def farthest(points: Tensor, count: int) -> Tensor:
    """[B, count] indices into [B, N, 3], the same as `portable.farthest` picks."""
    return portable.farthest(points.float().contiguous(), count, _launch_walk)


def _launch_walk(points: Tensor, starts: Tensor, count: int) -> tuple[Tensor, Tensor]:
    batch, n, _ = points.shape
    gaps, widths = points.new_full((batch, n), torch.inf), points.new_empty((batch, count))
    picks = points.new_empty((batch, count), dtype=torch.int64)
    block = min(max(triton.next_power_of_2(n), 256), _MOST_WALKED_AT_ONCE)
    with torch.cuda.device_of(points):
        _walk[batch,](
            points,
            starts.contiguous(),
            gaps,
            picks,
            widths,
            n,
            count,
            block,
            num_warps=block // 256,
        )
    return picks, widths
