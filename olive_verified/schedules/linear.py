"""How large a linear class is: the claims `linear-dimensions` and `linear-covering`.

The class is a union of `supports` spaces, each with at most `weights` dimensions over all levels.
"""

import math
from bisect import bisect_left
from fractions import Fraction

from olive_verified.schedules.dimensions import Dimensions


def linear_dimensions(weights: int, supports: int, actions: int, contexts: int) -> Dimensions:
    """Bounds for its greedy policies and their values, on that many (level, context) pairs.

    Which of two actions is taken follows from the sign of one linear form in the weights. Whether
    a value passes a threshold follows from the signs of K affine forms.
    """

    def most_shattered(signs: int) -> int:
        def too_many(points: int) -> bool:
            return supports * sign_patterns(points * signs, weights) < 1 << points

        # Whatever number the search ends on was seen to be too many, unless it is past them all.
        return bisect_left(range(1, contexts + 1), True, key=too_many)

    return Dimensions(
        natarajan=most_shattered(1) if actions > 1 else 0, pseudo_dimension=most_shattered(actions)
    )


def sign_patterns(forms: int, weights: int) -> int:
    """Sauer's bound on the patterns of signs of affine forms: Σ C(forms, i) over i ≤ weights."""
    total = term = 1
    for i in range(min(forms, weights)):
        term = term * (forms - i) // (i + 1)
        total += term
    return total


def covering_number(weights: int, supports: int, radius: Fraction) -> int:
    """So many of its functions are enough for each to have one within `radius` everywhere.

    Values in [0, 1] keep a space's functions in the unit ball of the largest absolute value.
    """
    return int(supports * math.ceil(1 + 2 / radius) ** weights)
