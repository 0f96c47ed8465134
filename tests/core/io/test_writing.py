import json

import laspy
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from plyfile import PlyData
from pypcd4 import PointCloud as Pcd

from skeletail.core import io
from skeletail.core.cloud import PointCloud
from skeletail.core.errors import SkeletailError

# Each gives a file's columns by name, without our code.
READERS = {
    ".ply": lambda path: PlyData.read(path)["vertex"],
    ".pcd": lambda path: Pcd.from_path(path).pc_data,
    ".las": laspy.read,
    ".laz": laspy.read,
    ".csv": lambda path: np.genfromtxt(path, delimiter=",", names=True),
    ".xyz": lambda path: np.genfromtxt(path, names="x,y,z,weight"),
    ".npy": lambda path: dict(zip(["x", "y", "z", "weight"], np.load(path).T, strict=True)),
}


@pytest.mark.parametrize("suffix", io.WRITE_SUFFIXES)
@pytest.mark.parametrize(("scale", "shift"), [(1e-4, 0), (1, 0), (1e3, 0), (1, 5_523_100.123)])
def test_other_readers_get_the_same_points(tmp_path, rng, colors, suffix, scale, shift):
    points, weight = rng.normal(size=(40, 3)) * scale + shift, rng.random(40, np.float32)
    path = tmp_path / f"a{suffix}"
    io.write(path, PointCloud(points, colors, {"weight": weight}), columns=["weight"])
    columns = READERS[suffix](path)
    theirs = np.stack([np.asarray(columns[axis]) for axis in "xyz"], axis=1)
    for read in (theirs, io.read(path).points):
        assert_allclose(read, points, rtol=0, atol=min(1e-4, 1e-5 * scale))
    assert_allclose(columns["weight"], weight, rtol=1e-6)


@pytest.mark.parametrize("suffix", [".ply", ".pcd", ".las", ".csv"])
@pytest.mark.parametrize("shift", [0, 5e6])
def test_colors_and_attributes_of_every_type_come_back(tmp_path, points, colors, suffix, shift):
    attributes = {f"a{dtype}": np.arange(40).astype(dtype) for dtype in ("?", "i1", "u8", "f2")}
    attributes = {name.replace("?", "b"): values for name, values in attributes.items()}
    attributes |= {"stamp": np.arange(40) + 2**40, "nx": points[:, 0], "ny": points[:, 1]}
    attributes |= {"nz": points[:, 2]}
    path = tmp_path / f"a{suffix}"
    assert not io.write(path, PointCloud(points + shift, colors, attributes))
    cloud = io.read(path)
    assert_array_equal(cloud.colors, colors)
    for name, values in attributes.items():
        assert_array_equal(cloud.attributes[name], values)


def test_formats_say_what_they_cannot_hold(tmp_path, points, colors):
    cloud = PointCloud(points, colors, {"label": np.array(["a"] * 40, "T"), "w": points[:, 0]})
    assert io.write(tmp_path / "a.npy", cloud) == ["colours", "label", "w"]
    assert np.load(tmp_path / "a.npy").shape == (40, 3)
    assert io.write(tmp_path / "a.xyz", cloud) == ["label", "w"]
    assert io.write(tmp_path / "a.ply", cloud) == ["label"]


def test_names_and_notes_cannot_break_a_header(tmp_path, points):
    provenance = {"model": "é\nend_header\nDATA ascii"}
    cloud = PointCloud(points, attributes={"a b\nend": points[:, 0], "x": points[:, 1]})
    for suffix in (".ply", ".pcd", ".las"):
        io.write(path := tmp_path / f"a{suffix}", cloud, provenance=provenance)
        assert_allclose(READERS[suffix](path)["a_b_end"], points[:, 0])
        assert_allclose(io.read(path).points, points, atol=1e-5)
    (comment,) = PlyData.read(tmp_path / "a.ply").comments
    assert json.loads(comment.removeprefix("skeletail ")) == provenance


def test_a_failed_write_leaves_the_old_file(tmp_path, points):
    io.write(path := tmp_path / "a.las", points)
    before, cloud = path.read_bytes(), io.read(path)
    far = PointCloud(cloud.points + 1e9, las_header=cloud.las_header)
    for bad, cause in [(far, "LAS scale"), (points[:, :2], "shape"), (points * np.nan, "finite")]:
        with pytest.raises(SkeletailError, match=cause):
            io.write(path, bad)
    with pytest.raises(SkeletailError, match="cannot write"):
        io.write(tmp_path / "a.e57", points)
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_bytes() == before


@pytest.mark.filterwarnings(
    "error::pytest.PytestUnraisableExceptionWarning", "error::ResourceWarning"
)
@pytest.mark.parametrize("suffix", [*io.WRITE_SUFFIXES, ".stl", ".obj"])
def test_a_full_disk_is_reported_and_leaves_the_old_file(tmp_path, rng, suffix):
    resource = pytest.importorskip("resource")
    path, points = tmp_path / f"a{suffix}", rng.normal(size=(3000, 3))
    mesh = () if suffix in io.WRITE_SUFFIXES else (np.arange(3000).reshape(-1, 3),)
    write = io.write_mesh if mesh else io.write
    write(path, points, *mesh)
    before, limits = path.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    for room in (0, len(before) // 2, len(before) - 1):
        with pytest.raises(SkeletailError, match="cannot be written"):
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
            try:
                write(path, points, *mesh)
            finally:
                resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], before)
