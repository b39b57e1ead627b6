"""What is found from two thin factors, against the whole matrix."""

import math

import numpy as np
import pytest
from scipy.linalg import hadamard

import olive_verified as ov
from olive_verified.bellman import (
    Factorization,
    extremes,
    factorizations,
    minimal_factorizations,
    smallest_zeta,
    zeta,
)
from olive_verified.bellman.minimal import approximation
from olive_verified.bellman.rank import bellman_rank
from olive_verified.bellman.spectrum import Spectrum


def random_factors(count, dimension, seed=0):
    rng = np.random.default_rng(seed)
    scales = 0.3 ** np.arange(dimension)
    return Factorization(
        rng.dirichlet(np.ones(dimension), count), rng.uniform(-1, 1, (count, dimension)) * scales
    )


def of_matrix(matrix):
    return Factorization(np.eye(len(matrix)), np.array(matrix, dtype=float).T)


@pytest.mark.parametrize("dimension", [1, 3, 12])
def test_the_search_misses_no_error(dimension):
    factors = random_factors(2000, dimension)
    worst = np.abs(factors.nu @ factors.xi.T).max(axis=0)
    for theta in np.sort(worst)[[0, 700, 1999]]:
        assert np.array_equal(extremes.within(factors, theta), worst <= theta)
    assert extremes.largest_error(factors) == pytest.approx(worst.max(), abs=1e-12)


def test_the_search_finds_what_few_roll_ins_show():
    # Each function errs by 1 under its own roll-in, and by less under all others.
    angles = np.linspace(0, 3, 1500)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    assert not extremes.within(Factorization(circle, circle), 1 - 1e-7).any()
    assert extremes.within(Factorization(circle, circle), 1).all()


@pytest.mark.parametrize("seed", range(3))
def test_the_smallest_theta_of_a_large_class(seed):
    rng = np.random.default_rng(seed)
    points = rng.normal(size=(2, 2, 900, 8))
    points /= np.linalg.norm(points, axis=-1, keepdims=True)
    levels = [Factorization(*level) for level in points]
    worst = np.max([np.abs(level.nu @ level.xi.T).max(axis=0) for level in levels], axis=0)
    theta, function = extremes.smallest_theta(lambda: levels, 900, exact=False)
    assert (theta, function) == (pytest.approx(worst.min(), abs=1e-12), worst.argmin())


def test_singular_values_and_eta_of_a_large_class():
    factors = random_factors(5000, 5)
    few = Factorization(factors.nu, factors.xi[:200])
    errors = few.nu @ few.xi.T
    u, values, vt = np.linalg.svd(errors, full_matrices=False)
    spectrum = Spectrum(few)
    assert spectrum.values == pytest.approx(values[:5], rel=1e-10)
    missed = np.abs(errors - (u[:, :2] * values[:2]) @ vt[:2]).max()
    assert approximation(spectrum, 2).eta == pytest.approx(missed, rel=1e-9)
    assert approximation(spectrum, 5).eta == 0


@pytest.mark.parametrize(
    ("small", "rank", "doubtful"),
    [(1e-5, 2, False), (1e-8, 2, True), (1e-10, 1, True), (1e-13, 1, True), (1e-15, 1, False)],
)
def test_a_rank_near_the_threshold_is_doubtful(small, rank, doubtful):
    spectrum = Spectrum(of_matrix(np.diag([0.5, small])))
    assert (spectrum.rank(), spectrum.doubtful) == (rank, doubtful)


@pytest.mark.parametrize(
    ("matrix", "norm"),
    [
        (np.eye(5), 1),
        (hadamard(2), math.sqrt(2)),
        (hadamard(8), math.sqrt(8)),
        ([[1, 1], [0, 1]], 2 / math.sqrt(3)),
        (np.ones((6, 6)) - np.eye(6), 2 * 5 / 6),
        (np.outer([1, -3, 2], [0.1, 0.2, 0]), 0.6),
        (np.diag([1, 1e-4, 1e-8]), 1),
        (1e-6 * np.kron([[1, 1], [0, 1]], hadamard(2)), 1e-6 * math.sqrt(8 / 3)),
        (np.zeros((3, 3)), 0),
    ],
)
def test_known_values_of_the_gamma_2_norm(matrix, norm):
    found = smallest_zeta(of_matrix(matrix))
    assert norm * (1 - 1e-5) <= found.lower <= norm <= found.upper <= norm * (1 + 1e-5)


def test_a_hadamard_matrix_hidden_among_many_functions():
    # Averages of rows or of columns leave the norm as it is.
    rng = np.random.default_rng(0)
    mixtures = [rng.permutation([*np.eye(4), *rng.dirichlet([1, 2, 3, 9], 5000)]) for _ in "ab"]
    found = smallest_zeta(Factorization(mixtures[0], mixtures[1] @ hadamard(4)))
    assert 2 - 1e-5 <= found.lower <= 2 <= found.upper <= 2 + 1e-5


def test_a_wrong_answer_of_the_solver_is_not_believed(monkeypatch):
    def careless(left, values, right):
        return np.eye(len(values)), np.ones(len(left)), np.ones(len(right))

    monkeypatch.setattr(zeta, "_solved", careless)
    with pytest.raises(ov.UndecidedError, match="between"):
        smallest_zeta(of_matrix([[1, 1], [0, 1]]))


def test_too_high_a_rank_is_refused():
    with pytest.raises(ov.InputError, match="limit of 40"):
        smallest_zeta(of_matrix(np.eye(41)))


def fork(reward=0.0):
    """Action a leads to state a, and stays there."""
    transition = np.eye(3)[[[0, 1, 2]] * 3]
    return ov.mdp([1, 0, 0], transition, np.full((3, 3), reward) * [[0], [0], [1]], horizon=2)


@pytest.mark.parametrize(("rare_value", "reward", "rank"), [(0, 0, 2), (1, 0, 3), (0, 0.5, 3)])
def test_one_function_among_thousands_can_raise_the_rank(rare_value, reward, rank):
    # Only function 1234 goes to state 2, so no sample is likely to see it.
    q = np.zeros((3000, 2, 3, 3))
    rng = np.random.default_rng(0)
    q[:, 0, 0, :2], q[:, 1, :2] = rng.random((3000, 2)), rng.random((3000, 2, 3))
    q[1234, 0, 0, 2], q[77, 1, 2] = 1, rare_value
    problem = ov.Problem(fork(reward), q)
    assert bellman_rank(problem) == rank == max(ov.analyze(problem).ranks)


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("type", ["v", "q"])
def test_the_bounds_coordinates_serve_every_class(exact, type):
    q = np.random.default_rng(0).integers(5, size=(2, 4, 2, 3, 3)) / 4
    process = fork(0.5).converted(exact=exact)
    first, second, both = (ov.Problem(process, functions) for functions in (*q, np.vstack(q)))
    one, other = (minimal_factorizations(p, type=type, dimension="bound") for p in (first, second))
    for left, right, whole in zip(one, other, factorizations(both, type=type), strict=True):
        assert np.abs(left.nu @ right.xi.T - whole.errors()[:4, 4:]).max() < 1e-12


@pytest.mark.slow
@pytest.mark.parametrize("exact", [False, True])
def test_theta_validity_of_a_class_too_large_for_one_group(exact):
    q = np.random.default_rng(0).integers(17, size=(300, 2, 3, 3)) / 16
    errors = ov.analyze(ov.Problem(fork(0.5), q), matrices=True).errors
    worst = np.abs(errors).max(axis=(0, 1))
    problem = ov.Problem(fork(0.5).converted(exact=exact), q)
    for theta in (0, 0.75):
        found = ov.analyze(problem, theta=theta)
        assert found.theta_valid == tuple(np.flatnonzero(worst <= theta))
        assert found.smallest_theta == worst.min() > 0
    assert 0 < len(found.theta_valid) < 300
