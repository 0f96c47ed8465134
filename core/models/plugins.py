"""Finding the architectures that other packages add, without running any of their code."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

GROUP = "skeletail.architectures"

# Why each plug-in that has been tried so far cannot be used, by its name.
faults: dict[str, str] = {}


@contextmanager
def containing(name: str) -> Iterator[None]:
    """Note whatever a plug-in raises, even an attempt to exit, and go on."""
    try:
        yield
    except (Exception, SystemExit) as error:
        cause = " ".join(f"{type(error).__name__}: {error}".split())
        faults[name] = f"the plug-in {name} cannot be used: {cause}"


@cache
def entries() -> dict[str, "EntryPoint"]:
    """The installed plug-ins by name."""
    from importlib.metadata import entry_points  # slow, and most commands have no need of it

    with containing("list"):
        return {entry.name: entry for entry in entry_points(group=GROUP)}
    return {}


def weight_files() -> dict[str, Path]:
    """The trained weights of each plug-in that has them: `<name>.safetensors`, beside its code."""
    found = {}
    for name, entry in entries().items():
        with containing(name):
            package, *inner = entry.module.split(".")
            spec = find_spec(package)  # unlike a dotted name's, this imports nothing
            if spec is None:
                raise ModuleNotFoundError(f"No module named {package!r}")
            for root in spec.submodule_search_locations or [str(Path(str(spec.origin)).parent)]:
                module = Path(root, *inner)
                path = (module if module.is_dir() else module.parent) / f"{name}.safetensors"
                if path.is_file():
                    found[name] = path
    return found
