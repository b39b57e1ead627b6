"""A run's estimates against the true problem: Lemmas 4-6, and the fate of f*."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from olive_verified.algebra import Algebra
from olive_verified.arrays import Array
from olive_verified.bellman import analyze, factorizations
from olive_verified.conformance.referee import TOLERANCE, Referee, RoundEvidence
from olive_verified.errors import InputError, warn
from olive_verified.problem import Problem
from olive_verified.schedules import deviations

_FLOATS = Algebra(number=float, sqrt=math.sqrt, log=math.log, exp=math.exp)


@dataclass(frozen=True, kw_only=True)
class Deviation:
    """How far one batch's estimates were from the truth, at worst."""

    lemma: int
    """4 for the predicted values, 5 for the self-errors, 6 for the estimates that eliminate."""
    round: int | None
    function: int
    level: int | None
    deviation: float
    bound: float
    """The lemma's, for this batch's size."""
    needed: float
    """What the proof of Theorem 1 asks for: ε/8, ε/(8H) or φ (Equations 17 and 19)."""

    @property
    def held(self) -> bool:
        """Whether the lemma's bound held."""
        return self.deviation <= self.bound + TOLERANCE

    @property
    def enough(self) -> bool:
        """Whether the estimates were as accurate as the proof asks."""
        return self.deviation <= self.needed + TOLERANCE


@dataclass(frozen=True, kw_only=True)
class Truth:
    """What the true problem says of a run, as far as its steps were permitted."""

    deviations: tuple[Deviation, ...]
    best_valid: int | None
    """f*, or for OLIVER f*_θ. None if no function is valid."""
    best_valid_value: float | None
    eliminated_in: int | None
    """The round whose data eliminates f*."""
    survived: bool | None
    """None if there is no f*, or if only rounding separates its estimate from the threshold."""
    policy_value: float | None
    """The true value of the returned policy."""

    @property
    def holds(self) -> bool:
        """Whether every lemma's bound held, and f* was not lost."""
        return all(found.held for found in self.deviations) and self.survived is not False

    def to_dict(self) -> dict[str, object]:
        """The fields, and each deviation's two answers."""
        found = [asdict(d) | {"held": d.held, "enough": d.enough} for d in self.deviations]
        return asdict(self) | {"deviations": found}


def compare(given: Problem, opening: Mapping[str, Any], referee: Referee, delta: Fraction) -> Truth:
    """Hold what `referee` has read against the process of `given` and the transcript's class."""
    problem = _with_class(given.converted(exact=False), opening["q"])
    analysis = analyze(problem, theta=min(opening["theta"], 2) if referee.robust else 0)
    best = analysis.best_theta_valid
    excess = {
        t: abs(past.estimates[best]) - referee.elimination_threshold
        for t, past in enumerate(referee.rounds, 1)
        if past.estimates is not None and best is not None
    }
    lost = next((t for t, gap in excess.items() if gap > TOLERANCE), None)
    survived = None
    if best is not None and (lost or referee.certain[best]):
        survived = lost is None

    def value(f: int | None) -> float | None:
        return None if f is None else float(analysis.policy_values[f])

    return Truth(
        deviations=tuple(_deviations(problem, analysis.predicted_values, opening, referee, delta)),
        best_valid=best,
        best_valid_value=value(best),
        eliminated_in=lost,
        survived=survived,
        policy_value=value(referee.returned),
    )


def _with_class(given: Problem, q: Any) -> Problem:
    try:
        problem = Problem(given.process, q)
    except InputError as error:
        raise error.within("the transcript's class does not fit the problem") from None
    if given.functions is not None and not all(
        ours.shape == theirs.shape and np.allclose(ours, theirs, atol=1e-6)
        for ours, theirs in zip(given.functions.q, problem.table.q, strict=True)
    ):
        warn(
            "the problem's functions differ from the transcript's, which are used. Check that both "
            "number their contexts and actions alike."
        )
    return problem


def _deviations(
    problem: Problem, values: Array, opening: Mapping[str, Any], referee: Referee, delta: Fraction
) -> Iterator[Deviation]:
    """Each lemma has a third of δ. Round t has 1/(t(t+1)) of that, however long the run is."""
    if not len(referee.predictions):
        return
    functions, sizes, epsilon = referee.functions, referee.sizes, float(opening["epsilon"])

    def confidence(events: int, shares: int) -> float:
        return math.log(2 * events * 3 * shares * delta.denominator) - math.log(delta.numerator)

    gaps = np.abs(referee.predictions - values)
    yield Deviation(
        lemma=4,
        round=None,
        function=int(gaps.argmax()),
        level=None,
        deviation=float(gaps.max()),
        bound=deviations.value_deviation(sizes["n_est"], confidence(functions.count, 1), _FLOATS),
        needed=epsilon / 8,
    )
    for t, (past, own, others) in enumerate(_true_errors(problem, referee), 1):
        gaps, log = np.abs(own - past.self_errors), confidence(functions.horizon, t * (t + 1))
        yield Deviation(
            lemma=5,
            round=t,
            function=past.function,
            level=int(gaps.argmax()),
            deviation=float(gaps.max()),
            bound=deviations.evaluation_deviation(sizes["n_eval"], log, _FLOATS),
            needed=epsilon / (8 * functions.horizon),
        )
        if past.estimates is not None:
            gaps, log = np.abs(others - past.estimates), confidence(functions.count, t * (t + 1))
            yield Deviation(
                lemma=6,
                round=t,
                function=int(gaps.argmax()),
                level=past.level,
                deviation=float(gaps.max()),
                bound=deviations.elimination_deviation(sizes["n"], functions.actions, log, _FLOATS),
                needed=float(opening["phi"]),
            )


def _true_errors(
    problem: Problem, referee: Referee
) -> Iterator[tuple[RoundEvidence, Array, Array]]:
    """Each round, with E(f_t, π_t, h) for every h and E(f, π_t, h_t) for every f."""
    own = np.zeros((len(referee.rounds), referee.functions.horizon))
    others = np.zeros((len(referee.rounds), referee.functions.count))
    for h, level in enumerate(factorizations(problem)):
        for t, past in enumerate(referee.rounds):
            own[t, h] = level.xi[past.function] @ level.nu[past.function]
            if past.level == h:
                others[t] = level.xi @ level.nu[past.function]
    return zip(referee.rounds, own, others, strict=True)
