"""The tight schedule: the cheapest constants that a search finds for the obligations."""

import math
from collections.abc import Iterator
from dataclasses import replace
from decimal import ROUND_FLOOR, Context
from fractions import Fraction
from functools import lru_cache

from flint import arb

from olive_verified.algebra import BALLS, Term, working_precision
from olive_verified.errors import InputError, UndecidedError
from olive_verified.schedules.certificate import Witnesses, checked, precision
from olive_verified.schedules.formulas import Formulas
from olive_verified.schedules.guarantee import (
    Argument,
    Bound,
    bernstein_spread,
    log_cut,
    log_room,
    tail_counts,
)
from olive_verified.schedules.paper import PAPER, formulas_of
from olive_verified.schedules.schedule import Schedule
from olive_verified.schedules.searching import centre, edge, lowest
from olive_verified.schedules.sizes import Sizes

Knobs = dict[str, float]
"""Logarithms of the free constants: the odds with which ε goes to a and to s rather than to κ,
those with which δ goes to each kind of failure, and how far κ/(√M·γ) exceeds 1."""

_START: Knobs = {"a": -4, "s": -2, "cut": 0, "values": -4, "evaluations": -1, "best-eliminated": 0}
_KNOB_RANGE = (-12, 4)
_MARGIN = 1 - arb(2) ** -24
"""What is used of ε, δ and γ. The rest covers rounding, and lets `certify` find witnesses too."""


@lru_cache(maxsize=64)
def tight_schedule(sizes: Sizes) -> Schedule:
    """A schedule with Theorem 1's guarantee and far fewer episodes, certified in ball arithmetic.

    Its thresholds are short decimals, so they survive being printed and read back.
    """
    with working_precision(precision(sizes)):
        plans = list(_plans(formulas_of(sizes, PAPER, BALLS)))
    certified = []
    for schedule, witnesses in plans:
        if (rounds := checked(sizes, schedule, witnesses).learning_rounds) is not None:
            certified.append(replace(schedule, learning_rounds=rounds))
    if not certified:
        raise UndecidedError("no tight schedule could be certified for these sizes")
    return min(certified, key=lambda schedule: schedule.max_episodes)


def outside_theorem_1(what: str) -> InputError:
    """The refusal to use the tight schedule for `what`."""
    return InputError(
        "schedule",
        f"tight is proved only for Theorem 1 (OLIVE on a finite class), not for {what}",
        'Use `schedule="paper"`.',
    )


def _plans(sizes: Formulas) -> Iterator[tuple[Schedule, Witnesses]]:
    knobs = _tuned(sizes, "class")
    yield _rounded(_planned(sizes, "class", knobs), knobs)
    knobs = _tuned(sizes, "volume")
    relaxed = _planned(sizes, "volume", knobs)
    below = math.floor(centre(relaxed.cuts))
    for cuts in (below, below + 1):
        yield _rounded(_widest(relaxed, cuts), knobs)


def _tuned(sizes: Formulas, bound: Bound) -> Knobs:
    """Coordinate descent on the worst-case episodes. The knobs barely interact."""
    knobs = dict(_START)

    def best(name: str) -> float:
        def episodes(value: float) -> Term:
            plan = _planned(sizes, bound, knobs | {name: value})
            return plan.n_est + (plan.rounds + 1) * plan.n_eval + plan.rounds * plan.n

        return lowest(episodes, *_KNOB_RANGE, steps=14)

    for name in 3 * [name for name in knobs if name != "cut" or bound == "volume"]:
        knobs[name] = best(name)
    return knobs


def _planned(sizes: Formulas, bound: Bound, knobs: Knobs) -> Argument:
    """The schedule that the knobs stand for, before anything is made whole."""
    horizon, for_a, for_s = sizes.horizon, arb(knobs["a"]).exp(), arb(knobs["s"]).exp()
    unit = _MARGIN * sizes.epsilon / (1 + for_a + for_s)
    kappa, s = unit / horizon, for_s * unit / (3 * horizon + 2)
    gamma, cuts = _MARGIN * kappa, 0
    if bound == "volume":
        gamma = kappa / (sizes.rank.sqrt() * (1 + arb(knobs["cut"]).exp()))
        cuts = (log_room(sizes, gamma) / log_cut(sizes, gamma, kappa) - 1).mid().max(1)
    plan = Argument(
        sizes=sizes,
        phi=gamma / 2,
        stop_threshold=horizon * (kappa + 3 * s),
        n_est=1,
        n_eval=1,
        n=1,
        bound=bound,
        a=for_a * unit / 2,
        s=s,
        gamma=gamma,
        cuts=cuts,
    )
    nats = _nats(plan, knobs)
    return _sized(replace(plan, phi=_balanced_phi(plan, nats)), nats)


def _nats(plan: Argument, knobs: Knobs) -> dict[str, arb]:
    """The exponent that keeps each kind of failure within its share of δ."""
    counts = tail_counts(plan.sizes, plan.rounds)
    odds = {kind: arb(knobs.get(kind, 0)).exp() for kind in counts}
    unit = _MARGIN * plan.sizes.delta / sum(odds.values())
    return {kind: (counts[kind] / (odds[kind] * unit)).log() for kind in counts}


def _balanced_phi(plan: Argument, nats: dict[str, arb]) -> Term:
    """The φ at which keeping f* and eliminating the wrong take about the same n."""
    actions, gamma = plan.sizes.actions, plan.gamma
    keep = (nats["best-eliminated"] * bernstein_spread(actions, 0, gamma / 2)).sqrt()
    drop = (nats["wrong-survives"] * bernstein_spread(actions, gamma, gamma / 2)).sqrt()
    return gamma * keep / (keep + drop)


def _sized(plan: Argument, nats: dict[str, arb]) -> Argument:
    """With the sample sizes that reach those exponents. `plan` has one episode a batch."""
    need = {kind: nats[kind] / rate for kind, rate in plan.exponents.items()}
    n = need["best-eliminated"].max(need["wrong-survives"])
    return replace(plan, n_est=need["values"], n_eval=need["evaluations"], n=n)


def _widest(plan: Argument, cuts: int) -> Argument:
    """With a whole number of cuts, and the largest γ that it allows."""
    sizes, kappa = plan.sizes, plan.kappa

    def is_enough(gamma: arb) -> bool:
        return bool(_MARGIN * (cuts + 1) * log_cut(sizes, gamma, kappa) > log_room(sizes, gamma))

    inside = plan.gamma if is_enough(plan.gamma) else plan.gamma / 4
    gamma = _MARGIN * edge(is_enough, inside, kappa / sizes.rank.sqrt())
    return replace(plan, gamma=gamma, cuts=cuts)


def _rounded(plan: Argument, knobs: Knobs) -> tuple[Schedule, Witnesses]:
    """With decimal thresholds and whole sample sizes. Its rounds are left to the certificate."""
    nats = _nats(plan, knobs)
    phi, tau = _decimal(_balanced_phi(plan, nats), 6), _decimal(plan.stop_threshold, 12)
    plan = _sized(replace(plan, phi=BALLS.number(phi), n_est=1, n_eval=1, n=1), nats)
    n_est, n_eval, n = (math.ceil(centre(size)) for size in (plan.n_est, plan.n_eval, plan.n))
    schedule = Schedule(
        name="tight",
        phi=phi,
        stop_threshold=tau,
        n_est=n_est,
        n_eval=n_eval,
        n=n,
        learning_rounds=0,
    )
    return schedule, Witnesses.of(plan)


def _decimal(ball: arb, digits: int) -> Fraction:
    value = centre(ball)
    context = Context(prec=digits, rounding=ROUND_FLOOR)
    return Fraction(context.divide(value.numerator, value.denominator))
