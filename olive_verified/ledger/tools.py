"""Which tools ran during a check, and whether a prover accepted anything."""

import itertools
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from types import FrameType

from olive_verified.errors import one_of
from olive_verified.ledger.records import TOOLS

_LIBRARIES = {"sympy": "sympy", "z3": "z3", "cvxpy": "cvxpy", "fractions": "exact"}
_HYPOTHESIS = "hypothesis.internal.conjecture.engine"  # Other parts run with garbage collection.
# FLINT's compiled code cannot be watched, so it is seen in the functions that name its types.
_FLINT = dict.fromkeys(("arb", "arb_mat", "arb_poly", "BALLS"), "arb") | dict.fromkeys(
    ("fmpq", "fmpq_mat", "fmpq_poly", "fmpz", "fmpz_mat", "fmpz_poly"), "exact"
)
_NORMAL_FORMS = ("simplify", "expand", "cancel", "factor", "together", "ratsimp", "trigsimp")
_MOST_EVENTS = 2_000_000
"""Calls and returns after which a library that has not appeared is no longer watched for."""


@dataclass
class Observed:
    """The tools that ran, and those among them that accepted a statement."""

    ran: set[str] = field(default_factory=set)
    accepted: set[str] = field(default_factory=set)


_OPEN: list[Observed] = []


def record_run(tool: str) -> None:
    """For a prover to call when it starts work, whatever comes of it."""
    one_of(tool, "tool", TOOLS)
    for observed in _OPEN:
        observed.ran.add(tool)


def record_acceptance(tool: str) -> None:
    """For a prover to call when it has shown a statement for all values."""
    record_run(tool)
    for observed in _OPEN:
        observed.accepted.add(tool)


@contextmanager
def observing(expected: Collection[str] = (), *, proof: bool = False) -> Iterator[Observed]:
    """What provers record within the block, and which of the `expected` libraries are called.

    With `proof`, z3 and sympy are also watched for an acceptance where the check calls them itself.
    """
    observed = Observed()
    _OPEN.append(observed)
    # Held here, since Python 3.11 frees a watcher that removes itself while it is still running.
    watcher = _watcher(observed, set(expected) - {"coq"}, proof)
    if (expected or proof) and sys.getprofile() is None:  # A user's profiler comes first.
        sys.setprofile(watcher)
    try:
        yield observed
    finally:
        if sys.getprofile() is watcher:
            sys.setprofile(None)
        _OPEN.pop()


def _watcher(
    observed: Observed, expected: set[str], proof: bool
) -> Callable[[FrameType, str, object], None]:
    visited: set[int] = set()
    events = itertools.count()

    def watch(frame: FrameType, event: str, result: object) -> None:
        code = frame.f_code
        if event == "call" and id(code) not in visited:
            visited.add(id(code))
            named = {_LIBRARIES.get(_library(frame)), *map(_FLINT.get, code.co_names)}
            named.add("hypothesis" if frame.f_globals.get("__name__") == _HYPOTHESIS else None)
            observed.ran |= expected.intersection(named)
        elif event == "return" and proof and _accepts(frame, result):
            record_acceptance(_library(frame))
        found = expected <= observed.ran or next(events) > _MOST_EVENTS
        if found and (observed.accepted or not proof):
            sys.setprofile(None)  # Watching is slow, and nothing is left to see.

    return watch


def _accepts(frame: FrameType, result: object) -> bool:
    """Whether z3 answers unsat, or sympy reduces a term to 0, for a caller outside our prover."""
    name = frame.f_code.co_name
    if name == "check":
        found = _library(frame) == "z3" and str(result) == "unsat"
    else:
        found = name in _NORMAL_FORMS and _library(frame) == "sympy"
        found = found and type(result).__name__ == "Zero"
    return found and _library(frame.f_back or frame) not in ("sympy", "olive_verified")


def _library(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0]
