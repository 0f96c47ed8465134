"""The public API takes points however they are held, and names what it cannot take."""

import subprocess
import sys

import numpy as np
import pytest
import torch

import skeletail
from skeletail import PointCloud, SkeletailError, complete, read, score, write

HOLDERS = {
    "cloud": PointCloud,
    "list": np.ndarray.tolist,
    "integers": lambda points: points.astype(np.int16),
    "by columns": np.asfortranarray,
    "tensor with a gradient": lambda points: torch.tensor(points, requires_grad=True),
    "bfloat16": lambda points: torch.tensor(points, dtype=torch.bfloat16),
}
WRONG = ["scan.ply", None, [[1, 2, 3], [4, 5]], np.zeros((3, 99)), np.ones((99, 3), complex), []]


@pytest.fixture
def points(rng):
    """Whole numbers, which every holder keeps exactly."""
    return rng.integers(-100, 100, (99, 3)).astype(np.float64)


@pytest.mark.parametrize("hold", HOLDERS.values(), ids=HOLDERS)
def test_every_holder_of_points_gives_the_same(hold, points, tmp_path):
    results = [complete(each, "pcn", up="z").points for each in (points, hold(points))]
    np.testing.assert_array_equal(*results)
    assert score(hold(points), points + np.array([0.25, 0, 0])).cd_l1 == 0.25
    write(tmp_path / "out.npy", hold(points))
    np.testing.assert_array_equal(read(tmp_path / "out.npy").points, points)


@pytest.mark.parametrize("wrong", WRONG, ids=lambda wrong: type(wrong).__name__)
def test_what_is_not_points_is_refused(wrong, points, tmp_path):
    for call in (complete, lambda it: score(points, it), lambda it: write(tmp_path / "a.ply", it)):
        with pytest.raises(SkeletailError, match=r"\[N, 3\]"):
            call(wrong)
    assert not any(tmp_path.iterdir())


def test_missing_values_are_never_scored(points):
    with pytest.raises(SkeletailError, match="NaN"):
        score(points, np.vstack([points, [np.nan, 0, 0]]))


@pytest.mark.parametrize("options", [{"points": 4096.5}, {"seed": -1}, {"points": "many"}])
def test_options_of_the_wrong_kind_are_refused(options, points):
    with pytest.raises(SkeletailError, match="whole numbers"):
        complete(points, **options)


def test_every_name_loads_without_qt_or_vtk():
    code = "from skeletail import *; import sys; print({'PyQt6', 'vtkmodules'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b"set()"
    assert "complete" in dir(skeletail)
