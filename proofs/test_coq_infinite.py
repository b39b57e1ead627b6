"""Theorem 3 and the lemmas of Appendix D.2, in Coq."""

import pytest

from .coq_checks import assert_accepted, assert_rejected, edited, proves, refutes, rules_out


@pytest.mark.parametrize(
    "theorem",
    [
        proves("lemma_17", "lemma-17"),
        proves("lemma_18", "lemma-18"),
        rules_out("one_point_has_two_patterns", "lemma-17", "lemma-18"),
        proves("lemma_19", "lemma-19"),
        proves("lemma_20", "lemma-20"),
        proves("corollary_2", "corollary-2/coq"),
        proves("lemma_21", "lemma-21/coq"),
        proves("lemma_15", "lemma-15"),
        proves("lemma_16", "lemma-16/coq"),
        proves("theorem_3", "theorem-3/optimal", "theorem-3/episodes"),
        proves("theorem_3_episodes", "theorem-3/exponents"),
        proves("finite_laws_are_measurable", "theorem-3/finite-laws"),
        proves("theorem_3_is_satisfiable", "theorem-3/not-vacuous"),
    ],
)
def test_coq_accepts(theorem):
    assert_accepted("Infinite", theorem)


@refutes("lemma-19")
def test_a_cover_needs_the_power_of_the_radius():
    """The constants in [0, 1] have d = 1, and no fixed number of vectors covers them."""
    file = "Infinite/Haussler.v"
    assert_rejected(file, edited(file, " * (2 * exp 1 / alpha) ^ d)", ")"))


@refutes("lemma-20")
def test_the_tail_does_not_fall_four_times_as_fast_as_hoeffdings():
    """For one fair coin, the true tail at a small α is about exp(-2nα²)."""
    file = "Infinite/Pollard.v"
    assert_rejected(file, edited(file, "(128 * b ^ 2)", "(b ^ 2 / 8)"))
