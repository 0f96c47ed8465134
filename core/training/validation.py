"""Scoring a run's model on held-out shapes."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
import torch
from scipy.spatial.transform import Rotation

from skeletail.core.limits import DEFAULT_POINTS
from skeletail.core.metrics import score
from skeletail.core.models.base import Completer
from skeletail.core.models.placer import Placer
from skeletail.core.ops.search import distinct_rows
from skeletail.core.placement.search import place
from skeletail.core.training.batches import Batch
from skeletail.core.training.learner import Learner, frozen


def validate(
    learner: Learner, batches: list[Batch], cancelled: Callable[[], bool]
) -> dict[str, float]:
    """Mean scores; none if cancelled. A model with its own placer is also scored through that."""
    network, rows = learner.network, []
    placer = learner.placer and frozen(learner.placer)
    with _evaluating(learner):
        for index, batch in enumerate(batches):
            if cancelled():
                return {}
            rows.append(learner.recipe.validate(network, batch.to(learner.device)))
            if placer and isinstance(network, Completer):
                rows[-1]["placed_cd_l1"] = 1000 * _placed(network, placer, batch, index)
    return {name: float(np.mean([row[name] for row in rows])) for name in rows[0]} if rows else {}


def error_of(scores: dict[str, float]) -> float:
    """What the best weights have least of; infinite where there is nothing to go by."""
    distances = [scores[name] for name in ("cd_l1", "placed_cd_l1") if name in scores]
    return float(np.mean(distances)) if distances else np.inf


def preview(learner: Learner, batch: Batch) -> dict[str, np.ndarray]:
    """A scan, its result and its truth, each [n, 3]; none for a network that completes nothing."""
    if not isinstance(learner.network, Completer):
        return {}
    scan = _distinct_scan(batch)
    with _evaluating(learner):
        result = _result(learner.network, scan, exact=True)
    return {"scan": scan, "result": result, "truth": batch.truth[0].numpy()}


@contextmanager
def _evaluating(learner: Learner) -> Iterator[None]:
    learner.network.eval()
    try:
        with torch.no_grad():
            yield
    finally:
        learner.network.train()


def _placed(network: Completer, placer: Placer, batch: Batch, seed: int) -> float:
    """CD-L1 for the scan turned at random, and placed with no hint."""
    turn = Rotation.random(None, np.random.default_rng(seed)).as_matrix()
    scan = _distinct_scan(batch) @ turn.T
    frame = place(scan, None, placer)[0]
    result = frame.to_scan(_result(network, frame.to_model(scan), exact=False))
    return score(result @ turn, batch.truth[0].numpy()).cd_l1


def _distinct_scan(batch: Batch) -> np.ndarray:
    scan = batch.scans[0].numpy()
    return scan[distinct_rows(scan)]


def _result(network: Completer, scan: np.ndarray, *, exact: bool) -> np.ndarray:
    scans = torch.from_numpy(scan[None]).to(next(network.parameters()).device)
    count = min(DEFAULT_POINTS, network.point_range[1])
    return network(scans, count, exact=exact)["result"][0].cpu().numpy()
