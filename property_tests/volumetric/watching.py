"""What each elimination of a run saw and did."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import olive_verified as ov
from olive_verified.algorithms import Elimination


@dataclass
class WatchedCut:
    """One pass through lines 13-14."""

    level: int
    before: list[int]
    estimates: list[float]
    after: list[int]
    chosen: int


def watched_run(problem: ov.Problem, **options: Any) -> tuple[ov.Run, list[WatchedCut]]:
    """`olive_verified.run`, and what each of its eliminations saw and did."""
    events: list[object] = []
    run = ov.run(problem, observers=[events.append], **options)
    return run, [
        WatchedCut(e.level, list(e.before), list(e.estimates), list(e.after), int(step.function))
        for e, step in pairwise(events)
        if isinstance(e, Elimination) and isinstance(step, ov.Round)
    ]
