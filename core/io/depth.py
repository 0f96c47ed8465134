"""Depth images, projected into the camera's frame: x right, y down and z ahead."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from skeletail.core.cloud import PointCloud
from skeletail.core.errors import SkeletailError
from skeletail.core.io.options import CameraNeededError, ReadOptions


def read_png(path: Path, options: ReadOptions) -> Iterator[PointCloud]:
    from PIL import Image

    with Image.open(path, formats=["PNG"]) as image:
        if not image.mode.startswith("I"):
            raise SkeletailError(f"a picture (mode {image.mode}), not a 16-bit depth image")
        image.verify()
    with Image.open(path, formats=["PNG"]) as image:
        yield project(np.asarray(image), options)


def project(depth: np.ndarray, options: ReadOptions) -> PointCloud:
    """The points of an [H, W] image's filled pixels, row by row."""
    height, width = depth.shape
    is_integer = depth.dtype.kind in "iu"
    needs = ["--intrinsics FX,FY,CX,CY"] if options.intrinsics is None else []
    if is_integer and options.depth_scale is None:
        needs.append("--depth-scale (1000 turns millimetres into metres; 1 keeps them)")
    if needs or options.intrinsics is None:
        raise CameraNeededError(f"a {width} x {height} depth image needs {' and '.join(needs)}")
    fx, fy, cx, cy = options.intrinsics
    if not (0 <= cx <= width and 0 <= cy <= height):
        raise SkeletailError(
            f"the principal point {cx:g}, {cy:g} lies outside the {width} x {height} image; "
            "the intrinsics are FX,FY,CX,CY"
        )
    scale = options.depth_scale or 1.0
    if is_integer and scale < 1:
        raise SkeletailError(f"the depth scale divides: for steps of {scale:g} give {1 / scale:g}")

    # Cameras mark a pixel without a reading by zero, or by the largest value.
    rows, columns = np.nonzero(
        (depth > 0) & (depth < (np.iinfo(depth.dtype).max if is_integer else np.inf))
    )
    z = depth[rows, columns].astype(np.float64) / scale
    points = np.stack([(columns - cx) * z / fx, (rows - cy) * z / fy, z], axis=1)
    return PointCloud(points, dropped=depth.size - len(points))
