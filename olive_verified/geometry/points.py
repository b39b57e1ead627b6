"""The smallest ellipsoid centred at the origin that holds a set of points."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from flint import arb, fmpq, fmpq_mat, fmpz, fmpz_mat

from olive_verified.algebra import working_precision
from olive_verified.errors import InputError
from olive_verified.geometry import exact, solvers
from olive_verified.geometry.ellipsoid import Ellipsoid, unchecked
from olive_verified.geometry.result import Mvee, require, squared_volume_floor
from olive_verified.rational import to_fraction

MAX_DIMENSION = 100
MAX_WORK = 4_000_000
"""The limit on d·max(d, n/25) times the digits of the longest number."""


@dataclass(frozen=True)
class PointsCertificate:
    """Evidence on a set of points.

    Above: ‖factor·x‖ ≤ 1 at every point. Below: the points' `weights`, one each.
    Without a factor, the claim is that the points do not span the space.
    """

    points: exact.Rows
    factor: exact.Rows | None
    weights: exact.Vector

    @property
    def ellipsoid(self) -> Ellipsoid | None:
        """The enclosing ellipsoid."""
        if self.factor is None:
            return None
        factor = exact.to_matrix(self.factor)
        return unchecked(exact.to_rows(factor.transpose() * factor))

    def _squared_bounds(self) -> tuple[fmpq, fmpq]:
        rows, denominators = exact.whole_rows(self.points)
        if self.factor is None:
            require(not _spans(rows), "the points span the space")
            return fmpq(0), fmpq(0)
        factor = exact.to_matrix(self.factor)
        require(factor.nrows() == factor.ncols() == rows.ncols(), "the factor is not d by d")
        determinant = _determinant(factor)
        require(determinant != 0, "the ellipsoid is unbounded")
        require(_largest_square(rows, denominators, factor) <= 1, "a point is outside")
        return squared_volume_floor(self.points, self.weights), 1 / determinant**2


def mvee_of_points(points: exact.RowsLike) -> Mvee[PointsCertificate]:
    """The MVEE of the points (one a row) and their negatives."""
    given = _checked(points)
    rows, denominators = exact.whole_rows(given)
    if not _spans(rows):
        return Mvee(PointsCertificate(given, None, ()))

    # Powers of two stand in for the denominators, so that the sum's own denominator stays small.
    sizes = [fmpq(1, 4 ** below.bit_length()) for below in denominators]
    basis = exact.whitener(exact.weighted_moment(rows, sizes))
    whole_basis, common = basis.numer_denom()
    images = zip((rows * whole_basis).tolist(), denominators, strict=True)
    whitened = np.array([_divided(image, below * int(common)) for image, below in images])
    whitened /= np.linalg.norm(whitened, axis=1).max()
    distinct, first_seen = np.unique(whitened, axis=0, return_index=True)
    form, shares = solvers.design(distinct)

    # Both factors are triangular, and so is their product.
    lower_factor = np.linalg.cholesky(form[::-1, ::-1]).T[::-1, ::-1]
    factor = exact.to_matrix(lower_factor.tolist()) * basis.transpose()
    factor *= exact.root(1 / _largest_square(rows, denominators, factor))
    weights = [Fraction(0)] * len(given)
    for index, share in zip(first_seen, shares, strict=True):
        if share > 0:
            weights[index] = _cancelling_weight(share, denominators[index])
    return Mvee(PointsCertificate(given, exact.to_rows(factor), tuple(weights)))


def _checked(points: exact.RowsLike) -> exact.Rows:
    rows = exact.checked_rows(points, "points", max_width=MAX_DIMENSION)
    if not rows:
        raise InputError("points", "there are none", "Give at least one point.")
    count, size = len(rows), len(rows[0])
    most = MAX_WORK // (size * max(size, count // 25))
    if (length := exact.digits(rows)) > most:
        raise InputError(
            "points",
            f"a point needs numbers of {length:,} digits; for {count:,} points in {size} "
            f"dimensions the limit is {most:,}",
            "Round or rescale the numbers.",
        )
    return rows


def _spans(rows: fmpz_mat) -> bool:
    return (rows.transpose() * rows).rank() == rows.ncols()


def _divided(numerators: list[fmpz], denominator: int) -> list[float]:
    return [int(numerator) / denominator for numerator in numerators]


def _determinant(matrix: fmpq_mat) -> fmpq:
    """The determinant; at once for the lower triangular factors that are found here."""
    rows = matrix.tolist()
    if any(any(row[index + 1 :]) for index, row in enumerate(rows)):
        return matrix.det()
    product = fmpq(1)
    for index, row in enumerate(rows):
        product *= row[index]
    return product


def _largest_square(rows: fmpz_mat, denominators: list[int], factor: fmpq_mat) -> fmpq:
    """The largest ‖factor·x‖² over the points."""
    whole_factor, common = factor.numer_denom()
    images = zip((rows * whole_factor.transpose()).tolist(), denominators, strict=True)
    return max(fmpq(sum(x * x for x in image), below**2) for image, below in images) / common**2


def _cancelling_weight(share: float, denominator: int) -> Fraction:
    """About `share`, but a multiple of denominator², so that Σ weight·xxᵀ has short entries."""
    with working_precision(64):
        return to_fraction(exact.midpoint(arb(share) / denominator**2)) * denominator**2
