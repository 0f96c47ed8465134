"""The entry point of `skeletail` and `python main.py`: joins the commands."""

import gc
import os
import sys
from pathlib import Path

if "skeletail" not in sys.modules:
    # This folder is the package, whatever it is called and whether or not it is installed.
    # Worker processes run this too.
    from importlib.util import module_from_spec, spec_from_file_location

    spec = spec_from_file_location("skeletail", Path(__file__).with_name("__init__.py"))
    assert spec and spec.loader
    sys.modules["skeletail"] = package = module_from_spec(spec)
    spec.loader.exec_module(package)


def main() -> None:
    # Torch, the k-d trees and numpy each have their own threads. Left to spin for long when idle,
    # those of one hold up the next.
    os.environ.setdefault("GOMP_SPINCOUNT", "10000")
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")
    try:
        from skeletail.core.commands.app import run
        from skeletail.viewer.bench import bench
        from skeletail.viewer.commands import open_window, render

        status = run(sys.argv[1:], open_window, [render, bench])
    except KeyboardInterrupt:  # before `run` could catch it
        status = 130
    gc.freeze()  # or the interpreter spends a third of a second collecting what is about to go
    sys.exit(status)


if __name__ == "__main__":
    main()
