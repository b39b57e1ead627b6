"""The package's LQR against all paths of a finite noise, and the witnesses of Appendix B.5."""

from fractions import Fraction

import numpy as np
import sympy
from hypothesis import example, given, settings
from hypothesis import strategies as st

from olive_verified.ledger.checks import cases, evidence, false_neighbour, nontrivial, witness
from olive_verified.models import LQR, Controller, random_lqr
from olive_verified.models.lqr import formulas
from olive_verified.strategies import lqr_controllers, lqrs

from .noise_paths import Paths, linear, rationals
from .oracle import matrix_rank
from .reach import reaches

HALF = Fraction(1, 2)
TESTED = {"kind": "tested", "tools": ["hypothesis", "exact"]}


def with_classes(systems, least, most):
    def paired(lqr):
        classes = lqr_controllers(lqr, min_controllers=least, max_controllers=most)
        return st.tuples(st.just(lqr), classes)

    return systems.flatmap(paired)


def ones(horizon=2):
    return LQR(a=[[1]], b=[[1]], q=[[1]], noise=[[1]], horizon=horizon, exact=True)


def scalars(gains, curvatures, offsets):
    gains, curvatures = (np.array(row, object).reshape(-1, 1, 1) for row in (gains, curvatures))
    return Controller(gains, curvatures, np.array(offsets, object))


def largest_square_at_most(matrix, bound):
    """Whether ‖matrix‖² ≤ bound: det(tI + bound·I - MᵀM) has no negative coefficient."""
    gram = sympy.Matrix(matrix.T @ matrix - bound * np.eye(matrix.shape[1], dtype=int))
    return all(coefficient >= 0 for coefficient in gram.charpoly().all_coeffs())


def norm(*matrices):
    """A rational bound on the spectral norms, within a millionth of the largest."""
    largest = max(np.linalg.norm(matrix.astype(float), 2) for matrix in matrices)
    return Fraction(largest) * Fraction("1.000001")


SMALL = lqrs(max_states=2, max_horizon=3)
PLAIN = random_lqr(states=2, inputs=1, horizon=3, exact=True)


@evidence("lemma-7/paths", "lemma-8/rivals", **TESTED)
@settings(max_examples=cases(15))
@given(with_classes(SMALL, 1, 1))
@example((PLAIN, PLAIN.controllers(2)[1:]))
def test_values_are_mean_costs_and_the_optimum_is_least(case):
    lqr, [drawn] = case
    paths, best, rival = Paths(lqr), lqr.optimal(), lqr.evaluate(drawn.gains)
    state = np.arange(lqr.states) + HALF
    for one in (best, rival):
        for h in range(lqr.horizon):
            value = rationals(state @ one.curvatures[h] @ state + one.offsets[h])
            assert paths.cost(linear(one.gains), level=h, state=state) == value

    optimal, other = linear(best.gains), linear(rival.gains)
    least = paths.cost(optimal)
    for step in rationals([1, Fraction(1, 1000), Fraction(-1, 1000)]):
        for power in (1, 2):
            cost = paths.cost(lambda h, x, s=step, p=power: optimal(h, x) + s * other(h, x) ** p)
            assert cost >= least
    nontrivial("control helps", least < paths.cost(linear(0 * best.gains)))


@evidence("proposition-11/paths", "proposition-6/instances", **TESTED)
@settings(max_examples=cases(12))
@given(with_classes(SMALL, 3, 3))
@example((ones(3), ones(3).controllers(3)))
@example((PLAIN, PLAIN.controllers(2)))
def test_the_factors_give_the_mean_residuals(case):
    lqr, controllers = case
    d, enumerated = lqr.states, Paths(lqr).errors(controllers)
    assert [rationals(matrix).tolist() for matrix in lqr.errors(controllers)] == enumerated
    ranks = tuple(matrix_rank(matrix) for matrix in enumerated)
    assert lqr.ranks(controllers) == ranks
    assert max(ranks) <= d * (d + 1) // 2 + 1
    nontrivial("a larger matrix reaches the bound", max(ranks) == lqr.rank_bound < len(controllers))

    gains, curvatures, offsets = (np.concatenate(part) for part in zip(*controllers, strict=True))
    radii = formulas.Radii(norm(*gains), norm(*curvatures), max(abs(offsets)))
    theta, ratio = max(1, norm(*lqr.system)), 0
    for factors in lqr.factorizations(controllers):
        assert factors.nu.shape == factors.xi.shape == (len(controllers), d * d + 1)
        ratio = 1 + (theta + theta * radii.gain) ** 2 * ratio
        nu, xi = ((side * side).sum(axis=1).max() for side in (factors.nu, factors.xi))
        assert nu <= 1 + d * (theta * ratio) ** 2
        assert xi <= formulas.xi_norm_squared(d, theta, radii)
        assert nu * xi <= lqr.zeta(controllers) ** 2 * (1 + 1e-9)


@evidence("proposition-6/tight", kind="certified", tools=["hypothesis", "exact"])
def test_the_generator_reaches_the_largest_ranks():
    for d, rank in {1: 2, 2: 4, 3: 7}.items():
        systems = lqrs(
            min_states=d, max_states=d, min_inputs=d, max_inputs=d, min_horizon=2, max_horizon=2
        )
        classes = with_classes(systems, rank + 2, rank + 2)
        assert reaches(classes, lambda case, rank=rank: case[0].ranks(case[1])[1] == rank)


@false_neighbour("proposition-6", tools=["exact"])
def test_the_policies_must_be_linear():
    lqr = ones()
    controllers = [scalars([0, 0], [0, 0], [0, k]) for k in range(4)]
    powers = [lambda h, x, k=k: x**k for k in range(4)]
    assert matrix_rank(Paths(lqr).errors(controllers, powers)[1]) > lqr.dimension


@evidence("corollary-1/instances", kind="tested", tools=["hypothesis", "exact", "sympy"])
@settings(max_examples=cases(15))
@given(lqrs(min_horizon=2))
@example(ones())
def test_the_optimal_parameters_are_bounded(lqr):
    best, theta = lqr.optimal(), max(1, norm(*lqr.system))
    for h in range(lqr.horizon - 1):
        # 6Θ² is the least that g can be, as κ ≤ Θ².
        steps, later = lqr.horizon - 1 - h, norm(best.curvatures[h + 1])
        assert largest_square_at_most(best.gains[h], theta**2 * later / 4)
        assert largest_square_at_most(best.curvatures[h], ((2 * theta**2) ** steps * theta) ** 2)
        assert 0 <= best.offsets[h] <= steps * (6 * theta**2) ** steps * lqr.states * theta**2
        close = not largest_square_at_most(best.gains[h], theta**2 * later / Fraction("4.001"))
        nontrivial("the bound on the gain is reached", close)


@witness("lemma-8/sign", tools=["exact"])
def test_the_printed_gain_is_worse_than_none():
    def curvature(gain):
        # From x = 1, less the 1 that the noise costs at the second level.
        return Paths(ones()).cost(linear([[[gain]], [[0]]]), state=[1]) - 1

    printed = Fraction(1 * 1 * 1, 1 + 1 * 1 * 1)
    found = [curvature(gain) for gain in (printed, 0, -printed)]
    assert found == list(rationals([7 * HALF, 2, 3 * HALF]))
    assert ones().optimal().gains[0, 0, 0] == -printed


@witness("corollary-1/gain", "proposition-11/gain-radius", tools=["exact", "sympy"])
def test_an_optimal_gain_exceeds_theta_squared_over_kappa():
    q = [["1/4", "1/2"], ["1/2", "3/2"]]
    lqr = LQR(a=[[2, 0], [0, 2]], b=[[2], [0]], q=q, noise=np.eye(2), horizon=2, exact=True)
    theta, [[kappa]] = 2, lqr.system.b.T @ lqr.system.b
    assert all(largest_square_at_most(matrix, theta**2) for matrix in lqr.system)
    assert matrix_rank(lqr.system.q) == 2
    [gain] = lqr.optimal().gains[0]
    assert list(gain) == [-HALF, -1]
    assert gain @ gain == Fraction(5, 4) > (theta**2 / kappa) ** 2


@witness("proposition-11/xi-norm", tools=["exact"])
def test_the_printed_bound_on_xi_is_too_small_however_it_is_read():
    d, theta, b1, b2, b3 = 1, 1, 2, 1, 1

    def printed(sign, power):
        inner = b2 + theta + b1**2 + sign * (theta + theta * b1) ** 2 * b2
        return d * inner**power + 4 * b3**2 + (d * theta * b2) ** 2

    [xi] = ones().factorizations([scalars([b1, 0], [-b2, b2], [-b3, b3])])[0].xi
    assert (printed(-1, 1), printed(+1, 2), xi @ xi) == (2, 230, 234)
    assert xi @ xi == formulas.xi_norm_squared(d, theta, formulas.Radii(b1, b2, b3))


@witness("proposition-11/nu-norm", tools=["exact"])
def test_the_printed_bound_on_nu_is_too_small():
    d, theta, b1, horizon = 1, 1, 1, 2
    _, (_, states, weights) = Paths(ones()).roll_in(linear([[[b1]], [[b1]]]))
    squared = (weights @ states[:, 0] ** 2) ** 2 + 1
    assert (squared, d ** (horizon + 1) * theta * (theta * b1) ** (2 * horizon) + 1) == (26, 2)
    moment = formulas.next_moment_norm(theta, formulas.Radii(b1, 0, 0), theta)
    assert formulas.nu_norm_squared(d, moment) == 26


@witness("proposition-11/trace", tools=["exact"])
def test_the_printed_trace_faults_the_optimal_pair():
    best = ones().optimal()
    assert best.offsets[0] - best.offsets[1] - best.curvatures[0].trace() == -HALF
    assert Paths(ones()).errors([best]) == [[[0]], [[0]]]
