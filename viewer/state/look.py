"""How things are drawn. None of it changes a result."""

from dataclasses import dataclass

from skeletail.viewer.theme import THEMES, Theme

POINT_SCALES = (0.4, 3.0)


@dataclass(frozen=True)
class Look:
    """The same for every pane and scan.

    Attributes:
        theme: a key of `THEMES`.
        point_scale: times the size at which a cloud's points just touch.
        spheres: shade each point as a bead, rather than a flat disc.
        eye_dome: outline depth edges; slow on software GL.
        file_colors: use a scan's own colours where it has any.
        frame: draw the frame found and the ground under it.
        surface: show the result as a closed surface.
        links: draw lines from a query to its strongest keys.
    """

    theme: str = "dark"
    point_scale: float = 1.0
    spheres: bool = True
    eye_dome: bool = False
    file_colors: bool = True
    frame: bool = True
    surface: bool = False
    links: bool = True

    @property
    def colors(self) -> Theme:
        return THEMES[self.theme]
