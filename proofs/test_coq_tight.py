"""The certificate's obligations give the guarantee, in Coq."""

import pytest

from olive_verified.schedules import guarantee

from .coq_checks import assert_accepted, assert_rejected, proves, refutes
from .coq_sources import printed_constants


@pytest.mark.parametrize(
    "theorem",
    [
        proves("tight_guarantee", "tight-guarantee"),
        proves("tight_guarantee_is_satisfiable", "tight-guarantee/not-vacuous"),
        proves("tight_values", "tight-deviations/coq"),
        proves("tight_evaluations", "tight-deviations/coq"),
        proves("tight_best_eliminated", "tight-deviations/coq"),
        proves("tight_wrong_survives", "tight-deviations/coq"),
    ],
)
def test_coq_accepts(theorem):
    assert_accepted("Tight", theorem)


def printed_with(formula, change):
    """Constants.v, if `change` were applied to each result of one of the package's formulas."""
    true = getattr(guarantee, formula)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(guarantee, formula, lambda *arguments: change(true(*arguments)))
        return {"Tight/Constants.v": printed_constants("Tight")}


@refutes("tight-deviations/coq")
@pytest.mark.parametrize("formula", ["hoeffding_rate", "bernstein_rate"])
def test_a_larger_exponent_breaks_the_proof(formula):
    assert_rejected("Tight/Deviations.v", printed_with(formula, lambda rate: rate * 101 / 100))


@refutes("tight-guarantee")
@pytest.mark.parametrize(
    ("formula", "change"),
    [
        ("log_room", lambda room: room * 99 / 100),
        ("tail_counts", lambda counts: counts | {"values": counts["values"] - 1}),
    ],
    ids=["less-room", "one-tail-fewer"],
)
def test_a_weaker_obligation_breaks_the_proof(formula, change):
    assert_rejected("Tight/Certificate.v", printed_with(formula, change))
