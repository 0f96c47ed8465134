"""Training batches, simulated on demand. Each depends on the run's seed and its step alone."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import Dataset

from skeletail.core.data.corpus import Corpus
from skeletail.core.data.shape import Shape
from skeletail.core.data.simulate import CLEAN, simulate, vary
from skeletail.core.frame import Frame
from skeletail.core.limits import NETWORK_POINTS
from skeletail.core.models.placer import Placer
from skeletail.core.placement.search import misplace
from skeletail.core.training.settings import Settings


class Batch(NamedTuple):
    """
    Attributes:
        scans: [B, 2048, 3]; a shorter scan repeats its points.
        truth: [B, T, 3] in random order.
        exact: [B] whether the sample is in its true frame.
        mirror: [B, 4] the true mirror plane, as (n, d) with n·p = d on it.
        unplaced: [B, 2048, 3] the scans in their true frames, for a placer to learn from.
    """

    scans: Tensor
    truth: Tensor
    exact: Tensor
    mirror: Tensor
    unplaced: Tensor

    def to(self, device: torch.device) -> "Batch":
        return Batch(*(part.to(device) for part in self))

    def in_true_frame(self) -> "Batch":
        """For the placer's recipe, which reads the scans alone."""
        return self._replace(scans=self.unplaced)


class Batches(Dataset[Batch]):
    """The samples of each step's batch that fall to this process, which are those in `places`.

    Misplaced samples have the errors of `placer`, or else of the shipped one.
    """

    def __init__(
        self, corpus: Corpus, settings: Settings, places: range, placer: Placer | None = None
    ) -> None:
        self.corpus, self.settings, self.places, self.placer = corpus, settings, places, placer

    def __getitem__(self, step: int) -> Batch:
        hyper, mix = self.settings.hyper, self.settings.mix
        samples = []
        for place in self.places:
            rng = np.random.default_rng([self.settings.seed, step, place])
            shape = vary(self.corpus.draw(rng), rng)
            scan, truth = simulate(shape, mix, rng), shape.sample(hyper.truth_points, rng)
            frame = misplace(scan, rng, self.placer) if rng.random() < hyper.misplaced else None
            samples.append(_sample(scan, truth, frame))
        return _stack(samples)


def validation_batches(shapes: list[Shape]) -> list[Batch]:
    """One clean depth image of each shape, the same in every run."""
    rng = np.random.default_rng(0)
    return [
        _stack([_sample(simulate(shape, CLEAN, rng), shape.sample(16384, rng), None)])
        for shape in shapes
    ]


def _sample(scan: np.ndarray, truth: np.ndarray, frame: Frame | None) -> tuple[np.ndarray, ...]:
    mirror, unplaced = np.array([0, 0, 1, 0], np.float32), np.resize(scan, (NETWORK_POINTS, 3))
    if frame is not None:
        scan, truth = frame.to_model(scan), frame.to_model(truth)
        mirror[:] = *frame.axes[:, 2], -frame.origin[2] / frame.size
    return np.resize(scan, (NETWORK_POINTS, 3)), truth, np.array(frame is None), mirror, unplaced


def _stack(samples: list[tuple[np.ndarray, ...]]) -> Batch:
    return Batch(*(torch.from_numpy(np.stack(parts)) for parts in zip(*samples, strict=True)))
