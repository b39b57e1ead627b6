"""A property on generated cases, and a false neighbour that the same cases refute."""

import math

from hypothesis import given, settings
from hypothesis import strategies as st

from olive_verified.ledger.checks import cases, evidence, false_neighbour, nontrivial

SEQUENCES = st.lists(st.fractions(-3, 3, max_denominator=10), min_size=1, max_size=20)


def check_the_bound(xs, factor):
    potentials = [x**2 / (1 + sum(y**2 for y in xs[:t])) for t, x in enumerate(xs)]
    bound = factor * math.log1p(len(xs) * max(x**2 for x in xs))
    assert sum(min(1, p) for p in potentials) <= bound, "the sum is above the bound"
    return potentials


@evidence("potential-bound", kind="tested")
@settings(max_examples=cases(100))
@given(SEQUENCES)
def test_the_sum_is_logarithmic(xs):
    potentials = check_the_bound(xs, factor=2)
    nontrivial("the cap is reached", max(potentials) > 1)


@false_neighbour("potential-bound", reason="above the bound")
@settings(max_examples=cases(500))
@given(SEQUENCES)
def test_half_the_bound_is_too_little(xs):
    check_the_bound(xs, factor=1)
