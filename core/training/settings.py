"""Everything that decides what a training run does."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any, Literal

from skeletail.core.data.simulate import ScanMix
from skeletail.core.data.source import VALIDATION_SHAPES
from skeletail.core.errors import SkeletailError
from skeletail.core.models.config import check_sizes, updated
from skeletail.core.models.registry import architecture

# The highest rate for weights that are trained already; a new network's would undo much of that.
FINE_TUNING_RATE = 1e-3


@dataclass(frozen=True)
class Hyperparameters:
    """
    Attributes:
        batch: samples a step, over all processes.
        rate: the highest learning rate.
        schedule: a warm-up and a linear fall to zero, or the papers' x0.7 every fifth of the run.
        optimiser: Muon for the hidden matrices and Adam for the rest, or Adam for all.
        clip: the largest norm of the gradient.
        truth_points: drawn from the complete shape for each sample.
        loss_points: of each side that Chamfer distance is estimated from.
        procedural: generated shapes of each category to mix into a data set.
        misplaced: the share of samples in the frame that the placer finds, not the true one.
        own_placer: train a placer on the same scans, which the weight file then carries.
        up: the axis that is up in a folder of meshes or clouds; auto finds y or z.
        precision: mixed runs the wide layers in bfloat16; auto does so on a GPU that has it.
        validation_scans: the most held-out scans to score; 0 turns validation off.
    """

    batch: int = 8
    rate: float = 1.5e-3
    schedule: Literal["linear", "stepped"] = "linear"
    optimiser: Literal["muon", "adam"] = "muon"
    clip: float = 0.3
    truth_points: int = 8192
    loss_points: int = 1024
    procedural: int = 0
    misplaced: float = 0.3
    own_placer: bool = False
    up: Literal["auto", "x", "y", "z", "-x", "-y", "-z"] = "auto"
    precision: Literal["auto", "mixed", "full"] = "auto"
    validation_scans: int = VALIDATION_SHAPES

    def __post_init__(self) -> None:
        check_sizes(self, but=("procedural", "misplaced", "validation_scans"))
        if self.misplaced > 1:
            raise ValueError("misplaced is a share of the samples, from 0 to 1")


PUBLISHED = Hyperparameters(
    batch=32,
    rate=1e-4,
    schedule="stepped",
    optimiser="adam",
    clip=1e6,
    truth_points=16384,
    loss_points=16384,
    misplaced=0,
)


@dataclass(frozen=True)
class Budget:
    """A run's total length across resumes: one of the two is set."""

    minutes: float | None = None
    steps: int | None = None

    def __post_init__(self) -> None:
        if not (self.steps or self.minutes or 0) > 0:
            raise ValueError("a budget needs minutes or steps above 0")

    def share(self, step: int, seconds: float) -> float:
        return step / self.steps if self.steps else seconds / 60 / (self.minutes or 0)


@dataclass(frozen=True)
class Settings:
    """
    Attributes:
        config: the architecture's own dataclass.
        dataset: None for the procedural shapes.
        init: the model whose weights the run starts from.
    """

    architecture: str
    config: Any
    hyper: Hyperparameters
    mix: ScanMix
    dataset: Path | None = None
    init: str | None = None
    seed: int = 0

    def overridden(self, values: Mapping[str, Any]) -> "Settings":
        """With fields of the config, hyperparameters or scan mix set by their bare names."""
        parts: list[Any] = []
        left = dict(values)
        for part in (self.config, self.hyper, self.mix):
            names = [field.name for field in fields(part) if field.name in left]
            parts.append(updated(part, {name: left.pop(name) for name in names}))
        if left:
            known = ", ".join(self.values())
            raise SkeletailError(f"there is no setting {next(iter(left))!r}; try {known}")
        config, hyper, mix = parts
        return replace(self, config=config, hyper=hyper, mix=mix)

    def values(self) -> dict[str, Any]:
        return asdict(self.config) | asdict(self.hyper) | asdict(self.mix)

    def to_json(self) -> dict[str, Any]:
        return {
            "architecture": self.architecture,
            "dataset": self.dataset and str(self.dataset.resolve()),
            "init": self.init,
            "seed": self.seed,
            "values": self.values(),
        }

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Settings":
        name = stored["architecture"]
        dataset = Path(stored["dataset"]) if stored["dataset"] else None
        config = architecture(name).presets["compact"]
        if (seed := int(stored["seed"])) < 0:
            raise ValueError("a seed is never negative")
        plain = cls(name, config, Hyperparameters(), ScanMix(), dataset, stored["init"], seed)
        return plain.overridden(dict(stored["values"]))
