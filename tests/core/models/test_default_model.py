"""What the shipped default weights promise, on procedural shapes that no run trains on."""

from dataclasses import replace
from itertools import count, islice

import numpy as np
import pytest

from skeletail import complete, score
from skeletail.core.data.procedural import generate
from skeletail.core.data.scanner import Camera, photograph
from skeletail.core.data.simulate import CLEAN, simulate
from skeletail.core.ops.search import nearest

UNSEEN = 900_000


@pytest.mark.parametrize(
    ("fault", "worst"),
    [("noisy", 10), ("strays", 10), ("lidar", 12), ("holes", 12), ("occluded", 12), ("sparse", 16)],
)
def test_faulty_scans_are_completed(fault, worst, rng):
    scores = []
    for category in ("chair", "car", "lamp", "table", "airplane", "watercraft"):
        shape = generate(category, UNSEEN)
        result = complete(simulate(shape, replace(CLEAN, **{fault: 1}), rng), frame="canonical")
        scores.append(1000 * score(result.points, shape.sample(16384, rng)).cd_l1)
    print(fault, np.mean(scores))
    assert np.mean(scores) < worst


def lopsided(category, rng):
    """Shapes of which a fifth or more is far from its mirror image, with their points."""
    for seed in count(UNSEEN):
        shape = generate(category, seed)
        truth = shape.sample(8192, rng)
        if (nearest(truth[:500] * [1, 1, -1], truth)[0] > 0.05).mean() > 0.2:
            yield shape, truth


@pytest.mark.parametrize("category", ["sofa", "lamp"])
def test_a_lopsided_shape_is_not_mirrored(category, rng):
    ghosts = []
    for shape, truth in islice(lopsided(category, rng), 4):
        scan = photograph(shape, Camera(np.array([0.8, 0.6, 0.2])))
        result = complete(scan, frame="canonical").points
        ghosts.append([(nearest(p, truth)[0] > 0.05).mean() for p in (result, scan * [1, 1, -1])])
    invented, mirrored = np.mean(ghosts, 0)
    print(category, invented, mirrored)
    # Blind mirroring would put half of the points on the mirror image.
    assert invented < 0.3 * mirrored / 2
