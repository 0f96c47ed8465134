"""`skeletail train`."""

import os
import sys
import time
from pathlib import Path
from typing import Annotated

import typer

from skeletail.core.commands.options import DeviceOption, JsonOption, assigned, quoted, warn
from skeletail.core.commands.steering import Steering
from skeletail.core.errors import SkeletailError
from skeletail.core.training.events import (
    Ended,
    Event,
    Noted,
    Paused,
    Progress,
    Reading,
    Started,
    Validated,
    to_json,
)

DEFAULT_MINUTES = 15.0

ShapesUpOption = Annotated[
    str | None,
    typer.Option(
        "--up", metavar="AXIS", help="Which way is up in the shapes.", show_default="y or z, found"
    ),
]


def train(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="RUN", help="The run's folder.")
    ],
    dataset: Annotated[
        Path | None,
        typer.Argument(
            help="A folder of meshes or clouds, or a benchmark.", show_default="procedural shapes"
        ),
    ] = None,
    model: Annotated[str | None, typer.Option(help="The architecture, or `placer`.")] = None,
    preset: Annotated[str | None, typer.Option(show_default="compact", help="Its size.")] = None,
    assignments: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Change one setting.")
    ] = None,
    init: Annotated[
        str | None, typer.Option(help="Start from this model's weights, such as sdt-plus.")
    ] = None,
    up: ShapesUpOption = None,
    minutes: Annotated[
        float | None, typer.Option(help="The run's total time.", show_default="15")
    ] = None,
    steps: Annotated[int | None, typer.Option(min=1, help="Or its total steps.")] = None,
    seed: Annotated[int | None, typer.Option(min=0, show_default="0")] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with the run in RUN.")] = False,
    device: DeviceOption = "auto",
    workers: Annotated[
        int | None,
        typer.Option(min=0, help="Processes that make scans.", show_default="none on a CPU"),
    ] = None,
    obey_stdin: Annotated[
        bool,
        typer.Option(
            "--obey-stdin", help="Take the lines pause, continue and stop; stop when stdin closes."
        ),
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Train a model. Ctrl+C saves and stops."""
    if minutes is not None and steps is not None:
        raise SkeletailError("give --minutes or --steps, not both")
    if minutes is not None and not 0 < minutes < float("inf"):
        raise SkeletailError("--minutes must be above 0")
    values = assigned(assignments)
    if up is not None:
        values["up"] = up_setting(up)

    from skeletail.core.training import loop
    from skeletail.core.training.plan import plan
    from skeletail.core.training.run import Run
    from skeletail.core.training.settings import Budget

    # A run killed before it wrote anything resumes by starting.
    resume = resume and Run(output).exists()
    stored, budget = Run(output).read_settings() if resume else (None, Budget(DEFAULT_MINUTES))
    settings = plan(dataset, model, preset, values, init, seed, stored=stored)
    if minutes or steps:
        budget = Budget(minutes, steps)
    may_want_init = settings.hyper.own_placer and not (init or model or preset or resume)

    steering, printer = Steering(), _Printer(output, as_json)

    def reading(done: int, total: int) -> None:
        if steering.stop.is_set():
            raise typer.Abort
        printer.show_reading(Reading(done, total))

    with steering.listening(stdin=obey_stdin):
        for event in loop.train(
            settings,
            budget,
            output,
            resume=resume,
            device=device,
            workers=workers,
            should_stop=lambda: steering.stop.is_set() or printer.is_unheard,
            should_pause=steering.pause.is_set,
            reading=reading,
        ):
            printer.show(event)
            if may_want_init and isinstance(event, Started):
                warn("starting from nothing takes hours; add --init sdt-plus to fine-tune instead")


def up_setting(axis: str) -> str:
    return axis.strip().lower().removeprefix("+")


class _Printer:
    """`is_unheard` once the reader of the output has gone, which must not prevent the last save."""

    def __init__(self, folder: Path, as_json: bool) -> None:
        self._folder, self._as_json = folder, as_json
        self._told = time.monotonic()
        self.is_unheard = False

    def show(self, event: Event) -> None:
        try:
            if isinstance(event, Noted) and event.warning:
                warn(event.text)
            if line := to_json(event) if self._as_json else _describe(event, self._folder):
                print(line, flush=True)
        except OSError:
            self.is_unheard = True
            for stream in (sys.stdout, sys.stderr):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())

    def show_reading(self, event: Reading) -> None:
        if event.done and time.monotonic() - self._told > 1 and os.environ.get("RANK", "0") == "0":
            self._told = time.monotonic()
            self.show(event)


def _describe(event: Event, folder: Path) -> str | None:
    def listed(values: dict[str, float]) -> str:
        return "  ".join(f"{name} {value:.4f}" for name, value in values.items())

    name = quoted(str(folder))
    match event:
        case Reading():
            return f"Reading shapes: {event.done} of {event.total}"
        case Started():
            return (
                f"Training {event.architecture} ({event.parameters:,} parameters) "
                f"on {event.device}, from step {event.resumed_at}"
            )
        case Noted(warning=False):
            return event.text
        case Progress():
            minutes, seconds = divmod(round(event.seconds_left), 60)
            parts = [f"{event.done:4.0%}", f"step {event.step}", event.phase, listed(event.losses)]
            parts += [f"{event.samples_per_second:.0f} samples/s", f"{minutes}:{seconds:02} left"]
            return "  ".join(filter(None, parts))
        case Validated():
            return f"Validation: {listed(event.scores)}" + "  (the best so far)" * event.best
        case Paused():
            return f"Saved and paused at step {event.step}"
        case Ended(finished=True):
            return f"Done after {event.step} steps. Use it with --model {name}"
        case Ended():
            return f"Saved at step {event.step}. Go on with: skeletail train -o {name} --resume"
    return None
