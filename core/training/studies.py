"""The papers' ablations, as grids of settings with the scores that the papers report."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Variant:
    """One row of a study.

    Attributes:
        published: the paper's CD-L1 x 1000 on PCN's test set, for each of the study's inputs.
        skeleton_factor: multiplies the preset's number of skeleton points.
    """

    label: str
    model: str
    published: tuple[float | None, ...]
    changes: Mapping[str, Any] = field(default_factory=dict)
    skeleton_factor: int = 1


@dataclass(frozen=True)
class Study:
    """Gains are measured from the first variant.

    Attributes:
        input_points: the counts that scans are thinned to for scoring; None leaves them whole.
    """

    title: str
    variants: tuple[Variant, ...]
    input_points: tuple[int | None, ...] = (None,)


def _layers(*kept: str) -> dict[str, bool]:
    return {f"{name}_attention": name in kept for name in ("encoder", "self", "cross", "global")}


def _modules(*kept: str) -> dict[str, bool]:
    return {name: name in kept for name in ("local_features", "transformer", "wgan")}


def _selections(
    published: tuple[float, ...], label: str = "", skeleton_factor: int = 1, **changes: str
) -> tuple[Variant, ...]:
    """A variant for each share of queries, from all of them down."""
    return tuple(
        Variant(
            f"s = {share}{label}",
            "sdt",
            (score,),
            {"selection": share} | (changes if share < 1 else {}),
            skeleton_factor,
        )
        for share, score in zip((1, 0.75, 0.5, 0.25), published, strict=True)
    )


_LEARNED = (8.24, 8.34, 8.47, 9.23)
_PLUS_PLUS = {"reconstruction": "pointnet++skips"}

STUDIES = {
    "attention": Study(
        "SDT Table 5: attention layers",
        tuple(
            Variant(" + ".join(kept) or "none", "sdt", (score,), _layers(*kept))
            for kept, score in {
                (): 8.69,
                ("encoder",): 8.54,
                ("encoder", "global"): 8.43,
                ("encoder", "self", "cross"): 8.31,
                ("encoder", "cross", "global"): 8.27,
                ("encoder", "self", "cross", "global"): 8.24,
            }.items()
        ),
    ),
    "selection": Study("SDT Table 6: the share of queries that attend", _selections(_LEARNED)),
    "skeleton": Study(
        "SDT Table 7: selection with larger skeletons",
        _selections(_LEARNED)
        + _selections((8.21, 8.27, 8.41, 8.53), ", skeleton x 2", 2)
        + _selections((8.24, 8.29, 8.38, 8.39), ", skeleton x 4", 4),
    ),
    "selector": Study(
        "SDT Table 8: learned or farthest-point selection",
        _selections(_LEARNED)
        + _selections((8.24, 8.39, 9.32, 11.21), ", farthest", selector="farthest")[1:],
    ),
    "reconstruction": Study(
        "SDT Table 9: reconstruction networks",
        tuple(
            Variant(name, "sdt", (score,), {"reconstruction": name})
            for name, score in {
                "pointnet": 9.65,
                "pointnet++": 9.21,
                "dgcnn": 8.95,
                "pointnet++skips": 8.65,
                "unet": 8.24,
            }.items()
        ),
    ),
    "hosts": Study(
        "SDT Table 11: the transformer in other networks",
        (
            Variant("PCN", "pcn", (9.64,)),
            Variant(
                "PCN + the block without attention",
                "pcn+sdt",
                (None,),
                {"self_attention": False, "cross_attention": False, "global_attention": False},
            ),
            Variant("PCN + the block", "pcn+sdt", (None,)),
            Variant("PointNet++ U-Net", "sdt", (9.67,), _PLUS_PLUS | _layers()),
            Variant("PointNet++ U-Net + transformer", "sdt", (9.15,), _PLUS_PLUS),
            Variant("SDT's U-Net", "sdt", (8.63,), _layers()),
            Variant("SDT's U-Net + transformer", "sdt", (8.24,)),
        ),
    ),
    # The paper prints only the gains; the scores are from its repository.
    "modules": Study(
        "Few-point Tables III and IV: the three modules",
        (
            Variant("none", "fewpoint", (10.56, 20.15), _modules()),
            Variant("PointNet++", "fewpoint", (10.33, 19.48), _modules("local_features")),
            Variant("Transformer", "fewpoint", (10.10, 18.55), _modules("transformer")),
            Variant("WGAN", "fewpoint", (9.90, 17.03), _modules("wgan")),
            Variant("all three", "fewpoint", (9.72, 15.17)),
        ),
        (None, 16),
    ),
    "coarse-loss": Study(
        "Few-point Section 3.5: CD or EMD on the skeleton",
        tuple(
            Variant(name.upper(), "fewpoint", (None, None), {"coarse_loss": name})
            for name in ("cd", "emd")
        ),
        (None, 16),
    ),
}
