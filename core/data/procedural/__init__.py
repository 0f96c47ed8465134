"""Shapes made by program: training data that needs no download, and the sample scans' source."""

from collections.abc import Callable

from skeletail.core.data.procedural import (
    airplanes,
    assemblies,
    boats,
    cabinets,
    cars,
    chairs,
    containers,
    lamps,
    sofas,
    tables,
)
from skeletail.core.data.procedural.dice import Dice
from skeletail.core.data.procedural.mesh import Mesh
from skeletail.core.data.shape import Shape
from skeletail.core.errors import SkeletailError

_BUILDERS: dict[str, Callable[[Dice], Mesh]] = {
    "lamp": lamps.lamp,
    "watercraft": boats.watercraft,
    "car": cars.car,
    "chair": chairs.chair,
    "table": tables.table,
    "sofa": sofas.sofa,
    "cabinet": cabinets.cabinet,
    "airplane": airplanes.airplane,
    "container": containers.container,
    "assembly": assemblies.assembly,
}
CATEGORIES: tuple[str, ...] = tuple(_BUILDERS)


def generate(category: str, seed: int) -> Shape:
    """A triangle mesh in the model frame, always the same for one category and seed."""
    if category not in _BUILDERS:
        raise SkeletailError(f"no procedural shapes of '{category}': try {', '.join(CATEGORIES)}")
    name = f"{category}-{seed}"
    mesh = _BUILDERS[category](Dice(name)).without_slivers()
    return Shape(name, category, mesh.vertices, mesh.faces).normalised()
