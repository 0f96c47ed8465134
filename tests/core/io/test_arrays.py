"""NPY, NPZ, HDF5, lidar BIN and depth images."""

import h5py
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

from skeletail.core import io

CAMERA = (50.0, 60.0, 15.5, 11.5)


@pytest.fixture
def npy(tmp_path):
    def save(array):
        np.save(tmp_path / "a.npy", array)
        return tmp_path / "a.npy"

    return save


@pytest.fixture(params=[".npz", ".h5"])
def archive(request, tmp_path):
    def save(**arrays):
        path = tmp_path / f"a{request.param}"
        if request.param == ".npz":
            np.savez_compressed(path, **arrays)
        else:
            with h5py.File(path, "w") as file:
                for name, array in arrays.items():
                    file.create_dataset(name, data=array, compression="gzip")
        return path

    return save


def test_shapes_of_array(npy, points, colors):
    records = np.rec.fromarrays(points.T, names="X,Y,Z")
    for array in (
        points.T,
        points[None],
        points.T[None],
        points[:, None],
        points.astype(">f8"),
        np.asfortranarray(points),
        np.hstack([points, colors]).T,
        points.reshape(5, 8, 3),
        records,
        records.reshape(5, 8),
    ):
        assert_array_equal(io.read(npy(array)).points, points)
    assert_array_equal(io.read(npy(np.hstack([points, colors / 255]))).colors, colors)


def test_a_grid_loses_even_one_empty_pixel(npy, points):
    points[7] = 0
    assert len(io.read(npy(points.reshape(5, 8, 3)))) == 39


def test_a_wide_picture_is_one_cloud_and_a_batch_is_not(npy, refused, rng):
    rows, columns = np.mgrid[1:21, :1280]
    assert len(io.read(npy(np.dstack([columns, rows, np.sin(columns)])))) == 20 * 1280
    batch = rng.normal(size=(3, 2048, 3))
    refused(npy(batch), "batch of 3 clouds")
    assert_array_equal(io.read(npy(batch), item=2).points, batch[2])
    refused(npy(batch), "no item 3", item=3)


def test_arrays_that_are_not_points(npy, refused, points):
    for array in (points[:, :2], points.ravel(), points.astype(complex), np.array(3.0)):
        refused(npy(array), "not [n, 3]")
    refused(npy(np.array([{"points": 1}])), "pickled")


def test_the_points_are_found_among_other_arrays(archive, points, colors):
    cloud = io.read(archive(scan=points, rgb=colors, label=np.arange(40), pose=np.eye(4)))
    assert_array_equal(cloud.points, points)
    assert_array_equal(cloud.colors, colors)
    assert list(cloud.attributes) == ["label"]
    assert_array_equal(io.read(archive(**dict(zip("xyz", points.T, strict=True)))).points, points)


def test_several_clouds_need_a_name(archive, refused, points):
    path = archive(first=points, second=points + 1)
    refused(path, "first, second")
    assert_array_equal(io.read(path, array="second").points, points + 1)


def test_hdf5_that_lacks_its_data_or_its_filter(tmp_path, refused):
    with h5py.File(path := tmp_path / "a.h5", "w") as file:
        file.create_dataset("points", (10**11, 3), "f4", chunks=True)
    refused(path, "cut off")
    with h5py.File(path, "w") as file:
        file.create_dataset("points", (9, 3), "f4", compression=32015, allow_unknown_filter=True)
    refused(path, "compressed with")


def test_lidar_rows_of_four_and_five(saved, refused, rng):
    xyz = (rng.normal(size=(2000, 3)) * [20, 20, 1]).astype("f4")
    kitti = np.c_[xyz, rng.random(2000)].astype("f4")
    nuscenes = np.c_[xyz, rng.integers(256, size=2000), np.arange(2000) % 32].astype("f4")
    for name, table in [("a.bin", kitti), ("a.bin", nuscenes), ("a.pcd.bin", nuscenes)]:
        assert_array_equal(io.read(saved(name, table.tobytes())).points, xyz)
        refused(saved(name, table.tobytes()[:-4]), "cut off")
    for table in (xyz, abs(xyz)):
        refused(path := saved("a.bin", table.tobytes()), "--columns")
        assert_array_equal(io.read(path, columns="xyz").points, table)


def test_depth_images_project_back_onto_their_pixels(tmp_path, npy, rng):
    depth = rng.integers(500, 4000, (24, 32)).astype(np.uint16)
    depth[:3], depth[9, 9] = 0, 65535
    Image.fromarray(depth).save(tmp_path / "a.png")
    metres = np.where(depth == 65535, np.nan, depth / 1000)
    for path, scale in [(tmp_path / "a.png", 1000), (npy(metres), None)]:
        x, y, z = io.read(path, intrinsics=CAMERA, depth_scale=scale).points.T
        rows, columns = np.nonzero(metres > 0)
        assert_allclose([50 * x / z + 15.5, 60 * y / z + 11.5], [columns, rows], atol=1e-9)
        assert_allclose(z, metres[rows, columns])


def test_a_depth_image_asks_for_its_camera(tmp_path, saved, npy, refused):
    depth = np.full((24, 32), 900, np.uint16)
    Image.fromarray(depth).save(path := tmp_path / "a.png")
    assert isinstance(refused(path, "--intrinsics"), io.CameraNeededError)
    assert isinstance(refused(npy(depth), "--depth-scale", intrinsics=CAMERA), io.CameraNeededError)
    refused(path, "give 1000", intrinsics=CAMERA, depth_scale=0.001)
    refused(path, "outside the 32 x 24 image", intrinsics=(50, 50, 320, 240), depth_scale=1)
    refused(saved("cut.png", path.read_bytes()[:-20]), "cut off", intrinsics=CAMERA, depth_scale=1)
    Image.new("RGB", (32, 24)).save(path)
    assert not isinstance(refused(path, "not a 16-bit depth image"), io.CameraNeededError)
