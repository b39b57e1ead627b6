"""GuessM's shares of δ, its cut-off, and the sum of its calls' episodes, for all sizes.

Within one call, M stands for the guess M′ and δ for the call's share.
"""

from fractions import Fraction

import pytest
from sympy import floor, log

from olive_verified.ledger.checks import evidence, false_neighbour, witness
from olive_verified.ledger.proving import RefutedError, chain, identity, prove, reals
from olive_verified.schedules import Sizes, paper_schedule
from olive_verified.schedules.guesses import cut_off, delta_share, guessed_sizes, round_limit

from .episodes import CONFIDENCE, ORDER, SCHEDULE, L
from .obligations import (
    DELTA,
    EPSILON,
    EXAMPLES,
    SIZES,
    ZETA,
    H,
    K,
    M,
    N,
    failure_probability,
    most_cuts,
)

TOOLS = ["sympy", "z3", "arb"]
call, guess, ell, confidence, spare = reals("call guess ell confidence spare")
LIMIT = round_limit(SCHEDULE)
GUESSES = [{**example, M: 2} for example in EXAMPLES]


def shares_sum_to_less_than_delta(share):
    """The first i calls take δ·i/(i + 1): that is 0 for no call, and each call keeps it so."""

    def taken(calls):
        return DELTA * calls / (calls + 1)

    given = [call >= 1, DELTA > 0]
    prove(chain(taken(call - 1) + share, "<=", taken(call), "<", DELTA), share > 0, given=given)


def a_call_keeps_its_share(rounds):
    spent = failure_probability(SCHEDULE, evaluations=rounds, eliminations=rounds)
    prove(spent <= DELTA, given=[SIZES, M >= 2], examples=GUESSES)


@evidence("theorem-2/delta-budget", kind="proved", tools=TOOLS)
def test_all_calls_together_fail_with_probability_at_most_delta():
    shares_sum_to_less_than_delta(delta_share(DELTA, call))
    a_call_keeps_its_share(LIMIT)


@false_neighbour("theorem-2/delta-budget", tools=TOOLS)
def test_larger_shares_or_one_more_round_overspend():
    with pytest.raises(RefutedError, match=r"<= call\*delta/\(call \+ 1\)"):
        shares_sum_to_less_than_delta(DELTA / call**2)
    with pytest.raises(RefutedError, match="<= delta is false"):
        a_call_keeps_its_share(LIMIT + 1)


def stops_in_time(learning_rounds, least_guess):
    prove(
        chain(learning_rounds + 1, "<=", LIMIT),
        given=[SIZES, least_guess <= M],
        examples=[*EXAMPLES, *GUESSES],
    )


@evidence("theorem-2/cut-off", kind="proved", tools=TOOLS)
def test_a_large_enough_guess_stops_before_its_cut_off():
    stops_in_time(H * most_cuts(M, ZETA, SCHEDULE.phi), least_guess=2)


@false_neighbour("theorem-2/cut-off", tools=TOOLS)
def test_the_count_would_not_cover_a_guess_of_one():
    with pytest.raises(RefutedError, match=r"log\(25/13\) \+ 1 <="):
        stops_in_time(H * most_cuts(M, ZETA, SCHEDULE.phi), least_guess=1)


@witness("theorem-2/last-round", tools=TOOLS)
def test_lemma_3_leaves_no_round_in_which_to_stop():
    sizes = Sizes(horizon=1, actions=2, rank=2, functions=2, epsilon="1/2", delta="1/20", zeta=2)
    first = guessed_sizes(sizes, 1)
    assert first.rank == sizes.rank
    assert paper_schedule(first).learning_rounds == cut_off(first) == 13
    with pytest.raises(RefutedError, match=r"^H\*floor.* <="):
        stops_in_time(H * floor(SCHEDULE.rounds_per_level), least_guess=2)


@witness("theorem-2/tiny-zeta", tools=["arb"])
def test_a_tiny_zeta_leaves_the_first_calls_without_sample_sizes():
    """The bandit of Theorem 1's witness has no errors at all, so M = 1 and this ζ are allowed."""
    for i in range(1, 10):
        share = delta_share(Fraction(1, 20), i)
        point = {H: 2, K: 2, M: 2**i, N: 2, EPSILON: Fraction(1, 4), DELTA: share}
        point[ZETA] = Fraction(1, 1000)
        limit, n_eval = LIMIT.subs(point), SCHEDULE.n_eval
        if i < 9:
            prove(chain(limit, "<", 0))
            there = [chain(name, "==", value) for name, value in point.items()]
            with pytest.raises(RefutedError, match="undefined"):
                prove(chain(n_eval, ">", 0), given=there, examples=[point])
        else:
            prove(chain(limit, ">", 1))


@evidence("theorem-2/exponents", kind="proved", tools=TOOLS)
def test_the_logarithms_rise_from_call_to_call():
    """A later call has a larger guess, a smaller share and, under footnote 9, a larger ζ."""
    share, zeta, later = reals("share later_zeta later_ell")
    prove(delta_share(DELTA, call + 1) <= delta_share(DELTA, call), given=[call >= 1, DELTA > 0])
    given = [SIZES, guess >= M, zeta >= ZETA, chain(0, "<", share, "<=", DELTA)]
    (ratio,), (odds,) = L.args, CONFIDENCE.subs(L, ell).args
    prove(chain(0, "<", ratio, "<=", ratio.subs({M: guess, ZETA: zeta})), given=given)
    prove(
        chain(0, "<", odds, "<=", odds.subs({M: guess, DELTA: share, ell: later})),
        given=[given, chain(0, "<", ell, "<=", later)],
    )


def calls_sum_to_at_most(factor):
    """Relative to the latest call's order; `spare` is how much the logarithms have risen."""
    order = ORDER.subs(CONFIDENCE, confidence).subs(L, ell)
    following = spare * order.subs(M, 2 * M)
    prove(
        chain(order, "<=", factor * order),
        chain(factor * order + following, "<=", factor * following),
        given=[SIZES, ell >= 1, confidence >= 1, spare >= 1],
    )


@evidence("theorem-2/exponents", kind="proved", tools=TOOLS)
def test_the_last_call_dominates():
    calls_sum_to_at_most(Fraction(4, 3))
    # The first guess to reach M is the first of all, or follows one that was too small.
    prove(guess <= 2 * M, given=[M >= 1, (guess <= 2) | (guess / 2 < M)])
    doubling = identity(log(2**call), call * log(2))
    halves = identity(log(2 * M), log(2) + log(M), given=[M >= 1])
    prove(
        call <= log(M) / log(2) + 1,
        given=[M >= 1, 2**call <= 2 * M],
        using=[doubling, halves],
        examples=[{M: 2, call: 1}],
    )


@false_neighbour("theorem-2/exponents", tools=TOOLS)
def test_the_earlier_calls_are_not_free():
    with pytest.raises(RefutedError, match=r"^4\*H\*\*3.* <="):
        calls_sum_to_at_most(Fraction(13, 10))
