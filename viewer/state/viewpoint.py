"""A scan that was never taken: of a complete shape, from where the view stood."""

from dataclasses import dataclass, replace

import numpy as np

from skeletail.core.experiment import virtual_scan
from skeletail.core.io import read_mesh
from skeletail.viewer.state.scan import Scan
from skeletail.viewer.state.selection import Position
from skeletail.viewer.state.sources import Source


@dataclass(frozen=True)
class Viewpoint:
    shape: Source
    eye: Position

    def scan(self) -> Scan:
        """Slow enough to need a worker."""
        cloud = self.shape.read()
        vertices, faces = read_mesh(self.shape.path) if cloud.mesh else (cloud.points, None)
        seen = virtual_scan(vertices, np.array(self.eye), faces)
        return Scan(replace(seen, source=cloud.source))
