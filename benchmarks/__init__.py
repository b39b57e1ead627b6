"""Speed and memory, each beside its target: `python -m benchmarks`.

A benchmark is a module whose `measure(tiny=False)` yields `Figure`s. With `tiny` it does the same
work at a size that shows only that it still runs.
"""

import importlib
import multiprocessing
import warnings
from concurrent.futures import ProcessPoolExecutor

from olive_verified.errors import OliveWarning

NAMES = (
    "startup",
    "simulation",
    "archive",
    "planning",
    "growth",
    "analysis",
    "chains",
    "linear",
    "geometry",
    "schedules",
    "sequential",
    "race",
    "real_steps",
    "conformance",
)


def figures_of(name, tiny):
    """One benchmark's figures, from a fresh process, so that none warms a cache for another."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_measure, name, tiny).result()


def _measure(name, tiny):
    warnings.simplefilter("ignore", OliveWarning)
    return list(importlib.import_module(f"benchmarks.{name}").measure(tiny))
