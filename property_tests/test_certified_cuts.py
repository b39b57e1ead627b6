"""Theorem 6 and Lemma 11 against volumes that were certified without Todd's formula."""

import math
import random
from fractions import Fraction

from flint import arb, ctx, fmpq_mat
from hypothesis import given, settings
from hypothesis import strategies as st

from olive_verified import todd
from olive_verified.algebra import BALLS
from olive_verified.geometry import Ellipsoid, exact, mvee_of_cut, mvee_of_slab
from olive_verified.ledger.checks import cases, evidence, false_neighbour, nontrivial, run_seed
from olive_verified.rational import to_fmpq, to_fraction

TOOLS = ["cvxpy", "exact", "arb"]


def log_todd(dim, beta):
    with ctx.workprec(200):
        return todd.log_volume_ratio(arb(dim), BALLS.number(beta), BALLS)


def brackets(result, value):
    return result.log_ratio_lower <= value <= result.log_ratio_upper


def widest(dim):
    """A rational just below 1/√d."""
    return Fraction(math.isqrt(10**24 // dim), 10**12)


@evidence("theorem-6/solver", kind="certified", tools=TOOLS)
def test_todds_volume_is_inside_the_bracket_in_every_dimension():
    generator = random.Random(run_seed())
    for dim in range(1, 1001):
        shares = [Fraction(generator.randint(1, 999), 1000)]
        if dim in (1, 2, 3, 10, 100, 1000):
            shares += [Fraction(1, 10**400), Fraction(1, 3), Fraction(999_999, 10**6)]
        for share in shares:
            beta = share * widest(dim)
            assert brackets(mvee_of_slab(dim, beta), log_todd(dim, beta)), f"d={dim}, β={beta}"


@false_neighbour("theorem-6", tools=TOOLS)
def test_formulas_next_to_todds_are_outside_the_bracket():
    for dim in (2, 30, 1000):
        beta = widest(dim) / 3
        result, value = mvee_of_slab(dim, beta), log_todd(dim, beta)
        exponent_slip = todd.rho(arb(dim), BALLS.number(beta)).log() / 2  # d/2 for (d-1)/2.
        for wrong in (value + exponent_slip, value + 2e-6, value - 2e-6):
            assert not brackets(result, wrong)
        # Past 1/√d the ball itself is smallest, and the formula no longer applies.
        assert not brackets(mvee_of_slab(dim, 4 * beta), log_todd(dim, 4 * beta))


def rotation(size, entries):
    """An exactly orthogonal matrix: Cayley's transform of a skew one."""
    square = fmpq_mat(size, size, entries)
    skew = square - square.transpose()
    identity = exact.to_matrix([[int(i == j) for j in range(size)] for i in range(size)])
    return (identity - skew) * (identity + skew).inv()


@st.composite
def cuts(draw):
    """B = {Tw : ‖w‖ ≤ 1}, with axes from 1 down to 1e-20; a normal; and a point of B."""
    size = draw(st.integers(1, 7))

    def integers(count):
        return st.lists(st.integers(-9, 9), min_size=count, max_size=count)

    exponents = draw(st.lists(st.integers(0, 20), min_size=size, max_size=size))
    axes = [[Fraction(i == j, 10**e) for j in range(size)] for i, e in enumerate(exponents)]
    stretch = rotation(size, draw(integers(size**2))) * exact.to_matrix(axes)
    # Drawn in B's own coordinates, as otherwise the longest axis alone would matter.
    direction = fmpq_mat(size, 1, draw(integers(size).filter(any)))
    normal = stretch.transpose().solve(direction)
    depth = draw(st.sampled_from([1, 1, Fraction(9, 10), Fraction(1, 7)]))
    scale = exact.root(1 / (direction.transpose() * direction)[0, 0]) * to_fmpq(depth)
    return stretch, normal, stretch * direction * scale, max(exponents) - min(exponents)


def certified_cut(stretch, normal, point, share):
    """Bounds on ln(vol B₊/vol B), and γ/κ, which is `share` of its greatest allowed value."""
    ellipsoid = Ellipsoid(exact.to_rows((stretch * stretch.transpose()).inv()))
    assert ellipsoid.contains(exact.to_rows(point.transpose())[0])
    kappa = to_fraction(abs((normal.transpose() * point)[0, 0]))
    beta = share * widest(ellipsoid.dimension)
    result = mvee_of_cut(ellipsoid, exact.to_rows(normal.transpose()), width=beta * kappa)
    before = arb(abs(stretch.det())).log()
    return result.log_ratio_lower - before, result.log_ratio_upper - before, beta


@evidence("lemma-11/cuts", kind="tested", tools=["hypothesis", *TOOLS])
@settings(max_examples=cases(80))
@given(cuts(), st.sampled_from([Fraction(1, 3), Fraction(1, 10**9), Fraction(7, 10), 1]))
def test_random_cuts_keep_the_bound(cut, share):
    stretch, normal, point, spread = cut
    size = stretch.nrows()
    lower, upper, beta = certified_cut(stretch, normal, point, share)
    bound = log_todd(size, beta)
    # The bound is reached, so a bracket can confirm it only up to its own width.
    assert not lower > bound
    assert upper < bound + 1e-6
    if share <= Fraction(1, 3):
        assert upper < arb("0.6").log()
    nontrivial("the bound was reached", bool(lower > bound - 1e-6) and size > 1)
    nontrivial("the bound had room", bool(upper < bound - 0.01))
    nontrivial("the cut was Fact 4's", share == Fraction(1, 3) and size > 1)
    nontrivial("the condition number was 1e20 or more", spread >= 10)


@false_neighbour("lemma-11", tools=TOOLS)
def test_a_smaller_bound_and_a_factor_of_one_half_are_refuted():
    stretch = rotation(7, list(range(49)))
    axis = stretch * fmpq_mat(7, 1, [1] + [0] * 6)
    lower, _, beta = certified_cut(stretch, axis, axis, Fraction(1, 3))
    assert lower > log_todd(7, beta * Fraction(9999, 10_000))
    assert lower > arb("0.5").log()
