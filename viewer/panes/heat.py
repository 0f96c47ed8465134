"""The picture of a model's attention."""

from skeletail.core.attention import Heatmap
from skeletail.viewer.panes.picture import DATA_RELIEF, ColorBar, Dots, Layer, Link, Picture, ghost
from skeletail.viewer.panes.subject import Subject
from skeletail.viewer.state.attention import chosen_points, lack, sight_of
from skeletail.viewer.state.display import beads
from skeletail.viewer.state.result import Result
from skeletail.viewer.theme import Theme, rgb

LINKS = 8
# A line to a key with less than this part of the strongest weight would only mislead.
LEAST_LINKED = 0.05
CHOSEN = "Chosen to attend"
PASSED_OVER = "Selective attention passed this point over, so it attends to nothing."


def attention_picture(subject: Subject, result: Result) -> Picture:
    theme, layer, head = subject.look.colors, subject.coloring.layer, subject.coloring.head
    if reason := lack(result, layer, head):
        return Picture(message=reason)
    sight, layers = sight_of(result, subject.selection, layer, head), dict[str, Layer]()
    if subject.with_skeleton and (sight is None or len(sight.heatmap.asked)):
        layers["skeleton"] = Dots(result.skeleton, rgb(theme.skeleton), scale=0.6)
    if sight is None:
        layers["points"] = Dots(result.inputs, rgb(theme.backdrop), DATA_RELIEF)
        if (chosen := chosen_points(result, layer)) is None:
            return Picture(layers, "click a skeleton point")
        layers["chosen"] = Dots(beads(chosen, result.skeleton.dot_size), rgb(theme.invented))
        return Picture(layers, f"{len(chosen):,} chosen", legend={CHOSEN: theme.invented})

    heatmap, is_crowded = sight.heatmap, subject.with_skeleton
    bar = ColorBar("attention" if len(heatmap.asked) else "encoder", *subject.coloring.attention)
    colors = bar.colors(sight.values, theme)
    if sight.cloud is result.skeleton:
        layers["scan"] = ghost(result.inputs, theme)
        layers["skeleton"] = Dots(sight.cloud, colors, DATA_RELIEF, scale=1.25)
    else:
        layers["points"] = Dots(sight.cloud, colors, DATA_RELIEF)
    is_idle = subject.selection and not (subject.selection.is_key or heatmap.weights.any())
    return Picture(
        layers,
        sight.caption.replace("skeleton ", "") if is_crowded else sight.caption,
        color_bar=bar if subject.with_bar else None,
        markers=heatmap.asked,
        readout=(PASSED_OVER,) if is_idle else (),
        links=_links(heatmap, bar, theme) if subject.look.links else (),
    )


def _links(heatmap: Heatmap, bar: ColorBar, theme: Theme) -> tuple[Link, ...]:
    sites = heatmap.strongest(LINKS)
    if heatmap.origins is None or not len(sites):
        return ()
    strengths = heatmap.weights[sites] / heatmap.weights.max()
    colors = bar.colors(heatmap.scaled[sites], theme)
    return tuple(
        Link(heatmap.origins[site], heatmap.sites.points[site], float(strength), color)
        for site, strength, color in zip(sites, strengths, colors, strict=True)
        if strength >= LEAST_LINKED
    )
