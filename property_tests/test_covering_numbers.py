"""Lemma 19 by explicit covers of listed classes.

A class is an integer matrix, with a row for each function and a column for each sample point.
"""

from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest
from flint import arb

from olive_verified.algebra import BALLS
from olive_verified.ledger.checks import evidence, false_neighbour, nontrivial, witness

EULER = arb(1).exp()
RADII = [Fraction(1, k) for k in (1, 2, 4, 8, 16)]

CONSTANTS = np.arange(1000)[:, None]
STEPS = np.tri(301, 300, -1, dtype=np.int64)
INTERVALS = np.array(
    [[a <= x < b for x in range(48)] for a, b in combinations(range(49), 2)], dtype=np.int64
)
LINES = np.array([[a * (4 - x) + b * x for x in range(5)] for a, b in product(range(65), repeat=2)])

# Name: the values, the integer that stands for 1, and points that they shatter, with thresholds.
CLASSES = {
    "constants": (CONSTANTS, 999, {0: 0}),
    "steps": (STEPS, 1, {0: 0}),
    "intervals": (INTERVALS, 1, {0: 0, 1: 0}),
    "lines": (LINES, 256, {0: 0, 4: 0}),
}


def greedy_net(values, one, radius):
    """The size of a set of rows that covers all within `radius`, and is more than that apart."""
    reach, size = radius * one * values.shape[1], 0
    while len(values):
        distances = abs(values - values[0]).sum(axis=1)
        values = values[distances * reach.denominator > reach.numerator]
        size += 1
    return size


def least_cover(values, one, radius):
    """A lower bound on every cover: no vector serves two rows that are over 2·radius apart."""
    return greedy_net(values, one, 2 * radius)


def haussler(radius, dimension):
    return EULER * (dimension + 1) * (2 * EULER / BALLS.number(radius)) ** dimension


@evidence("lemma-19/covers", kind="certified", tools=["exact", "arb"])
@pytest.mark.parametrize("name", CLASSES)
def test_a_greedy_cover_is_within_the_bound(name):
    values, one, shattered = CLASSES[name]
    assert 0 <= values.min() <= values.max() <= one
    # The bound grows with the dimension, so a lower bound on the dimension is the safe side.
    patterns = np.unique(values[:, list(shattered)] > list(shattered.values()), axis=0)
    assert len(patterns) == 2 ** len(shattered)
    for radius in RADII:
        bound = haussler(radius, len(shattered))
        assert greedy_net(values, one, radius) < bound
        nontrivial("the class outnumbers the bound", len(values) > bound)


@false_neighbour("lemma-19/covers", tools=["exact", "arb"])
def test_a_lower_exponent_is_too_little():
    radius = Fraction(1, 32)
    assert least_cover(STEPS, 1, radius) > haussler(radius, 1) * BALLS.number(radius) / (2 * EULER)


@witness("lemma-19/range", tools=["exact", "arb"])
def test_the_printed_bound_needs_a_range_and_a_small_radius():
    # Constants have pseudo-dimension 1: a higher threshold is never passed without a lower one.
    radius = Fraction(1, 4)
    assert least_cover(CONSTANTS, 1, radius) == 1000
    assert 1182 < 10 * haussler(radius, 1) < 1183
    assert haussler(Fraction(100), 1) < least_cover(CONSTANTS, 999, Fraction(100)) == 1
