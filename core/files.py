"""Writing files so that a failure leaves the old one whole."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from skeletail.core.errors import SkeletailError


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """Yield a scratch path with the same suffix, which replaces `path` once the block ends."""
    with _scratch(path, path.parent) as scratch:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(path)


def check_writable(path: Path) -> None:
    """Refuse a name or a folder that cannot be written, before time goes into the contents."""
    folder = next(filter(os.path.lexists, path.parents), path.parent)
    with _scratch(path, folder) as scratch:
        with suppress(FileNotFoundError):
            path.lstat()
        scratch.touch()


@contextmanager
def _scratch(path: Path, folder: Path) -> Iterator[Path]:
    """A name in `folder` that is free again afterwards. Failures are reported as `path`'s."""
    scratch = folder / f".{secrets.token_hex(6)}.part{path.suffix}"
    try:
        yield scratch
    except OSError as error:
        raise SkeletailError(f"{path}: cannot be written: {error.strerror or error}") from error
    finally:
        with suppress(OSError):
            scratch.unlink()
