"""Training batches, simulated on demand. Each depends on the run's seed and its step alone."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import Dataset

from skeletail.core.data.corpus import Corpus
from skeletail.core.data.shape import Shape
from skeletail.core.data.simulate import CLEAN, simulate, vary
from skeletail.core.limits import NETWORK_POINTS
from skeletail.core.placement.search import misplace
from skeletail.core.training.settings import Settings


class Batch(NamedTuple):
    """
    Attributes:
        scans: [B, 2048, 3]; a shorter scan repeats its points.
        truth: [B, T, 3] in random order.
        exact: [B] whether the sample is in its true frame.
        mirror: [B, 4] the true mirror plane, as (n, d) with n·p = d on it.
    """

    scans: Tensor
    truth: Tensor
    exact: Tensor
    mirror: Tensor

    def to(self, device: torch.device) -> "Batch":
        return Batch(*(part.to(device, non_blocking=True) for part in self))


class Batches(Dataset[Batch]):
    """The samples of each step's batch that fall to this process, which are those in `places`."""

    def __init__(self, corpus: Corpus, settings: Settings, places: range) -> None:
        self.corpus, self.settings, self.places = corpus, settings, places

    def __getitem__(self, step: int) -> Batch:
        hyper, mix = self.settings.hyper, self.settings.mix
        samples = []
        for place in self.places:
            rng = np.random.default_rng([self.settings.seed, step, place])
            shape = vary(self.corpus.draw(rng), rng)
            scan, truth = simulate(shape, mix, rng), shape.sample(hyper.truth_points, rng)
            samples.append(_sample(scan, truth, rng if rng.random() < hyper.misplaced else None))
        return _stack(samples)


def validation_batches(shapes: list[Shape]) -> list[Batch]:
    """One clean depth image of each shape, the same in every run."""
    rng = np.random.default_rng(0)
    return [
        _stack([_sample(simulate(shape, CLEAN, rng), shape.sample(16384, rng), None)])
        for shape in shapes
    ]


def _sample(
    scan: np.ndarray, truth: np.ndarray, misplacing: np.random.Generator | None
) -> tuple[np.ndarray, ...]:
    mirror = np.array([0, 0, 1, 0], np.float32)
    if misplacing is not None:
        frame = misplace(scan, misplacing)
        scan, truth = frame.to_model(scan), frame.to_model(truth)
        mirror[:] = *frame.axes[:, 2], -frame.origin[2] / frame.size
    return np.resize(scan, (NETWORK_POINTS, 3)), truth, np.array(misplacing is None), mirror


def _stack(samples: list[tuple[np.ndarray, ...]]) -> Batch:
    return Batch(*(torch.from_numpy(np.stack(parts)) for parts in zip(*samples, strict=True)))
