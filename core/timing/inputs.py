"""The scans that timings are taken on."""

from pathlib import Path

import numpy as np

from skeletail.assets import sample_scans
from skeletail.core.io import read


def sample_file() -> Path:
    return next(path for path in sample_scans() if path.stem == "chair")


def scan_of(count: int) -> np.ndarray:
    """[count, 3] the sample, thinned, or filled up with noisy copies of its points."""
    points, rng = read(sample_file()).points, np.random.default_rng(0)
    if count <= len(points):
        return rng.choice(points, count, replace=False)
    noise = 0.003 * np.linalg.norm(np.ptp(points, axis=0))
    return np.resize(points, (count, 3)) + rng.normal(0, noise, (count, 3))
