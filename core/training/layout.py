"""The names in a run folder, for readers that must not wait for torch."""

from skeletail.core.models.catalog import RUN_WEIGHTS

FORMAT_VERSION = 1
SETTINGS = "run.json"
EVENTS = "events.jsonl"
CHECKPOINT = "checkpoint.safetensors"
LATEST = RUN_WEIGHTS
BEST = "best.safetensors"
PREVIEW = "preview.npz"
LOCK = ".lock"
