"""One round of a certified schedule, and the steps of its bound on the rounds at one level.

The matrix A enters only through numbers: `inside` is ξᵀAξ, `reach` is pᵀA⁻¹p, and `product` is p·ξ.
"""

from dataclasses import replace
from fractions import Fraction

import pytest
from sympy import Implies, Integer, log, sqrt

from olive_verified.ledger.checks import evidence, false_neighbour
from olive_verified.ledger.proving import RefutedError, chain, identity, prove, reals
from olive_verified.schedules.guarantee import log_cut, log_room
from olive_verified.todd import sigma

from .tight_symbols import (
    ARGUMENTS,
    CLASS,
    NORM,
    SIZES,
    VOLUME,
    H,
    M,
    N,
    a,
    cuts,
    epsilon,
    gamma,
    holds,
    phi,
    s,
    tau,
    zeta,
)

SLIGHTLY = Fraction(99, 100)
chosen, chosen_estimate, best, best_estimate = reals("chosen chosen_estimate best best_estimate")
total, total_estimate, error, estimate = reals("total total_estimate error estimate")
kappa, w, inside, reach, product = reals("kappa w inside reach product")
Phi, trace, length, count, cut, room = reals("Phi trace length count cut room")

THIN = [M >= 1, gamma > 0, kappa > 0, M * gamma**2 < kappa**2]
WEIGHT = sigma(M, gamma / kappa) / M
CAP = (zeta / (Phi * gamma)) ** 2


def stops_within(argument, loss):
    """By Lemma 1 the chosen policy is worth `chosen - total`, and f*'s is worth `best`."""
    given = [
        holds(argument, "stopping"),
        chosen_estimate <= chosen + a,
        best_estimate >= best - a,
        chosen_estimate >= best_estimate,
        total_estimate >= total - 2 * s,
        total_estimate <= tau,
    ]
    prove(chosen - total >= best - loss, given=given)


def learns_from(argument, least_error):
    prove(estimate >= tau / H, given=[H >= 1, chain(tau, "<", total_estimate, "<=", H * estimate)])
    given = [H >= 1, estimate >= argument.stop_threshold / H, estimate <= error + 3 * s]
    prove(error >= least_error, given=given)


def stays_inside(width):
    given = [gamma > 0, chain(0, "<", w, "<=", 1), inside <= 1, product**2 <= width**2]
    prove((1 - w) * inside + w * product**2 / gamma**2 <= 1, given=given)


def gain(rank, weight, reach):
    """½·ln(det A₊/det A), by the matrix determinant lemma."""
    others = 0 if rank == 1 else (rank - 1) * log(1 - weight)
    return (others + log(1 - weight + weight * reach / gamma**2)) / 2


def gains_the_cut(least_reach):
    point = {M: 2, gamma: 1, kappa: 2}
    exact = gain(M, WEIGHT, least_reach)
    identity(exact, log_cut(SIZES, gamma, kappa), given=[THIN, M > 1], examples=[point])
    line = replace(SIZES, rank=Integer(1))
    given = chain(0, "<", gamma, "<", kappa)
    identity(gain(1, WEIGHT.subs(M, 1), least_reach), log_cut(line, gamma, kappa), given=given)


def has_room(determinant_root):
    """`determinant_root` bounds (det A)^(1/M), which starts at 1/Φ²."""
    identity(
        M * (log(determinant_root) - log(1 / Phi**2)) / 2,
        log_room(SIZES, gamma),
        given=[M >= 1, gamma > 0, Phi > 0, zeta > 0],
        examples=[{M: 4, gamma: 1, Phi: 1, zeta: 4}],
    )


def counts_below(limit):
    given = [cuts >= 0, room > 0, (cuts + 1) * cut - room > 0, count * cut <= room]
    prove(count < limit, given=given)


@evidence("tight-one-round/stopping", kind="proved", tools=["z3"])
def test_a_policy_that_stops_is_good():
    for argument in ARGUMENTS:
        stops_within(argument, epsilon)


@evidence("tight-one-round/progress", kind="proved", tools=["z3"])
def test_a_round_that_goes_on_has_a_large_error():
    for argument in ARGUMENTS:
        learns_from(argument, argument.kappa)


@evidence("tight-one-round/class", kind="proved", tools=["sympy", "z3"])
def test_a_round_eliminates_its_own_function():
    obligations = [holds(CLASS, "separation"), holds(CLASS, "progress")]
    prove(error > gamma, error > 0, given=[H >= 1, phi >= 0, obligations, error >= CLASS.kappa])
    identity(CLASS.rounds, N)


@evidence("tight-one-round/norm", kind="proved", tools=["z3"])
def test_no_error_is_large_enough():
    prove(error > zeta, given=[H >= 1, holds(NORM, "progress"), error >= NORM.kappa])
    assert NORM.rounds == 0


@evidence("tight-volume/invariant", kind="proved", tools=["sympy", "z3"])
def test_the_survivors_stay_in_the_ellipsoid():
    obligations = [holds(VOLUME, "separation"), holds(VOLUME, "progress")]
    thin = [statement.subs(kappa, VOLUME.kappa) for statement in THIN]
    prove(thin, given=[H >= 1, M >= 1, phi >= 0, obligations])
    prove(chain(0, "<", WEIGHT, "<=", 1), Implies(M > 1, WEIGHT < 1), given=THIN)
    stays_inside(gamma)


@evidence("tight-volume/growth", kind="proved", tools=["sympy", "z3"])
def test_the_determinant_grows():
    given = [chain(0, "<", kappa, "<=", product), reach >= 0, inside <= 1]
    prove(reach >= kappa**2, given=[given, product**2 <= reach * inside])
    # Only the last logarithm of the gain depends on the reach, and it is all of it for M = 1.
    given = [gamma > 0, kappa > 0, chain(0, "<", w, "<=", 1), reach >= kappa**2]
    prove(gain(1, w, reach) >= gain(1, w, kappa**2), given=given)
    gains_the_cut(kappa**2)


@evidence("tight-volume/room", kind="proved", tools=["sympy", "z3"])
def test_the_trace_caps_the_determinant():
    happened = [THIN, kappa <= zeta]
    prove(M / Phi**2 <= CAP, given=[happened, Phi > 0])
    prove(zeta / (sqrt(M) * gamma) > 1, given=happened)  # So the room is positive.
    given = [
        gamma > 0,
        Phi > 0,
        chain(0, "<", w, "<=", 1),
        chain(0, "<=", length, "<=", zeta / Phi),
    ]
    prove((1 - w) * trace + w * length**2 / gamma**2 <= CAP, given=[given, trace <= CAP])
    has_room(CAP / M)


@evidence("tight-volume/count", kind="proved", tools=["sympy", "z3"])
def test_the_room_bounds_the_count():
    parts = (cuts + 1) * log_cut(SIZES, gamma, VOLUME.kappa) - log_room(SIZES, gamma)
    assert VOLUME.slacks["round-bound"] == parts  # The same expression, term for term.
    counts_below(cuts + 1)
    identity(VOLUME.rounds, H * cuts)


@false_neighbour("tight-one-round", tools=["z3"])
def test_a_smaller_loss_or_a_larger_error_is_refuted():
    with pytest.raises(RefutedError, match=r"^chosen - total >="):
        stops_within(CLASS, epsilon * SLIGHTLY)
    with pytest.raises(RefutedError, match=r"^error >="):
        learns_from(CLASS, tau / H - 2 * s)


@false_neighbour("tight-volume", tools=["sympy", "z3", "arb"])
@pytest.mark.parametrize(
    ("step", "reason"),
    [
        (lambda: stays_inside(gamma / SLIGHTLY), r"^inside.* <= 1 is false"),
        (lambda: gains_the_cut(kappa**2 * SLIGHTLY), r"^Eq.*99\*kappa"),
        (lambda: has_room(CAP), r"^Eq.*Phi"),
        (lambda: counts_below(cuts + SLIGHTLY), r"^count <"),
    ],
)
def test_a_changed_step_is_refuted(step, reason):
    with pytest.raises(RefutedError, match=reason):
        step()
