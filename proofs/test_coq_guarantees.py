"""Theorems 1 and 4 and their lemmas, in Coq."""

import pytest

from olive_verified.ledger.coq_compiler import RejectedError
from olive_verified.schedules import Constants

from .coq_checks import DEVELOPMENT, assert_accepted, assert_rejected, edited, proves, refutes
from .coq_sources import printed_constants


@pytest.mark.parametrize(
    "theorem",
    [
        proves("lemma_1", "lemma-1/coq"),
        proves("lemma_2", "lemma-2/coq"),
        proves("lemma_3", "lemma-3/coq"),
        proves("lemma_4", "lemma-4/coq", "lemma-12/coq"),
        proves("lemma_5", "lemma-5/coq", "lemma-13/coq"),
        proves("lemma_6", "lemma-6/coq", "lemma-14/coq"),
        proves("lemma_9", "lemma-9/coq"),
        proves("lemma_10", "lemma-10/coq"),
        proves("budget", "schedule-delta-budget/coq"),
        proves("theorem_1_on_runs", "theorem-1/accurate-runs"),
        proves("theorem_4_on_runs", "theorem-4/accurate-runs"),
        proves("theorem_1", "theorem-1/optimal", "theorem-1/episodes"),
        proves("theorem_4", "theorem-4/loss", "theorem-4/keeps-valid"),
        proves("lawful_rule", "theorem-1/not-vacuous"),
    ],
)
def test_coq_accepts(theorem):
    assert_accepted("Guarantees", theorem)


@refutes("schedule-delta-budget/coq", "theorem-1/optimal")
@pytest.mark.parametrize(("name", "value"), [("est_factor", 31), ("learn_factor", 4607)])
def test_a_changed_constant_breaks_the_proof(name, value):
    """With 31 the budget is false for a small δ. 4608 has slack, but the proof is tied to it."""
    changed = printed_constants("Guarantees", Constants(**{name: value}))
    assert_rejected("Guarantees/Budget.v", {"Guarantees/Constants.v": changed})


@refutes("theorem-1/optimal", "theorem-4/loss")
def test_success_is_not_certain():
    false = edited(
        "Guarantees/Statements.v", "1 - delta <= probability (ol", "1 <= probability (ol"
    )
    assert_rejected("Guarantees/Guarantees.v", false)


@refutes("theorem-1/episodes")
def test_the_episodes_are_more_than_their_order():
    false = edited("Guarantees/Statements.v", "11000 * episode_order", "episode_order")
    assert_rejected("Guarantees/Cost.v", false)


@refutes("theorem-1/optimal")
@pytest.mark.parametrize(
    "gap", ["Lemma gap : False. Admitted.", "Axiom gap : False."], ids=["admitted", "axiom"]
)
def test_an_unproved_step_is_rejected(gap):
    theorems = f"""From Olive Require Import Guarantees.Statements. {gap}
        Theorem theorem_1 : theorem_1_statement. Proof. destruct gap. Qed.
        """
    assert_accepted("Guarantees", "theorem_1")
    with pytest.raises(RejectedError, match=r"assumes Theorems\.gap"):
        DEVELOPMENT.changed({"Guarantees/Theorems.v": theorems}).audit("Guarantees", ["theorem_1"])
