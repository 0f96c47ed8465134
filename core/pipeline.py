"""Completing a scan: the one path that window, commands and evaluation call."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from numbers import Integral
from pathlib import Path
from typing import Any, Literal

import numpy as np
import torch

from skeletail.core.cloud import PointCloud, as_points
from skeletail.core.completion import Completion
from skeletail.core.errors import SkeletailError
from skeletail.core.frame import Floor, Frame
from skeletail.core.layers.attention import Recorder
from skeletail.core.limits import DEFAULT_POINTS, MIN_POINTS, check_points, check_scan
from skeletail.core.models.base import Completer
from skeletail.core.models.catalog import DEFAULT_MODEL
from skeletail.core.models.weights import Model, load_model
from skeletail.core.placement.axes import direction
from skeletail.core.placement.fit import doubts
from skeletail.core.placement.found import FoundFrame
from skeletail.core.placement.sample import representative
from skeletail.core.placement.search import place

Direction = str | Sequence[float] | np.ndarray
# In the model frame. Squared distances beyond it overflow.
_FARTHEST = 1e15


def complete(
    scan: PointCloud | np.ndarray | torch.Tensor,
    model: str | Path | None = None,
    *,
    points: int = DEFAULT_POINTS,
    frame: Literal["auto", "canonical"] | str | Frame = "auto",
    up: Direction | None = None,
    floor: Floor | None = None,
    device: str = "auto",
    seed: int = 0,
    progress: Callable[[str], None] | None = None,
) -> Completion:
    """Complete a partial scan of one object, in the scan's own coordinates and units.

    Args:
        scan: a cloud from `read`, or [N, 3] points.
        model: a shipped model's name, a weight file or a run folder.
        points: in the result.
        frame: "auto" finds the object's centre, size and pose; "canonical" says that the scan is
            in the model frame. Pass one completion's `frame` to give another model the same;
            a model with another placer still finds its own.
        up: "z", "-y" or a vector. It narrows the search for the frame.
        floor: gives up, and nothing is invented below it.
        progress: called with each step's name before it runs; raise from it to cancel.
    """
    scan = scan if isinstance(scan, PointCloud) else _as_cloud(scan)
    check_scan(scan)
    name = scan.source or "the scan"
    if not isinstance(frame, Frame) and frame not in ("auto", "canonical"):
        raise SkeletailError(f"frame must be auto or canonical, not {frame!r}")
    if not (isinstance(points, Integral) and isinstance(seed, Integral) and seed >= 0):
        raise SkeletailError("points and seed must be whole numbers from 0 up")
    upward = direction(up) if up is not None else floor.up if floor else None
    timings: dict[str, float] = {}

    @contextmanager
    def step(title: str) -> Iterator[None]:
        if progress is not None:
            progress(title)
        start = time.perf_counter()
        yield
        timings[title] = time.perf_counter() - start

    with step("load"):
        loaded = load_model(model or DEFAULT_MODEL, device)
        network = _completer(loaded, points)
    with step("place"):
        sample = scan.points[representative(scan.points, np.random.default_rng(seed))]
        if len(sample) < MIN_POINTS:
            raise SkeletailError(
                f"{name}: has {len(sample)} distinct points; {MIN_POINTS} are needed"
            )
        placer = loaded.sha256 if loaded.placer else ""
        if isinstance(frame, FoundFrame) and frame.placer != placer:
            frame = "auto"
        if frame == "auto":
            best, *others = place(sample, upward, loaded.placer)
            frames = [FoundFrame(best.axes, best.origin, best.size, placer), *others]
        else:
            frames = [frame if isinstance(frame, Frame) else Frame()]
        with np.errstate(all="ignore"):
            seen = frames[0].to_model(sample)
        too_far = SkeletailError(f"{name}: is far outside the model's frame")
        if not np.abs(seen).max() < _FARTHEST:
            raise too_far
    with step("complete"), torch.inference_mode():
        recorder, batch = Recorder(), torch.from_numpy(seen[None]).to(loaded.device)
        outputs = network(batch, points, exact=frame == "canonical", recorder=recorder)
        local = {key: stage[0].cpu().numpy() for key, stage in outputs.items()}
        if not np.isfinite(local["result"]).all():
            raise too_far
        stages = {key: _above(floor, frames[0].to_scan(stage)) for key, stage in local.items()}
        warnings = doubts(seen, local["result"], canonical=frame == "canonical")

    options = {
        "points": points,
        "frame": "given" if isinstance(frame, Frame) else str(frame),
        "up": None if upward is None else upward.round(6).tolist(),
        "seed": seed,
    }
    return Completion(
        scan=scan,
        stages=stages,
        measured=np.zeros(points, bool),
        frame=frames[0],
        other_frames=tuple(frames[1:]),
        floor=floor,
        attention=recorder.traces,
        warnings=loaded.warnings + warnings,
        timings=timings,
        device=str(loaded.device),
        provenance={"model": loaded.info.name, "weights_sha256": loaded.sha256, **options},
    )


def _as_cloud(points: Any) -> PointCloud:
    array = as_points(points, "a scan")
    return PointCloud(array[np.isfinite(array).all(1)])


def _completer(model: Model, points: int) -> Completer:
    if not isinstance(model.network, Completer):
        raise SkeletailError(f"{model.info.path}: holds a {model.info.architecture}, not a model")
    check_points(model.info.name, *model.network.point_range, points)
    return model.network


def _above(floor: Floor | None, points: np.ndarray) -> np.ndarray:
    """The points, with any below the floor lifted onto it."""
    if floor is None:
        return points
    return points - np.minimum(floor.height(points), 0)[:, None] * floor.up
