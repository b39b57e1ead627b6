"""Theorem 1's schedule for given sizes, rounded exactly."""

import math
from fractions import Fraction
from functools import lru_cache

from olive_verified.algebra import BALLS, Algebra, Term
from olive_verified.errors import InputError
from olive_verified.schedules.formulas import Constants, Formulas, default_zeta
from olive_verified.schedules.rounding import ceiling, floor
from olive_verified.schedules.schedule import Schedule
from olive_verified.schedules.sizes import Sizes
from olive_verified.schedules.surds import SURDS

PAPER = Constants()


@lru_cache(maxsize=64)
def paper_schedule(sizes: Sizes, *, constants: Constants = PAPER) -> Schedule:
    """Theorem 1's schedule. Sample sizes are the exact ceilings of its formulas.

    φ is exact if it is rational, and otherwise rounded down by less than one part in 2²⁵⁶. Other
    `constants` carry no guarantee until `check_constants` has proved one.
    """

    def balls() -> Formulas:  # Built anew at each precision, since 1/10 is no binary fraction.
        return formulas_of(sizes, constants, BALLS)

    exact = formulas_of(sizes, constants, SURDS)
    if exact.radius_ratio.square <= 1:
        raise InputError(
            "radius_factor", "it leaves the logarithm L at or below 0", "Raise it, or raise zeta."
        )

    def rounds_are_exactly(count: int) -> bool:
        shrink = Fraction(constants.shrink)
        return powers_agree(exact.radius_ratio.square, sizes.rank, 1 / shrink**2, count)

    per_level = floor(lambda: balls().rounds_per_level, equals=rounds_are_exactly)
    return Schedule(
        name="paper" if constants == PAPER else "custom",
        phi=exact.phi.fraction(),
        stop_threshold=exact.stop_threshold.fraction(),
        n_est=max(1, ceiling(lambda: balls().n_est)),
        n_eval=max(1, ceiling(lambda: balls().n_eval)),
        n=max(1, ceiling(lambda: balls().n)),
        learning_rounds=sizes.horizon * per_level,
    )


def formulas_of(sizes: Sizes, constants: Constants, algebra: Algebra) -> Formulas:
    """Theorem 1's formulas at these sizes, in `algebra`."""
    number = algebra.number
    return Formulas(
        algebra=algebra,
        constants=constants,
        horizon=number(sizes.horizon),
        actions=number(sizes.actions),
        rank=number(sizes.rank),
        functions=number(sizes.functions),
        epsilon=number(sizes.epsilon),
        delta=number(sizes.delta),
        zeta=zeta_of(sizes, algebra),
    )


def zeta_of(sizes: Sizes, algebra: Algebra) -> Term:
    """The given ζ, or else the default."""
    if sizes.zeta is None:
        return default_zeta(algebra.number(sizes.rank), algebra)
    return algebra.number(sizes.zeta)


def powers_agree(first: Fraction, first_power: int, second: Fraction, second_power: int) -> bool:
    """Whether two rationals above 1 have equal powers, without computing a huge one."""
    common = math.gcd(first_power, second_power)
    first_power, second_power = first_power // common, second_power // common
    # With coprime exponents each base is a perfect power, which takes at least that many bits.
    if first_power > second.numerator.bit_length() or second_power > first.numerator.bit_length():
        return False
    return first**first_power == second**second_power
