"""The sequential algorithm's radius, guarantee, rounds and episodes, in Coq."""

import pytest

from olive_verified.schedules import sequential

from .coq_checks import assert_accepted, assert_rejected, edited, proves, refutes
from .coq_sources import printed_constants


@pytest.mark.parametrize(
    "theorem",
    [
        proves("sequential_radius", "sequential-radius"),
        proves("sequential_guarantee", "sequential-guarantee"),
        proves("sequential_rounds", "sequential-rounds"),
        proves("sequential_episodes", "sequential-episodes/bound"),
        proves("sequential_order", "sequential-episodes/order"),
        proves("sequential_rule_exists", "sequential-episodes/not-vacuous"),
        proves(
            "sequential_learns_the_fork",
            "sequential-guarantee/not-vacuous",
            "sequential-episodes/not-vacuous",
        ),
    ],
)
def test_coq_accepts(theorem):
    assert_accepted("Sequential", theorem)


def scaled(formula, percent):
    """Constants.v, if one of the package's formulas gave `percent` of each result."""
    true = getattr(sequential, formula)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sequential, formula, lambda *arguments: true(*arguments) * percent / 100)
        return {"Sequential/Constants.v": printed_constants("Sequential")}


@refutes("sequential-radius")
def test_a_smaller_radius_breaks_the_proof():
    assert_rejected("Sequential/Tilts.v", scaled("radius", 99))


@refutes("sequential-guarantee")
def test_the_streams_cannot_spend_more_than_delta():
    assert_rejected("Sequential/Coverage.v", scaled("stream_share", 101))


@refutes("sequential-rounds")
def test_a_wider_cut_breaks_the_proof():
    assert_rejected("Sequential/Cuts.v", scaled("cut_width", 101))


@refutes("sequential-episodes/bound")
def test_a_mean_square_without_slack_breaks_the_proof():
    assert_rejected("Sequential/Sizes.v", edited("Sequential/Sizes.v", "<= 8 * K", "<= 4 * K"))


@refutes("sequential-episodes/order")
def test_a_smaller_constant_breaks_the_proof():
    assert_rejected("Sequential/Order.v", edited("Sequential/Order.v", "4 * 10 ^ 8 *", "10 ^ 4 *"))
