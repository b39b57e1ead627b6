"""The hypotheses of the theorems in Coq can be met, by a problem with something to learn."""

import pytest

from .coq_checks import assert_accepted, proves


@pytest.mark.parametrize(
    "theorem",
    [
        proves("fork_is_admissible", "theorem-1/not-vacuous"),
        proves("fork_is_learned", "theorem-1/not-vacuous"),
        proves("coin_fork_is_learned", "theorem-1/not-vacuous"),
        proves("accurate_run", "theorem-1/not-vacuous"),
    ],
)
def test_coq_accepts(theorem):
    assert_accepted("Examples", theorem)
