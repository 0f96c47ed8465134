"""Whether a result fits the scan that it came from."""

import numpy as np

from skeletail.core.ops.search import nearest

# In the model frame, where the object's diagonal is 1.
_NEAR = 0.025
_MOST_MISSED = 0.1
# A scan whose thinnest spread is below this share of its widest is one flat face.
_FLAT = 0.015
_STRAIGHT = 0.005  # the same for its second widest; a pole is several times thicker
_LEAST_ADDED = 0.005


def doubts(seen: np.ndarray, result: np.ndarray, *, canonical: bool) -> tuple[str, ...]:
    """Reasons to distrust [M, 3] `result` as the whole of [N, 3] `seen`, in the model frame."""
    if canonical and not 0.15 < np.abs(seen).max() < 0.65:
        return ("The scan is not in the model frame, so the result is wrong. Use --frame auto.",)
    spreads = np.linalg.svd(seen - seen.mean(0), compute_uv=False)
    if spreads[1] < _STRAIGHT * spreads[0]:
        return ("The scan is one straight line, which shows nothing of the object's shape.",)
    missed = float((nearest(seen, result)[0] > _NEAR).mean())
    if missed > _MOST_MISSED:
        return (
            f"The result does not fit the scan: it misses {missed:.0%} of it. The pose may be "
            "wrong, or the object of a kind that the model does not know.",
        )
    if spreads[-1] < _FLAT * spreads[0]:
        return (
            "The scan is one flat face, which does not show how deep the object is, or on "
            "which side it lies.",
        )
    if (nearest(result[:: len(result) // 2048 + 1], seen)[0] > _NEAR).mean() < _LEAST_ADDED:
        return (
            "The result adds almost nothing: either the scan is whole, or the model does not know "
            "this kind of object.",
        )
    return ()
