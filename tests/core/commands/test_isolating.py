import subprocess
import sys

import numpy as np
import pytest
from scenes import FLOOR, car_park, degrees_between, kitti_corners, lone_scan, on_floor

from skeletail.core.cloud import PointCloud
from skeletail.core.commands.isolating import Isolation
from skeletail.core.data.procedural import generate
from skeletail.core.errors import SkeletailError
from skeletail.core.io import read, write


def saved(scene, path):
    write(path, PointCloud(scene.points, attributes={"truth": scene.labels.astype(np.int32)}))
    return path


def kinds(found):
    """The labels that make up more than a trace of what is left."""
    labels, counts = np.unique(found.scan.attributes["truth"], return_counts=True)
    return labels[counts > 0.01 * counts.sum()].tolist()


@pytest.fixture(scope="module")
def room():
    return on_floor([generate("sofa", 0), generate("chair", 3)])


@pytest.fixture(scope="module")
def room_file(room, tmp_path_factory):
    return saved(room, tmp_path_factory.mktemp("scenes") / "room.ply")


@pytest.fixture
def lone_file(tmp_path):
    np.save(tmp_path / "lone.npy", np.r_[lone_scan("table", 0), [[3, 3, 3]]])
    return tmp_path / "lone.npy"


def test_a_lone_object_passes_untouched_unless_strays_are_to_go(lone_file):
    found = Isolation().apply(read, lone_file)
    assert np.array_equal(found.scan.points, np.load(lone_file))
    assert found.floor is None
    assert Isolation(remove_strays=True).apply(read, lone_file).scan.points.max() < 1


def test_the_guard_names_file_cause_and_options_on_one_line(room_file):
    with pytest.raises(SkeletailError) as caught:
        Isolation(each=False).apply(read, room_file)
    (line,) = str(caught.value).splitlines()
    for words in ("room.ply", "a floor and 2 objects", "--remove-floor", "--each", "--as-object"):
        assert words in line


def test_the_guard_still_stops_what_is_left_after_the_floor(room_file):
    with pytest.raises(SkeletailError, match="with 2 objects: add --keep 1") as caught:
        Isolation(remove_floor=True).apply(read, room_file)
    assert "--each" not in str(caught.value)


def test_the_guard_can_be_overridden(room, room_file):
    assert len(Isolation(as_object=True).apply(read, room_file).scan) == len(room.points)


def test_a_cluster_is_kept_by_number_or_by_spot_and_stands_on_its_floor(room, room_file):
    smaller = np.bincount(room.labels[room.labels != FLOOR]).argmin()
    spot = ",".join(map(str, room.points[room.labels == smaller][0]))
    for keep in ("2", spot):
        found = Isolation(keep=keep).apply(read, room_file)
        assert kinds(found) == [smaller]
        assert degrees_between(found.floor.up, room.up) < 1
    with pytest.raises(SkeletailError, match="no cluster 9"):
        Isolation(keep="9").apply(read, room_file)


def test_a_crop_keeps_what_lies_between_its_corners(room, room_file):
    found = Isolation(crop="0, 9, 9, -9, -9, 0", as_object=True).apply(read, room_file)
    assert np.allclose(found.scan.points, room.points[room.points[:, 0] <= 0])


def test_a_box_takes_its_car_off_the_ground_and_gives_its_frame(tmp_path):
    scene = car_park()
    centre = scene.objects[8].vertices.mean(0)
    np.savetxt(tmp_path / "box.txt", kitti_corners(centre, 5.5, 3, 2.4, 90))
    found = Isolation(box_files=[tmp_path / "box.txt"]).apply(
        read, saved(scene, tmp_path / "a.ply")
    )
    assert kinds(found) == [8]
    assert np.allclose(found.frame.origin, centre)
    assert degrees_between(found.floor.up, scene.up) < 10


def test_several_boxes_need_each(tmp_path):
    np.savetxt(tmp_path / "box.txt", kitti_corners(9, 4, 2, 1, 0))
    with pytest.raises(SkeletailError, match="2 boxes: give one, or add --each"):
        Isolation(box_files=[tmp_path / "box.txt"] * 2, each=False)


def test_a_floor_that_is_not_there_is_an_error(room_file, room):
    with pytest.raises(SkeletailError, match=r"room\.ply: has no floor across --up x"):
        Isolation(remove_floor=True, up="x").apply(read, room_file)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"crop": "1,2,3"}, "--crop 1,2,3"),
        ({"crop": "0,0,0,1,1,nan"}, "--crop"),
        ({"keep": "0"}, "--keep 0"),
        ({"keep": "biggest"}, "--keep biggest"),
        ({"keep": "1", "each": True}, "--each.*--keep"),
        ({"as_object": True, "each": True}, "--each.*--as-object"),
        ({"label": "id"}, "--label.*--each"),
    ],
)
def test_a_mistake_in_the_options_raises_before_any_scan_is_read(given, cause):
    with pytest.raises(SkeletailError, match=cause):
        Isolation(**given)


def test_importing_the_options_loads_no_numerical_library():
    script = (
        "import sys, skeletail.core.commands.isolating;"
        "sys.exit(bool({'numpy', 'scipy', 'torch'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
