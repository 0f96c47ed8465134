"""Pack a folder of shape archives into one .npz: `pack_shapes.py FOLDER OUT.npz`."""

import sys
from pathlib import Path

from skeletail.core.data.archives import pack_shapes, read_shapes

if __name__ == "__main__":
    folder, packed = map(Path, sys.argv[1:])
    pack_shapes(*read_shapes(folder), packed)
