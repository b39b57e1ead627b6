"""Theorems 1 and 4 and their lemmas, in Coq."""

import pytest

from olive_verified.schedules import Constants

from .coq_checks import assert_accepted, assert_rejected, edited, proves, refutes
from .coq_sources import printed_constants


@pytest.mark.parametrize(
    "theorem",
    [
        proves("fact_3_monotone", "fact-3/coq"),
        proves("fact_3_computed", "fact-3/coq"),
        proves("fact_4", "fact-4/coq"),
        proves("volume_bound", "lemma-3/volume", "lemma-10/volume"),
        proves(
            "lemma_10_in_general",
            "lemma-3/keeps-valid",
            "lemma-3/count",
            "lemma-10/keeps-valid",
            "lemma-10/count",
        ),
        proves("lemma_1", "lemma-1/finite"),
        proves("lemma_2", "lemma-2/finite"),
        proves("lemma_3", "lemma-3/finite"),
        proves("lemma_4", "lemma-4/finite"),
        proves("lemma_5", "lemma-5/finite"),
        proves("lemma_6", "lemma-6/finite"),
        proves("lemma_9", "lemma-9/finite"),
        proves("lemma_10", "lemma-10/finite"),
        proves("hoeffding", "hoeffding/finite"),
        proves("bernstein", "bernstein/finite"),
        proves("budget", "schedule-delta-budget/coq"),
        proves("theorem_1_on_runs", "theorem-1/accurate-runs"),
        proves("theorem_4_on_runs", "theorem-4/accurate-runs"),
        proves("theorem_1", "theorem-1/finite"),
        proves("theorem_4", "theorem-4/finite"),
        proves("lawful_rule", "theorem-1/not-vacuous"),
    ],
)
def test_coq_accepts(theorem):
    assert_accepted("Guarantees", theorem)


@refutes("schedule-delta-budget/coq", "theorem-1/finite")
@pytest.mark.parametrize(("name", "value"), [("est_factor", 31), ("learn_factor", 4607)])
def test_a_changed_constant_breaks_the_proof(name, value):
    """With 31 the budget is false for a small δ. 4608 has slack, but the proof is tied to it."""
    changed = printed_constants("Guarantees", Constants(**{name: value}))
    assert_rejected("Guarantees/Budget.v", {"Guarantees/Constants.v": changed})


@refutes("fact-4/coq")
def test_the_ratio_is_not_below_51_in_100():
    """It tends to 0.5198."""
    assert_rejected("Geometry/Todd.v", edited("Geometry/Todd.v", "52 / 100", "51 / 100"))


@refutes("lemma-3/volume", "lemma-10/volume")
def test_a_cut_does_not_leave_a_quarter():
    """At M = T = γ = 1, ν = ξ = √3 would need ln 4 ≤ ln 3."""
    assert_rejected("Geometry/Volume.v", edited("Geometry/Volume.v", "500 / 261", "4"))
