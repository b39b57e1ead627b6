"""The chart of Fact 4: what a cut at β = 1/(3√d) leaves of the volume, against d."""

import math
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from fractions import Fraction

import numpy as np

from olive_verified import todd
from olive_verified.algebra import BALLS
from olive_verified.geometry import mvee_of_slab

DIMENSIONS = (1, 2, 3, 4, 6, 10, 20, 50, 100, 300, 1000)
SUPREMUM = math.exp(4 / 9) / 3


@dataclass(frozen=True)
class Bracket:
    """A certified bracket, rounded outward for print, and Todd's formula."""

    dimension: int
    lower: Decimal
    upper: Decimal
    formula: float


@dataclass(frozen=True)
class Chart:
    """The certified points, and the formula's curve as (d, ratio)."""

    points: list[Bracket]
    curve: list[tuple[float, float]]
    supremum: float = SUPREMUM

    @staticmethod
    def x(dimension: float) -> float:
        return round(52 + 140 * math.log10(dimension), 1)

    @staticmethod
    def y(ratio: float | Decimal) -> float:
        return round(280 - 800 * (float(ratio) - 0.3), 1)


def chart() -> Chart:
    """Solve and certify each dimension's ellipsoid anew."""
    between = np.geomspace(1, DIMENSIONS[-1], 80).tolist()
    return Chart([_point(d) for d in DIMENSIONS], [(d, _formula(d)) for d in between])


def _point(dimension: int) -> Bracket:
    # β is irrational. The volume grows with it, so fractions on each side bracket its ratio.
    scale = 10**15
    below = math.isqrt(scale**2 // (9 * dimension))
    lower = mvee_of_slab(dimension, Fraction(below, scale)).ratio_lower
    upper = mvee_of_slab(dimension, Fraction(below + 1, scale)).ratio_upper
    last_digit = Decimal("1e-7")
    return Bracket(
        dimension,
        Decimal(lower).quantize(last_digit, ROUND_FLOOR),
        Decimal(upper).quantize(last_digit, ROUND_CEILING),
        _formula(dimension),
    )


def _formula(dimension: float) -> float:
    dim = BALLS.number(Fraction(dimension))
    return float(todd.log_volume_ratio(dim, 1 / (3 * BALLS.sqrt(dim)), BALLS).exp())
