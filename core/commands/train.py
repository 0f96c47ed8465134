"""`skeletail train`."""

import signal
import threading
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from skeletail.core.commands.options import DeviceOption, JsonOption
from skeletail.core.errors import SkeletailError

if TYPE_CHECKING:
    from skeletail.core.training.events import Event

DEFAULT_MINUTES = 15.0


def train(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="RUN", help="The run's folder.")
    ],
    dataset: Annotated[
        Path | None, typer.Argument(help="A set of shapes.", show_default="procedural shapes")
    ] = None,
    model: Annotated[str | None, typer.Option(help="The architecture, or `placer`.")] = None,
    preset: Annotated[str | None, typer.Option(show_default="compact", help="Its size.")] = None,
    assignments: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Change one setting.")
    ] = None,
    init: Annotated[str | None, typer.Option(help="Start from this model's weights.")] = None,
    minutes: Annotated[
        float | None, typer.Option(help="The run's total time.", show_default="15")
    ] = None,
    steps: Annotated[int | None, typer.Option(min=1, help="Or its total steps.")] = None,
    seed: Annotated[int | None, typer.Option(min=0, show_default="0")] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with the run in RUN.")] = False,
    device: DeviceOption = "auto",
    as_json: JsonOption = False,
) -> None:
    """Train a model. Ctrl+C saves and stops."""
    if minutes is not None and steps is not None:
        raise SkeletailError("give --minutes or --steps, not both")
    if minutes is not None and not 0 < minutes < float("inf"):
        raise SkeletailError("--minutes must be above 0")
    values = dict(_split(assignment) for assignment in assignments or [])

    from skeletail.core.training import events, loop
    from skeletail.core.training.plan import plan
    from skeletail.core.training.run import Run
    from skeletail.core.training.settings import Budget

    # A run killed before it wrote anything resumes by starting.
    resume = resume and Run(output).exists()
    stored, budget = Run(output).read_settings() if resume else (None, Budget(DEFAULT_MINUTES))
    settings = plan(dataset, model, preset, values, init, seed, stored=stored)
    if minutes or steps:
        budget = Budget(minutes, steps)

    stop = threading.Event()
    signals = signal.SIGINT, signal.SIGTERM
    before = [signal.signal(number, lambda *_: stop.set()) for number in signals]
    try:
        for event in loop.train(
            settings, budget, output, resume=resume, device=device, should_stop=stop.is_set
        ):
            if line := events.to_json(event) if as_json else _describe(event, output):
                print(line, flush=True)
    finally:
        for number, handler in zip(signals, before, strict=True):
            signal.signal(number, handler)


def _split(assignment: str) -> tuple[str, str]:
    name, equals, value = assignment.partition("=")
    if not equals:
        raise SkeletailError(f"--set takes KEY=VALUE, not {assignment!r}")
    return name.strip().replace("-", "_"), value.strip()


def _describe(event: "Event", folder: Path) -> str | None:
    from skeletail.core.training.events import Ended, Progress, Started, Validated

    def listed(values: dict[str, float]) -> str:
        return "  ".join(f"{name} {value:.4f}" for name, value in values.items())

    match event:
        case Started():
            return (
                f"Training {event.architecture} ({event.parameters:,} parameters) "
                f"on {event.device}, from step {event.resumed_at}"
            )
        case Progress():
            return (
                f"{event.done:4.0%}  step {event.step}  {listed(event.losses)}  "
                f"{event.samples_per_second:.0f} samples/s"
            )
        case Validated():
            return f"Validation: {listed(event.scores)}"
        case Ended(finished=True):
            return f"Done after {event.step} steps. Use it with --model {folder}"
        case Ended():
            return f"Saved at step {event.step}. Go on with: skeletail train -o {folder} --resume"
    return None
