"""The run that the form describes, and the command line that is equal to it."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import torch

from skeletail.core.commands.options import quoted
from skeletail.core.errors import SkeletailError
from skeletail.core.models.catalog import DEFAULT_MODEL, describe, shipped_models
from skeletail.core.models.registry import architecture
from skeletail.core.training.command_line import assignments
from skeletail.core.training.plan import plan
from skeletail.core.training.settings import Settings

# Leaves a third of a quarter hour for reading shapes, validation and trying the result.
USUAL_MINUTES = 10


@dataclass(frozen=True)
class Draft:
    """
    Attributes:
        preset: None takes the sizes from the starting weights, `init`.
        values: the settings that differ from the defaults, as typed.
        name: of the run's folder; empty for one made from the data's name.
    """

    dataset: Path | None = None
    model: str = DEFAULT_MODEL
    preset: str | None = None
    init: str | None = DEFAULT_MODEL
    minutes: int = USUAL_MINUTES
    device: str = "auto"
    seed: int = 0
    values: dict[str, str] = field(default_factory=dict)
    name: str = ""

    @cached_property
    def settings(self) -> Settings:
        """Raises SkeletailError for a value that will not do."""
        return plan(self.dataset, self.model, self.preset, self.values, self.init, self.seed)

    @cached_property
    def defaults(self) -> Settings:
        return plan(self.dataset, self.model, self.preset, None, self.init, self.seed)

    @cached_property
    def problem(self) -> str:
        try:
            self.settings  # noqa: B018
        except SkeletailError as error:
            return str(error)
        if self.name.startswith(".") or set(self.name) & set('/\\:*?"<>|'):
            return 'A name cannot start with a dot or hold any of / \\ : * ? " < > |'
        return ""

    def with_model(self, model: str) -> "Draft":
        """Starting from its shipped weights, if it has any."""
        shipped = [info.name for info in shipped_models() if info.architecture == model]
        return replace(self, model=model).with_init(shipped[0] if shipped else None)

    def with_init(self, init: str | None) -> "Draft":
        model, preset = (describe(init).architecture, None) if init else (self.model, "compact")
        return replace(self, model=model, preset=preset, init=init)._without_sizes()

    def with_preset(self, preset: str) -> "Draft":
        return replace(self, preset=preset, init=None)._without_sizes()

    def with_value(self, name: str, text: str | None) -> "Draft":
        """None is the default. A network that the starting weights no longer fit loses them."""
        values = {key: value for key, value in self.values.items() if key != name}
        draft = replace(self, values=values if text is None else values | {name: text})
        if draft.problem or not draft.init or name not in vars(draft.settings.config):
            return draft
        if _shapes(self.model, draft.settings.config) == _shapes(self.model, self.defaults.config):
            return draft
        return replace(draft, init=None, preset="compact")

    def arguments(self, folder: Path) -> list[str]:
        words = ["train", *([str(self.dataset)] if self.dataset else []), "-o", str(folder)]
        if self.init:
            words += ["--init", self.init]
        else:
            words += ["--model", self.model, "--preset", self.preset or "compact"]
        words += ["--minutes", str(self.minutes)]
        words += ["--seed", str(self.seed)] * bool(self.seed)
        words += ["--device", self.device] * (self.device != "auto")
        return words + assignments(self.values)

    def command(self, folder: Path) -> str:
        return " ".join(map(quoted, ["skeletail", *self.arguments(folder)]))

    def _without_sizes(self) -> "Draft":
        """Only the settings that every architecture has carry over."""
        kept = vars(self.defaults.hyper) | vars(self.defaults.mix)
        return replace(self, values={k: v for k, v in self.values.items() if k in kept})


def _shapes(model: str, config: Any) -> dict[str, torch.Size]:
    with torch.device("meta"):
        return {name: t.shape for name, t in architecture(model)(config).state_dict().items()}
