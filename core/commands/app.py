"""The command line: which command runs, and how a user's mistake is reported."""

import os
import sys
from collections.abc import Callable, Sequence
from glob import glob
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
from skeletail.core.commands.options import printable
from skeletail.core.commands.train import train
from skeletail.core.errors import SkeletailError
from skeletail.core.version import version

HELP = """Complete partial 3D scans, and see why.

`skeletail [FILE...]` opens the window, and `skeletail complete scan.ply -o whole.ply` needs none.
"""


def run(
    arguments: list[str],
    open_window: Callable[[list[Path]], int],
    more_commands: Sequence[Callable[..., None]] = (),
) -> int:
    """Run a command line and return its exit status. `more_commands` are those that draw."""
    if isinstance(sys.stdout, TextIOWrapper):  # on Windows, a pipe cannot take every file name
        sys.stdout.reconfigure(errors="backslashreplace")
    if sys.platform == "win32":
        arguments = expand_wildcards(arguments)
    try:
        status = _dispatch(arguments, open_window, more_commands)
    except SkeletailError as error:
        status = _fail(str(error), 1)
    except typer.TyperException as error:
        status = _fail(" ".join(error.format_message().splitlines()), 2)
    except OSError as error:
        status = _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error), 1)
    except MemoryError:
        status = _fail("this needs more memory than the computer has", 1)
    except (typer.Abort, KeyboardInterrupt):
        status = 130
    return _flush(status)


def expand_wildcards(arguments: list[str]) -> list[str]:
    """Do for `*`, `?` and a leading `~` what the shells of Windows leave undone.

    Typer's own expansion also takes `[1]` and `$a` in a file's name for patterns.
    """
    words: list[str] = []
    for word in arguments:
        word = str(Path.home()) + word[1:] if word[:2] in ("~", "~/", "~\\") else word
        is_pattern = "*" in word or "?" in word
        found = glob(word.replace("[", "[[]")) if is_pattern else []  # noqa: PTH207 (absolute too)
        words += sorted(found) or [word]
    return words


def _dispatch(
    arguments: list[str],
    open_window: Callable[[list[Path]], int],
    more_commands: Sequence[Callable[..., None]],
) -> int:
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
    app.callback()(_common_options)
    # Each command's options take time to build, so leave out those that are not asked for.
    for command in [named[arguments[0]]] if arguments[0] in named else commands:
        app.command()(command)
    return typer.main.get_command(app).main(arguments, "skeletail", standalone_mode=False) or 0


def _show_version(asked: bool) -> None:
    if asked:
        print(f"skeletail {version()}")
        raise typer.Exit


def _common_options(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def _names_a_file(word: str, commands: list[str]) -> bool:
    """A mistyped command should get an error, not a window."""
    if word in commands or word.startswith("-"):
        return False
    return bool(Path(word).suffix) or Path(word).exists()


def _fail(message: str, status: int) -> int:
    print(f"error: {printable(message)}", file=sys.stderr)
    return status


def _flush(status: int) -> int:
    """The exit status once stdout is written. A reader that left, as `head` does, is no news."""
    try:
        print(end="", flush=True)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes again
        if not status and not isinstance(error, BrokenPipeError):
            _fail(f"standard output cannot be written: {error.strerror}", 1)
        return status or 1
    return status
