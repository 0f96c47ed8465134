"""The options that take one object out of a scene, and the guard against completing a scene."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from skeletail.core.commands.options import numbers
from skeletail.core.errors import SkeletailError

if TYPE_CHECKING:
    import numpy as np

    from skeletail.core.cloud import PointCloud
    from skeletail.core.frame import Floor, Frame
    from skeletail.core.scene import Box, Ground

CropOption = Annotated[
    str | None,
    typer.Option(
        "--crop", metavar="X,Y,Z,X,Y,Z", help="Keep what lies between two opposite corners."
    ),
]
BoxOption = Annotated[
    list[Path] | None,
    typer.Option("--box", metavar="FILE", help="Keep what lies in a box: 8 corners, as in KITTI."),
]
RemoveFloorOption = Annotated[
    bool, typer.Option("--remove-floor", help="Remove the floor or table, and any walls.")
]
RemoveStraysOption = Annotated[
    bool, typer.Option("--remove-strays", help="Remove points that belong to no surface.")
]
KeepOption = Annotated[
    str | None,
    typer.Option(
        "--keep", metavar="N|X,Y,Z", help="Keep the Nth largest object, or one at a spot."
    ),
]
EachOption = Annotated[
    bool, typer.Option("--each", help="Complete every cluster, --label or --box by itself.")
]
LabelOption = Annotated[
    str | None,
    typer.Option(
        "--label", metavar="NAME", help="With --each: the attribute that names the objects."
    ),
]
AsObjectOption = Annotated[
    bool,
    typer.Option("--as-object", help="Take the scan as one object, even if it looks like a scene."),
]


@dataclass(frozen=True, eq=False)
class Isolated:
    """What is left of a scan, and what was learned on the way.

    Attributes:
        floor, frame: for `pipeline.complete`; there is a frame if a box gave one.
        ground, boxes: for `objects.complete_each`.
    """

    scan: "PointCloud"
    floor: "Floor | None" = None
    frame: "Frame | None" = None
    ground: "Ground | None" = None
    boxes: "Sequence[Box]" = ()


@dataclass(frozen=True)
class Isolation:
    """The options as given. A mistake in them raises at once, before any scan is read.

    `each` is None for a command that has no such option.
    """

    crop: str | None = None
    box_files: Sequence[Path] | None = None
    remove_floor: bool = False
    remove_strays: bool = False
    keep: str | None = None
    as_object: bool = False
    each: bool | None = None
    label: str | None = None
    up: str | None = None

    def __post_init__(self) -> None:
        if self.label is not None and not self.each:
            raise SkeletailError("--label names the objects for --each, which was not given")
        if self.label is not None and self.box_files:
            raise SkeletailError("--each takes its objects from --label or from --box, not both")
        if self.each and (self.keep is not None or self.as_object):
            other = "--as-object" if self.as_object else "--keep"
            raise SkeletailError(f"--each completes every object and {other} only one: give either")
        _ = self._crop, self._choice
        if len(self._boxes) > 1 and not self.each:
            remedy = "give one" if self.each is None else "give one, or add --each"
            raise SkeletailError(f"--box gives {len(self._boxes)} boxes: {remedy}")

    def apply(self, read: Callable[..., "PointCloud"], path: Path) -> Isolated:
        """Read a scan and isolate what the options ask for. Raises if that is still a scene."""
        from skeletail.core import scene

        scan = read(path, keep=self._is_wanted if self._crop or self._boxes else None)
        if self.remove_strays:
            scan = scan.select(scene.without_strays(scan.points))
        ground = self._ground(scan)
        if self.each:
            return Isolated(scan, ground=ground, boxes=self._boxes)

        if ground is not None:
            scan = scan.select(ground.clear(scan.points))
        if self._boxes:
            scan = scan.select(self._boxes[0].contains(scan.points))
        if not len(scan):
            where = "in the box" if self._boxes else "above the floor"
            raise SkeletailError(f"{path}: has no points {where}")
        if self._choice is not None:
            scan = scan.select(self._cluster(scan, ground.floor if ground else None))
        floor = ground.under(scan.points) if ground else None
        if not (self.as_object or self._boxes or self._choice):
            self._guard(scan, floor)
        return Isolated(scan, floor, self._boxes[0].frame if self._boxes else None)

    @cached_property
    def _crop(self) -> "Box | None":
        if self.crop is None:
            return None
        from skeletail.core.scene import Box

        if len(values := numbers(self.crop)) != 6:
            raise SkeletailError(f"--crop {self.crop}: not two corners, as in 0,0,0,2.5,1,4")
        return Box.between(values[:3], values[3:])

    @cached_property
    def _boxes(self) -> "list[Box]":
        if not self.box_files:
            return []
        from skeletail.core.scene import read_boxes

        return [box for path in self.box_files for box in read_boxes(path)]

    @cached_property
    def _choice(self) -> int | list[float] | None:
        """A cluster's number, or a spot in it."""
        if self.keep is None:
            return None
        values = numbers(self.keep)
        if len(values) == 1 and values[0] >= 1 and values[0].is_integer():
            return int(values[0])
        if len(values) != 3:
            raise SkeletailError(f"--keep {self.keep}: not a number from 1, or a spot X,Y,Z")
        return values

    def _is_wanted(self, points: "np.ndarray") -> "np.ndarray":
        """Whether to read each point. A box's surroundings are read too, to find the floor in."""
        import numpy as np

        wanted = np.full(len(points), not self._boxes)
        for box in self._boxes:
            wanted |= box.grown(box.lengths.max()).contains(points)
        return wanted & self._crop.contains(points) if self._crop else wanted

    def _ground(self, scan: "PointCloud") -> "Ground | None":
        """The floor that was asked for, or a clear one under an object that is to be picked."""
        from skeletail.core import scene
        from skeletail.core.placement.axes import direction

        up = None if self.up is None else direction(self.up)
        if up is None and self._boxes and (frame := self._boxes[0].frame):
            up = frame.up
        if not self.remove_floor:
            picks = (self._boxes or self._choice) and not (self.as_object or self.each)
            return scene.inspect(scan.points, up=up).ground if picks else None
        ground = scene.find_ground(scan.points, up)
        if ground is None:
            across = "" if self.up is None else f" across --up {self.up}"
            raise SkeletailError(f"{scan.source}: has no floor{across} with anything on it")
        return ground

    def _cluster(self, scan: "PointCloud", floor: "Floor | None") -> "np.ndarray":
        import numpy as np

        from skeletail.core import scene

        if not isinstance(self._choice, int):
            return scene.in_cluster_of(scan.points, np.array(self._choice), floor)
        labels = scene.find_clusters(scan.points, floor)
        if self._choice > (count := labels.max() + 1):
            raise SkeletailError(f"{scan.source}: has no cluster {self._choice}, only {count}")
        return labels == self._choice - 1

    def _guard(self, scan: "PointCloud", floor: "Floor | None") -> None:
        from skeletail.core.scene import inspect

        found = inspect(scan.points, floor)
        if not found.is_scene:
            return
        has_floor = found.ground is not None and not self.remove_floor
        if has_floor and found.objects == 1:
            remedy, others = "--remove-floor to complete the object alone", ""
        else:
            each = "" if self.each is None else " or --each for all"
            remedy, others = f"--keep 1 for the largest{each}", "--remove-floor, " * has_floor
        raise SkeletailError(
            f"{scan.source}: looks like a scene, with {found.reason}: add {remedy} (or choose "
            f"with {others}--crop or --box; --as-object takes it as it is)"
        )
