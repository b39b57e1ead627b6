"""Every case, in the order of a check: the simplest first, and the heaviest last."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from itertools import filterfalse

from olive_verified.conformance.cases import (
    basics,
    elimination,
    extremes,
    generated,
    levels,
    optimism,
    parameters,
    protocol,
    robustness,
    rounds,
    termination,
    whole_runs,
)
from olive_verified.conformance.cases.case import Case
from olive_verified.errors import InputError, short_repr
from olive_verified.formats.document import suggestion

SUITE = 1
"""Rises whenever cases are added, since a new case can fail an implementation that passed."""

_LINES = (*basics.CASES, *optimism.CASES, *termination.CASES, *levels.CASES, *elimination.CASES)
_EDGES = (*rounds.CASES, *extremes.PRECISION, *extremes.SHAPES, *extremes.COUNTS)


def _is_early(case: Case) -> bool:
    """OLIVER's copies seldom fail alone, but for its own thresholds. `--fail-fast` ends sooner."""
    return "olive" in case.needs or case.id.endswith("/at-threshold")


CASES: tuple[Case, ...] = (
    *parameters.CASES,
    *filter(_is_early, _LINES),
    *robustness.CASES,
    *filter(_is_early, _EDGES),
    *protocol.CASES,
    *filter(_is_early, extremes.SCALE),
    *filterfalse(_is_early, (*_LINES, *_EDGES)),
    *generated.CASES,
    *filterfalse(_is_early, extremes.SCALE),
    *whole_runs.CASES,
)


def select(patterns: Sequence[str] = ()) -> list[Case]:
    """The cases whose id is, lies under or matches one of `patterns`. With none, all of them."""
    patterns = [patterns] if isinstance(patterns, str) else patterns
    for pattern in patterns:
        if not any(_matches(case, pattern) for case in CASES):
            hint = suggestion(pattern, (case.id for case in CASES))
            raise InputError("case", f"none matches {short_repr(pattern)}", hint)
    return [case for case in CASES if not patterns or any(_matches(case, p) for p in patterns)]


def _matches(case: Case, pattern: str) -> bool:
    return fnmatchcase(case.id, pattern) or fnmatchcase(case.id, f"{pattern.rstrip('/')}/*")
