"""The slides' two factorizations for features of every size, and Proposition 10's constants."""

import pytest
from sympy import sqrt

from olive_verified.ledger.checks import evidence, false_neighbour
from olive_verified.ledger.proving import RefutedError, chain, identity, prove, reals
from olive_verified.models.psr.representation import printed_zeta_squared, signed_zeta_squared

from .matrix_algebra import dot, matrix, scalar

L, K, sigma = reals("L K sigma")
# P_{T,H} has L² entries in [0, 1], so none of its singular values exceeds L.
SIZES = [L >= 1, K >= 1, chain(0, "<", sigma, "<=", L)]


def completeness_factors(backed_up):
    """`backed_up(φ, Tw)` is r + E[max φ′·w′] at a state and action with the features φ."""
    weights, target = matrix("w", "d"), matrix("Tw", "d")
    # Any random φ is its mean plus a centred part.
    nu, spread = matrix("nu", "d"), matrix("spread", "d")
    features = nu + spread
    residual = dot(features, weights) - backed_up(features, target)
    error = residual.expected(spread, matrix("C", "d", "d", symmetric=True), centred=True)
    return error == dot(nu, weights - target)


@evidence("slides-linear-completeness/factorization", kind="proved", tools=["exact"])
def test_a_linear_backup_gives_an_inner_product():
    assert completeness_factors(dot)


@false_neighbour("slides-linear-completeness/factorization", tools=["exact"])
def test_a_backup_that_is_not_linear_does_not():
    def curved(features, target):
        return dot(features, target) + dot(features, matrix("bend", "d", "d") @ features)

    assert not completeness_factors(curved)
    assert not completeness_factors(lambda features, target: dot(features, target) + scalar("c"))


def sparse_factors(*, leak):
    """The next state's law is μᵀφ, for the active φ. With `leak`, other features add to it.

    The tested function acts at that state, so its expected residual e there is the same for all
    roll-ins. "S" counts the states; μe stands for s integrals if they are infinitely many.
    """
    measures, residual = matrix("mu", "s", "S"), matrix("e", "S")
    nu, spread = matrix("nu", "s"), matrix("spread", "s")
    law = measures.T @ (nu + spread)
    if leak:
        law += matrix("other_mu", "D", "S").T @ matrix("other_features", "D")
    error = dot(law, residual).expected(spread, matrix("C", "s", "s", symmetric=True), centred=True)
    return error == dot(nu, measures @ residual)


@evidence("slides-sparse-linear/factorization", kind="proved", tools=["exact"])
def test_the_error_passes_through_the_active_features():
    assert sparse_factors(leak=False)


@false_neighbour("slides-sparse-linear/factorization", tools=["exact"])
def test_it_does_not_if_other_features_move_the_state():
    assert not sparse_factors(leak=True)


def proofs_zeta_squared(residual_bound):
    row_sum = (L / sigma) * (K * L / sigma) * (sqrt(L) / sigma)
    return (L * K) * (L * K) * (residual_bound * row_sum) ** 2


@evidence("proposition-10/constants", kind="proved", tools=["sympy", "z3"])
def test_the_bounds_on_the_operators_multiply_out():
    identity(proofs_zeta_squared(2), printed_zeta_squared(L, K, sigma), given=SIZES)
    prove(signed_zeta_squared(L, K, sigma) <= printed_zeta_squared(L, K, sigma), given=SIZES)


@false_neighbour("proposition-10/constants", tools=["sympy", "z3"])
def test_another_bound_on_the_residual_does_not():
    with pytest.raises(RefutedError, match=r"^Eq\(9\*K"):
        identity(proofs_zeta_squared(3), printed_zeta_squared(L, K, sigma), given=SIZES)
