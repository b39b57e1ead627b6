"""Theorem 3's formulas over variables, and Corollary 2's sample size, which they are held to."""

from fractions import Fraction

from sympy import E, log

from olive_verified.ledger.proving import reals
from olive_verified.schedules import Constants
from olive_verified.schedules.dimensions import LEAST_DIMENSION, DimensionFormulas

from .obligations import EXAMPLES, symbolic_schedule

D_PI, D_G = reals("d_Pi d_G")
DIMENSIONS = [D_PI >= LEAST_DIMENSION, D_G >= LEAST_DIMENSION]
FORMULAS = DimensionFormulas(
    finite=symbolic_schedule(Constants()), policy_dimension=D_PI, value_dimension=D_G
)
POINTS = [point | dict.fromkeys((D_PI, D_G), Fraction(LEAST_DIMENSION)) for point in EXAMPLES]


def uniform_size(alpha, dimension, delta, b=1):
    """Corollary 2's n, for functions with values in [0, b]. The paper prints it with b = 1."""
    nats = dimension * log(16 * E * b / alpha) + log(8 * E * (dimension + 1)) + log(1 / delta)
    return 128 * b**2 / alpha**2 * nats
