"""Facts 3 and 4 and the volume argument, in Coq."""

import pytest

from .coq_checks import assert_accepted, assert_rejected, edited, proves, refutes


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
    ],
)
def test_coq_accepts(theorem):
    assert_accepted("Geometry", theorem)


@refutes("fact-4/coq")
def test_the_ratio_is_not_below_51_in_100():
    """It tends to 0.5198."""
    assert_rejected("Geometry/Todd.v", edited("Geometry/Todd.v", "52 / 100", "51 / 100"))


@refutes("lemma-3/volume", "lemma-10/volume")
def test_a_cut_does_not_leave_a_quarter():
    """At M = T = γ = 1, ν = ξ = √3 would need ln 4 ≤ ln 3."""
    assert_rejected("Geometry/Volume.v", edited("Geometry/Volume.v", "500 / 261", "4"))
