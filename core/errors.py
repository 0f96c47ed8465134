"""The errors that a user can cause and mend."""


class SkeletailError(Exception):
    """A mistake in a file or an option. The message is one line, fit to show as it is."""
