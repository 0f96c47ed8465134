"""Draws a picture's layers with VTK, on a renderer of its own."""

import numpy as np
import pyvista as pv
from vtkmodules.vtkRenderingCore import vtkActor, vtkPolyDataMapper, vtkRenderer
from vtkmodules.vtkRenderingOpenGL2 import vtkEDLShading, vtkRenderStepsPass

from skeletail.viewer.panes.picture import Dots, Layer, Lines, Triangles
from skeletail.viewer.state.camera import HALF_VIEW, Camera, Size
from skeletail.viewer.state.look import Look
from skeletail.viewer.theme import rgb

ROUGH_POINTS = 10_000
LIGHT = np.array([-0.35, 0.75, 0.56])  # in the camera's axes: from above the left shoulder

# Each point is lit as the surface through it, drawn as a bead and faded with depth. On software
# GL this takes half the time of VTK's spheres, and shows the shape far better.
VERTEX_CODE = {
    "//VTK::Normal::Dec": "in vec3 surfaceNormal; out float shadeVSOutput;",
    "//VTK::Normal::Impl": """
        vec3 facing = dot(surfaceNormal, toEye) < 0.0 ? -surfaceNormal : surfaceNormal;
        shadeVSOutput = 0.66 + 0.40 * dot(facing, toLight) + 0.3 * (1.0 - length(facing));""",
}
FRAGMENT_CODE = {
    "//VTK::Normal::Dec": "in float shadeVSOutput;",
    "//VTK::Coincident::Impl": """
        vec2 fromCentre = 2.0 * gl_PointCoord - 1.0;
        float rim = dot(fromCentre, fromCentre);
        if (rim > 1.0) discard;
        float bead = 1.0 + roundness * (0.13 - 0.26 * rim - 0.15 * fromCentre.y);
        vec3 lit = gl_FragData[0].rgb * bead * mix(1.0, shadeVSOutput, relief);
        float haze = 0.5 * relief * smoothstep(hazeDepths.x, hazeDepths.y, 1.0 / gl_FragCoord.w);
        gl_FragData[0].rgb = mix(lit, hazeColor, haze);""",
}


class Scene:
    """Keeps an actor for each layer, and rebuilds only those whose geometry changes."""

    def __init__(self) -> None:
        self.renderer = vtkRenderer()
        self._drawn: dict[str, tuple[Layer, vtkActor]] = {}
        self._eye_dome = vtkEDLShading()
        self._eye_dome.SetDelegatePass(vtkRenderStepsPass())

    def show(self, layers: dict[str, Layer]) -> bool:
        """Returns whether anything changed, and so whether to redraw."""
        changed = False
        for name, (old, actor) in list(self._drawn.items()):
            if not _same_geometry(old, layers.get(name)):
                self.renderer.RemoveActor(actor)
                del self._drawn[name]
                changed = True
        for name, layer in layers.items():
            before, actor = self._drawn.get(name) or (None, self._add_actor(layer))
            if before is None or not np.array_equal(_colors(before), _colors(layer)):
                _paint(actor, layer)
                changed = True
            self._drawn[name] = (layer, actor)
        return changed

    def aim(
        self,
        camera: Camera,
        look: Look,
        size: Size,
        pixel_ratio: float = 1.0,
        *,
        rough: bool = False,
    ) -> None:
        """Set all that depends on the viewpoint. Call it before each render.

        `rough` draws fewer and larger dots of any big cloud, to keep a moving view quick.
        """
        self.renderer.SetBackground(*rgb(look.colors.pane) / 255)
        lens = self.renderer.GetActiveCamera()
        lens.SetPosition(*camera.eye)
        lens.SetFocalPoint(*camera.target)
        lens.SetViewUp(*camera.axes[1])
        lens.SetViewAngle(np.degrees(2 * np.arctan(HALF_VIEW * size[1] / min(size))))
        self.renderer.SetPass(self._eye_dome if look.eye_dome else None)  # type: ignore[arg-type]
        for layer, actor in self._drawn.values():
            if isinstance(layer, Dots):
                stride = -(-len(layer.cloud) // ROUGH_POINTS) if rough else 1
                _draw_every(stride, actor)
                pixels = layer.pixels(camera, look, size, stride)
                actor.GetProperty().SetPointSize(pixels * pixel_ratio)
                _set_uniforms(actor, layer, camera, look)
        self.renderer.ResetCameraClippingRange()

    def release(self) -> None:
        """Free what the renderer would not, since it may no longer be using it."""
        self._eye_dome.ReleaseGraphicsResources(self.renderer.GetRenderWindow())

    def _add_actor(self, layer: Layer) -> vtkActor:
        mapper, actor = vtkPolyDataMapper(), vtkActor()
        # VTK then takes the centre off in float64, so survey coordinates stay exact.
        mapper.SetVBOShiftScaleMethod(mapper.ALWAYS_AUTO_SHIFT_SCALE)
        actor.SetMapper(mapper)
        actor.GetProperty().SetLighting(isinstance(layer, Triangles))
        match layer:
            case Dots(cloud):
                mesh = pv.PolyData()
                mesh.points = cloud.points
                mesh.point_data.set_array(cloud.normals, "normals")
                mapper.MapDataArrayToVertexAttribute("surfaceNormal", "normals", 0, -1)
                shaders = actor.GetShaderProperty()
                for tag, code in VERTEX_CODE.items():
                    shaders.AddVertexShaderReplacement(tag, True, f"{tag}\n{code}", False)
                for tag, code in FRAGMENT_CODE.items():
                    shaders.AddFragmentShaderReplacement(tag, True, f"{tag}\n{code}", False)
            case Lines(segments):
                mesh = pv.line_segments_from_points(segments.reshape(-1, 3))
            case Triangles(vertices, faces):
                mesh = pv.PolyData.from_regular_faces(vertices, faces)
                actor.GetProperty().SetAmbient(0.15)
        mapper.SetInputData(mesh)
        self.renderer.AddActor(actor)
        return actor


def _same_geometry(old: Layer, new: Layer | None) -> bool:
    match old, new:
        case Dots() as a, Dots() as b:
            return a.cloud is b.cloud and a.relief == b.relief
        case Lines() as a, Lines() as b:
            return np.array_equal(a.segments, b.segments)
        case Triangles() as a, Triangles() as b:
            return a.vertices is b.vertices
    return False


def _colors(layer: Layer) -> np.ndarray:
    return layer.colors if isinstance(layer, Dots) else rgb(layer.color)


def _paint(actor: vtkActor, layer: Layer) -> None:
    colors, mapper = _colors(layer), actor.GetMapper()
    mapper.SetScalarVisibility(colors.ndim == 2)
    if colors.ndim == 2:
        mapper.GetInput().GetPointData().SetScalars(pv.convert_array(colors, deep=True))
    else:
        actor.GetProperty().SetColor(*colors / 255)


def _draw_every(stride: int, actor: vtkActor) -> None:
    mesh = actor.GetMapper().GetInput()
    rows = np.arange(0, mesh.GetNumberOfPoints(), stride)
    if mesh.GetVerts().GetNumberOfConnectivityIds() != len(rows):
        mesh.SetVerts(pv.CellArray.from_regular_cells(rows[None], deep=True))


def _set_uniforms(actor: vtkActor, dots: Dots, camera: Camera, look: Look) -> None:
    vertex = actor.GetShaderProperty().GetVertexCustomUniforms()
    vertex.SetUniform3f("toEye", camera.axes[2])
    vertex.SetUniform3f("toLight", LIGHT @ camera.axes)
    fragment = actor.GetShaderProperty().GetFragmentCustomUniforms()
    fragment.SetUniformf("relief", dots.relief)
    fragment.SetUniformf("roundness", look.spheres * (0.3 + 0.7 * dots.relief))
    fragment.SetUniform3f("hazeColor", rgb(look.colors.pane) / 255)
    fragment.SetUniform2f("hazeDepths", camera.distance + camera.reach * np.array([-0.4, 1.2]))
