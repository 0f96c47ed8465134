"""Remake the sample scans in assets/: depth images of procedural shapes, in metres with z up."""

import numpy as np

from skeletail.assets import FOLDER
from skeletail.core.data.procedural import generate
from skeletail.core.data.scanner import Camera, photograph
from skeletail.core.frame import Frame
from skeletail.core.io import write

# Name: category, a seed far above those of training, diagonal in metres, and camera position.
SAMPLES = {
    "chair": ("chair", 900_003, 1.2, (0.9, 0.55, 0.9)),
    "table": ("table", 900_001, 1.8, (0.8, 0.45, 1.0)),
    "sofa": ("sofa", 900_001, 2.4, (0.9, 0.4, 1.0)),
    "lamp": ("lamp", 900_002, 0.7, (1.2, 0.4, 0.6)),
    "car": ("car", 900_001, 5.0, (0.7, 0.3, 1.1)),
    "airplane": ("airplane", 900_001, 40.0, (0.5, 0.35, 1.1)),
}

if __name__ == "__main__":
    rng = np.random.default_rng(0)
    z_up = Frame(np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]]))
    for name, (category, seed, size, position) in SAMPLES.items():
        shape = generate(category, seed)
        seen = photograph(shape, Camera(np.array(position), (0.005, 0.005)))
        seen += rng.normal(0, 0.0005, seen.shape)
        seen[:, 1] -= shape.vertices[:, 1].min()
        frame = z_up.turned(1, rng.uniform(-25, 25)).resized(size)
        write(FOLDER / "samples" / f"{name}.ply", frame.to_scan(seen).astype(np.float32))
