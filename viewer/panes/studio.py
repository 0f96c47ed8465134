"""The one off-screen VTK window that renders every pane and every figure.

Panes are plain widgets that paint its images. With an OpenGL widget for each, Qt would compose the
whole window through OpenGL, which on software GL takes longer than the scenes themselves, and each
pane would compile the shaders again.
"""

import math

import numpy as np
import pyvista as pv
from PyQt6.QtGui import QImage
from vtkmodules.vtkCommonCore import vtkLogger, vtkUnsignedCharArray
from vtkmodules.vtkRenderingCore import vtkRenderWindow

from skeletail.core.errors import SkeletailError
from skeletail.viewer.panes.picture import Dots, Layer, Lines
from skeletail.viewer.panes.scene import Scene
from skeletail.viewer.state.camera import Camera, Size
from skeletail.viewer.state.display import beads
from skeletail.viewer.state.look import Look
from skeletail.viewer.system import OPENGL_REMEDY

# Buffers grow in such steps of pixels, so that panes of nearly one size share them.
BUFFER_STEP = 32
MAX_SIDE = 8192


class Studio:
    def __init__(self) -> None:
        # VTK reports each kind of context that it tries, X first, before it finds one that works.
        vtkLogger.SetStderrVerbosity(vtkLogger.VERBOSITY_ERROR)
        self._window = window = vtkRenderWindow()
        window.SetOffScreenRendering(True)
        window.SetMultiSamples(0)
        window.SetAlphaBitPlanes(True)
        window.SwapBuffersOff()
        self._has_opengl: bool | None = None
        self._scenes: list[Scene] = []
        self._pixels = vtkUnsignedCharArray()
        self.spare = self.new_scene()

    def require_opengl(self) -> None:
        """VTK crashes on its first render without it, and neither of its answers will do alone.

        A driver that is too old is initialised, and OSMesa is supported even if it is missing.
        """
        if self._has_opengl is None:
            if is_supported := self._window.SupportsOpenGL():
                self._window.Initialize()
            self._has_opengl = bool(is_supported and self._window.GetInitialized())
        if not self._has_opengl:
            raise SkeletailError(f"drawing needs OpenGL 3.2: {OPENGL_REMEDY}")

    def new_scene(self) -> Scene:
        scene = Scene()
        scene.renderer.DrawOff()
        self._window.AddRenderer(scene.renderer)
        self._scenes.append(scene)
        return scene

    def render(
        self,
        scene: Scene,
        camera: Camera,
        look: Look,
        size: Size,
        pixel_ratio: float,
        *,
        rough: bool = False,
        transparent: bool = False,
    ) -> QImage:
        """An image of `size` logical pixels."""
        self.require_opengl()
        width, height = (math.ceil(side * pixel_ratio) for side in size)
        if max(width, height) > MAX_SIDE:
            raise SkeletailError(f"a pane can be at most {MAX_SIDE:,} pixels across")
        buffer = [BUFFER_STEP * math.ceil(side / BUFFER_STEP) for side in (width, height)]
        self._window.SetSize(*buffer)
        scene.renderer.SetViewport(0, 0, width / buffer[0], height / buffer[1])
        scene.aim(camera, look, size, pixel_ratio, rough=rough)
        scene.renderer.DrawOn()
        self._window.Render()
        scene.renderer.DrawOff()
        self._window.GetRGBACharPixelData(0, 0, width - 1, height - 1, False, self._pixels, 0)
        kind = QImage.Format.Format_RGBA8888 if transparent else QImage.Format.Format_RGBX8888
        pixels = pv.convert_array(self._pixels)
        if not transparent:
            pixels[:, 3] = 255  # Qt copies this byte even from a format without alpha
        image = QImage(pixels.tobytes(), width, height, kind).mirrored()
        image.setDevicePixelRatio(pixel_ratio)
        return image

    def rehearse(self, layers: dict[str, Layer]) -> None:
        """Compile the shaders that such layers need."""
        self.spare.show(layers)
        self.render(self.spare, Camera(), Look(), (BUFFER_STEP, BUFFER_STEP), 1)

    def close(self) -> None:
        """Left to the end of the process, OpenGL resources can crash real drivers."""
        if self._has_opengl:
            for scene in self._scenes:
                scene.release()
            self._window.Finalize()


def rehearsals() -> list[dict[str, Layer]]:
    """First nothing, which makes the context; then each kind of layer that a first result has."""
    corners = np.eye(3) / 20
    cloud, colors = beads(corners, 0.01), np.zeros((3, 3), np.uint8)
    line = Lines(corners[None, :2], "#000000")
    layers: list[Layer] = [Dots(cloud, colors[0]), Dots(cloud, colors), line]
    return [{}, *({"layer": layer} for layer in layers)]
