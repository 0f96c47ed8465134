"""`skeletail models`."""

from dataclasses import asdict

from skeletail.core.commands.options import JsonOption, print_json, print_table


def models(as_json: JsonOption = False) -> None:
    """List the trained models that come with Skeletail; --json adds their cards."""
    from skeletail.core.models.catalog import DEFAULT_MODEL, shipped_models

    shipped = shipped_models()
    if as_json:
        print_json(
            [
                asdict(info) | {"path": str(info.path), "default": info.name == DEFAULT_MODEL}
                for info in shipped
            ]
        )
        return
    rows = [
        [
            info.name + (" (default)" if info.name == DEFAULT_MODEL else ""),
            info.summary,
            f"{info.min_points:,} to {info.max_points:,}",
            info.card["terms"],
        ]
        for info in shipped
    ]
    print_table("", ["Name", "What it is", "Points out", "Terms"], rows)
