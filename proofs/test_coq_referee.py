"""The referee in Coq decides the runs that Theorems 1 and 4 are about."""

import pytest

from .coq_checks import assert_accepted, assert_rejected, edited, proves, refutes


@pytest.mark.parametrize(
    "theorem",
    [
        proves("passes_iff_permitted", "reference-referee/decides"),
        proves("fails_beyond_tolerance", "reference-referee/decides"),
        proves("greedy_is_first_best", "reference-referee/decides"),
        proves("drawn_batches_conform", "reference-referee/theorems"),
        proves("thresholds_are_the_theorems", "reference-referee/theorems"),
        proves("passed_answers_are_good", "reference-referee/theorems"),
        proves("each_verdict_occurs", "reference-referee/not-vacuous"),
    ],
)
def test_coq_accepts(theorem):
    assert_accepted("Referee", theorem)


@refutes("reference-referee/decides")
def test_a_referee_that_eliminates_on_one_side_is_rejected():
    false = edited("Referee/Referee.v", "Qabs (error_estimate", "(error_estimate")
    assert_rejected("Referee/Decisions.v", false)
