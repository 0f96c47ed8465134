"""Trained weights, sample scans and the icon."""

from pathlib import Path

FOLDER = Path(__file__).parent
WEIGHTS = FOLDER / "weights"
PLACER = FOLDER / "placer.safetensors"


def sample_scans() -> list[Path]:
    """Partial scans of procedural shapes, in metres with z up."""
    return sorted((FOLDER / "samples").glob("*.ply"))
