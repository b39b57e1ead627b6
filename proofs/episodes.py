"""The order of Theorem 1's episodes, with the logarithms that its Õ hides written out."""

from sympy import log, sqrt

from olive_verified.schedules import Constants

from .obligations import (
    DELTA,
    EPSILON,
    ZETA,
    H,
    K,
    M,
    N,
    symbolic_schedule,
)

SCHEDULE = symbolic_schedule(Constants())
L = log(6 * H * sqrt(M) * ZETA / EPSILON)
CONFIDENCE = log(12 * N * H * M * L / DELTA)
ROUNDS = H * M * L
BATCH = H**2 * M * K * CONFIDENCE / EPSILON**2
ORDER = M**2 * H**3 * K * L * CONFIDENCE / EPSILON**2
