"""An LQR with d states and K inputs, in letters, and its one-step cost by the definition."""

from olive_verified.models.lqr.formulas import Quadratic, System

from .matrix_algebra import form, matrix, scalar, zero

A, B, P = matrix("A", "d", "d"), matrix("B", "d", "K"), matrix("P", "K", "d")
Q, SIGMA = (matrix(name, "d", "d", symmetric=True) for name in ("Q", "Sigma"))
SYSTEM = System(A, B, Q, SIGMA)

x, noise, action = matrix("x", "d"), matrix("noise", "d"), matrix("action", "K")

LATER = Quadratic(matrix("later", "d", "d", symmetric=True), scalar("later_offset"))
NOTHING = Quadratic(zero("d", "d"), zero("1").trace())
"""What follows the last level."""


def at(value, state):
    return form(value.curvature, state) + value.offset


def cost_to_go(taken, later):
    """E[cost + later(x′)] when the action `taken` is played in x. The cost's noise has mean 0."""
    total = form(Q, x) + (taken.T @ taken).trace() + at(later, A @ x + B @ taken + noise)
    return total.expected(noise, SIGMA, centred=True)
