"""Theorem 2, in Coq."""

import pytest

from .coq_checks import assert_accepted, assert_rejected, edited, proves, refutes
from .coq_sources import printed_constants


@pytest.mark.parametrize(
    "theorem",
    [
        proves("theorem_2", "theorem-2/optimal"),
        proves("guess_m_learns_fork", "theorem-2/not-vacuous"),
    ],
)
def test_coq_accepts(theorem):
    assert_accepted("GuessM", theorem)


@refutes("theorem-2/optimal")
def test_larger_shares_break_the_proof():
    """The shares δ/i² sum to more than δ."""
    changed = printed_constants("GuessM", lambda delta, call: delta / call**2)
    assert_rejected("GuessM/Calls.v", {"GuessM/Constants.v": changed})


@refutes("theorem-2/optimal")
def test_a_call_cannot_afford_twice_the_rounds():
    doubled = edited("GuessM/OneCall.v", "round_down (round_bound", "round_down (2 * round_bound")
    assert_rejected("GuessM/OneCall.v", doubled)
