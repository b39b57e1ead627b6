"""Lemmas 7 and 8 in every dimension: the two steps of each backward induction."""

import pytest

from olive_verified.ledger.checks import evidence, false_neighbour
from olive_verified.models.lqr.formulas import backup, gain_equation

from .lqr_symbols import LATER, NOTHING, SYSTEM, A, B, P, Q, action, at, cost_to_go, x
from .matrix_algebra import form, identity_matrix, zero

IDENTITY = identity_matrix("K")


@evidence("lemma-7/step", kind="proved", tools=["exact"])
def test_a_linear_action_keeps_the_value_quadratic():
    assert cost_to_go(P @ x, LATER) == at(backup(SYSTEM, P, LATER), x)
    curvature = backup(SYSTEM, P, LATER).curvature
    assert curvature == curvature.T


@evidence("lemma-7/last-level", kind="proved", tools=["exact"])
def test_the_last_level_costs_only_its_own_step():
    last = backup(SYSTEM, P, NOTHING)
    assert last == (Q + P.T @ P, NOTHING.offset)
    assert cost_to_go(P @ x, NOTHING) == at(last, x)


@false_neighbour("lemma-7/step", tools=["exact"])
@pytest.mark.parametrize("fault", ["no noise", "transposed loop"])
def test_other_recursions_are_rejected(fault):
    right, loop = backup(SYSTEM, P, LATER), A + B @ P
    wrong = {
        "no noise": right._replace(offset=LATER.offset),
        "transposed loop": right._replace(curvature=Q + P.T @ P + loop @ LATER.curvature @ loop.T),
    }
    assert cost_to_go(P @ x, LATER) != at(wrong[fault], x)


def square_is_completed(left, right):
    """Any action costs as much as Px, plus a form in `left`, plus a multiple of left·P - right."""
    change = action - P @ x
    unsolved = (change.T @ (left @ P - right) @ x).trace()
    excess = cost_to_go(action, LATER) - at(backup(SYSTEM, P, LATER), x)
    return excess == form(left, change) + 2 * unsolved


@evidence("lemma-8/step", kind="proved", tools=["exact"])
def test_the_gain_beats_every_other_action():
    left, right = gain_equation(SYSTEM, LATER, IDENTITY)
    assert square_is_completed(left, right)
    # So `left` is positive definite: the gain exists, and any other action costs more.
    assert form(left, action) == form(IDENTITY, action) + form(LATER.curvature, B @ action)


@evidence("lemma-8/semidefinite", kind="proved", tools=["exact"])
def test_the_curvature_is_q_plus_squares():
    curvature = backup(SYSTEM, P, LATER).curvature
    squares = form(IDENTITY, P @ x) + form(LATER.curvature, A @ x + B @ P @ x)
    assert form(curvature, x) == form(Q, x) + squares
    assert curvature == curvature.T


@evidence("lemma-8/last-level", kind="proved", tools=["exact"])
def test_the_last_gain_is_zero():
    idle = zero("K", "d")
    assert gain_equation(SYSTEM, NOTHING, IDENTITY) == (IDENTITY, idle)
    assert backup(SYSTEM, idle, NOTHING) == (Q, NOTHING.offset)


@false_neighbour("lemma-8/step", tools=["exact"])
def test_the_other_sign_completes_no_square():
    left, right = gain_equation(SYSTEM, LATER, IDENTITY)
    assert not square_is_completed(left, -right)
