"""`verify`: choose the checks that the claims need, run them, and judge."""

import os
import re
import secrets
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from olive_verified.errors import InputError, UndecidedError, one_of, short_repr
from olive_verified.ledger.catalogue import CLAIMS, Claim, check_link, load_claims, with_foundations
from olive_verified.ledger.isolation import checks_root
from olive_verified.ledger.pool import Pool
from olive_verified.ledger.records import SCALES, TOOLS, Check, Outcome
from olive_verified.ledger.verdicts import Entry, Ledger, judge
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
    profile: str = "default",
    seed: int | None = None,
    jobs: int | None = None,
    time_limit: float | None = None,
    optional: Collection[str] = (),
    progress: Callable[[int, int], None] | None = None,
) -> Ledger:
    """Check the claims `ids` and what they rest on, or every claim if none is named.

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
    optional_limit = time_limit
    if time_limit is None:
        time_limit = TIME_LIMIT * SCALES[profile]
        optional_limit = max(time_limit, OPTIONAL_TIME_LIMIT)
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
    catalogue = load_claims(CLAIMS)
    claims = with_foundations(catalogue, ids or catalogue)
    root = checks_root()
    with Pool(
        root, options, jobs=jobs, time_limit=time_limit, optional_limit=optional_limit
    ) as pool:
        collected, uncollected = _collect(pool, catalogue)
        checks = {
            check.id: check
            for check in collected
            if not ids or any(link.claim in claims for link in check.links)
        }
        due = [check for check in checks.values() if _is_due(check, optional)]
        for done, check in enumerate(pool.run(due), start=1):
            checks[check.id] = check
            if progress is not None:
                progress(done, len(due))
    results = tuple(checks.values())
    entries = judge(claims, results, _named_in(uncollected, root))
    return Ledger(entries, results, uncollected, profile, seed, tuple(ids), root)


def expected_entries() -> dict[str, Entry]:
    """What each claim earns if its checks pass. They are collected, not run: this shows nothing."""
    catalogue = load_claims(CLAIMS)
    with Pool(checks_root(), [], jobs=1, time_limit=TIME_LIMIT) as pool:
        collected, uncollected = _collect(pool, catalogue)
    for file, reason in uncollected.items():
        raise UndecidedError(f"{file} could not be collected.\n{reason}")
    hoped = [replace(c, outcome=Outcome.PASSED) if _is_due(c, ()) else c for c in collected]
    return judge(catalogue, hoped)


def _collect(pool: Pool, catalogue: Mapping[str, Claim]) -> tuple[list[Check], dict[str, str]]:
    collected, uncollected = pool.collect()
    for check in collected:
        for link in check.links:
            check_link(catalogue, link, f"{check.file}:{check.line}")
    return collected, uncollected


def _is_due(check: Check, optional: Collection[str]) -> bool:
    return check.is_wanted(optional) and check.outcome is Outcome.NOT_RUN


def _named_in(files: Iterable[str], root: Path) -> Mapping[str, str]:
    """For each id quoted in an uncollected file or folder, its name: its marks are out of reach."""
    named: dict[str, str] = {}
    for name in files:
        for path in [root / name] if name.endswith(".py") else (root / name).rglob("test_*.py"):
            text = path.read_text(encoding="utf-8", errors="replace")
            named |= dict.fromkeys(re.findall(r"""["']([a-z0-9-]+)(?=["'/])""", text), name)
    return named


def _default_jobs() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_DEFAULT_JOBS)
