"""The schedule's T is an upper bound on the learning rounds that the volumes allow."""

from fractions import Fraction

import pytest
from sympy import floor, log

from olive_verified.ledger.checks import evidence, false_neighbour
from olive_verified.ledger.proving import RefutedError, chain, identity, is_integer, prove, reals
from olive_verified.schedules import Constants

from .constants import is_refuted, require
from .obligations import VOLUME_FACTOR, most_cuts

CLAIM = "schedule-round-bound"
M, zeta, phi, factor, rounds, bound = reals("M zeta phi factor rounds bound")
POSITIVE = [M >= 1, zeta > 0, phi > 0, factor > 0, rounds >= 0]


def count_cuts(largest_factor):
    """The volume inequality (2φ/ζ)^M ≤ factor^rounds, in logarithms, bounds the rounds."""
    inverse = identity(log(2 * phi / zeta), -log(zeta / (2 * phi)), given=POSITIVE)
    prove(
        rounds <= most_cuts(M, zeta, phi),
        given=[POSITIVE, factor <= largest_factor, M * log(2 * phi / zeta) <= rounds * log(factor)],
        using=[inverse, identity(log(VOLUME_FACTOR), -log(1 / VOLUME_FACTOR))],
        examples=[{M: 1, zeta: 4, phi: 1, factor: Fraction(1, 2), rounds: 0}, LONG_RUN],
    )


# 0.53^100 > 10^-27.6 > 0.52^100.
LONG_RUN = {M: 1, zeta: 8 * 10**27, phi: 1, factor: Fraction(53, 100), rounds: 100}


@evidence(f"{CLAIM}/counting", kind="proved", tools=["sympy", "z3", "arb"])
def test_the_volumes_bound_the_rounds():
    count_cuts(VOLUME_FACTOR)


@evidence(f"{CLAIM}/formula", kind="proved", tools=["sympy", "z3", "arb"])
def test_the_schedule_allows_that_many():
    require("round-bound")


@evidence(f"{CLAIM}/rounding", kind="proved", tools=["z3"])
def test_rounding_down_loses_no_round():
    # A whole number of rounds is ⌊bound⌋ - spare for some integer `spare`.
    (spare,) = reals("spare")
    prove(spare >= 0, given=[is_integer(spare), chain(floor(bound) - spare, "<=", bound)])


@false_neighbour(CLAIM, tools=["arb"])
def test_a_weaker_cut_allows_more_rounds():
    with pytest.raises(RefutedError, match=r"^rounds <="):
        count_cuts(Fraction(53, 100))


@false_neighbour(CLAIM, tools=["arb"])
@pytest.mark.parametrize("change", [{"shrink": "0.51"}, {"radius_factor": 5}], ids=str)
def test_a_shorter_schedule_is_rejected(change):
    assert is_refuted("round-bound", Constants(**change))
