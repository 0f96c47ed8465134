"""Chooses and completes the scans of `skeletail render`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from skeletail.core.cloud import PointCloud
from skeletail.core.commands.isolating import Isolation
from skeletail.core.commands.options import progress_bar
from skeletail.core.completion import Completion
from skeletail.core.errors import SkeletailError
from skeletail.core.limits import check_scan
from skeletail.core.metrics import score
from skeletail.core.models.catalog import DEFAULT_MODEL, describe
from skeletail.viewer.state.display import diagonal
from skeletail.viewer.state.pose import CANONICAL
from skeletail.viewer.state.sources import Source, known_up


@dataclass(frozen=True)
class Specimen:
    source: Source
    reference: Source | None


@dataclass(frozen=True)
class Case:
    """A scan under each model, and the [N, 3] points of its true shape if it has one."""

    name: str
    completions: list[Completion]
    truth: np.ndarray | None
    is_canonical: bool

    @property
    def error(self) -> float:
        """The first model's CD-L1, as the figure gives it."""
        assert self.truth is not None
        unit = 1.0 if self.is_canonical else diagonal(self.truth)
        return score(self.completions[0].points / unit, self.truth / unit).cd_l1


@dataclass(frozen=True)
class Procedure:
    """The command's options. With no `frame` or up axis, a benchmark's scan has its benchmark's."""

    read: Callable[..., PointCloud]
    isolation: Isolation
    frame: str | None
    points: int
    device: str
    seed: int
    warnings: list[str] = field(default_factory=list)

    def complete(self, specimen: Specimen, models: Sequence[str]) -> Case:
        case = self._complete(specimen, models)
        for done in case.completions:
            about = f"{specimen.source.path}: {done.provenance['model']}"
            self.warnings.extend(f"{about}: {warning}" for warning in done.warnings)
        return case

    def worst(self, specimens: Sequence[Specimen], model: str, count: int) -> list[Specimen]:
        """Those with the greatest error, the worst first. Any that fails is passed over."""
        describe(model or DEFAULT_MODEL)  # or its fault would be told for every scan
        errors, failures = {}, []
        with progress_bar("Scoring", len(specimens)) as advance:
            for specimen in specimens:
                try:
                    errors[specimen] = self._complete(specimen, [model]).error
                except SkeletailError as error:
                    failures.append(str(error))
                advance()
        if not errors:
            raise SkeletailError(failures[0])
        if failures:
            self.warnings.append(f"scans left out: {len(failures):,}, such as {failures[0]}")
        return sorted(errors, key=errors.__getitem__, reverse=True)[:count]

    def _complete(self, specimen: Specimen, models: Sequence[str]) -> Case:
        from skeletail.core.pipeline import complete

        source, isolation = specimen.source, self.isolation
        if specimen.reference and not (isolation.keep or isolation.box_files):
            isolation = replace(isolation, as_object=True)  # as in the window
        read = partial(_read_listed, source) if source.told else self.read
        found = isolation.apply(read, source.path)
        up = isolation.up
        if not (self.frame or up):
            up = known_up(replace(source, path=source.path.absolute()))
        is_canonical = CANONICAL in (self.frame, up)
        settings: dict[str, Any] = {"points": self.points, "device": self.device, "seed": self.seed}
        settings |= {"up": None if up == CANONICAL else up, "floor": found.floor}
        placement: Any = found.frame or (CANONICAL if is_canonical else "auto")
        completions = []
        for model in models:
            completions.append(complete(found.scan, model, frame=placement, **settings))
            placement = placement if is_canonical else completions[0].frame
        truth = specimen.reference.read() if specimen.reference else None
        if truth is not None:
            check_scan(truth)
        return Case(source.name, completions, None if truth is None else truth.points, is_canonical)


def _read_listed(
    source: Source, _: Path, keep: Callable[[np.ndarray], np.ndarray] | None
) -> PointCloud:
    """A benchmark says itself which array or item of a file is meant."""
    cloud = source.read()
    return cloud.select(keep(cloud.points)) if keep else cloud
