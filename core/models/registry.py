"""The architectures, by name: Skeletail's own, then those of plug-ins."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from functools import cache
from inspect import isabstract

from skeletail.core.errors import SkeletailError
from skeletail.core.models import plugins
from skeletail.core.models.base import Completer, Network
from skeletail.core.models.config import updated
from skeletail.core.models.fewpoint import FewPoint
from skeletail.core.models.pcn import PCN, PCNWithBlock
from skeletail.core.models.placer import Placer
from skeletail.core.models.sdt import SDT
from skeletail.core.models.sdt_plus import SDTPlus

BUILT_IN: dict[str, type[Network]] = {
    network.architecture: network for network in (SDTPlus, SDT, FewPoint, PCN, PCNWithBlock, Placer)
}


@cache
def load_plugin(name: str) -> type[Completer] | None:
    """None if it is broken, and `plugins.faults` then says why."""
    with plugins.containing(name):
        if name in BUILT_IN:
            raise ValueError("Skeletail has an architecture of that name")
        kind = plugins.entries()[name].load()
        if not (isinstance(kind, type) and issubclass(kind, Completer)) or isabstract(kind):
            raise TypeError("it must be a subclass of Completer, with point_range and forward")
        if kind.architecture != name or not isinstance(kind.summary, str):
            raise ValueError(f"it must have a summary, and its architecture must be {name!r}")
        if "compact" not in kind.presets:
            raise ValueError("it must have a preset called compact")
        for config in kind.presets.values():
            updated(config, asdict(config))  # as a weight file's header will be read
        return kind
    return None


class _Architectures(Mapping[str, type[Network]]):
    """A plug-in's code runs only when it, or the whole list, is asked for."""

    def __getitem__(self, name: str) -> type[Network]:
        kind = BUILT_IN.get(name) or (load_plugin(name) if name in plugins.entries() else None)
        if kind is None:
            raise KeyError(name)
        return kind

    def __iter__(self) -> Iterator[str]:
        yield from BUILT_IN
        yield from filter(load_plugin, plugins.entries())

    def __len__(self) -> int:
        return sum(1 for _ in self)


ARCHITECTURES = _Architectures()


def architecture(name: str) -> type[Network]:
    if name in ARCHITECTURES:
        return ARCHITECTURES[name]
    raise SkeletailError(
        plugins.faults.get(name)
        or f"no architecture is called {name!r}; try {', '.join(ARCHITECTURES)}"
    )
