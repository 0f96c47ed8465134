"""What a pane shows, as plain data. The same picture can go to a widget or to a figure."""

from dataclasses import dataclass, field

import numpy as np

from skeletail.viewer.state.camera import Camera, Size
from skeletail.viewer.state.display import DisplayCloud
from skeletail.viewer.state.look import Look
from skeletail.viewer.theme import Theme, rgb

DOT_PIXELS = (2.0, 28.0)
# Colours that carry meaning get less shading, so that they can still be read.
DATA_RELIEF = 0.35


@dataclass(frozen=True, eq=False)
class Dots:
    """Points with [3] or [N, 3] uint8 colours.

    `relief`, from 0 to 1, is how far shading and haze may alter those colours. `scale` is
    times the size at which the dots touch. A ghost is there for context, and cannot be clicked.
    """

    cloud: DisplayCloud
    colors: np.ndarray
    relief: float = 1.0
    scale: float = 1.0
    is_ghost: bool = False

    def pixels(self, camera: Camera, look: Look, size: Size, stride: int = 1) -> float:
        """A dot's diameter on screen, in logical pixels, when one in `stride` is drawn."""
        if self.is_ghost:
            return 1.0
        touching = self.cloud.dot_size * np.sqrt(stride) * camera.pixels_per_unit(size)
        return max(float(np.clip(touching, *DOT_PIXELS)) * self.scale * look.point_scale, 1.0)


def ghost(cloud: DisplayCloud, theme: Theme) -> Dots:
    """So fine that one sees through it."""
    return Dots(cloud.sparse, rgb(theme.backdrop), relief=0, is_ghost=True)


@dataclass(frozen=True, eq=False)
class Lines:
    """[N, 2, 3] segments."""

    segments: np.ndarray
    color: str


@dataclass(frozen=True, eq=False)
class Triangles:
    """A surface of [V, 3] vertices and [F, 3] faces."""

    vertices: np.ndarray
    faces: np.ndarray
    color: str


Layer = Dots | Lines | Triangles


@dataclass(frozen=True, eq=False)
class Arrow:
    """The head and label of an arrow between two [3] points. Its shaft is among the lines."""

    start: np.ndarray
    end: np.ndarray
    label: str


@dataclass(frozen=True, eq=False)
class Link:
    """A line between two [3] points, over all else, that ends in a dot of [3] uint8 `color`."""

    start: np.ndarray
    end: np.ndarray
    strength: float  # from 0 to 1
    color: np.ndarray


@dataclass(frozen=True)
class ColorBar:
    """The values at the two ends of the theme's heat colours."""

    title: str
    low: float
    high: float

    def colors(self, values: np.ndarray, theme: Theme) -> np.ndarray:
        """[N, 3] uint8 for [N] values. Those beyond an end take its colour."""
        return theme.heat_colors((values - self.low) / (self.high - self.low))


@dataclass(frozen=True, eq=False)
class Picture:
    """Layers in 3D, by name, and the flat annotations over them.

    Attributes:
        caption: a few words beside the pane's title.
        message: said in the middle of a pane that has nothing else to show.
        legend: colours by meaning.
        markers: [n, 3] the selected points; `readout` has lines about the last.
    """

    layers: dict[str, Layer] = field(default_factory=dict)
    caption: str = ""
    message: str = ""
    legend: dict[str, str] = field(default_factory=dict)
    color_bar: ColorBar | None = None
    markers: np.ndarray = field(default_factory=lambda: np.empty((0, 3)))
    readout: tuple[str, ...] = ()
    arrows: tuple[Arrow, ...] = ()
    links: tuple[Link, ...] = ()

    @property
    def solids(self) -> dict[str, np.ndarray]:
        """The [n, 3] points of each layer that can be clicked."""
        return {
            name: layer.cloud.points if isinstance(layer, Dots) else layer.vertices
            for name, layer in self.layers.items()
            if isinstance(layer, Triangles) or (isinstance(layer, Dots) and not layer.is_ghost)
        }

    @property
    def points(self) -> np.ndarray:
        """[N, 3] those of all layers together."""
        return np.concatenate([np.empty((0, 3)), *self.solids.values()])
