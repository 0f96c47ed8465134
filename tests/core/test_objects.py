import numpy as np
import pytest
from scenes import FLOOR, car_park, kitti_corners, lone_scan, on_floor, overlap, room_corner
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from skeletail.core.cloud import PointCloud
from skeletail.core.data.procedural import generate
from skeletail.core.errors import SkeletailError
from skeletail.core.frame import Floor
from skeletail.core.objects import complete_each
from skeletail.core.pipeline import complete
from skeletail.core.scene import Box, find_ground, in_cluster_of

POINTS = 2048


def chamfer(points, truth):
    """CD-L1 x 1000, over the truth's size."""
    there, back = KDTree(truth).query(points)[0], KDTree(points).query(truth)[0]
    return (
        500
        * (there.mean() + back.mean())
        / (2 * np.linalg.norm(truth - truth.mean(0), axis=1).max())
    )


@pytest.fixture(scope="module")
def two_chairs():
    return on_floor([generate("chair", 3), generate("chair", 4)])


def test_twenty_cars_on_sloping_ground_give_twenty_cars_in_place():
    scene = car_park().moved(Rotation.identity(), shift=(500_000, 4_100_000, 300))
    result = complete_each(PointCloud(scene.points), points=POINTS)
    assert result.ids == tuple(range(1, 21))

    truths = [scene.truth(number) for number in range(20)]
    centres = KDTree([truth.mean(0) for truth in truths])
    offsets, cars = centres.query([one.points.mean(0) for one in result.completions])
    assert sorted(cars) == list(range(20))
    pairs = list(zip(result.completions, cars, strict=True))
    # A scan's own centre lies towards the sensor; each result's must be much nearer the car's.
    seen = [np.linalg.norm(one.scan.points.mean(0) - truths[car].mean(0)) for one, car in pairs]
    assert (offsets < 0.6 * np.array(seen)).all()
    before = np.mean([chamfer(one.scan.points, truths[car]) for one, car in pairs])
    assert np.mean([chamfer(one.points, truths[car]) for one, car in pairs]) < 0.8 * before
    assert all(one.floor.height(one.points).min() > -1e-6 for one in result.completions)


def test_a_chair_in_a_corner_takes_three_actions():
    scene = room_corner(0)
    ground = find_ground(scene.points)
    kept = ground.clear(scene.points)
    kept[kept] = in_cluster_of(scene.points[kept], scene.points[scene.labels == 0][0], ground.floor)
    chair = scene.points[kept]
    result = complete(chair, floor=ground.under(chair))
    assert overlap(kept, scene.labels == 0) > 0.98
    truth = scene.truth(0, len(result.points))
    assert chamfer(result.points, truth) < 15
    assert KDTree(result.points).query(truth)[0].mean() < KDTree(chair).query(truth)[0].mean()


def test_labels_are_ids_and_what_is_no_object_is_listed(two_chairs):
    labels = np.where(two_chairs.labels == FLOOR, 0, 7 + two_chairs.labels)
    labels[np.flatnonzero(labels == 8)[:5]] = 40
    scan = PointCloud(two_chairs.points, attributes={"instance": labels.astype(np.float32)})
    result = complete_each(scan, label="instance", points=POINTS)
    assert result.ids == (7, 8)
    assert [set(one.scan.attributes["instance"]) for one in result.completions] == [{7}, {8}]
    assert list(map(str, result.skipped)) == [
        "skipped instance 0: it is floor, wall or stray points",
        "skipped instance 40: it has 5 points; 16 are needed",
    ]


def test_a_label_shared_by_several_objects_is_not_completed_as_one(two_chairs):
    kinds = np.where(two_chairs.labels == FLOOR, "floor", "chair")
    with pytest.raises(SkeletailError, match="kind chair: it holds 2 objects"):
        complete_each(PointCloud(two_chairs.points, attributes={"kind": kinds}), label="kind")


def test_an_object_of_a_few_repeated_points_does_not_stop_the_rest():
    chair = lone_scan("chair", 0)
    points = np.r_[chair, np.repeat(chair[:3], 10, axis=0)]
    scan = PointCloud(points, attributes={"id": np.repeat([1, 2], [len(chair), 30])})
    result = complete_each(scan, label="id", points=POINTS, floor=Floor(-np.ones(3), np.eye(3)[1]))
    assert (result.ids, result.skipped[0].reason) == (
        (1,),
        "it has 3 distinct points; 16 are needed",
    )


def test_an_unknown_label_names_the_attributes(two_chairs):
    scan = PointCloud(two_chairs.points, attributes={"kind": two_chairs.labels})
    with pytest.raises(SkeletailError, match="no attribute 'id'; it has kind"):
        complete_each(scan, label="id")


def test_a_box_gives_its_object_a_frame_and_an_empty_one_is_skipped():
    scene = car_park()
    car = scene.objects[8].vertices
    width, length, height = np.ptp(car, axis=0)
    centre = (car.min(0) + car.max(0)) / 2
    boxes = [
        Box.from_corners(kitti_corners(spot, length, width, height, 90))
        for spot in (centre + 100, centre)
    ]
    result = complete_each(PointCloud(scene.points), boxes=boxes, points=POINTS)
    assert result.ids == (2,)
    assert [skipped.id for skipped in result.skipped] == [1]
    assert np.allclose(result.completions[0].frame.origin, centre)
    assert len(result.completions[0].scan) == pytest.approx((scene.labels == 8).sum(), rel=0.03)


def test_raising_from_progress_cancels(two_chairs):
    def progress(step):
        if step == "object 2 of 2":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        complete_each(PointCloud(two_chairs.points), points=POINTS, progress=progress)
