"""The entry point of `skeletail` and `python main.py`: joins the commands."""

import sys
from pathlib import Path


def main() -> None:
    from skeletail.core.commands.app import run
    from skeletail.viewer.commands import bench, open_window, render

    sys.exit(run(sys.argv[1:], open_window, [render, bench]))


if __name__ == "__main__":
    if "skeletail" not in sys.modules:
        # This folder is the package, whatever it is called and whether or not it is installed.
        from importlib.util import module_from_spec, spec_from_file_location

        spec = spec_from_file_location("skeletail", Path(__file__).with_name("__init__.py"))
        assert spec and spec.loader
        sys.modules["skeletail"] = package = module_from_spec(spec)
        spec.loader.exec_module(package)
    main()
