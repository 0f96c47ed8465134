"""The command line: which command runs, and how a user's mistake is reported."""

import sys
from collections.abc import Callable, Sequence
from io import TextIOWrapper
from pathlib import Path
from typing import Annotated

import typer

from skeletail.core.commands.ablate import ablate
from skeletail.core.commands.attention import attention
from skeletail.core.commands.complete import complete
from skeletail.core.commands.evaluate import evaluate
from skeletail.core.commands.info import info
from skeletail.core.commands.make_dataset import make_dataset
from skeletail.core.commands.models import models
from skeletail.core.commands.train import train
from skeletail.core.errors import SkeletailError

HELP = """Complete partial 3D scans, and see why.

With no command, `skeletail [FILE...]` opens the window.
"""


def run(
    arguments: list[str],
    open_window: Callable[[list[Path]], int],
    more_commands: Sequence[Callable[..., None]] = (),
) -> int:
    """Run a command line and return its exit status. `more_commands` are those that draw."""

    if isinstance(sys.stdout, TextIOWrapper):  # on Windows, a pipe cannot take every file name
        sys.stdout.reconfigure(errors="backslashreplace")

    def window(files: Annotated[list[Path] | None, typer.Argument()] = None) -> None:
        """Open the window, with these scans in it."""
        raise typer.Exit(open_window(files or []))

    commands: list[Callable[..., None]] = [
        window,
        info,
        complete,
        attention,
        evaluate,
        make_dataset,
        train,
        ablate,
        models,
        *more_commands,
    ]
    app = typer.Typer(
        help=HELP,
        add_completion=False,
        rich_markup_mode=None,  # rich's help takes longer to import than all the rest
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    named = {command.__name__.replace("_", "-"): command for command in commands}
    if not arguments or _names_a_file(arguments[0], list(named)):
        arguments = ["window", *arguments]
    # Each command's options take time to build, so leave out those that are not asked for.
    app.callback()(lambda: None)
    for command in [named[arguments[0]]] if arguments[0] in named else commands:
        app.command()(command)
    try:
        status = typer.main.get_command(app).main(arguments, "skeletail", standalone_mode=False)
    except SkeletailError as error:
        return _fail(str(error), 1)
    except typer.TyperException as error:
        return _fail(error.format_message(), 2)
    except (typer.Abort, KeyboardInterrupt):
        return 130
    return status or 0


def _names_a_file(word: str, commands: list[str]) -> bool:
    """A mistyped command should get an error, not a window."""
    if word in commands or word.startswith("-"):
        return False
    return bool(Path(word).suffix) or Path(word).exists()


def _fail(message: str, status: int) -> int:
    print(f"error: {' '.join(message.splitlines())}", file=sys.stderr)
    return status
