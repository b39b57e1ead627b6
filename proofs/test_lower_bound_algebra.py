"""Propositions 1 and 7 and Theorem 5: the scalar steps of their proofs, for all values."""

from fractions import Fraction

import pytest
from sympy import Min, log, sqrt

from olive_verified.ledger.checks import evidence, false_neighbour
from olive_verified.ledger.proving import RefutedError, chain, identity, increasing, prove, reals

tau, epsilon, K, M, H, n, x = reals("tau epsilon K M H n x")
pulls, divergence, advantage, leaves = reals("pulls divergence advantage leaves")
waiting, weight, success, loss = reals("waiting weight success loss")

HALF = Fraction(1, 2)
ALLOWED_GAP = [tau > 0, 8 * tau**2 <= 1]


def coins_are_close(factor):
    fair_from_better = (log(HALF / (HALF + tau)) + log(HALF / (HALF - tau))) / 2
    identity(fair_from_better, -log(1 - 4 * tau**2) / 2, given=ALLOWED_GAP)
    rises = increasing(factor * x / 2 + log(1 - x), x, 0, 4 * tau**2, given=ALLOWED_GAP)
    prove(-log(1 - 4 * tau**2) / 2 <= factor * tau**2, given=ALLOWED_GAP, using=[rises])


def most_advantage(expected_pulls):
    """Linear in the pulls, so that its mean over the arms needs only their total."""
    return Fraction(1, 12) + 6 * tau**2 * expected_pulls


def one_arm_gains_at_most(bound):
    given = [pulls >= 0, chain(0, "<=", divergence, "<=", 4 * tau**2 * pulls)]
    prove(advantage <= bound, given=[given, advantage <= sqrt(divergence / 2)])


def arms_average_two_thirds(constant):
    # When all arms are fair, the chances of being named sum to 1, and the expected pulls to n.
    given = [ALLOWED_GAP, K >= 2, n <= K / (constant * tau**2)]
    prove(1 / K + most_advantage(n / K) <= Fraction(2, 3), given=given)


@evidence("proposition-7/divergence", kind="proved", tools=["sympy", "z3"])
def test_the_divergence_of_one_pull():
    coins_are_close(4)


@evidence("proposition-7/one-arm", kind="proved", tools=["z3"])
def test_what_an_arm_gains_by_being_better():
    one_arm_gains_at_most(most_advantage(pulls))


@evidence("proposition-7/average", kind="proved", tools=["z3"])
def test_the_mean_over_the_arms():
    arms_average_two_thirds(72)


@false_neighbour(
    "proposition-7/divergence", "proposition-7/one-arm", "proposition-7/average", tools=["z3"]
)
def test_sharper_steps_for_the_bandit_are_rejected():
    with pytest.raises(RefutedError, match=r"^0 <= 1 - 1/\(1 - x\)"):
        coins_are_close(2)
    with pytest.raises(RefutedError, match=r"^advantage <="):
        one_arm_gains_at_most(most_advantage(pulls) - Fraction(1, 1000))
    with pytest.raises(RefutedError, match="<= 2/3 is false"):
        arms_average_two_thirds(71)


def tree_is_a_hard_bandit(gap, constant):
    given = [epsilon > 0, 8 * epsilon**2 < 1, leaves >= 2, n <= leaves / (constant * epsilon**2)]
    prove(gap > epsilon, 8 * gap**2 <= 1, n <= leaves / (72 * gap**2), given=given)


LEAF_GAP = Min(2 * epsilon, sqrt(Fraction(1, 8)))


@evidence("proposition-1/reduction", kind="proved", tools=["z3"])
def test_the_trees_gap_and_budget():
    tree_is_a_hard_bandit(LEAF_GAP, 288)


@false_neighbour("proposition-1/reduction", tools=["z3"])
@pytest.mark.parametrize(
    ("gap", "constant", "reason"),
    [
        (epsilon, 288, "^epsilon > epsilon"),
        (2 * epsilon, 288, "<= 1 is false"),
        (LEAF_GAP, 287, "^n <= leaves"),
    ],
)
def test_another_gap_or_a_larger_budget_is_rejected(gap, constant, reason):
    with pytest.raises(RefutedError, match=reason):
        tree_is_a_hard_bandit(gap, constant)


def bandits_are_starved(constant):
    gap = 48 * epsilon
    sizes = [M >= 4, H >= 2, K >= 2, epsilon > 0, epsilon < 1 / (48 * sqrt(8))]
    budget = chain(0, "<=", n, "<=", M * K * H / (constant * epsilon**2))
    visits = n * waiting / (H * (M - 3))
    given = [sizes, budget, chain(0, "<=", waiting, "<=", 1)]
    prove(8 * gap**2 <= 1, visits <= K / (72 * gap**2), given=given)


def early_bandits_weigh(least):
    # By induction, an episode has met a bandit by level h with probability 1 - (1 - 1/H)^h.
    identity((1 - waiting) + waiting / H, 1 - waiting * (1 - 1 / H), given=[H >= 2])
    falls = increasing(-(x - 1) * log(1 - 1 / x), x, 2, H, given=[H >= 2])
    prove((H - 1) * log(1 - 1 / H) <= log(1 - least), given=[H >= 2], using=[falls])


def success_is_at_most(bound):
    # `loss` is the mean of a variable that is at most τ·weight, and at most ε on success.
    largest = 48 * epsilon * weight
    mean = chain(largest / 3, "<=", loss, "<=", success * epsilon + (1 - success) * largest)
    prove(success <= bound, given=[epsilon > 0, weight >= HALF, mean])


@evidence("theorem-5/budget", kind="proved", tools=["z3"])
def test_each_bandit_expects_few_visits():
    bandits_are_starved(663552)


@evidence("theorem-5/weight", kind="proved", tools=["sympy", "z3"])
def test_half_of_the_episodes_meet_a_bandit_that_matters():
    early_bandits_weigh(HALF)


@evidence("theorem-5/markov", kind="proved", tools=["z3"])
def test_a_large_mean_loss_makes_success_unlikely():
    success_is_at_most(Fraction(16, 23))
    success_is_at_most(Fraction(11, 12))


@false_neighbour("theorem-5/budget", "theorem-5/weight", "theorem-5/markov", tools=["z3"])
def test_sharper_steps_for_the_mdp_are_rejected():
    with pytest.raises(RefutedError, match=r"^n\*waiting"):
        bandits_are_starved(663551)
    with pytest.raises(RefutedError, match=r"<= log\(49/100\) is false"):
        early_bandits_weigh(Fraction(51, 100))
    with pytest.raises(RefutedError, match=r"^success <="):
        success_is_at_most(Fraction(69, 100))
