"""Small data sets in each benchmark's exact layout."""

import json
from functools import cache

import h5py
import numpy as np

from skeletail import write
from skeletail.core.data.procedural import generate

SYNSETS = {"car": "02958343", "chair": "03001627", "table": "04379243"}
# Unbalanced, so that means by category and by scan differ.
SHAPES = [("chair", "a1"), ("chair", "b2"), ("table", "c3")]


@cache
def whole(category, name, points=2048):
    """In the model frame."""
    shape = generate(category, 900_000 + int(name, 16))
    return shape.sample(points, np.random.default_rng(0)).astype(np.float32)


def half(shape, view=0):
    """The half that faces one way, in random order."""
    towards = np.array([np.cos(view), 0.5, np.sin(view)])
    return shape[shape @ towards > np.median(shape @ towards)]


def save_h5(path, **arrays):
    path.parent.mkdir(parents=True, exist_ok=True)
    with h5py.File(path, "w") as file:
        file.update(arrays)


def pcn(root):
    index = {}
    for category, name in SHAPES:
        synset, shape = SYNSETS[category], whole(category, name)
        entry = {"taxonomy_id": synset, "taxonomy_name": category}
        entry = index.setdefault(synset, entry | {"train": [], "val": [], "test": []})
        for split, views in (("train", 8), ("test", 1)):
            entry[split].append(name)
            write(root / split / "complete" / synset / f"{name}.pcd", shape)
            for view in range(views):
                padded = np.r_[half(shape, view), np.zeros((99, 3))]
                write(root / split / "partial" / synset / name / f"{view:02d}.pcd", padded)
    (root / "PCN.json").write_text(json.dumps(list(index.values())))
    return root


def completion3d(root, scale=1):
    for category, name in SHAPES:
        file, shape = f"{SYNSETS[category]}/{name}.h5", scale * whole(category, name)
        save_h5(root / "val/partial" / file, data=np.resize(half(shape), (2048, 3)))
        save_h5(root / "val/gt" / file, data=shape)
    save_h5(root / "test/partial/all/0000.h5", data=np.resize(half(shape), (2048, 3)))
    (root / "val.list").write_text("".join(f"{SYNSETS[kind]}/{name}\n" for kind, name in SHAPES))
    (root / "test.list").write_text("all/0000\n")
    return root


def _mvp_arrays(shapes, labels):
    scans = [
        np.resize(half(whole(*shape), view), (256, 3)) for shape in shapes for view in range(26)
    ]
    return {"incomplete_pcds": np.array(scans), "labels": np.repeat(labels, 26)}


def mvp(root):
    truths = np.array([whole(*shape) for shape in SHAPES])
    save_h5(root / "MVP_Test_CP.h5", complete_pcds=truths, **_mvp_arrays(SHAPES, [3, 3, 6]))
    return root


def mvp_multi(root):
    novel = {f"novel_{key}": it for key, it in _mvp_arrays(SHAPES[2:], [9]).items()}
    save_h5(root / "mvp_test_input.h5", **_mvp_arrays(SHAPES[:2], [3, 3]), **novel)
    for points in (2048, 4096):
        truths = np.array([whole(*shape, points) for shape in SHAPES])
        path = root / f"mvp_test_gt_{points}pts.h5"
        save_h5(path, complete_pcds=truths[:2], novel_complete_pcds=truths[2:])
    return root


def shapenet(root):
    """Returns ShapeNet-55's folder. The shapes are stored off centre and at another scale."""
    names = [f"{SYNSETS[category]}-{name}.npy" for category, name in SHAPES]
    (root / "shapenet_pc").mkdir(parents=True)
    for name, shape in zip(names, SHAPES, strict=True):
        np.save(root / "shapenet_pc" / name, 3 * whole(*shape, 8192) + [1, 2, 3])
    lists = {"55/train": names, "55/test": names, "Unseen21/test": names[2:]}
    for name, listed in lists.items():
        path = root / f"ShapeNet-{name}.txt"
        path.parent.mkdir(exist_ok=True)
        path.write_text("\n".join(listed))
    return root / "ShapeNet-55"


def kitti(root):
    """Cars 4 m long, with z up, turned and far from the sensor. The last has too few points."""
    names = []
    for number, (heading, kept) in enumerate([(0.7, None), (-2.5, None), (1.0, 5)]):
        car = whole("car", "d4")
        cos, sin = np.cos(heading), np.sin(heading)
        # Rows: where the model's front, up and side go. As the benchmark does, it mirrors.
        axes = np.array([[cos, sin, 0], [0, 0, 1], [-sin, cos, 0]]) * 4 / np.ptp(car[:, 0])
        (back, low, left), (front, high, right) = car.min(0), car.max(0)
        plan = [(back, right), (back, left), (front, left), (front, right)]
        corners = np.array([(x, y, z) for y in (low, high) for x, z in plan])
        names.append(f"frame_{number}_car_0")
        write(root / "cars" / f"{names[-1]}.pcd", half(car)[:kept] @ axes + [20, -7, -1])
        (root / "bboxes").mkdir(exist_ok=True)
        np.savetxt(root / "bboxes" / f"{names[-1]}.txt", corners @ axes + [20, -7, -1])
    entry = {"taxonomy_id": SYNSETS["car"], "taxonomy_name": "car", "train": [], "test": names}
    (root / "KITTI.json").write_text(json.dumps([entry]))
    return root


def scannet(root):
    for category, name in SHAPES:
        folder = root / f"scannet_{category}s"
        save_h5(folder / f"scene_{name}.h5", data=half(whole(category, name)))
        with (folder / "data_list.txt").open("a") as index:
            index.write(f"scene_{name}\n")
    return root


def pairs(root):
    """In millimetres, with z up, and in mixed formats."""
    for category, name in SHAPES:
        shape = whole(category, name)
        write(root / "partial" / f"{name}.ply", 900 * np.roll(half(shape), 1, axis=1) + 5000)
        write(root / "complete" / f"{name}.npy", 900 * np.roll(shape, 1, axis=1) + 5000)
    return root


EVERY = [pcn, completion3d, mvp, mvp_multi, shapenet, kitti, scannet, pairs]
