"""The slides' theorems, in Coq."""

import pytest

from .coq_checks import assert_accepted, assert_rejected, edited, proves, refutes, rules_out


@pytest.mark.parametrize(
    "theorem",
    [
        proves("telescoping", "slides-telescoping/coq"),
        proves("exact_elimination", "slides-exact-elimination"),
        proves("dimension_counting", "slides-dimension-counting"),
        rules_out("counts_are_reached", "slides-exact-elimination", "slides-dimension-counting"),
        proves("linear_completeness", "slides-linear-completeness/factorization"),
        rules_out("complete_rank_is_reached", "slides-linear-completeness"),
        proves("sparse_linear", "slides-sparse-linear"),
        rules_out("sparse_rank_is_reached", "slides-sparse-linear"),
        proves("elliptical_potential", "elliptical-potential/coq"),
        proves("sample_based", "slides-sample-based"),
        proves("sample_based_rates", "slides-sample-based"),
        proves("sample_based_is_satisfiable", "slides-sample-based/not-vacuous"),
    ],
)
def test_coq_accepts(theorem):
    assert_accepted("Slides", theorem)


@refutes("slides-sample-based")
def test_a_smaller_batch_breaks_the_proof():
    """The batch has slack, but the proof is tied to the package's formula."""
    assert_rejected("Slides/Sampled.v", edited("Slides/Constants.v", "9 * ln", "8 * ln"))
