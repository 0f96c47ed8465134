import gzip
import json
import subprocess
import sys

import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose, assert_array_equal

from skeletail.core import io
from skeletail.core.errors import SkeletailError
from skeletail.core.io import limits


@pytest.mark.parametrize("folder", ["public", "reported"])
def test_files_as_people_save_them(shared, refused, folder):
    folder = shared / "formats" / folder
    for entry in json.loads((folder / "expected.json").read_text("utf-8")):
        if entry.get("error"):
            refused(folder / entry["file"], "cut off")
            continue
        points = io.read(folder / entry["file"]).points
        assert entry["points"] in (None, len(points)), entry["file"]
        bounds, expected = [points.min(0), points.max(0)], [entry["min"], entry["max"]]
        assert_allclose(bounds, expected, rtol=0, atol=entry["tolerance"], err_msg=entry["file"])


def test_importing_loads_no_format_library():
    heavy = "{'torch', 'laspy', 'trimesh', 'h5py', 'pye57', 'scipy', 'PIL'}"
    script = f"import sys, skeletail.core.io; assert not {heavy} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(("zeros", "kept"), [([5], 1), ([5, 6], 0), ([5, 70_000], 0)])
def test_one_point_at_the_origin_counts_but_padding_does_not(tmp_path, rng, zeros, kept):
    points = rng.normal(size=(70_001, 3))
    points[zeros], points[9, 1] = 0, np.nan
    np.save(tmp_path / "a.npy", points)
    cloud = io.read(tmp_path / "a.npy")
    assert_array_equal(cloud.points, np.delete(points, [9, *zeros[kept:]], axis=0))
    assert cloud.dropped == len(points) - len(cloud)


@pytest.mark.parametrize("suffix", [".ply", ".pcd", ".laz", ".npy"])
def test_keep_sees_chunks_and_crops_like_a_mask(tmp_path, rng, suffix):
    path = tmp_path / f"a{suffix}"
    io.write(path, rng.normal(size=(100_000, 3)))
    sizes, whole = [], io.read(path).points
    cropped = io.read(path, keep=lambda points: sizes.append(len(points)) or points[:, 0] > 2)
    assert_array_equal(cropped.points, whole[whole[:, 0] > 2])
    assert max(sizes) <= limits.CHUNK_ROWS


def test_keep_can_cancel_and_can_find_nothing(tmp_path, refused, points):
    def cancel(points):
        raise InterruptedError

    io.write(path := tmp_path / "a.ply", points)
    with pytest.raises(InterruptedError):
        io.read(path, keep=cancel)
    refused(path, "none of its 40 points", keep=lambda points: points[:, 0] > 99)


@pytest.mark.parametrize("suffix", io.WRITE_SUFFIXES)
def test_the_limit_counts_the_points_kept(tmp_path, monkeypatch, refused, points, suffix):
    io.write(path := tmp_path / f"a{suffix}", points)
    monkeypatch.setattr(limits, "MAX_POINTS", 39)
    refused(path, "limit of 39 points")
    assert len(io.read(path, keep=lambda points: points[:, 0] > 0)) < 39


def test_files_that_are_not_scans(tmp_path, saved, refused):
    refused(tmp_path / "missing.ply", "no such file")
    refused(tmp_path, "a folder")
    refused(saved("a.ply", ""), "empty")
    refused(saved("a.docx", "text"), "unknown format")
    refused(saved("a.ply", gzip.compress(b"ply")), "gzip")
    refused(saved("a.ply", "version https://git-lfs.github.com/spec/v1\n"), "Git LFS")


@pytest.mark.parametrize("suffix", io.READ_SUFFIXES)
def test_noise_is_refused_under_any_name(saved, refused, rng, suffix):
    refused(saved(f"a{suffix}", rng.bytes(4000)), "")
    refused(saved(f"a{suffix}", "<html><body>404 Not Found</body></html>\n"), "")


@pytest.mark.parametrize("suffix", [".ply", ".pcd", ".las", ".laz", ".npy"])
def test_a_cut_off_file_is_never_half_read(tmp_path, saved, points, suffix):
    io.write(whole := tmp_path / f"whole{suffix}", points)
    content = whole.read_bytes()
    for length in range(1, len(content), 13):
        try:
            cloud = io.read(saved(f"cut{suffix}", content[:length]))
        except SkeletailError:
            continue
        assert_array_equal(cloud.points, io.read(whole).points)  # only LAZ's index was cut


DAMAGE = [
    b"0",
    b"9",
    b"-",
    b"e",
    b".",
    b" ",
    b"\n",
    b"\\",
    b"\xff",
    b"inf",
    b"1e300",
    b"\1\0\x80\x7f",
]


@pytest.mark.parametrize("suffix", [".ply", ".pcd", ".xyz", ".csv", ".npy", ".stl", ".off", ".obj"])
def test_a_damaged_file_is_read_or_refused_in_silence(
    tmp_path, saved, points, rng, recwarn, suffix
):
    whole = tmp_path / f"whole{suffix}"
    if suffix in io.WRITE_SUFFIXES:
        io.write(whole, points)
    else:
        trimesh.creation.icosahedron().export(whole)
    recwarn.clear()
    for _ in range(60):
        content = bytearray(whole.read_bytes())
        for at, kind in rng.integers([250, len(DAMAGE)], size=(2, 2)):
            content[at : at + len(DAMAGE[kind])] = DAMAGE[kind]
        try:
            assert np.isfinite(io.read(saved(f"a{suffix}", bytes(content))).points).all()
        except SkeletailError as error:
            assert str(error).isprintable()
    assert not recwarn.list


def test_a_miss_marked_by_the_largest_float_is_dropped(tmp_path, points):
    np.save(tmp_path / "a.npy", np.r_[points, [[1, 2, np.finfo("f4").max], [-1e300, 2, 3]]])
    assert_array_equal(io.read(tmp_path / "a.npy").points, points)
