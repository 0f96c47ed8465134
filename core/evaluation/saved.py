"""A folder of another tool's results, matched to a benchmark's scans by id."""

import re
from collections import Counter, defaultdict
from pathlib import Path

from skeletail.core.data.benchmarks import Benchmark, Pair
from skeletail.core.data.benchmarks.base import clouds_in
from skeletail.core.errors import SkeletailError

# A path without its suffix, as words and numbers: "car/012-3" and "Car_12/03" are the same.
Key = tuple[str, ...]

# What tools put after an id: the only view's number, or PoinTr's name for a result.
_ENDINGS: tuple[Key, ...] = ((), ("0",), ("fine",), ("0", "fine"))


class SavedResults:
    """Refuses a folder unless each scan has exactly one result: a mean of fewer would mislead.

    Attributes:
        files: by the scan's name.
    """

    def __init__(self, folder: Path, benchmark: Benchmark) -> None:
        if not folder.is_dir():
            raise SkeletailError(f"{folder}: is not a folder of results")
        self.folder = folder
        found: dict[Key, list[Path]] = defaultdict(list)
        for path in clouds_in(folder):
            found[_key(path.relative_to(folder).with_suffix("").as_posix())].append(path)

        names = {scan.name: _names(scan) for scan in benchmark.scans()}
        # ShapeNet has some models in two categories, and then the short name is nobody's.
        users = Counter(key for keys in names.values() for key in keys)
        self.files: dict[str, Path] = {}
        for name, keys in names.items():
            matches = [path for key in keys if users[key] == 1 for path in found.get(key, ())]
            if len(matches) > 1:
                raise SkeletailError(f"{matches[0]} and {matches[1]} are both results for {name}")
            if matches:
                self.files[name] = matches[0]
        if missing := [name for name in names if name not in self.files]:
            raise SkeletailError(
                f"{folder}: has no result for {len(missing):,} of {len(names):,} scans, such as "
                f"{', '.join(missing[:3])}; name each file after its scan's id"
            )


def _names(scan: Pair) -> set[Key]:
    """The id, the id without its synset, and that under the category's name."""
    name = scan.name.removesuffix(scan.partial.suffix)
    short = re.sub(r"^\d{8}[/-]", "", name)
    stems = {_key(name), _key(short), _key(f"{scan.category}/{short}")}
    return {stem + ending for stem in stems for ending in _ENDINGS}


def _key(name: str) -> Key:
    words = re.split(r"[/_ -]", name.casefold())
    return tuple(word.lstrip("0") or "0" if word.isdecimal() else word for word in words)
