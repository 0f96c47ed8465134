"""What a form needs to know of a config dataclass, read from the dataclass itself."""

import re
from dataclasses import dataclass, fields
from inspect import cleandoc
from typing import Literal, get_args, get_origin, get_type_hints

_ACRONYMS = ("emd", "gan", "wgan")


@dataclass(frozen=True)
class Field:
    """`choices` are those of a Literal; `meaning` is its entry in the class's docstring."""

    name: str
    kind: type
    choices: tuple[str, ...]
    meaning: str

    @property
    def title(self) -> str:
        words = " ".join(w.upper() if w in _ACRONYMS else w for w in self.name.split("_"))
        return words[0].upper() + words[1:]

    @property
    def is_switch(self) -> bool:
        return self.kind is bool or bool(self.choices)


def fields_of(config: type) -> tuple[Field, ...]:
    kinds, meanings = get_type_hints(config), {}
    for owner in reversed(config.__mro__):
        listed = cleandoc(f"\n{owner.__doc__}").partition("Attributes:")[2]
        for _, name, text in re.findall(r"^( +)(\w+): (.*(?:\n\1 +.*)*)", listed, re.MULTILINE):
            meanings[name] = " ".join(text.split())
    return tuple(
        Field(
            each.name,
            get_origin(kind := kinds[each.name]) or kind,
            get_args(kind) if get_origin(kind) is Literal else (),
            meanings.get(each.name, ""),
        )
        for each in fields(config)
    )
