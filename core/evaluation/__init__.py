"""Scoring models, and other tools' saved results, on a benchmark."""

from skeletail.core.evaluation.measures import Measures
from skeletail.core.evaluation.report import Report
from skeletail.core.evaluation.running import evaluate
from skeletail.core.evaluation.saved import SavedResults

__all__ = ["Measures", "Report", "SavedResults", "evaluate"]
