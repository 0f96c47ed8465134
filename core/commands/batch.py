"""Which files a command reads, where each one's output goes, and working through them."""

import os
import sys
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import Any

import typer

from skeletail.core.commands.options import print_json, printable, warn
from skeletail.core.errors import SkeletailError
from skeletail.core.files import check_writable


@dataclass(frozen=True)
class Batch:
    """The files of one command.

    Attributes:
        outputs: by input.
        to_folder: false for one file in and one file out.
        side_files: inputs that are not scans, such as a box's corners.
    """

    outputs: dict[Path, Path]
    to_folder: bool
    side_files: Sequence[Path] = ()

    def check(self, output: Path, force: bool) -> None:
        """Refuse what cannot be written, an input, and without `force` any file that exists."""
        if os.path.lexists(output):
            if output.is_dir():
                raise SkeletailError(f"{output}: is a folder")
            if _identity(output) in self._inputs:
                raise SkeletailError(f"{output}: is an input, which is never replaced")
            if not force:
                raise SkeletailError(f"{output}: exists already; --force replaces it")
        check_writable(output)

    @cached_property
    def _inputs(self) -> set[object]:
        return set(map(_identity, [*self.outputs, *self.side_files]))


def plan(
    inputs: Sequence[Path],
    output: str,
    format_: str | None,
    *,
    reads: Collection[str],
    writes: Collection[str],
    side_files: Sequence[Path] = (),
) -> Batch:
    """Pair inputs with outputs. Folders are searched, to any depth, for the suffixes `reads`."""
    target = Path(output)
    suffix = None if format_ is None else "." + format_.lower().lstrip(".")
    is_several = len(inputs) > 1 or inputs[0].is_dir()
    is_folder = target.is_dir() or output.endswith(("/", os.sep))
    if not (is_several or is_folder or (not target.suffix and not target.exists())):
        if suffix not in (None, target.suffix.lower()):
            raise SkeletailError(f"{target}: its name disagrees with --format {format_}")
        return Batch({inputs[0]: target}, to_folder=False, side_files=side_files)
    if not target.is_dir() and (
        target.exists() or (target.suffix.lower() in writes and not is_folder)
    ):
        raise SkeletailError(f"{target}: several inputs need a folder to write to, not a file")

    files: dict[str, Path] = {}
    for given in inputs:
        found = (
            list(_search(given, reads, skip=[target, *side_files])) if given.is_dir() else [given]
        )
        if not found:
            raise SkeletailError(f"{given}: this folder holds no scans")
        for file in found:
            files.setdefault(os.path.abspath(file), file)  # noqa: PTH100 (links keep their names)
    names = _distinct_stems([Path(name) for name in files])
    outputs = (target / f"{name}{suffix or '.ply'}" for name in names)
    return Batch(
        dict(zip(files.values(), outputs, strict=True)), to_folder=True, side_files=side_files
    )


def work_through(
    batch: Batch, work: Callable[[Path, Path], dict[str, Any]], *, force: bool, as_json: bool
) -> None:
    """Call `work` on each input and output; it returns a report with a list of "warnings".

    In a folder, a failure does not stop the rest. They are listed at the end, with exit status 1.
    """
    reports, failures = [], []
    for number, (source, target) in enumerate(batch.outputs.items(), 1):
        count = f"[{number}/{len(batch.outputs)}] " if batch.to_folder else ""
        try:
            batch.check(target, force)
            report = {"input": str(source), "output": str(target), **work(source, target)}
        except SkeletailError as error:
            if not batch.to_folder:
                raise
            cause = str(error).removeprefix(f"{source}: ")
            failures.append({"input": str(source), "error": cause})
            outcome = "failed"
        else:
            reports.append(report)
            outcome = f"-> {target}"
            for warning in report["warnings"]:
                warn(warning)
        if batch.to_folder or not as_json:
            line = printable(f"{count}{source} {outcome}")
            print(line, file=sys.stderr if as_json else None, flush=True)

    if as_json:
        print_json({"results": reports, "failures": failures} if batch.to_folder else reports[0])
    if failures:
        print(f"{len(failures)} of {len(batch.outputs)} files failed:", file=sys.stderr)
        for failure in failures:
            print(printable(f"  {failure['input']}: {failure['error']}"), file=sys.stderr)
        raise typer.Exit(1)


def _identity(path: Path) -> object:
    """The same for every name of one file: links, and other letter cases."""
    try:
        status = path.stat()
    except OSError:
        return path
    # Some of Windows' network and cloud drives give every file the number 0.
    return (status.st_dev, status.st_ino) if status.st_ino else path.resolve()


def _search(folder: Path, suffixes: Collection[str], skip: Sequence[Path]) -> Iterator[Path]:
    def fail(error: OSError) -> None:
        raise SkeletailError(f"{error.filename}: cannot be read: {error.strerror}")

    def visible(parent: str, names: list[str]) -> list[str]:
        return sorted(n for n in names if n[0] != "." and _identity(Path(parent, n)) not in skipped)

    skipped = set(map(_identity, skip))
    for parent, folders, names in os.walk(folder, onerror=fail):
        folders[:] = visible(parent, folders)
        for name in visible(parent, names):
            if Path(name).suffix.lower() in suffixes:
                yield Path(parent, name)


def _distinct_stems(files: Sequence[Path]) -> list[str]:
    """Each file's stem, with the folders or suffix that tell it from others of that stem."""
    groups = defaultdict(list)
    for file in files:
        groups[file.stem.casefold()].append(file)
    stems = {}
    for group in groups.values():
        levels = zip(*(file.parent.parts for file in group), strict=False)
        shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
        mixes_formats = len({file.suffix for file in group}) > 1
        for file in group:
            folders = [part for part in file.parent.parts[shared:] if part != file.anchor]
            stems[file] = "_".join([*folders, file.stem, *[file.suffix[1:]] * mixes_formats])

    # Many disks ignore case, and a made-up name can meet a real one.
    taken: dict[str, str] = {}
    for file in files:
        name, number = stems[file], 1
        while name.casefold() in taken:
            name = f"{stems[file]}_{(number := number + 1)}"
        taken[name.casefold()] = name
    return list(taken.values())
