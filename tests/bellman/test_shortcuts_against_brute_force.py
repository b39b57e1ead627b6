"""Paths that only large inputs take, forced on small ones and compared with dense algebra."""

from fractions import Fraction as F

import numpy as np
import pytest
from scipy.linalg import block_diag

import olive_verified as ov
from olive_verified.arrays import EdgeMap
from olive_verified.bellman import Factorization, analysis, bases, extremes, sparse, zeta
from olive_verified.bellman.factorization import trimmed
from olive_verified.bellman.minimal import approximation
from olive_verified.bellman.rank import satisfies_equations
from olive_verified.bellman.sparse import Vectors
from olive_verified.bellman.spectrum import Spectrum, triangle

rank = np.linalg.matrix_rank


def numbers(array, exact):
    return np.vectorize(F, otypes=[object])(array.tolist()) if exact else array.astype(float)


def vectors_of(matrix, exact=False):
    row, column = np.nonzero(matrix)
    return Vectors.of(row, column, numbers(matrix, exact)[row, column], matrix.shape[1])


def blocks_of_low_rank(rng):
    """Blocks of many shapes on their own coordinates, shuffled; and each coordinate's block."""
    shapes = [
        (3, 1, 1),
        (2, 2, 2),
        (3, 2, 1),
        (2, 4, 2),
        (2, 4, 1),
        (2, 4, 2),
        (5, 4, 3),
        (4, 3, 3),
    ]
    shapes += [(1, 2, 1), (3, 2, 1), (4, 3, 2)]
    group = np.repeat(np.arange(len(shapes)), [width for _, width, _ in shapes])
    matrix = []
    for i, (height, width, inner) in enumerate(shapes):
        rows = np.zeros((height, len(group)), dtype=int)
        rows[:, group == i] = rng.integers(1, 9, (height, inner)) @ rng.integers(
            1, 9, (inner, width)
        )
        matrix.extend(rows)
    order = rng.permutation(len(group))
    return rng.permutation(matrix)[:, order], group[order]


def assert_is_basis(found, matrix):
    dense = found.dense().astype(float)
    both = np.vstack([dense, matrix / np.abs(matrix).max()])
    assert len(found) == rank(dense, 1e-9) == rank(both, 1e-9) == rank(matrix)


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("how", ["whole", "components", "groups", "one by one"])
def test_a_basis_spans_the_vectors_and_no_more(monkeypatch, exact, how):
    if how != "whole":
        monkeypatch.setattr(bases, "_SMALL_BLOCK", 0)
    if how == "one by one":
        monkeypatch.setattr(bases, "MAX_BLOCK", 20)
    for seed in range(3):
        matrix, group = blocks_of_low_rank(np.random.default_rng(seed))
        found, tight = bases.basis(vectors_of(matrix, exact), group if how == "groups" else None)
        assert (tight, found.exact) == (True, exact)
        assert_is_basis(found, matrix)


@pytest.mark.parametrize(("limit", "most"), [("MAX_BLOCK", 12), ("_MAX_WORK", 36)])
def test_a_block_past_a_limit_counts_as_its_coordinates(monkeypatch, limit, most):
    vectors = vectors_of(np.ones((3, 4)))
    for allowed, size, tight in [(most, 1, True), (most - 1, 4, False)]:
        monkeypatch.setattr(bases, limit, allowed)
        found, said = bases.basis(vectors)
        assert (len(found), said) == (size, tight)


@pytest.mark.parametrize("scale", [1e-12, 1, 1e12])
def test_a_large_sparse_block_is_eliminated(scale):
    # The edges of a weighted cycle: the last is a combination of the others.
    weights = np.random.default_rng(0).uniform(0.2, 3, 100)
    cycle = (np.eye(100) - np.roll(np.eye(100), 1, axis=1)) * weights * scale
    rows = bases._reduced(cycle[None])[0]
    assert (rank(rows), np.count_nonzero(rows.any(axis=1))) == (99, 99)
    assert rows @ (1 / weights) == pytest.approx(0, abs=1e-12)


@pytest.mark.parametrize(("apart", "size"), [(1e-8, 2), (1e-12, 1)])
def test_a_direction_within_1e_10_of_the_others_does_not_count(apart, size):
    for matrix in ([[1, 1, 1], [1, 1, 1 + apart]], [[1, 1, 0], [1, 1, apart]]):
        assert len(bases.basis(vectors_of(np.array(matrix)))[0]) == size
        assert len(bases._by_elimination(np.array(matrix))) == size


@pytest.mark.parametrize(("exact", "few"), [(True, 0), (False, 0), (False, 999)])
def test_images_are_products_up_to_a_factor(monkeypatch, exact, few):
    monkeypatch.setattr(sparse, "_FEW_TERMS", few)
    matrix = np.array([[1, -1, 0, 0, 0], [0, 2, -3, 0, 0], [0, 0, 0, 5, 0], [4, 0, 1, 0, 0]])
    linear = np.array([[1, 2, 0, 0], [1, 2, 0, 0], [0, 1, 7, 0], [0] * 4, [0] * 4])
    target, source = np.nonzero(linear.T)
    edges = EdgeMap(source, target, numbers(linear, exact)[source, target], (5, 4))
    # In floating point each is divided by its largest sum of absolute terms.
    scales = [[1], [1]] if exact else [[21], [9]]
    images = vectors_of(matrix, exact).images(edges).dense().astype(float)
    assert images == pytest.approx((matrix @ linear)[[1, 3]] / scales)


@pytest.mark.parametrize(("left", "count"), [(1e-10, 1), (1e-14, 0)])
def test_what_cancels_to_rounding_is_zero(left, count):
    edges = EdgeMap(np.arange(2), np.zeros(2, int), np.full(2, 1e-20), (2, 1))
    assert len(vectors_of(np.array([[1, left - 1]])).images(edges)) == count


@pytest.fixture
def small_groups(monkeypatch):
    for name, value in {"_GROUP": 4, "_FEW_PAIRS": 0, "_FIRST_BATCH": 2}.items():
        monkeypatch.setattr(extremes, name, value)


@pytest.mark.parametrize("seed", range(6))
def test_boxes_hide_no_error(small_groups, seed):
    rng = np.random.default_rng(seed)
    levels = []
    for _ in range(2):
        nu, xi = rng.normal(size=(2, 60, 2 + seed % 3))
        nu /= np.linalg.norm(nu, axis=1, keepdims=True)
        xi /= np.linalg.norm(xi, axis=1, keepdims=True)
        shear = np.triu(rng.uniform(0.1, 3, (nu.shape[1],) * 2)) * 10.0 ** (seed - 3)
        levels.append(Factorization(nu @ shear.T, xi @ np.linalg.inv(shear)))
    worst = np.array([np.abs(level.nu @ level.xi.T).max(axis=0) for level in levels])
    assert extremes.largest_error(levels[0]) == pytest.approx(worst[0].max(), abs=1e-12)
    worst = worst.max(axis=0)
    for theta in np.sort(worst)[[0, 10, 30, 50]]:
        expected = tuple(np.flatnonzero(worst <= theta + 1e-9))
        assert extremes.theta_valid(lambda: levels, 60, theta) == expected
    least = extremes.smallest_theta(lambda: levels, 60, exact=False)
    assert least == (pytest.approx(worst.min(), abs=1e-12), worst.argmin())


def test_floating_point_allows_less_than_1e_9_above_theta():
    factors = Factorization(np.ones((100, 1)), np.array([[0.9e-9], [1e-9], [-1.1e-9], [1e-11]]))
    assert extremes.within(factors, 0).tolist() == [True, False, False, True]
    assert satisfies_equations(factors).tolist() == [True, False, False, True]
    assert factors.errors()[0].tolist() == [0, 1e-9, -1.1e-9, 0]


@pytest.mark.parametrize("exact", [False, True])
def test_unused_coordinates_are_trimmed_but_for_one(exact):
    nu, xi = numbers(np.array([[[1, 0, 3, 0], [0, 0, 0, 5]], [[0, 1, 0, 0], [0, 1, 2, 0]]]), exact)
    assert trimmed(Factorization(nu, xi)).to_dict() == {"nu": [[3], [0]], "xi": [[0], [2]]}
    assert trimmed(Factorization(nu, 0 * xi)).to_dict() == {"nu": [[1], [0]], "xi": [[0], [0]]}
    assert Factorization(nu, xi).zeta == pytest.approx(5 * 5**0.5)


def test_a_tall_array_has_the_same_triangle():
    tall = np.random.default_rng(0).normal(size=(12_000, 3))
    assert triangle(tall).T @ triangle(tall) == pytest.approx(tall.T @ tall)


def test_the_spectrum_against_the_whole_matrix():
    rng = np.random.default_rng(0)
    nu, xi = rng.normal(size=(9, 4)), rng.normal(size=(16, 4))
    u, values, vt = np.linalg.svd(nu @ xi.T)
    left, right = u[:, :4] * values[:4] ** 0.5, vt[:4].T * values[:4] ** 0.5

    def longest(part):
        return np.linalg.norm(part, axis=1).max()

    tails = [longest(left[:, k:]) * longest(right[:, k:]) for k in range(4)]
    spectrum = Spectrum(Factorization(nu, xi))
    assert spectrum.unexplained == pytest.approx(tails)
    for k, tail in enumerate(tails):
        assert (spectrum.rank(tail * 1.001), spectrum.rank(tail * 0.999)) == (k, k + 1)
    missed = left[:, 2:] @ right[:, 2:].T
    assert vars(approximation(spectrum, 2)) == pytest.approx(
        {
            "eta": np.abs(missed).max(),
            "eta_lower": np.sqrt(np.mean(missed**2)),
            "zeta": longest(left[:, :2]) * longest(right[:, :2]),
        }
    )
    assert vars(approximation(spectrum, 4)) == pytest.approx(
        {"eta": 0, "eta_lower": 0, "zeta": tails[0]}
    )


def test_the_smallest_zeta_comes_with_both_certificates():
    rng = np.random.default_rng(1)
    factors = Factorization(rng.normal(size=(25, 3)), 7 * rng.normal(size=(30, 3)))
    errors, found = factors.nu @ factors.xi.T, zeta.smallest_zeta(factors)
    p, q = found.weights
    assert (p.sum(), q.sum()) == pytest.approx((1, 1))
    assert min(*p, *q) >= 0
    trace_norm = np.linalg.norm(np.sqrt(np.outer(p, q)) * errors, "nuc")
    assert found.lower < trace_norm <= found.factors.zeta < found.upper < found.lower * (1 + 2e-6)
    assert found.factors.nu @ found.factors.xi.T == pytest.approx(errors, abs=1e-9)


def test_no_errors_have_a_zeta_of_nothing():
    found = zeta.smallest_zeta(Factorization(np.ones((2, 1)), np.zeros((4, 1))))
    assert (found.lower, found.upper, found.factors.dimension) == (0, 0, 0)
    assert [weights.tolist() for weights in found.weights] == [[0.5] * 2, [0.25] * 4]


def test_factors_too_large_to_keep_are_worked_out_again(monkeypatch, crossing):
    monkeypatch.setattr(analysis, "_KEPT_NUMBERS", 9)
    found = ov.analyze(ov.load(crossing, exact=True), theta="3/10")
    assert (found.ranks, found.theta_valid) == ((0, 2), (1, 2, 3))


def test_boxes_spare_most_pairs(monkeypatch):
    pairs, sizes = [], extremes._sizes
    monkeypatch.setattr(
        extremes, "_sizes", lambda a, b: pairs.append(len(a) * len(b)) or sizes(a, b)
    )
    angles = np.random.default_rng(0).uniform(0, 3, 4000)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    assert extremes.within(Factorization(circle * [1, 0.01], circle * [1, 100]), 1.01).all()
    assert sum(pairs) < 4000**2 / 5


def test_what_is_missed_by_less_than_1e_9_is_not_missed():
    # The directions beyond the first are bounded by 1.2e-9, but add at most 0.85e-9 to an error.
    rest = 0.85e-9 * np.array([[1, 1], [1, -1]])
    spectrum = Spectrum(Factorization(np.eye(3), block_diag(1, rest)))
    found = approximation(spectrum, 1)
    assert spectrum.rank() > 1
    assert (found.eta, found.eta_lower, found.zeta) == (0, 0, pytest.approx(1))


def test_the_last_float_below_the_allowance_passes_every_stage(small_groups):
    xi = np.array([[np.nextafter(1e-9, 0)], [1e-9]] * 5)
    levels = [Factorization(np.ones((10, 1)), xi)]
    assert extremes.theta_valid(lambda: levels, 10, 0) == (0, 2, 4, 6, 8)


@pytest.mark.parametrize("shape", [(2, 5), (5, 2)])
def test_a_spectrum_with_fewer_rows_than_coordinates(shape):
    nu, xi = (np.random.default_rng(count).normal(size=(count, 4)) for count in shape)
    spectrum = Spectrum(Factorization(nu, xi))
    assert spectrum.part(slice(None)).errors() == pytest.approx(nu @ xi.T)


def test_a_dense_block_gets_an_orthonormal_basis():
    rng = np.random.default_rng(0)
    rows = bases._reduced((rng.normal(size=(100, 3)) @ rng.normal(size=(3, 100)))[None])[0]
    assert rows @ rows.T == pytest.approx(np.diag([1] * 3 + [0] * 97))
