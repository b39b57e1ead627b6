"""Propositions 7 and 1 and Theorem 5, in Coq."""

import pytest

from .coq_checks import assert_accepted, assert_rejected, edited, proves, refutes, rules_out


@pytest.mark.parametrize(
    "theorem",
    [
        proves("proposition_7", "proposition-7"),
        proves("proposition_1", "proposition-1"),
        proves("theorem_5", "theorem-5"),
        proves("backups_give_the_value", "proposition-1/values", "theorem-5/values"),
        rules_out("one_pull_can_suffice", "proposition-7"),
        rules_out("no_mdp_is_hard_for_all", "proposition-1", "theorem-5"),
    ],
)
def test_coq_accepts(theorem):
    assert_accepted("LowerBounds", theorem)


@refutes("proposition-7", "proposition-1", "theorem-5")
def test_nine_times_the_budget_is_rejected():
    """With so many pulls, the best learner finds the better of two arms at τ = 1/6."""
    file = "LowerBounds/HiddenArm.v"
    assert_rejected(file, edited(file, "(72 * tau ^ 2)", "(8 * tau ^ 2)"))
