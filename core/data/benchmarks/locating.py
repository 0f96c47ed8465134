"""Telling from its path alone that a single file is a benchmark's scan."""

from pathlib import Path

from skeletail.core.data.benchmarks import mvp, scannet, shapenet
from skeletail.core.data.benchmarks.base import Pair
from skeletail.core.data.benchmarks.kitti import KittiPair
from skeletail.core.data.benchmarks.pcn import PcnPair


def pair_of(path: Path, array: str | None = None, item: int | None = None) -> Pair | None:
    """The pair of one view that has this `partial`, `array` and `item`. It has no category."""
    pair: Pair
    match path.parts:
        case _ if array and item is not None and array.endswith(mvp.SCANS):
            return mvp.pair_of(path, array, item)
        case (*_, shapenet.SHAPES, _) if item in range(shapenet.TEST_VIEWS):
            pair = shapenet.CroppedPair(path.stem, "", path, path, item=item)
        case (*_, "partial", synset, shape, _):
            pair = PcnPair(shape, "", path, path.parents[3] / "complete" / synset / f"{shape}.pcd")
        case (*_, "partial", synset, name) if path.suffix == ".h5" and synset.isdecimal():
            pair = Pair(path.stem, "", path, path.parents[2] / "gt" / synset / name, array="data")
        case (*_, "cars", _):
            pair = KittiPair(path.stem, "", path, None)
        case _ if path.suffix == ".h5" and path.with_name(scannet.INDEX).is_file():
            pair = Pair(path.stem, "", path, None, array="data")
        case _:
            return None
    return pair if all(file.is_file() for file in pair.files) else None
