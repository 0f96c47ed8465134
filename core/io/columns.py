"""Between a file's columns and a cloud: which hold coordinates, colours and normals."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from skeletail.core.cloud import NORMALS, PointCloud
from skeletail.core.errors import SkeletailError
from skeletail.core.io.limits import in_degrees

AXES = ("x", "y", "z")
COLORS = ("red", "green", "blue")
# Clouds hold 8 bits a channel; deeper colours also travel whole, as these attributes.
DEEP_COLORS = ("red16", "green16", "blue16")

Columns = Mapping[str, np.ndarray]

_POSITION = (
    "(?:pos(?:ition)?|points?|coords?|coordinates?|koordinate|cartesian|vertex|loc|location)"
)
# For each triple, patterns that its names go by, the surest first.
_SPELLINGS: dict[tuple[str, str, str], list[Sequence[str]]] = {
    AXES: [
        AXES,
        [f"{_POSITION}{axis}|{axis}{_POSITION}|points{i}" for i, axis in enumerate(AXES)],
        [
            "x|e|x?east(?:ing)?x?|rechts(?:wert)?|ost(?:wert)?",
            "y|n|y?north(?:ing)?y?|hoch(?:wert)?|nord(?:wert)?",
            "z|h|z?(?:elev(?:ation)?|height|alt(?:itude)?)z?|up|rl|h(?:ö|oe)he|depth",
        ],
    ],
    COLORS: [[f"(?:diffuse|colou?r)?(?:{name}|{name[0]})f?" for name in COLORS]],
    NORMALS: [[f"n(?:ormals?)?{axis}|{axis}normal|normals{i}" for i, axis in enumerate(AXES)]],
}
_UNIT = re.compile(r"(?:[\[({]|[\s_/])(mm|cm|km|m|ft|in|met(?:er|re)s?|feet)[\])}]?$|[\[(].*[\])]$")


@lru_cache(maxsize=1024)
def _bare(name: str) -> str:
    """'Pos. X [m]' -> 'posx'"""
    return re.sub(r"[\W_]", "", _UNIT.sub("", name.strip().casefold()))


def find(triple: tuple[str, str, str], names: Iterable[str]) -> list[str] | None:
    """The three of `names` that stand for AXES, COLORS or NORMALS, in that triple's order."""
    bare = {name: _bare(name) for name in names}
    for patterns in _SPELLINGS[triple]:
        hits = [[name for name in bare if re.fullmatch(p, bare[name])] for p in patterns]
        if all(len(hit) == 1 for hit in hits):
            return [hit[0] for hit in hits]
    return _affixed_axes(bare) if triple == AXES else None


def _affixed_axes(bare: dict[str, str]) -> list[str] | None:
    """The only three names, normals aside, that differ just in x, y and z: 'px', 'py', 'pz'."""
    names = {short: name for name, short in bare.items()}
    triples = [[short[:-1] + axis for axis in AXES] for short in names if short.endswith("x")]
    triples += [[axis + short[1:] for axis in AXES] for short in names if short.startswith("x")]
    whole = [t for t in triples if names.keys() >= set(t) and not find(NORMALS, t)]
    return [names[short] for short in whole[0]] if len(whole) == 1 else None


def names_an_axis(name: str) -> bool:
    """Whether a column is plainly called x, y, z, longitude or latitude."""
    return _bare(name) in AXES or _is_angle(name)


def _is_angle(name: str) -> bool:
    return bool(re.fullmatch("(?:lat|lon|long|lng)(?:itude)?(?:deg|dd)?", _bare(name)))


def _axes(names: Sequence[str]) -> list[str]:
    axes = find(AXES, names)
    if axes is None:
        if angles := [name for name in names if _is_angle(name)]:
            raise in_degrees(f"columns {' and '.join(angles)}")
        raise SkeletailError(f"needs one column each for x, y and z, but has {', '.join(names)}")
    units = {unit[1] for name in axes if (unit := _UNIT.search(name.casefold())) and unit[1]}
    if len(units) > 1:
        raise SkeletailError(f"the coordinates are in different units: {', '.join(axes)}")
    return axes


def from_columns(columns: Columns) -> PointCloud:
    """A chunk of a file. Colours stay among the attributes until `with_colors` sees them all."""
    rest = dict(columns)
    axes = [rest.pop(name) for name in _axes(list(rest))]
    points = np.empty((len(axes[0]), 3))
    for axis, values in enumerate(axes):
        points[:, axis] = values
    for triple in (COLORS, NORMALS):
        found = find(triple, rest)
        if found and all(is_numeric(rest[name]) for name in found):
            rest |= dict(zip(triple, [rest.pop(name) for name in found], strict=True))
    # Copies let go of the chunk's buffer.
    return PointCloud(points, attributes={name: _native(values) for name, values in rest.items()})


def _native(values: np.ndarray) -> np.ndarray:
    return values.astype(values.dtype.newbyteorder("=") if is_numeric(values) else "T")


def is_numeric(values: np.ndarray) -> bool:
    return values.dtype.kind in "biuf"


def is_whole(values: np.ndarray) -> bool:
    return bool((values == np.round(values)).all())


def with_colors(cloud: PointCloud) -> PointCloud:
    """Move red, green and blue, on a scale of 1, 255 or 65,535, from attributes to `colors`."""
    attributes = dict(cloud.attributes)
    if not all(name in attributes and is_numeric(attributes[name]) for name in COLORS):
        return cloud
    colors = np.stack([attributes.pop(name) for name in COLORS], axis=1)
    if colors.dtype == np.uint8:
        return replace(cloud, colors=colors, attributes=attributes)
    top = np.nan_to_num(colors, copy=False).max()
    if top > 255 or colors.dtype == np.uint16:
        attributes |= dict(zip(DEEP_COLORS, colors.T.astype(np.uint16, order="C"), strict=True))
    if top == 0:
        return replace(cloud, attributes=attributes)
    colors = colors // 256 if top > 255 else np.rint(colors * 255) if top <= 1 else colors
    return replace(cloud, colors=colors.clip(0, 255).astype(np.uint8), attributes=attributes)


def guess_names(table: np.ndarray) -> list[str]:
    """Names for the columns of an [n, k] table that starts with x, y and z and has no header."""
    rows = table[np.isfinite(table).all(1) & table[:, :3].any(1)]
    names: list[str] = [*AXES]
    while len(names) < table.shape[1]:
        at, left = len(names), table.shape[1] - len(names)
        if "nx" not in names and _are_normals(rows[:, at : at + 3]):
            names += NORMALS
        elif at == 3 and left % 3 == 1 and (left == 1 or not _colors_come_first(rows[:, 3:7])):
            names.append("intensity")
        elif "red" not in names and _are_colors(rows[:, at : at + 3]):
            names += COLORS
        else:
            names.append(f"column{at + 1}")
    return names


def _are_normals(values: np.ndarray) -> bool:
    if values.shape[1] != 3 or not len(values):
        return False
    return bool((abs(np.linalg.norm(values, axis=1) - 1) < 0.02).mean() > 0.9)


def _are_colors(values: np.ndarray) -> bool:
    if values.shape[1] != 3 or not len(values) or values.min() < 0:
        return False
    return bool(values.max() <= 1 or (values.max() < 65536 and is_whole(values)))


def _colors_come_first(four: np.ndarray) -> bool:
    """Whether [n, 4] is red, green, blue and one more, rather than PTS's intensity and colour."""
    if not _are_colors(four[:, :3]) or (four[:, 0].max() <= 1) != (four[:, 1:3].max() <= 1):
        return False
    is_alpha = bool((four[:, 3] == 255).all())
    return is_alpha or not _are_colors(four[:, 1:])


def given_names(names: Sequence[str], count: int) -> list[str]:
    """The names that the user gave for a table's `count` columns."""
    if len(names) != count:
        raise SkeletailError(f"has {count} columns, but --columns names {len(names)}")
    return distinct(names)


def distinct(names: Iterable[str]) -> list[str]:
    """The names, with a number after any that is empty or repeats an earlier one."""
    taken: dict[str, None] = {}
    for position, name in enumerate(names, 1):
        while not name or name in taken:
            name = f"{name or 'column'}{position}"
        taken[name] = None
    return list(taken)


def to_columns(cloud: PointCloud) -> dict[str, np.ndarray]:
    """All that a cloud holds, as [N] arrays by name."""
    columns = list(zip(AXES, cloud.points.T, strict=True))
    if cloud.colors is not None:
        columns += zip(COLORS, cloud.colors.T, strict=True)
    columns += cloud.attributes.items()
    names, values = zip(*columns, strict=True)
    return dict(zip(distinct(names), values, strict=True))


def header_safe(columns: Columns, length: int = 200) -> dict[str, np.ndarray]:
    """The numeric columns, under names of one ASCII word and in types that every format has."""
    numeric = {name: values for name, values in columns.items() if is_numeric(values)}
    names = distinct(re.sub(r"\W", "_", name, flags=re.ASCII)[:length] for name in numeric)
    return dict(zip(names, map(_portable, numeric.values()), strict=True))


def _portable(values: np.ndarray) -> np.ndarray:
    if values.dtype.kind in "iu" and values.itemsize == 8:
        narrow = values.astype(np.int32)
        return narrow if (narrow == values).all() else values.astype(np.float64)
    return values.astype({"?": "u1", "e": "f4"}.get(values.dtype.char, values.dtype), copy=False)
