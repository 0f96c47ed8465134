"""Setting the fields of a frozen config from stored JSON or from the command line."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal, TypeVar, get_args, get_origin, get_type_hints

from skeletail.core.errors import SkeletailError

Config = TypeVar("Config")
# No size needs more, and one in a weight file's header could otherwise take all memory.
_LARGEST = 2**20
_FLAGS = {"true": True, "yes": True, "on": True, "1": True}
_FLAGS |= {"false": False, "no": False, "off": False, "0": False}


def updated(config: Config, values: Mapping[str, Any]) -> Config:
    """`config` with `values` set, each converted to its field's type and checked."""
    types = get_type_hints(type(config))
    converted = {}
    for name, value in values.items():
        if name not in types:
            raise SkeletailError(f"there is no setting {name!r}; try {', '.join(types)}")
        try:
            converted[name] = _convert(value, types[name])
        except (ValueError, TypeError, KeyError, OverflowError):
            raise SkeletailError(
                f"{name} must be {_describe(types[name])}, not {value!r}"
            ) from None
    try:
        return replace(config, **converted)  # type: ignore[type-var]
    except ValueError as error:
        raise SkeletailError(str(error)) from error


def check_sizes(config: Any, *, but: tuple[str, ...] = ()) -> None:
    """For a config's `__post_init__`: no size is huge, and none is 0 but those named."""
    for name, value in vars(config).items():
        numbers = value if isinstance(value, tuple) else (value,)
        if name not in but and any(type(each) in (int, float) and each <= 0 for each in numbers):
            raise ValueError(f"{name} must be above 0")
        if any(type(each) is int and each > _LARGEST for each in numbers):
            raise ValueError(f"{name} must be at most {_LARGEST:,}")


def _convert(value: Any, kind: Any) -> Any:
    if get_origin(kind) is Literal:
        return get_args(kind)[get_args(kind).index(value)]
    if get_origin(kind) is tuple:
        items = value.strip("()[] ").split(",") if isinstance(value, str) else value
        return tuple(_convert(item, get_args(kind)[0]) for item in items)
    if kind is bool:
        return _FLAGS[str(value).lower()]
    if kind is str:
        return str(value)
    number = kind(value)
    if not (math.isfinite(number) and number >= 0):
        raise ValueError
    return number


def _describe(kind: Any) -> str:
    if get_origin(kind) is Literal:
        return " or ".join(get_args(kind))
    if get_origin(kind) is tuple:
        return "whole numbers with commas between them"
    return {bool: "true or false", int: "a whole number from 0 up"}.get(kind, "a number from 0 up")
