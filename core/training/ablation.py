"""Training and scoring every variant of a study, each in a run folder of its own."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from skeletail.core.data.benchmarks import Benchmark
from skeletail.core.errors import SkeletailError
from skeletail.core.evaluation import Measures, evaluate
from skeletail.core.models.weights import load_model
from skeletail.core.training.events import Event
from skeletail.core.training.loop import train
from skeletail.core.training.plan import plan
from skeletail.core.training.run import Run
from skeletail.core.training.settings import Budget, Settings
from skeletail.core.training.studies import Study, Variant


@dataclass(frozen=True)
class Ablation:
    """What all variants have in common.

    Attributes:
        folder: holds the runs. Variants with the same settings share one, whatever their study.
        values: settings for all variants, under each one's own.
    """

    folder: Path
    budget: Budget
    dataset: Path | None
    preset: str
    values: Mapping[str, Any]
    seed: int = 0
    device: str = "auto"

    def runs(self, studies: Sequence[Study]) -> dict[Path, Settings]:
        """Every run that the studies need. Refuses any that was begun on other terms."""
        runs = dict(self._run(variant) for study in studies for variant in study.variants)
        for folder, settings in runs.items():
            run = Run(folder)
            if not run.exists():
                run.require_empty()
                continue
            stored, budget = run.read_settings()
            if (stored.values(), stored.seed, budget) != (
                settings.values(),
                settings.seed,
                self.budget,
            ):
                raise SkeletailError(
                    f"{folder}: was begun with another budget, preset, seed or setting; "
                    "repeat the first command, or name a new folder"
                )
        return runs

    def train(
        self, folder: Path, settings: Settings, should_stop: Callable[[], bool]
    ) -> Iterator[Event]:
        """Begin the run, or go on with it."""
        resume = Run(folder).exists()
        return train(
            settings,
            self.budget,
            folder,
            resume=resume,
            device=self.device,
            should_stop=should_stop,
        )

    def score(self, study: Study, benchmark: Benchmark, measures: Measures) -> list[dict[str, Any]]:
        """A row for each variant and input count, ready for JSON. Scores are scaled."""
        folders, rows = [self._run(variant)[0] for variant in study.variants], []
        for column, count in enumerate(study.input_points):
            reports, _ = evaluate(
                benchmark, folders, input_points=count, measures=measures, device=self.device
            )
            first = reports[0].overall()["cd_l1"], study.variants[0].published[column]
            for variant, folder, report in zip(study.variants, folders, reports, strict=True):
                scores, model = report.overall(), load_model(folder, self.device)
                published = variant.published[column]
                rows.append(
                    {
                        "variant": variant.label,
                        "run": str(folder),
                        "input_points": count,
                        "parameters": sum(each.numel() for each in model.network.parameters()),
                        "samples_seen": model.info.card["samples_seen"],
                        "core_minutes": model.info.card["core_minutes"],
                        **{key: scores[key] * each.scale for key, each in measures.metrics.items()},
                        "gain": _gain(first[0], scores["cd_l1"]),
                        "published_cd_l1": published,
                        "published_gain": _gain(first[1], published),
                    }
                )
        return rows

    def _run(self, variant: Variant) -> tuple[Path, Settings]:
        # Only the last weights are scored, so validation would be time lost.
        values = {"validation_scans": 0, **self.values}
        base = plan(self.dataset, variant.model, self.preset, values, seed=self.seed)
        skeleton = {"skeleton_points": variant.skeleton_factor * base.config.skeleton_points}
        settings, before = base.overridden({**variant.changes, **skeleton}), base.values()
        changes = [f"{key}={new}" for key, new in settings.values().items() if new != before[key]]
        return self.folder / ",".join([variant.model, *changes]).lower(), settings


def _gain(before: float | None, after: float | None) -> float | None:
    """The share by which the error fell."""
    return None if before is None or after is None else 1 - after / before
