"""`verify`: choose the checks that the claims need, run them, and judge."""

import os
import re
import secrets
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from olive_verified.errors import InputError, UndecidedError, one_of, short_repr
from olive_verified.ledger.catalogue import (
    BUILT_IN,
    Suite,
    check_link,
    load_suite,
    with_foundations,
)
from olive_verified.ledger.pool import Pool
from olive_verified.ledger.records import SCALES, TOOLS, Check, CheckOutcome
from olive_verified.ledger.verdicts import Ledger, judge
from olive_verified.numbers import parse_integer

TIME_LIMIT = 120
"""Seconds for each check, times the profile's scale."""

OPTIONAL_TIME_LIMIT = 900
"""The least for an optional check, which may have to build a whole development first."""

MAX_JOBS = 64
_MOST_DEFAULT_JOBS = 4  # Each worker imports sympy and cvxpy anew, so more gain little.


def verify(
    ids: str | Iterable[str] = (),
    *,
    suite: str | os.PathLike[str] | None = None,
    profile: str = "default",
    seed: int | None = None,
    jobs: int | None = None,
    time_limit: float | None = None,
    optional: Collection[str] = (),
    progress: Callable[[int, int], None] | None = None,
) -> Ledger:
    """Check the claims `ids` and what they rest on, or every claim if none is named.

    `suite` is the folder that holds the claims and their checks; the default is the paper's.
    The `deep` profile runs a hundred times as many cases, with a fresh seed unless one is given.
    `time_limit` is in seconds for each check. `optional` names the tools whose optional checks
    run too. `progress` is called with the numbers of checks finished and in all.
    """
    if profile not in SCALES:
        raise InputError(
            "profile", f"{short_repr(profile)} is unknown", f"Use {' or '.join(SCALES)}."
        )
    optional = [optional] if isinstance(optional, str) else optional
    for tool in optional:
        one_of(tool, "optional", TOOLS)
    least_if_optional = OPTIONAL_TIME_LIMIT if time_limit is None else 0
    time_limit = TIME_LIMIT * SCALES[profile] if time_limit is None else time_limit
    if not time_limit > 0:
        raise InputError("time limit", f"{short_repr(time_limit)} is not positive", "Give seconds.")
    jobs = _default_jobs() if jobs is None else parse_integer(jobs, "jobs", most=MAX_JOBS)
    if seed is None and profile == "deep":
        seed = secrets.randbits(32)
    options = [f"--ledger-profile={profile}", *(f"--ledger-optional={tool}" for tool in optional)]
    if seed is not None:
        seed = parse_integer(seed, "seed", least=0)
        options.append(f"--ledger-seed={seed}")

    ids = [ids] if isinstance(ids, str) else list(ids)
    home = load_suite(suite)
    claims = with_foundations(home.claims, ids or home.claims)
    suites = {"": home}
    if any(name.startswith(BUILT_IN) for name in claims):
        suites[BUILT_IN] = load_suite()

    def limit(check: Check) -> float:
        return max(time_limit, least_if_optional if check.optional else 0)

    checks: dict[str, Check] = {}
    uncollected: dict[str, str] = {}
    lost: dict[str, str] = {}
    due: dict[str, list[Check]] = {}
    with ExitStack() as stack:
        pools = {
            prefix: stack.enter_context(Pool(each, options, jobs, time_limit))
            for prefix, each in suites.items()
        }
        for prefix, pool in pools.items():
            collected, broken = _collect(pool, suites[prefix])
            if ids or prefix:
                collected = [
                    c for c in collected if any(prefix + k.claim in claims for k in c.links)
                ]
            checks |= {prefix + check.id: _within(prefix, check) for check in collected}
            due[prefix] = [check for check in collected if _is_due(check, optional)]
            for file, reason in broken.items():
                uncollected[prefix + file] = reason
                lost |= {prefix + n: prefix + file for n in _quoted(suites[prefix].root / file)}
        finished = (_within(p, c) for p, pool in pools.items() for c in pool.run(due[p], limit))
        for done, check in enumerate(finished, start=1):
            checks[check.id] = check
            if progress is not None:
                progress(done, sum(map(len, due.values())))
    results = tuple(checks.values())
    entries = judge(claims, results, lost)
    return Ledger(entries, results, uncollected, profile, seed, tuple(ids), home.root, home)


def expected_ledger(suite: str | os.PathLike[str] | None = None) -> Ledger:
    """What each claim earns if its checks pass. They are collected, not run: this shows nothing."""
    home = load_suite(suite)
    with Pool(home, [], 1, TIME_LIMIT) as pool:
        collected, uncollected = _collect(pool, home)
    for file, reason in uncollected.items():
        raise UndecidedError(f"{file} could not be collected.\n{reason}")
    hoped = [replace(c, outcome=CheckOutcome.PASSED) if _is_due(c, ()) else c for c in collected]
    return Ledger(judge(home.claims, hoped), tuple(hoped), {}, "default", None, (), home.root, home)


def _collect(pool: Pool, suite: Suite) -> tuple[list[Check], dict[str, str]]:
    collected, uncollected = pool.collect()
    for check in collected:
        for link in check.links:
            check_link(suite.claims, link, f"{check.file}:{check.line}")
    return collected, uncollected


def _is_due(check: Check, optional: Collection[str]) -> bool:
    return check.is_wanted(optional) and check.outcome is CheckOutcome.NOT_RUN


def _within(prefix: str, check: Check) -> Check:
    """The check as it is named in a suite that rests on its own."""
    links = tuple(replace(link, claim=prefix + link.claim) for link in check.links)
    return replace(check, id=prefix + check.id, file=prefix + check.file, links=links)


def _quoted(uncollected: Path) -> Iterator[str]:
    """The ids in a file or folder whose marks are out of reach, as it could not be imported."""
    for path in uncollected.rglob("test_*.py") if uncollected.is_dir() else [uncollected]:
        text = path.read_text(encoding="utf-8", errors="replace")
        yield from re.findall(r"""["']([a-z0-9-]+)(?=["'/])""", text)


def _default_jobs() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_DEFAULT_JOBS)
