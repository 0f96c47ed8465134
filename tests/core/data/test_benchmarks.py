import pickle
from itertools import product

import layouts
import numpy as np
import pytest
from layouts import SHAPES, half, whole
from scipy.spatial.distance import cdist

from skeletail import SkeletailError
from skeletail.core.data.benchmarks import is_benchmark, open_benchmark, splits_of


@pytest.mark.parametrize(
    ("build", "layout", "splits", "scans", "points", "categories"),
    [
        (layouts.pcn, "PCN", ["test", "train"], 3, 16384, "chair chair table"),
        (layouts.completion3d, "Completion3D", ["val", "test"], 3, 2048, "chair chair table"),
        (layouts.mvp, "MVP", ["test"], 78, 2048, "chair chair table"),
        (layouts.mvp_multi, "MVP", ["test"], 78, 4096, "chair chair bench"),
        (layouts.shapenet, "ShapeNet-55", ["test", "train"], 72, 8192, "chair chair table"),
        (layouts.kitti, "KITTI", ["test"], 3, 16384, "car car car"),
        (layouts.scannet, "ScanNet", ["test"], 3, 16384, "chair chair table"),
        (layouts.pairs, "pairs", ["test", "train"], 3, 16384, "a1 b2 c3"),
    ],
)
def test_each_layout_is_recognised(build, layout, splits, scans, points, categories, tmp_path):
    folder = build(tmp_path)
    benchmark = open_benchmark(folder)
    assert (benchmark.layout, splits_of(folder), benchmark.points) == (layout, splits, points)
    assert [pair.category for pair in benchmark.pairs] == categories.split()
    assert len({scan.name for scan in benchmark.scans()}) == scans
    last = benchmark.pairs[-1]
    copy = pickle.loads(pickle.dumps(last))
    assert np.array_equal(copy.read_partial().points, last.read_partial().points)
    assert (copy.read_complete() is None) == (layout in ("KITTI", "ScanNet"))


@pytest.mark.parametrize(
    ("build", "inside", "split"),
    [
        (layouts.pcn, "PCN.json", "test"),
        (layouts.pcn, "train", "train"),
        (layouts.completion3d, "test.list", "test"),
        (layouts.mvp, "MVP_Test_CP.h5", "test"),
    ],
)
def test_an_index_or_a_splits_folder_stands_for_its_set(build, inside, split, tmp_path):
    assert open_benchmark(build(tmp_path) / inside) == open_benchmark(tmp_path, split)


def test_other_paths_are_not_benchmarks(tmp_path):
    (tmp_path / "test.txt").write_text("a note")
    assert not any(map(is_benchmark, [tmp_path, tmp_path / "test.txt", tmp_path / "gone"]))


@pytest.mark.parametrize("has_index", [True, False])
def test_pcn_trains_on_every_view_without_its_padding(has_index, tmp_path):
    layouts.pcn(tmp_path)
    if not has_index:
        (tmp_path / "PCN.json").unlink()
    pair = open_benchmark(tmp_path, "train").pairs[2]
    assert (pair.name, pair.category, pair.views) == ("04379243/c3", "table", 8)
    assert np.allclose(pair.read_partial(5).points, half(whole(*SHAPES[2]), 5))
    with pytest.raises(SkeletailError, match="no val split, only test and train"):
        open_benchmark(tmp_path, "val")


@pytest.mark.parametrize("build", [layouts.mvp, layouts.mvp_multi])
def test_each_mvp_scan_belongs_to_its_shape(build, tmp_path):
    scans = open_benchmark(build(tmp_path)).scans()
    for number in (0, 25, 26, 52, 77):
        shape = whole(*SHAPES[number // 26])
        assert np.array_equal(scans[number].read_complete(2048).points, shape)
        assert np.array_equal(scans[number].read_partial().points, half(shape, number % 26)[:256])


def test_shapenet_is_scaled_by_radius_and_cropped_near_each_corner(tmp_path):
    pair = open_benchmark(layouts.shapenet(tmp_path)).pairs[0]
    truth = pair.read_complete().points
    assert truth.mean(0) == pytest.approx([0, 0, 0], abs=1e-9)
    assert np.linalg.norm(truth, axis=1).max() == pytest.approx(1)
    removed = {"simple": 2048, "moderate": 4096, "hard": 6144}
    for view, (level, corner) in enumerate(product(removed, product((1, -1), repeat=3))):
        scan = pair.read_partial(view).points
        assert (pair.view(view).level, len(np.unique(scan, axis=0))) == (level, 2048)
        limit = np.sort(cdist(truth, [corner])[:, 0])[removed[level]]
        assert cdist(scan, [corner]).min() == pytest.approx(limit + 0.005, abs=0.0051)


def test_shapenet_training_crops_are_random_but_repeatable(tmp_path):
    pair = open_benchmark(layouts.shapenet(tmp_path), "train").pairs[0]
    first, again, other = (pair.read_partial(view).points for view in (900, 900, 901))
    assert np.array_equal(first, again) and not np.allclose(first.mean(0), other.mean(0))


def test_a_folder_of_several_shapenet_sets_asks_which(tmp_path):
    layouts.shapenet(tmp_path)
    with pytest.raises(SkeletailError, match="ShapeNet-55, ShapeNet-Unseen21"):
        open_benchmark(tmp_path)
    unseen = open_benchmark(tmp_path / "ShapeNet-Unseen21")
    assert (unseen.layout, len(unseen.pairs)) == ("ShapeNet-Unseen21", 1)


def test_kitti_cars_are_brought_to_length_one_by_their_boxes(tmp_path):
    car = whole("car", "d4")
    centre, length = (car.min(0) + car.max(0)) / 2, np.ptp(car[:, 0])
    for pair in open_benchmark(layouts.kitti(tmp_path)).pairs[:2]:
        assert np.allclose(pair.read_partial().points, (half(car) - centre) / length, atol=1e-5)
        assert pair.given_frame().size == pytest.approx(np.linalg.norm(np.ptp(car, 0)) / length)


def test_a_set_is_canonical_only_if_its_shapes_are_in_the_model_frame(tmp_path):
    assert open_benchmark(layouts.completion3d(tmp_path / "a")).canonical
    assert open_benchmark(tmp_path / "a", "test").canonical
    assert not open_benchmark(layouts.completion3d(tmp_path / "b", scale=1.3)).canonical


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_list_saved_on_windows_reads_the_same(encoding, tmp_path):
    wanted, index = open_benchmark(layouts.completion3d(tmp_path)), tmp_path / "val.list"
    text = index.read_text().replace("/", "\\").replace("\n", " \r\n\r\n")
    index.write_bytes(text.encode(encoding))
    assert open_benchmark(tmp_path) == wanted


@pytest.mark.parametrize(
    ("build", "file"),
    [
        (layouts.pcn, "test/complete/03001627/b2.pcd"),
        (layouts.completion3d, "val/gt/03001627/b2.h5"),
        (layouts.shapenet, "shapenet_pc/03001627-b2.npy"),
        (layouts.kitti, "bboxes/frame_1_car_0.txt"),
        (layouts.pairs, "complete/b2.npy"),
    ],
)
def test_a_missing_file_is_named(build, file, tmp_path):
    folder = build(tmp_path)
    (tmp_path / file).unlink()
    with pytest.raises(SkeletailError, match=file.partition(".")[0]):
        open_benchmark(folder)


def test_mvp_with_the_wrong_number_of_views_is_refused(tmp_path):
    clouds = np.ones((2, 16, 3))
    path = tmp_path / "MVP_Test_CP.h5"
    layouts.save_h5(path, incomplete_pcds=clouds, complete_pcds=clouds, labels=[0, 0])
    with pytest.raises(SkeletailError, match="2 shapes need 26"):
        open_benchmark(tmp_path)
