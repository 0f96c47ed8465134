"""The architectures, by name."""

from skeletail.core.errors import SkeletailError
from skeletail.core.models.base import Network
from skeletail.core.models.fewpoint import FewPoint
from skeletail.core.models.pcn import PCN, PCNWithBlock
from skeletail.core.models.placer import Placer
from skeletail.core.models.sdt import SDT
from skeletail.core.models.sdt_plus import SDTPlus

ARCHITECTURES: dict[str, type[Network]] = {
    network.architecture: network for network in (SDTPlus, SDT, FewPoint, PCN, PCNWithBlock, Placer)
}


def architecture(name: str) -> type[Network]:
    if name not in ARCHITECTURES:
        raise SkeletailError(f"no architecture is called {name!r}; try {', '.join(ARCHITECTURES)}")
    return ARCHITECTURES[name]
