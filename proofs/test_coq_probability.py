"""Hoeffding's and Bernstein's inequalities, in Coq."""

import pytest

from .coq_checks import assert_accepted, proves, rules_out


@pytest.mark.parametrize(
    "theorem",
    [
        proves("hoeffding", "hoeffding/coq"),
        proves("bernstein", "bernstein/coq"),
        rules_out("exponents_cannot_be_tripled", "hoeffding/coq", "bernstein/coq"),
    ],
)
def test_coq_accepts(theorem):
    assert_accepted("Probability", theorem)
