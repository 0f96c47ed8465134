"""The colours of the light and dark themes. Free of Qt, so that figures can use them too."""

from dataclasses import dataclass

import numpy as np

# Colours for telling clusters apart, and for the x, y and z axes; they suit both themes.
CLUSTER_COLORS = (
    *("#4e9de6", "#f2a03d", "#57bb7a", "#e5636b", "#a583e0"),
    *("#39bfc4", "#e283bd", "#c2bd45", "#b78664", "#7f8ff0"),
)
AXIS_COLORS = ("#e5636b", "#4fb572", "#4e9de6")


@dataclass(frozen=True)
class Theme:
    """Colours as #rrggbb. `heat` runs from weight 0 to 1, and gains contrast with the pane."""

    window: str
    raised: str
    pane: str
    border: str
    text: str
    muted: str
    faint: str
    accent: str
    on_accent: str
    warning: str
    error: str
    success: str
    grid: str
    measured: str
    invented: str
    skeleton: str
    reference: str
    backdrop: str
    heat: tuple[str, ...]

    def heat_colors(self, weights: np.ndarray) -> np.ndarray:
        """[N, 3] uint8 colours of [N] weights from 0 to 1."""
        stops = np.array([rgb(stop) for stop in self.heat])
        places = np.linspace(0, 1, len(stops))
        channels = [np.interp(weights, places, channel) for channel in stops.T]
        return np.stack(channels, axis=1).round().astype(np.uint8)


def rgb(color: str) -> np.ndarray:
    """[3] uint8."""
    return np.frombuffer(bytes.fromhex(color[1:]), np.uint8)


THEMES = {
    "dark": Theme(
        window="#22252c",
        raised="#2f333d",
        pane="#16181d",
        border="#383d48",
        text="#e4e7ec",
        muted="#9ba3b2",
        faint="#626a79",
        accent="#5aa7f5",
        on_accent="#0d1520",
        warning="#f0b849",
        error="#f4777f",
        success="#5cc98a",
        grid="#292d36",
        measured="#6db3f7",
        invented="#ffb55e",
        skeleton="#66dbb4",
        reference="#c3c9d6",
        backdrop="#59606f",
        heat=("#48547a", "#9550b5", "#ea5a6c", "#fda63a", "#fff7b0"),
    ),
    "light": Theme(
        window="#f0f2f5",
        raised="#ffffff",
        pane="#ffffff",
        border="#d3d8e0",
        text="#1e232b",
        muted="#5a6372",
        faint="#a0a8b5",
        accent="#1f6fd0",
        on_accent="#ffffff",
        warning="#a86a00",
        error="#c9303c",
        success="#1c8449",
        grid="#e5e8ee",
        measured="#4f9cee",
        invented="#fba53f",
        skeleton="#1fb088",
        reference="#a9b1c0",
        backdrop="#c5cbd6",
        heat=("#c4cee2", "#f7c04a", "#ee7430", "#c92a4b", "#590d52"),
    ),
}
