"""The training panel. It is a window of its own, and loads nothing until it is first opened."""

from skeletail.viewer.training.entry import attach

__all__ = ["attach"]
