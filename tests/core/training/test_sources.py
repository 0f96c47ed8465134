import shutil

import layouts
import numpy as np
import pytest
import trimesh
from own_shapes import CAD_AXES, save_meshes

from skeletail import SkeletailError, write
from skeletail.core.data import folders
from skeletail.core.data.benchmarks import open_benchmark, splits_of
from skeletail.core.data.corpus import Corpus
from skeletail.core.data.procedural import generate
from skeletail.core.data.shape import Shape
from skeletail.core.data.simplify import MOST_FACES, simplified
from skeletail.core.data.source import held_out
from skeletail.core.metrics import score
from skeletail.core.training.batches import Batches
from skeletail.core.training.plan import plan
from skeletail.core.training.sources import open_source

# For the layouts that are built without one.
TRAIN_SPLITS = {"val": "train", "val.list": "train.list", "MVP_Test_CP.h5": "MVP_Train_CP.h5"}


def shapes_of(source, rng):
    return {entry.name: entry.load(rng) for entry in (*source.training, *source.validation)}


def stands_like(shape, wanted, rng):
    """Upright, with the same mirror plane. Either end may be the front."""
    found, wanted = shape.sample(4096, rng), wanted.sample(4096, rng)
    return min(score(found * [end, 1, end], wanted).cd_l1 for end in (1, -1)) < 0.012


def test_meshes_of_any_units_and_either_up_come_to_the_model_frame(tmp_path, rng):
    chairs = save_meshes(tmp_path / "chairs" / "old", "chair", 5)
    cars = save_meshes(tmp_path / "cars", "car", 5, ".obj", np.eye(3), size=0.04)
    wanted = {f"chairs/old/{name}": shape for name, shape in chairs.items()}
    wanted |= {f"cars/{name}": shape for name, shape in cars.items()}
    source = open_source(tmp_path)
    found = shapes_of(source, rng)
    assert found.keys() == wanted.keys()
    assert {shape.category for shape in found.values()} == {"chairs", "cars"}
    assert all(stands_like(found[name], wanted[name], rng) for name in wanted)
    assert "STL files seem to have z up" in " ".join(source.notes + source.warnings)


def test_clouds_serve_as_shapes_and_up_can_be_given(tmp_path, rng):
    chair = generate("chair", 0)
    write(tmp_path / "hanging.xyz", chair.sample(3000, rng) @ CAD_AXES * [1, -1, -1])
    source = open_source(tmp_path, "-z")
    assert stands_like(source.training[0].load(rng), chair, rng)
    assert "none is held out" in source.warnings[0]


def test_bad_files_are_named_and_skipped_and_side_files_ignored(tmp_path, rng):
    good = save_meshes(tmp_path, count=5)
    (tmp_path / "cut.stl").write_bytes((tmp_path / "chair 0.stl").read_bytes()[:999])
    (tmp_path / "line.obj").write_text("v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n")
    (tmp_path / "few.xyz").write_text("0 0 1\n1 0 0\n0 1 0\n")
    for name in ("part.step", "README.txt", "wood.png", "chair 0.blend", "._chair 0.stl"):
        (tmp_path / name).write_text("words")
    save_meshes(tmp_path / "test", count=1)
    source = open_source(tmp_path, "z")
    assert shapes_of(source, rng).keys() == good.keys()
    named = {warning.split(": ")[0].removeprefix("skipped ") for warning in source.warnings}
    bad = ("cut.stl", "line.obj", "few.xyz", "part.step", "test")
    assert named == {str(tmp_path / name) for name in bad}


def test_a_folder_with_nothing_usable_is_refused_with_the_cause(tmp_path):
    (tmp_path / "part.step").write_text("ISO-10303-21;")
    with pytest.raises(SkeletailError, match=r"no usable shapes.*part\.step.*export it as"):
        open_source(tmp_path)
    with pytest.raises(SkeletailError, match="no such file or folder"):
        open_source(tmp_path / "typo")


def test_a_large_folder_is_read_as_it_is_drawn(tmp_path, rng, monkeypatch):
    save_meshes(tmp_path, "table", 1)
    for number in range(99):
        shutil.copy(tmp_path / "table 0.stl", tmp_path / f"copy {number}.stl")
    read, real = [], folders.read_mesh
    monkeypatch.setattr(folders, "read_mesh", lambda path: read.append(path) or real(path))
    source = open_source(tmp_path, "z", checked=50)
    assert len(read) <= 8
    broken = next(file.path for file in source.training if file.path not in read)
    broken.write_text("junk")
    corpus = Corpus(source, 0, 0)
    drawn = {corpus.draw(rng).name for _ in range(900)}
    assert drawn == {file.name for file in source.training} - {broken.name}
    assert all(str(broken) in warning for warning in corpus.warnings) and corpus.warnings


def test_a_tenth_is_held_out_from_each_category_whatever_the_order():
    shapes = [Shape(str(number), kind, None, None) for number, kind in enumerate("aaabb" * 10)]
    training, validation = held_out(shapes)
    assert sorted(shape.category for shape in validation) == list("aaabb")
    assert len(training) == 45 and not set(training) & set(validation)
    assert held_out(shapes[::-1])[1] == validation


def test_the_fingerprint_follows_the_shapes_and_not_their_place(tmp_path):
    save_meshes(tmp_path / "here", count=1)
    shutil.copytree(tmp_path / "here", tmp_path / "there", copy_function=shutil.copy)
    save_meshes(tmp_path / "other", count=1, size=901)
    here, there, other = (
        open_source(tmp_path / name, "z").fingerprint for name in ("here", "there", "other")
    )
    assert here == there != other


def test_a_dense_mesh_is_simplified_but_keeps_its_surface(rng):
    ball = trimesh.creation.icosphere(6, 0.28)
    shape = simplified(Shape("ball", "ball", np.float32(ball.vertices), ball.faces))
    assert MOST_FACES / 3 < len(shape.faces) <= MOST_FACES < len(ball.faces)
    assert np.linalg.norm(shape.sample(4096, rng), axis=1) == pytest.approx(0.28, abs=0.001)
    assert trimesh.Trimesh(shape.vertices, shape.faces).area == pytest.approx(ball.area, rel=0.03)


@pytest.mark.parametrize(
    "build", [layouts.pcn, layouts.completion3d, layouts.mvp, layouts.shapenet, layouts.pairs]
)
def test_a_benchmark_trains_on_its_own_scans_of_its_train_split(build, tmp_path):
    folder = build(tmp_path) or tmp_path
    for scored, trained in TRAIN_SPLITS.items():
        if (folder / scored).exists() and not (folder / trained).exists():
            copy = shutil.copytree if (folder / scored).is_dir() else shutil.copy
            copy(folder / scored, folder / trained)
    source = open_source(folder)
    allowed = [split for split in splits_of(folder) if split != "test"]
    pairs = [pair for split in allowed for pair in open_benchmark(folder, split).pairs]
    assert {entry.pair for entry in (*source.training, *source.validation)} == set(pairs)

    faultless = dict.fromkeys(("noisy", "strays", "sparse", "occluded", "misplaced"), 0)
    batch = Batches(Corpus(source, 0, 0), plan(folder, values=faultless), range(2))[0]
    for scan, truth in zip(batch.scans.numpy(), batch.truth.numpy(), strict=True):
        assert np.linalg.norm(np.ptp(truth, axis=0)) == pytest.approx(1, abs=0.01)
        assert np.abs(scan[:50, None] - truth).sum(2).min(1).max() < 1e-5


@pytest.mark.parametrize("build", [layouts.kitti, layouts.scannet])
def test_a_set_with_only_a_test_split_is_not_trained_on(build, tmp_path):
    with pytest.raises(SkeletailError, match="no train split"):
        open_source(build(tmp_path) or tmp_path)
