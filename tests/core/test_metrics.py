from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from layouts import whole
from scipy.spatial.distance import cdist

from skeletail import score
from skeletail.core.evaluation import mmd
from skeletail.core.evaluation.mmd import References
from skeletail.core.metrics import Gaps, emd, fidelity

RESULT = np.array([(1, 0, 0), (1, 0.008, 0), (1, 0, 0.04)])
TRUTH = np.array([(1, 0, 0), (1, 0.03, 0), (1, 0, 0.045)])
SCAN = np.array([(1, 0, 0.003), (1, 0.012, 0)])


def test_the_worked_examples():
    scores = score(RESULT.tolist(), TRUTH.tolist())
    assert scores.cd_l1 == pytest.approx(0.00666667)
    assert scores.cd_l2 == pytest.approx(0.000199333, rel=1e-5)
    assert scores.f_score == pytest.approx(0.8)
    assert emd(RESULT, TRUTH) == pytest.approx(0.009)
    assert Gaps(RESULT, TRUTH).dcd() == pytest.approx(0.24401, abs=1e-5)
    assert fidelity(SCAN, RESULT) == pytest.approx(0.0035)
    assert fidelity(SCAN, RESULT, squared=True) == pytest.approx(0.0000125)
    assert fidelity(np.r_[SCAN, [(0, 0, 0)]], RESULT) == pytest.approx(0.335667, rel=1e-5)
    references = References([TRUTH, RESULT + np.array([0.009, 0, 0])])
    assert references.mmd(RESULT) == pytest.approx(0.00666667, rel=1e-4)
    assert references.mmd(RESULT, squared=True) == pytest.approx(0.000162, rel=1e-4)


def test_clouds_far_apart_have_an_f_score_of_zero():
    assert score(np.zeros((2, 3)), np.ones((2, 3))).f_score == 0


@given(st.integers(0, 999), st.integers(1, 80), st.integers(1, 80))
def test_chamfer_is_exact_at_survey_coordinates(seed, m, n):
    rng = np.random.default_rng(seed)
    a, b = rng.random((m, 3)), rng.random((n, 3))
    distances = cdist(a, b)
    wanted = (distances.min(0).mean() + distances.min(1).mean()) / 2
    assert score(a + 5e6, b + 5e6).cd_l1 == pytest.approx(wanted, abs=1e-8)


@given(st.integers(0, 999), st.integers(1, 6))
def test_emd_is_the_best_of_all_matchings(seed, count):
    a, b = np.random.default_rng(seed).random((2, count, 3))
    means = [np.linalg.norm(a - b[[*order]], axis=1).mean() for order in permutations(range(count))]
    assert emd(a, b) == pytest.approx(min(means))


def test_emd_on_a_subsample_finds_a_shift_between_clouds_of_unequal_size(rng):
    a, b = rng.random((5000, 3)), rng.random((40, 3)) + np.array([10, 0, 0])
    assert emd(a, b, points=128) == pytest.approx(10, abs=0.15)


def test_dcd_allows_for_unequal_sizes(rng):
    truth = 10 * rng.random((50, 3))
    even = np.tile(truth, (4, 1))
    assert Gaps(truth, truth).dcd() == 0
    # The result's side is 0 with an even spread; the truth's has 50 of 200 points matched.
    assert Gaps(even, truth).dcd() == pytest.approx((0 + 0.75) / 2)


@given(st.integers(0, 999), st.sampled_from([1, 30, 700]), st.booleans())
def test_mmd_is_exact(seed, count, squared):
    rng = np.random.default_rng(seed)
    like = rng.normal(size=(count, 3)) * [1, 0.5, 0.01]
    shapes = [
        (like * rng.uniform(0.9, 1.1, 3) + rng.normal(0, 0.02, 3)).astype(np.float32)[: size + 1]
        for size in rng.integers(count // 2, count + 1, 12)
    ]
    power, share = (2, 1) if squared else (1, 0.5)
    each = (cdist(like, shape) ** power for shape in shapes)
    wanted = min(share * (it.min(0).mean() + it.min(1).mean()) for it in each)
    assert References(shapes).mmd(like, squared=squared) == pytest.approx(wanted)


def test_mmd_measures_few_of_its_references(monkeypatch):
    shapes = [whole(kind, f"{n:x}", 2048) for kind in ("chair", "table") for n in range(15)]
    measured = []
    monkeypatch.setattr(mmd, "score", lambda *pair: measured.append(1) or score(*pair))
    result = whole("chair", "ff")
    assert References(shapes).mmd(result) == min(score(result, it).cd_l1 for it in shapes)
    assert len(measured) <= 3
