"""Opening what a person names as a data set, and turning its shapes to the model frame."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import numpy as np

from skeletail.core.data.archives import is_packed, packed_source
from skeletail.core.data.benchmarks import is_benchmark, open_benchmark, splits_of
from skeletail.core.data.credits import uncredited
from skeletail.core.data.folders import SHAPES_IN_MEMORY, ShapeFile, list_shapes, skipped
from skeletail.core.data.pairs import PairedShape, pairs_fingerprint
from skeletail.core.data.source import FEWEST_TO_SPLIT, Entry, Source, held_out, spread
from skeletail.core.errors import SkeletailError
from skeletail.core.placement.standing import CLEAR_EVIDENCE, evidence_for_z, heading, upright

# Called with the files read and their total. What it raises cancels the reading.
Reading = Callable[[int, int], None]
Stored = TypeVar("Stored", ShapeFile, PairedShape)

_VOTERS_ON_UP, _VOTERS_ON_HEADING = 16, 8
_SURFACE_POINTS = 8192
# Where the shapes themselves leave it open: glTF prescribes y, and STL is made for printers.
_FORMAT_EVIDENCE = {".glb": -1.0, ".stl": 0.5}


def open_source(
    path: Path,
    up: str = "auto",
    reading: Reading = lambda done, total: None,
    *,
    checked: int = SHAPES_IN_MEMORY,
) -> Source:
    """A benchmark or a set of shapes, split for training and validation."""
    if is_benchmark(path):
        return _benchmark(path, up)
    source = open_shapes(path, up, reading, checked=checked)
    return source if is_packed(path) else _split(source, source.training)


def open_shapes(
    path: Path, up: str, reading: Reading, *, checked: int = SHAPES_IN_MEMORY
) -> Source:
    """Whole shapes, all as `training`. Of `checked` files or fewer, the bad ones are found now."""
    if not path.exists():
        raise SkeletailError(f"{path}: no such file or folder")
    if is_packed(path):
        return packed_source(path)
    listing = list_shapes(path)
    files, warnings = listing.files, listing.warnings
    if len(files) <= checked:
        files = _readable(files, warnings, reading)
    if not files:
        cause = warnings[0] if warnings else "give OBJ, STL, PLY, GLB, OFF or point cloud files"
        raise SkeletailError(f"{path}: holds no usable shapes ({cause})")
    source = Source([], None, uncredited(path), listing.fingerprint(), [], warnings)
    return replace(source, training=_stood(files, up, source))


def _readable(files: list[ShapeFile], warnings: list[str], reading: Reading) -> list[ShapeFile]:
    good = []
    for done, file in enumerate(files):
        reading(done, len(files))
        try:
            file.as_saved()
            good.append(file)
        except SkeletailError as error:
            warnings.append(skipped(error))
    return good


def _benchmark(path: Path, up: str) -> Source:
    splits = splits_of(path)
    if "train" not in splits:
        raise SkeletailError(f"{path}: has no train split, and its test split is for scoring only")
    benchmark = open_benchmark(path, "train")
    held = open_benchmark(path, "val").pairs if "val" in splits else []
    shapes = [PairedShape(pair) for pair in (*benchmark.pairs, *held)]
    source = Source([], None, uncredited(path), pairs_fingerprint([*benchmark.pairs, *held]))
    if not benchmark.canonical:
        shapes = _stood(shapes, "y" if benchmark.normalised and up == "auto" else up, source)
    return _split(source, shapes, len(held))


def _split(source: Source, shapes: Sequence[Entry], given: int = 0) -> Source:
    """The last `given` shapes are the set's own validation split."""
    training, validation = (shapes[:-given], shapes[-given:]) if given else held_out(shapes)
    if given or len(shapes) >= FEWEST_TO_SPLIT:
        source.notes.insert(
            0, f"{len(training):,} shapes to train on, {len(validation):,} held out"
        )
    else:
        source.warnings.append(
            f"with fewer than {FEWEST_TO_SPLIT} shapes none is held out, so validation will flatter"
        )
    return replace(source, training=training, validation=validation)


def _stood(shapes: list[Stored], up: str, source: Source) -> list[Stored]:
    """Files of one format are taken to share their up, and within a category their heading."""
    formats: dict[str, list[Stored]] = defaultdict(list)
    for shape in shapes:
        formats[shape.path.suffix.lower()].append(shape)
    turns: dict[Stored, np.ndarray] = {}
    for suffix, members in formats.items():
        level = upright(_find_up(members, suffix, source) if up == "auto" else up)
        for group in _headed_alike(members):
            clouds = [points @ level.T for points, _ in _surfaces(group, _VOTERS_ON_HEADING)]
            turns |= dict.fromkeys(group, heading(clouds) @ level if clouds else level)
    return [replace(shape, turn=turns[shape].astype(np.float32)) for shape in shapes]


def _headed_alike(shapes: list[Stored]) -> list[list[Stored]]:
    """By category, with those too small for a vote of their own taken together."""
    groups: dict[str, list[Stored]] = defaultdict(list)
    for shape in shapes:
        groups[shape.category].append(shape)
    rest = [shape for group in groups.values() if len(group) < FEWEST_TO_SPLIT for shape in group]
    return [group for group in groups.values() if len(group) >= FEWEST_TO_SPLIT] + [rest]


def _find_up(shapes: list[Stored], suffix: str, source: Source) -> str:
    votes = [evidence_for_z(*surface) for surface in _surfaces(shapes, _VOTERS_ON_UP)]
    evidence = np.mean(votes or 0) + _FORMAT_EVIDENCE.get(suffix, 0)
    up, other = "zy" if evidence > 0 else "yz"
    found = f"the {suffix[1:].upper()} files seem to have {up} up"
    if abs(evidence) < CLEAR_EVIDENCE:
        source.warnings.append(f"{found}, but it is not clear; if it is {other}, use --up {other}")
    else:
        source.notes.append(found[0].upper() + found[1:])
    return up


def _surfaces(shapes: list[Stored], count: int) -> list[tuple[np.ndarray, np.ndarray]]:
    """Points of a few of the shapes, each with its file's origin."""
    rng, found = np.random.default_rng(0), []
    for entry in spread(shapes, count):
        try:
            shape, origin = entry.as_saved()
        except SkeletailError:
            continue  # it is named when it is drawn
        points = _SURFACE_POINTS if len(shape.faces) else min(_SURFACE_POINTS, len(shape.vertices))
        found.append((shape.sample(points, rng), origin))
    return found
