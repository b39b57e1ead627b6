"""The algebra of Fact 1 and Propositions 2, 3, 8 and 9, for models of every size.

Sizes are names: "S" states, "SA" pairs of a state and an action, "M" hidden factors, and "Y" all
that follows a hidden state (o, a, r, o′). A policy is a matrix that picks a pair for each state.
"""

from fractions import Fraction

import pytest
from sympy import sqrt

from olive_verified.ledger.checks import evidence, false_neighbour
from olive_verified.ledger.proving import RefutedError, chain, prove, reals

from .matrix_algebra import dot, matrix, zero

NORMS = ["proposition-2/norms-in-general", *(f"proposition-{n}/norms" for n in (3, 8, 9))]


def has_no_error(next_policy):
    """Q = r + P·V′ at every pair, where V′ is the value of the next level's greedy action."""
    reward, transition, later = matrix("r", "SA"), matrix("P", "SA", "S"), matrix("Q′", "SA")
    q = reward + transition @ matrix("greedy′", "S", "SA") @ later
    residual = q - reward - transition @ matrix(next_policy, "S", "SA") @ later
    law = matrix("law", "S")
    return dot(law, matrix("greedy", "S", "SA") @ residual) == dot(law, zero("S"))


@evidence("fact-1/residual", kind="proved", tools=["exact"])
def test_the_optimality_equation_leaves_no_residual():
    assert has_no_error("greedy′")


@false_neighbour("fact-1/residual", tools=["exact"])
def test_another_next_action_leaves_one():
    assert not has_no_error("other′")


def factors_through_the_hidden_factor(transition):
    """`choices` is the roll-in's law of the last state and action, and `residual` is f's."""
    choices, residual = matrix("choices", "SA"), matrix("e", "S")
    to_factor, to_state = matrix("Γ1", "SA", "M"), matrix("Γ2", "M", "S")
    error = dot(transition(to_factor @ to_state).T @ choices, residual)
    return error == dot(to_factor.T @ choices, to_state @ residual)


@evidence("proposition-3/inner-products", kind="proved", tools=["exact"])
def test_a_product_of_two_matrices_factors_the_errors():
    assert factors_through_the_hidden_factor(lambda product: product)


@false_neighbour("proposition-3/inner-products", tools=["exact"])
def test_a_perturbed_product_does_not():
    assert not factors_through_the_hidden_factor(lambda product: product + matrix("Δ", "SA", "S"))


def factors_through_the_hidden_state(actor):
    """A kernel gives the law of what follows a hidden state, when a function acts from there."""
    law, residual = matrix("law", "S"), matrix("residual", "Y")
    error = dot(matrix(actor, "S", "Y").T @ law, residual)
    return error == dot(law, matrix("tested", "S", "Y") @ residual)


@evidence("proposition-9/inner-products", kind="proved", tools=["exact"])
def test_conditioning_on_the_hidden_state_factors_the_errors():
    assert factors_through_the_hidden_state("tested")


@false_neighbour("proposition-9/inner-products", tools=["exact"])
def test_it_does_not_if_the_roll_in_goes_on_acting():
    assert not factors_through_the_hidden_state("roll-in")


def bound_the_norms(factor):
    """By induction on the coordinates, ‖law‖² ≤ (its sum)² and ‖ξ‖² ≤ factor²·(their number)."""
    squares, total, count, p, value, reward, later = reals("squares total count p f r later")
    prove(squares + p**2 <= (total + p) ** 2, given=[squares <= total**2, total >= 0, p >= 0])
    # A mean residual is the residual of three means, each in [0, 1].
    prove(
        squares + (value - reward - later) ** 2 <= factor**2 * (count + 1),
        given=[
            squares <= factor**2 * count,
            *(chain(0, "<=", mean, "<=", 1) for mean in (value, reward, later)),
        ],
    )
    nu, xi, M, contexts, K, C = reals("nu xi M O K C")
    lengths = [nu >= 0, xi >= 0, M >= 1, contexts >= 1, K >= 1, C >= 1]
    prove(nu * xi <= factor * sqrt(M), given=[lengths, nu**2 <= 1, xi**2 <= factor**2 * M])
    # Proposition 8's ν is K distributions, and its ξ is 0 but for one action of each context.
    short = prove(nu * xi <= factor * sqrt(K) * M, given=[lengths, nu**2 <= K, xi <= factor * M])
    prove(
        chain(
            nu * xi,
            "<=",
            factor * contexts * sqrt(K) * sqrt(C),
            "<=",
            factor * contexts * K * sqrt(C),
        ),
        given=[lengths, nu**2 <= K, xi**2 <= factor**2 * contexts**2 * C],
        using=[short.at({M: contexts * sqrt(C)})],
    )


@evidence(*NORMS, kind="proved", tools=["sympy", "z3"])
def test_the_norms_in_every_dimension():
    bound_the_norms(2)


@false_neighbour(*NORMS, tools=["sympy", "z3"])
def test_a_factor_below_two_is_refuted():
    with pytest.raises(RefutedError, match=r"^squares \+ \(f - later - r\)"):
        bound_the_norms(Fraction(199, 100))
