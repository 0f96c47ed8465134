"""Reads a workspace file, of this version or any earlier one."""

import base64
import json
import os
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from skeletail.core.errors import SkeletailError
from skeletail.core.experiment import Cut, Experiment
from skeletail.core.frame import Floor, Frame
from skeletail.core.io import MAX_POINTS, Intrinsics
from skeletail.core.io.faults import naming
from skeletail.core.scene import Box
from skeletail.viewer.state.archive import FORMAT, FORMAT_VERSION, Archive
from skeletail.viewer.state.bookmark import Bookmark, Edits
from skeletail.viewer.state.brush import MAX_CUTS
from skeletail.viewer.state.camera import Camera
from skeletail.viewer.state.comparison import (
    MAX_DISTANCE,
    MAX_IMPORTS,
    MAX_MODELS,
    Coloring,
    Comparison,
    Contender,
    Model,
    Show,
)
from skeletail.viewer.state.document import Each, Options
from skeletail.viewer.state.pose import POSE_LIMITS, UP_CHOICES, Pose
from skeletail.viewer.state.selection import MAX_SPOTS, Position, Selection
from skeletail.viewer.state.sources import Companions, Source
from skeletail.viewer.state.viewpoint import Viewpoint

# Takes the places where a file may be, likeliest first; gives where it is, or None to leave it out.
Locate = Callable[[list[Path]], Path | None]
# No scan is near this size, and squares of much larger numbers overflow.
_LARGEST = 1e30
_DAMAGE = (ValueError, LookupError, TypeError, AttributeError, OverflowError, zlib.error)


def read_archive(path: Path, locate: Locate) -> Archive:
    with naming(path):
        try:
            saved = json.loads(path.read_bytes())
            if not isinstance(saved, dict) or saved.get("format") != FORMAT:
                raise SkeletailError("is not a Skeletail workspace")
            if saved["version"] > FORMAT_VERSION:
                raise SkeletailError("was written by a newer Skeletail; upgrade to open it")
            return _Reader(path.parent, locate).archive(saved)
        except _DAMAGE as error:
            raise SkeletailError("is cut off or damaged, or is not a workspace") from error


class _Reader:
    """Checks every value, so that a damaged file fails here and not in a pane."""

    def __init__(self, folder: Path, locate: Locate) -> None:
        self._folder, self._locate = folder, locate

    def archive(self, saved: dict[str, Any]) -> Archive:
        sources = [self._source(scan["source"]) for scan in saved["scans"]]
        scans = {
            source: (self._companions(scan), self._bookmark(scan) if "camera" in scan else None)
            for source, scan in zip(sources, saved["scans"], strict=True)
            if source
        }
        current = sources[saved["current"]] or next(iter(scans), None)
        model = self._model(saved["model"]) or Options().model
        options = Options(model, _whole(saved["points"], 1, MAX_POINTS))
        comparison, coloring = self._comparison(saved["comparison"]), _coloring(saved["coloring"])
        return Archive(scans, current, options, comparison, coloring)

    def _comparison(self, saved: dict[str, Any]) -> Comparison:
        models = dict.fromkeys(filter(None, map(self._model, saved["models"])))
        exceptions: dict[Contender, Show] = {}
        for one, show in saved["exceptions"]:
            is_cloud = isinstance(one, dict) and "is_cloud" in one
            if contender := self._source(one) if is_cloud else self._model(one):
                exceptions[contender] = Show[show]
        shows = Show[saved["show"]], exceptions, Show[saved["alone"]]
        return Comparison(bool(saved["is_on"]), tuple(models)[:MAX_MODELS], *shows)

    def _companions(self, saved: dict[str, Any]) -> Companions:
        imports = dict.fromkeys(filter(None, map(self._source, saved["imports"])))
        reference = self._source(saved["reference"]) if saved["reference"] else None
        return Companions(reference, tuple(imports)[:MAX_IMPORTS])

    def _bookmark(self, saved: dict[str, Any]) -> Bookmark:
        edits, viewpoint = saved.get("edits"), None
        if edits and (view := edits.get("viewpoint")):
            shape = self._source(view["shape"])
            viewpoint = Viewpoint(shape, _position(view["eye"])) if shape else None
            edits = viewpoint and edits
        selection = _selection(saved["selection"]) if saved["selection"] else None
        return Bookmark(
            _camera(saved["camera"]), selection, _edits(edits, viewpoint) if edits else None
        )

    def _path(self, saved: dict[str, Any]) -> Path | None:
        nearby = Path(os.path.normpath(self._folder / saved["relative"]))
        return self._locate([nearby, Path(saved["path"])])

    def _model(self, saved: Any) -> Model | None:
        return saved if isinstance(saved, str) else self._path(saved)

    def _source(self, saved: dict[str, Any]) -> Source | None:
        readers: dict[str, Callable[[Any], Any]] = {
            "intrinsics": lambda values: Intrinsics(*map(float, values)),
            "depth_scale": float,
            "columns": lambda names: tuple(map(str, names)),
            "array": str,
            "item": int,
        }
        told = {name: read(saved[name]) for name, read in readers.items() if name in saved}
        path = self._path(saved)
        return Source(path, **told) if path else None


def _camera(saved: dict[str, Any]) -> Camera:
    up, front = _directions([saved["up"], saved["front"]], 2)
    angles = _array([saved["azimuth"], saved["elevation"]], 2).tolist()
    return Camera(_array(saved["target"], 3), _positive(saved["distance"]), up, front, *angles)


def _selection(saved: Any) -> Selection:
    if isinstance(saved, list):  # version 1 has one spot
        return Selection((_position(saved),))
    _require(0 < len(saved["spots"]) <= MAX_SPOTS)
    return Selection(tuple(map(_position, saved["spots"])), bool(saved["is_key"]))


def _edits(saved: dict[str, Any], viewpoint: Viewpoint | None) -> Edits:
    count = _whole(saved["count"], 1, MAX_POINTS)
    bits = zlib.decompressobj().decompress(base64.b64decode(saved["kept"]), count // 8 + 1)
    kept = np.unpackbits(np.frombuffer(bits, np.uint8))[:count].astype(bool).reshape(count)
    floor, pose, each = saved["floor"], saved["pose"], saved["each"]
    return Edits(
        int(saved["checksum"]),
        kept,
        Floor(_array(floor["point"], 3), _directions([floor["up"]], 1)[0]) if floor else None,
        UP_CHOICES[UP_CHOICES.index(saved["up"])],
        _pose(pose) if pose else None,
        _each(each) if each else None,
        bool(saved["is_one_object"]),
        viewpoint,
        _experiment(saved["experiment"]) if "experiment" in saved else Experiment(),
    )


def _experiment(saved: dict[str, Any]) -> Experiment:
    _require(len(saved["cuts"]) <= MAX_CUTS)
    return Experiment(
        None if saved["points"] is None else _whole(saved["points"], 1, MAX_POINTS),
        float(saved["noise"]),
        tuple(Cut(_position(centre), _positive(radius)) for centre, radius in saved["cuts"]),
        _whole(saved["seed"], 0, 2**32),
    )


def _pose(saved: dict[str, Any]) -> Pose:
    found = tuple(
        Frame(_directions(frame["axes"], 3), _array(frame["origin"], 3), _positive(frame["size"]))
        for frame in saved["found"]
    )
    changes = {name: _whole(saved[name], *limits) for name, limits in POSE_LIMITS.items()}
    return Pose(found, _whole(saved["choice"], 0, len(found) - 1), **changes)


def _each(saved: dict[str, Any]) -> Each:
    boxes = tuple(
        Box(
            _array(box["origin"], 3),
            _array(box["axes"], 3, 3),
            _array(box["lengths"], 3),
            bool(box["posed"]),
        )
        for box in saved["boxes"]
    )
    return Each(None if saved["label"] is None else str(saved["label"]), boxes)


def _coloring(saved: dict[str, Any]) -> Coloring:
    head = None if saved["head"] is None else _whole(saved["head"], 0, 1023)
    ranges = _range(saved["attention"], 1.0), _range(saved["distance"], MAX_DISTANCE)
    return Coloring(*ranges, str(saved["layer"]), head, bool(saved.get("all_heads")))


def _array(values: Any, *shape: int) -> np.ndarray:
    array = np.array(values, float).reshape(shape)
    _require(bool((np.abs(array) < _LARGEST).all()))
    return array


def _position(values: Any) -> Position:
    return tuple(_array(values, 3).tolist())


def _directions(values: Any, count: int) -> np.ndarray:
    """[count, 3] unit vectors at right angles."""
    rows = _array(values, count, 3)
    _require(np.allclose(rows @ rows.T, np.eye(count), atol=1e-3))
    return rows


def _positive(value: Any) -> float:
    _require(1 / _LARGEST < float(value) < _LARGEST)
    return float(value)


def _whole(value: Any, least: int, most: int) -> int:
    _require(least <= int(value) <= most)
    return int(value)


def _range(values: Any, most: float) -> tuple[float, float]:
    low, high = _array(values, 2).tolist()
    _require(0 <= low < high <= most)
    return low, high


def _require(holds: bool) -> None:
    if not holds:
        raise ValueError("a value is out of range")
