"""Threads take turns with what belongs to the process: warning filters, styles, BLAS's threads."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

TURN = threading.RLock()


@contextmanager
def own_warnings(wanted: type[Warning]) -> Iterator[list[str]]:
    """Take a turn, and keep back this thread's warnings. Those of the `wanted` kind are listed."""
    messages: list[str] = []
    owner: int | None = threading.get_ident()

    def divert(message: Warning | str, category: type[Warning], *place: Any, **more: Any) -> None:
        if threading.get_ident() != owner:
            show(message, category, *place, **more)
        elif category is wanted:
            messages.append(str(message))

    with TURN, warnings.catch_warnings():
        warnings.simplefilter("always", wanted)
        show, warnings.showwarning = warnings.showwarning, divert
        try:
            yield messages
        finally:
            owner = None  # Another thread's `catch_warnings` may put `divert` back.


@contextmanager
def inaccuracy_allowed() -> Iterator[None]:
    """Silence cvxpy's warning of it, and no other: between threads a filter can stay for good."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Solution may be inaccurate")
        yield
