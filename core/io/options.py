"""What a reader may need to be told, because the file does not say it."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from skeletail.core.errors import SkeletailError
from skeletail.core.io.limits import check_count


class CameraNeededError(SkeletailError):
    """The file is a depth image, and its intrinsics or depth scale were not given."""


class Intrinsics(NamedTuple):
    """A pinhole camera's focal lengths and principal point, in pixels."""

    fx: float
    fy: float
    cx: float
    cy: float


@dataclass(frozen=True)
class ReadOptions:
    """The options of `read`, which explains them. `cropped` says that it has a `keep`."""

    intrinsics: Intrinsics | None = None
    depth_scale: float | None = None
    columns: tuple[str, ...] | None = None
    array: str | None = None
    item: int | None = None
    cropped: bool = False

    def __post_init__(self) -> None:
        if self.intrinsics and not (
            all(map(math.isfinite, self.intrinsics)) and min(self.intrinsics[:2]) > 0
        ):
            raise SkeletailError("the intrinsics must be finite, with fx and fy above 0")
        if self.depth_scale is not None and not 0 < self.depth_scale < math.inf:
            raise SkeletailError("the depth scale must be a number above 0")

    def expect(self, count: int) -> None:
        """Refuse a file of `count` points unread, unless a crop may bring it under the limit."""
        if not self.cropped:
            check_count(count)
