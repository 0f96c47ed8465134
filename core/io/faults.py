"""Turning whatever goes wrong with a file into one line that names it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from skeletail.core.errors import SkeletailError


def one_line(text: object, length: int = 300) -> str:
    """Words from a file or a library, without line ends and terminal codes."""
    printable = "".join(c if c.isprintable() else " " for c in str(text)[: 4 * length])
    return " ".join(printable.split())[:length]


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Readers raise only the cause; this puts the file's name in front of it."""
    try:
        yield
    except SkeletailError as error:
        raise type(error)(f"{path}: {one_line(error)}") from error
    except FileNotFoundError as error:
        raise SkeletailError(f"{path}: no such file") from error
    except MemoryError as error:
        raise SkeletailError(f"{path}: too large for this computer's memory") from error
    except ImportError as error:
        raise SkeletailError(f"{path}: reading it needs the {error.name} package") from error
    except Exception as error:
        # Format libraries answer damaged files with exceptions of every kind.
        if isinstance(error, OSError) and error.strerror:
            raise SkeletailError(f"{path}: cannot be read: {one_line(error.strerror)}") from error
        kind, detail = path.suffix[1:].upper(), one_line(str(error).strip().split("\n")[0], 120)
        raise SkeletailError(
            f"{path}: cut off, damaged or not {kind} ({detail or type(error).__name__})"
        ) from error
