"""What the window remembers from one run to the next."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from platformdirs import user_config_path

from skeletail.core.errors import SkeletailError
from skeletail.core.files import atomic_path
from skeletail.viewer.state.look import POINT_SCALES, Look
from skeletail.viewer.theme import THEMES


def default_path() -> Path:
    return user_config_path("skeletail", appauthor=False) / "window.json"


def _is_sound(look: Look) -> bool:
    switches = (name for name, usual in asdict(Look()).items() if isinstance(usual, bool))
    return (
        look.theme in THEMES
        and POINT_SCALES[0] <= look.point_scale <= POINT_SCALES[1]
        and all(isinstance(getattr(look, name), bool) for name in switches)
    )


@dataclass(frozen=True)
class Settings:
    """`geometry` and `layout` are Qt's own records of the window and of its docks."""

    look: Look = field(default_factory=Look)
    recent: tuple[Path, ...] = ()
    geometry: bytes = b""
    layout: bytes = b""

    @classmethod
    def load(cls, path: Path) -> "Settings | None":
        """None if the file is missing or damaged, which must never stop the window."""
        try:
            saved = json.loads(path.read_bytes())
            look = Look(**saved["look"])
            if _is_sound(look):
                records = (bytes.fromhex(saved[name]) for name in ("geometry", "layout"))
                return cls(look, tuple(map(Path, saved["recent"])), *records)
        except (OSError, ValueError, TypeError, KeyError, RecursionError):
            pass
        return None

    def save(self, path: Path) -> None:
        """A folder that cannot be written is no reason to keep the window from closing."""
        saved = {
            "look": asdict(self.look) | {"surface": False},
            "recent": [str(each) for each in self.recent],
            "geometry": self.geometry.hex(),
            "layout": self.layout.hex(),
        }
        with suppress(SkeletailError), atomic_path(path) as scratch:
            scratch.write_text(json.dumps(saved, indent=2))
