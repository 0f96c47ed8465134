import laspy
import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st
from plyfile import PlyData
from scipy.spatial.distance import cdist

from skeletail import Cut, Experiment, PointCloud, SkeletailError, complete, read, virtual_scan
from skeletail.assets import sample_scans
from skeletail.core.export import export

POINTS = np.random.default_rng(0).uniform(0, 100, (3000, 3)) + 5e6
CLOUD = PointCloud(POINTS, attributes={"row": np.arange(len(POINTS))})
CUTS = tuple(Cut(tuple(POINTS[row]), radius) for row, radius in enumerate((20.0, 30.0, 30.0)))


@given(st.integers(16, 4000), st.integers(0, 3), st.integers(0, 99))
def test_cuts_and_thinning_leave_measured_points_and_fewer_among_more(count, cuts, seed):
    outside = (cdist(POINTS, POINTS[:cuts]) > [cut.radius for cut in CUTS[:cuts]]).all(1)
    few, more = (Experiment(n, 0, CUTS[:cuts], seed).apply(CLOUD) for n in (count, count + 50))
    rows = few.attributes["row"]
    assert len(few) == min(count, outside.sum()) and outside[rows].all()
    assert np.array_equal(few.points, POINTS[rows]) and "invented" not in few.attributes
    assert set(rows) <= set(more.attributes["row"])


def test_noise_has_the_spread_asked_for_and_stays_with_each_point():
    noisy, thinned = Experiment(noise=0.02).apply(CLOUD), Experiment(100, 0.02).apply(CLOUD)
    shifts = noisy.points - POINTS
    assert shifts.std() == pytest.approx(0.02 * 100 * 3**0.5, rel=0.03)
    assert noisy.attributes["scan_distance"] == pytest.approx(np.linalg.norm(shifts, axis=1))
    assert np.array_equal(thinned.points, noisy.points[thinned.attributes["row"]])


def test_an_experiment_must_leave_enough():
    for fields in ({"points": 15}, {"noise": np.nan}, {"cuts": (Cut(tuple(POINTS[0]), 999),)}):
        with pytest.raises(SkeletailError):
            Experiment(**fields).apply(CLOUD)


@pytest.mark.parametrize("as_mesh", [True, False])
def test_a_virtual_scan_sees_the_near_side_of_a_ball(as_mesh):
    ball, centre, way = (
        trimesh.creation.icosphere(4),
        np.array([5e6, 20, 3]),
        np.array([0.6, 0, 0.8]),
    )
    faces = ball.faces if as_mesh else None
    seen = (
        virtual_scan(50 * ball.vertices + centre, centre + 200 * way, faces).points - centre
    ) / 50
    assert np.linalg.norm(seen, axis=1) == pytest.approx(1, abs=0.01)
    # From four radii away, the horizon is a quarter of a radius before the centre.
    assert 0.15 < (seen @ way).min() < 0.45 and (seen @ way).max() > 0.99


def test_changed_points_are_never_exported_as_measured(tmp_path):
    scan = read(sample_scans()[0]).select(slice(None, None, 8))
    for changed in (Experiment(noise=0.005).apply(scan), virtual_scan(scan.points, (2, 2, 2))):
        done = complete(changed, points=2048)
        for merge in (True, False):
            for name in ("a.ply", "a.csv", "a.pcd"):
                export(done, tmp_path / name, merge=merge)
                assert read(tmp_path / name).attributes["invented"].all()
            export(done, tmp_path / "a.las", merge=merge)
            assert np.all(laspy.read(tmp_path / "a.las").synthetic)
        export(done, tmp_path / "surface.ply", mesh=True)
        assert PlyData.read(tmp_path / "surface.ply")["vertex"]["invented"].all()
        assert "cannot hold the flag" in export(done, tmp_path / "a.npy", merge=True)[0]
