"""Completions as the next tool needs them: flagged, merged, with normals, or as a surface."""

from skeletail.core.export.saving import EXPORT_SUFFIXES, check_format, export, surface

__all__ = ["EXPORT_SUFFIXES", "check_format", "export", "surface"]
