"""Which release of Skeletail this is."""


def version() -> str:
    from importlib import metadata  # slow, and most commands have no need of it

    try:
        return metadata.version("skeletail")
    except metadata.PackageNotFoundError:  # `python main.py` in a checkout
        return "not installed"
