"""From a scene to an object: crops, stray points, the ground, clusters, and telling which it is.

Every function takes [N, 3] points in a scan's own coordinates, and gives the same answer in any
units, pose and position. A mask is [N], and true for the points to keep.
"""

from skeletail.core.scene.boxes import Box, read_boxes
from skeletail.core.scene.clusters import NO_CLUSTER, find_clusters, in_cluster_of
from skeletail.core.scene.ground import Ground, find_ground
from skeletail.core.scene.inspection import Inspection, inspect
from skeletail.core.scene.lasso import in_lasso
from skeletail.core.scene.strays import without_strays

__all__ = [
    "NO_CLUSTER",
    "Box",
    "Ground",
    "Inspection",
    "find_clusters",
    "find_ground",
    "in_cluster_of",
    "in_lasso",
    "inspect",
    "read_boxes",
    "without_strays",
]
