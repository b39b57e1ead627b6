"""The optional libraries of sweeps and figures."""

import importlib
from typing import Any

from olive_verified.errors import InputError

_EXTRAS = {
    "distributed": "cluster",
    "joblib": "sweep",
    "matplotlib": "plot",
    "threadpoolctl": "sweep",
}


def required(name: str) -> Any:
    """The module `name`, or a refusal that says which extra has it."""
    try:
        return importlib.import_module(name)
    except ImportError:
        raise InputError(
            name,
            "it is not installed",
            f"Install olive-verified with its [{_EXTRAS[name]}] or [all] extra.",
        ) from None
