"""A model's answer to the selection: a heatmap on the points that are drawn."""

from dataclasses import dataclass

import numpy as np

from skeletail.core.attention import CROSS, AttentionLayer, Heatmap, Sites
from skeletail.viewer.state.display import DisplayCloud
from skeletail.viewer.state.result import Result
from skeletail.viewer.state.selection import Selection


@dataclass(frozen=True, eq=False)
class Sight:
    """`values` are [n] from 0 to 1, for the points of `cloud`. `caption` says whose they are."""

    heatmap: Heatmap
    cloud: DisplayCloud
    values: np.ndarray
    caption: str


def layer_of(result: Result, name: str) -> AttentionLayer | None:
    """A model without cross-attention shows its memory slots instead, if it has any."""
    first = result.completions[0]
    if name == CROSS and name not in first.attention:
        return next((layer for layer in first.layers.values() if layer.queries is None), None)
    return first.layer(name) if name in first.attention else None


def lack(result: Result, name: str, head: int | None) -> str:
    """Why the model cannot show that layer and head; empty if it can."""
    layer = layer_of(result, name)
    if not result.heads:
        return f"{result.model} has no attention."
    if layer is None:
        lacking = "cross-attention" if name == CROSS else f"attention layer called “{name}”"
        return f"{result.model} has no {lacking}."
    if head is not None and head >= layer.heads:
        return f"{result.model} has no head {head} in this layer."
    return ""


def sight_of(
    result: Result, selection: Selection | None, name: str, head: int | None
) -> Sight | None:
    """None if the model lacks that layer or head, or if a query has yet to be chosen."""
    layer = layer_of(result, name)
    if layer is None or lack(result, name, head):
        return None
    if layer.queries is None:
        rows = [one.layer(layer.name).row(head=head) for one in result.completions]
        spread = [result.spread(row, owner) for owner, row in enumerate(rows)]
        values = np.sum([values for _, values in spread], axis=0)
        return Sight(rows[0], spread[0][0], values, f"of the {layer.name}, mean over its slots")
    if selection is None:
        return None
    if selection.is_key:
        row = result.inputs.closest(selection.spots[0])[0]
        owner, caption = int(result.input_owners[row]), "what draws on the marked point"
        heatmap = (
            result.completions[owner].layer(layer.name).column_at(result.inputs.points[row], head)
        )
        return Sight(heatmap, *result.spread(heatmap, owner), caption)

    # In a scene, queries of other objects than the last one clicked have no keys in common with it.
    size = len(result.skeleton) // len(result.completions)
    pinned = pinned_queries(result, selection)
    owner = pinned[-1] // size
    queries = [query for query in pinned if query // size == owner]
    heatmap = result.completions[owner].layer(layer.name).row([q % size for q in queries], head)
    if queries[1:]:
        caption = f"mean of {len(queries)} skeleton points"
    elif layer.queries.on == "scan":
        caption = f"of the input point nearest to skeleton point {queries[0]}"
    else:
        caption = f"of skeleton point {queries[0]}"
    return Sight(heatmap, *result.spread(heatmap, owner), caption)


def pinned_queries(result: Result, selection: Selection) -> list[int]:
    """The distinct skeleton points that are nearest to the spots."""
    return list(dict.fromkeys(result.skeleton.closest(spot)[0] for spot in selection.spots))


def chosen_skeleton(result: Result, name: str) -> np.ndarray | None:
    """[M] whether each skeleton point may attend; None unless the layer selects among them."""
    size = len(result.skeleton) // len(result.completions)
    masks = [mask[:size] for queries, mask in _choices(result, name) if queries.on != "scan"]
    return np.concatenate(masks) if len(masks) == len(result.completions) else None


def chosen_points(result: Result, name: str) -> np.ndarray | None:
    """[n, 3] the queries that selective attention let attend; None unless the layer selects."""
    chosen = [queries.points[mask] for queries, mask in _choices(result, name)]
    return np.concatenate(chosen) if chosen else None


def _choices(result: Result, name: str) -> list[tuple[Sites, np.ndarray]]:
    layers = (one.layer(name) for one in result.completions if name in one.attention)
    return [(it.queries, it.selected) for it in layers if it.queries and it.selected is not None]
