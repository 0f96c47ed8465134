"""Partial scans of a shape, with the faults that real ones have."""

from dataclasses import dataclass, replace

import numpy as np

from skeletail.core.data.scanner import Camera, photograph
from skeletail.core.data.shape import Shape
from skeletail.core.limits import MIN_POINTS, NETWORK_POINTS


@dataclass(frozen=True)
class ScanMix:
    """The share of training scans with each trait. The rest are one clean depth image.

    Attributes:
        lidar: a few level rings in place of the image.
        holes: the whole surface with one region cut out, in place of the image.
        second_view: two images joined.
        occluded: part of the scan hidden.
        noisy: sensor noise, up to 0.8% of the diagonal.
        strays: up to 2% of the points scattered through the box.
        sparse: only 16 to 256 points kept.
    """

    lidar: float = 0.04
    holes: float = 0.04
    second_view: float = 0.04
    occluded: float = 0.06
    noisy: float = 0.2
    strays: float = 0.06
    sparse: float = 0.14

    def __post_init__(self) -> None:
        for name, share in vars(self).items():
            if share > 1:
                raise ValueError(f"{name} is a share of the scans, from 0 to 1")


CLEAN = ScanMix(0, 0, 0, 0, 0, 0, 0)


def vary(shape: Shape, rng: np.random.Generator) -> Shape:
    """The shape stretched along each axis, and mirrored half of the time."""
    stretch = np.exp(rng.normal(0, 0.11, 3)) * [1, 1, rng.choice([-1, 1])]
    return shape.mapped(lambda points: points * stretch.astype(np.float32)).normalised()


def simulate(shape: Shape, mix: ScanMix, rng: np.random.Generator) -> np.ndarray:
    """[n, 3] float32 points of a shape in the model frame, 16 to 2,048 of them, shuffled."""
    kind = rng.random()
    if shape.scan is not None:
        points = shape.scan
    elif kind < mix.holes:
        points = _cut(shape.sample(2 * NETWORK_POINTS, rng), rng.uniform(0.1, 0.75), rng)
    elif kind < mix.holes + mix.lidar:
        pitch = rng.uniform(0.004, 0.012), rng.uniform(0.02, 0.06)
        points = photograph(shape, Camera(3 * _direction(rng, 0, 0.4), pitch))
    else:
        points = _depth_image(shape, rng)
        if rng.random() < mix.second_view:
            points = np.concatenate([points, _depth_image(shape, rng)])
    if len(points) < 3 * MIN_POINTS:  # a sheet seen edge-on
        points = _cut(shape.sample(NETWORK_POINTS, rng), 0.5, rng)
    if rng.random() < mix.occluded:
        points = _cut(points, rng.uniform(0.1, 0.45), rng)

    count = NETWORK_POINTS
    if rng.random() < mix.sparse:
        count = round(MIN_POINTS * 16 ** max(rng.uniform(-0.5, 1), 0))
    points = points[rng.permutation(len(points))[:count]]
    if rng.random() < mix.noisy:
        points += rng.normal(0, 0.008 * rng.random() ** 2, points.shape)
    if rng.random() < mix.strays:
        strays = int(0.02 * rng.random() * len(points))
        reach = np.abs(shape.vertices).max(0) + 0.03
        points[rng.integers(len(points), size=strays)] = rng.uniform(-reach, reach, (strays, 3))
    return points


def _direction(rng: np.random.Generator, lowest: float = -1, highest: float = 1) -> np.ndarray:
    """A random [3] unit vector whose y lies between the bounds."""
    y, heading = rng.uniform(lowest, highest), rng.uniform(0, 2 * np.pi)
    level = np.sqrt(1 - y * y)
    return np.array([level * np.cos(heading), y, level * np.sin(heading)])


def _depth_image(shape: Shape, rng: np.random.Generator) -> np.ndarray:
    # Benchmarks look from anywhere; people mostly look from a little above.
    direction = _direction(rng) if rng.random() < 0.75 else _direction(rng, 0.1, 0.8)
    distance = 1.0 if rng.random() < 0.6 else rng.uniform(0.8, 2.5)
    pitch = rng.uniform(0.009, 0.014)
    camera = Camera(distance * direction, (pitch, pitch), rng.uniform(0, np.pi))
    points = photograph(shape, camera)
    if len(points) < 500 and len(shape.faces):
        pitch *= max(np.sqrt(len(points) / 800), 0.3)
        points = photograph(shape, replace(camera, pitch=(pitch, pitch)))
    return points


def _cut(points: np.ndarray, share: float, rng: np.random.Generator) -> np.ndarray:
    """Without the `share` of points nearest to a random spot on or outside the surface."""
    spot = points[rng.integers(len(points))] if rng.random() < 0.5 else _direction(rng)
    return points[np.square(points - spot).sum(1).argsort()[int(share * len(points)) :]]
