import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from skeletail import score
from skeletail.core.metrics import fidelity


def test_a_worked_example():
    result = [(1, 0, 0), (1, 0.008, 0), (1, 0, 0.04)]
    truth = [(1, 0, 0), (1, 0.03, 0), (1, 0, 0.045)]
    scores = score(result, truth)
    assert scores.cd_l1 == pytest.approx(0.00666667)
    assert scores.cd_l2 == pytest.approx(0.000199333, rel=1e-5)
    assert scores.f_score == pytest.approx(0.8)


def test_clouds_far_apart_have_an_f_score_of_zero():
    assert score(np.zeros((2, 3)), np.ones((2, 3))).f_score == 0


@given(st.integers(0, 999), st.integers(1, 80), st.integers(1, 80))
def test_chamfer_is_exact_at_survey_coordinates(seed, m, n):
    rng = np.random.default_rng(seed)
    a, b = rng.random((m, 3)), rng.random((n, 3))
    distances = cdist(a, b)
    wanted = (distances.min(0).mean() + distances.min(1).mean()) / 2
    assert score(a + 5e6, b + 5e6).cd_l1 == pytest.approx(wanted, abs=1e-8)


def test_fidelity_is_the_distance_from_the_scan():
    result = np.array([(1, 0, 0), (1, 0.008, 0), (1, 0, 0.04)])
    assert fidelity(np.array([(1, 0, 0.003), (1, 0.012, 0)]), result) == pytest.approx(0.0035)
