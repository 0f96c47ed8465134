"""What a pane shows, as plain data. The same picture can go to a widget or to a figure."""

from dataclasses import dataclass, field

import numpy as np

from skeletail.viewer.state.camera import Camera, Size
from skeletail.viewer.state.display import DisplayCloud
from skeletail.viewer.state.look import Look
from skeletail.viewer.theme import Theme

DOT_PIXELS = (2.0, 28.0)


@dataclass(frozen=True, eq=False)
class Dots:
    """Points with [3] or [N, 3] uint8 colours.

    `relief`, from 0 to 1, is how far shading and haze may alter those colours. `scale` is
    times the size at which the dots touch.
    """

    cloud: DisplayCloud
    colors: np.ndarray
    relief: float = 1.0
    scale: float = 1.0

    def pixels(self, camera: Camera, look: Look, size: Size, stride: int = 1) -> float:
        """A dot's diameter on screen, in logical pixels, when one in `stride` is drawn."""
        touching = self.cloud.dot_size * np.sqrt(stride) * camera.pixels_per_unit(size)
        return max(float(np.clip(touching, *DOT_PIXELS)) * self.scale * look.point_scale, 1.0)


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
        marker: [3] the selected point; `readout` has lines about it.
    """

    layers: dict[str, Layer] = field(default_factory=dict)
    caption: str = ""
    message: str = ""
    legend: dict[str, str] = field(default_factory=dict)
    color_bar: ColorBar | None = None
    marker: np.ndarray | None = None
    readout: tuple[str, ...] = ()
    arrows: tuple[Arrow, ...] = ()

    @property
    def points(self) -> np.ndarray:
        """[N, 3] everything solid on show."""
        solid = [
            layer.cloud.points if isinstance(layer, Dots) else layer.vertices
            for layer in self.layers.values()
            if not isinstance(layer, Lines)
        ]
        return np.concatenate([np.empty((0, 3)), *solid])
