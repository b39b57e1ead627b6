"""A proof for all values, and a false neighbour that the same prover refutes."""

import pytest
from sympy import log

from olive_verified.ledger.checks import evidence, false_neighbour
from olive_verified.ledger.proving import RefutedError, chain, increasing, prove, reals

u, t = reals("u t")
UNIT_INTERVAL = chain(0, "<=", u, "<=", 1)


def gain_is_enough(factor):
    """factor·ln(1 + t) - t starts at 0, and rises until t = u."""
    rises = increasing(factor * log(1 + t) - t, t, 0, u, given=UNIT_INTERVAL)
    prove(u <= factor * log(1 + u), given=UNIT_INTERVAL, using=[rises])


@evidence("scalar-step", kind="proved")
def test_a_factor_of_two_is_enough():
    gain_is_enough(2)


@false_neighbour("scalar-step")
def test_a_factor_of_one_is_not():
    with pytest.raises(RefutedError, match="is false"):
        gain_is_enough(1)
