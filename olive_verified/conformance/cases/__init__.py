"""Every case, in the order of a check: the simplest first, and the heaviest last."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from itertools import filterfalse

from olive_verified.conformance.cases import (
    basics,
    elimination,
    extremes,
    fixed,
    generated,
    levels,
    optimism,
    parameters,
    protocol,
    robustness,
    rounds,
    sampling,
    sizes,
    termination,
    whole_runs,
)
from olive_verified.conformance.cases.case import Case
from olive_verified.errors import InputError, one_of, short_repr, suggestion

SUITE = 2
"""Rises whenever cases are added, since a new case can fail an implementation that passed."""

PROFILES = ("default", "deep")

_LINES = (*basics.CASES, *optimism.CASES, *termination.CASES, *levels.CASES, *elimination.CASES)
_EDGES = (
    *(*rounds.CASES, *fixed.SUCCESSIVE, *extremes.PRECISION),
    *(*fixed.CASES, *extremes.SHAPES, *extremes.COUNTS),
)


def _is_early(case: Case) -> bool:
    """OLIVER's copies seldom fail alone, but for its own thresholds. `--fail-fast` ends sooner."""
    return case.needs != ("oliver",) or case.id.endswith("/at-threshold")


CASES: tuple[Case, ...] = (
    *parameters.CASES,
    *sampling.FIRST,
    *filter(_is_early, _LINES),
    *robustness.CASES,
    *filter(_is_early, _EDGES),
    *protocol.CASES,
    *filter(_is_early, extremes.SCALE),
    *filterfalse(_is_early, (*_LINES, *_EDGES)),
    *generated.CASES,
    *filterfalse(_is_early, extremes.SCALE),
    *whole_runs.CASES,
    *sampling.LONG,
    *(*sizes.LARGE, *sizes.LARGE_FOR_SCRIPTS),
    *(*sizes.DEEP, *sizes.DEEP_FOR_SCRIPTS),
)


def select(patterns: Sequence[str] = (), profile: str = "default") -> list[Case]:
    """The profile's cases whose id is, lies under or matches one of `patterns`; with none, all.

    A pattern that matches only deep cases selects them in any profile.
    """
    one_of(profile, "profile", PROFILES)
    chosen: set[str] = set()
    for pattern in [patterns] if isinstance(patterns, str) else patterns or ["*"]:
        matches = [case for case in CASES if _matches(case, pattern)]
        if not matches:
            hint = suggestion(pattern, (case.id for case in CASES))
            raise InputError("case", f"none matches {short_repr(pattern)}", hint)
        usual = [case for case in matches if profile == "deep" or not case.deep]
        chosen.update(case.id for case in usual or matches)
    return [case for case in CASES if case.id in chosen]


def _matches(case: Case, pattern: str) -> bool:
    return fnmatchcase(case.id, pattern) or fnmatchcase(case.id, f"{pattern.rstrip('/')}/*")
