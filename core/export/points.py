"""The points of an export, and what each carries."""

from dataclasses import replace

import numpy as np

from skeletail.core.cloud import INVENTED, NORMALS, PointCloud, join
from skeletail.core.completion import Completion
from skeletail.core.experiment import DISTANCE
from skeletail.core.export.solid import Solid
from skeletail.core.io.columns import DEEP_COLORS
from skeletail.core.ops.search import nearest, nearest_of_many

OBJECT_ID = "object_id"

# As parts of the object's diagonal. Nearer than the least, an invented point only blurs the scan.
_LEAST_GAP, _MOST_GAP = 0.01, 0.03


def flagged_points(completion: Completion, *, merge: bool, normals: bool) -> PointCloud:
    """The result; or, merged, the whole scan followed by the invented points in its gaps."""
    scan = completion.scan
    distances, rows = nearest_of_many(completion.points, scan.points)
    invented = ~completion.measured
    cloud = replace(scan.select(rows), points=completion.points)
    for name, values in cloud.attributes.items():
        if name not in DEEP_COLORS:
            values[invented] = np.zeros((), values.dtype)
    distances[~invented] = 0
    if merge:
        fills = invented & (distances > _gap(completion))
        cloud = join([scan, cloud.select(fills)])
        invented = np.repeat([False, True], [len(scan), fills.sum()])
        distances = np.pad(distances[fills].astype(np.float32), (len(scan), 0))

    # A scan that is itself an export keeps what it says about its own points.
    attributes = dict(cloud.attributes)
    if INVENTED in attributes and DISTANCE in attributes:
        distances += attributes.pop(DISTANCE)
        invented = invented | (attributes.pop(INVENTED) != 0)
    has_normals = all(name in attributes for name in NORMALS)
    if normals or has_normals:
        outward = Solid(completion).normals(cloud.points).T
        for name, values in zip(NORMALS, outward, strict=True):
            keeps_own = has_normals and (merge or not normals)
            attributes[name] = np.where(invented, values, attributes[name]) if keeps_own else values
    return _flagged(replace(cloud, attributes=attributes), invented, distances)


def flagged_vertices(
    completion: Completion, vertices: np.ndarray, faces: np.ndarray | None
) -> PointCloud:
    """A surface's vertices, in the colours of the scan. With `faces`, they carry normals."""
    scan = completion.scan
    distances, rows = nearest_of_many(vertices, scan.points)
    cloud = PointCloud(vertices, None if scan.colors is None else scan.colors[rows])
    if faces is not None:
        from trimesh import Trimesh

        outward = Trimesh(completion.frame.to_model(vertices), faces, process=False).vertex_normals
        turned = (outward @ completion.frame.axes).astype(np.float32)
        cloud = with_values(cloud, dict(zip(NORMALS, turned.T, strict=True)))
    invented = distances > _gap(completion)
    if INVENTED in scan.attributes and DISTANCE in scan.attributes:
        invented |= scan.attributes[INVENTED][rows] != 0
        distances = distances + scan.attributes[DISTANCE][rows]
    return _flagged(cloud, invented, distances)


def _flagged(cloud: PointCloud, invented: np.ndarray, distances: np.ndarray) -> PointCloud:
    values: dict[str, np.ndarray] = {
        INVENTED: invented.astype(np.uint8),
        DISTANCE: distances.astype(np.float32, copy=False),
    }
    return with_values(cloud, values)


def with_values(cloud: PointCloud, values: dict[str, np.ndarray]) -> PointCloud:
    """With more attributes. One of the scan's own with the same name becomes `source_<name>`."""
    own = {f"source_{k}" if k in values else k: v for k, v in cloud.attributes.items()}
    return replace(cloud, attributes=own | values)


def _gap(completion: Completion) -> float:
    """How far from every measured point a place must be to count as missing from the scan."""
    points, size = completion.scan.points, completion.frame.size
    # A thinned scan looks sparser, but only dense ones are thinned, and they get the least gap.
    points = points[:: len(points) // 200_000 + 1]
    probes = points[:: len(points) // 2000 + 1]
    spacing = np.median(nearest(probes, points, min(5, len(points)))[0][..., -1])
    return float(np.clip(spacing, _LEAST_GAP * size, _MOST_GAP * size))
