"""Moving between users' numbers, exact matrices, balls and floats."""

import math
import sys
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb, arb_mat, fmpq, fmpq_mat, fmpz_mat
from numpy.typing import NDArray

from olive_verified.algebra import working_precision
from olive_verified.errors import InputError
from olive_verified.numbers import NumberLike, rational
from olive_verified.rational import to_fmpq, to_fraction

Vector = tuple[Fraction, ...]
Rows = tuple[Vector, ...]
RowsLike = Iterable[Iterable[NumberLike]] | NDArray[Any]
Floats = NDArray[np.float64]

MAX_ENTRIES = 500_000


def checked_vector(values: object, place: str) -> Vector:
    """A user's list of numbers."""
    return tuple(
        rational(value, f"{place}[{index}]") for index, value in enumerate(_listed(values, place))
    )


def checked_rows(values: object, place: str, *, max_width: int) -> Rows:
    """A user's rectangular table of numbers, which may have no rows."""
    given = _listed(values, place)
    rows: list[Vector] = []
    for index, row in enumerate(given):
        rows.append(checked_vector(row, f"{place}[{index}]"))
        width = len(rows[0])
        if len(rows[-1]) != width:
            cause = f"has {len(rows[-1])} numbers, but the first row has {width}"
            raise InputError(f"{place}[{index}]", cause, "Give rows of one length.")
        if not 1 <= width <= max_width:
            cause = f"the dimension {width} is outside the limits of 1 to {max_width}"
            raise InputError(place, cause, "Give one vector a row.")
        if len(given) * width > MAX_ENTRIES:
            raise InputError(place, f"is beyond the limit of {MAX_ENTRIES:,} numbers", "Use fewer.")
    return tuple(rows)


def _listed(values: object, place: str) -> list[Any]:
    if hasattr(values, "__array__"):  # A data frame would otherwise yield its column names.
        array = np.asarray(values)
        values = array if array.ndim else None
    if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        raise InputError(place, "expected a list", "Give a list or an array.")
    return list(values)


def to_matrix(rows: Iterable[Iterable[Fraction | float]]) -> fmpq_mat:
    return fmpq_mat([[to_fmpq(value) for value in row] for row in rows])


def to_column(values: Iterable[Fraction | float]) -> fmpq_mat:
    return to_matrix([value] for value in values)


def to_rows(matrix: fmpq_mat) -> Rows:
    return tuple(tuple(to_fraction(value) for value in row) for row in matrix.tolist())


def to_floats(matrix: fmpq_mat) -> Floats:
    return np.array([[int(value.p) / int(value.q) for value in row] for row in matrix.tolist()])


def midpoint(ball: arb) -> fmpq:
    mantissa, exponent = ball.mid().man_exp()
    return mantissa * fmpq(2) ** int(exponent)


def root(square: fmpq) -> fmpq:
    """A short rational that is at most √square, and within 2⁻⁶⁰ of it in ratio."""
    with working_precision(64):
        return midpoint(arb(square).sqrt().lower())


def float_below(ball: arb) -> float:
    """A float that is at most every number of `ball`, also when read as the decimal it prints."""
    bound = to_fraction(midpoint(ball.lower()))
    largest = Fraction(sys.float_info.max)
    value = float(max(-largest, min(largest, bound)))
    while math.isfinite(value) and max(Fraction(value), Fraction(repr(value))) > bound:
        value = math.nextafter(value, -math.inf)
    return value


def float_above(ball: arb) -> float:
    """The mirror image of `float_below`; infinite beyond the largest float."""
    return 0.0 - float_below(-ball)


def quadratic(form: fmpq_mat, column: fmpq_mat) -> fmpq:
    """xᵀ·form·x."""
    return (column.transpose() * form * column)[0, 0]


def whole_rows(rows: Iterable[Vector]) -> tuple[fmpz_mat, list[int]]:
    """Each row as whole numbers over a denominator of its own; a common one could be enormous."""
    numerators, denominators = [], []
    for row in rows:
        common = math.lcm(*(value.denominator for value in row))
        numerators.append([value.numerator * (common // value.denominator) for value in row])
        denominators.append(common)
    return fmpz_mat(numerators), denominators


def digits(rows: Iterable[Vector]) -> int:
    """The length in decimal digits of the longest number in `whole_rows(rows)`, near enough."""
    longest = 0
    for row in rows:
        common = math.lcm(*(value.denominator for value in row)).bit_length()
        size = max(value.numerator.bit_length() - value.denominator.bit_length() for value in row)
        longest = max(longest, common + max(size, 0))
    return math.ceil(longest * math.log10(2))


def weighted_moment(rows: fmpz_mat, weights: Sequence[fmpq]) -> fmpq_mat:
    """Σ wᵢxᵢxᵢᵀ over the rows xᵢ."""
    scaled, common = fmpq_mat([list(weights)]).numer_denom()
    pairs = zip(scaled.entries(), rows.tolist(), strict=True)
    weighted = fmpz_mat([[weight * value for value in row] for weight, row in pairs])
    return fmpq_mat(rows.transpose() * weighted) / common


def whitener(form: fmpq_mat) -> fmpq_mat:
    """A triangular W with Wᵀ·form·W within 2⁻⁶⁰ of the identity, for a positive definite form.

    Solvers are wrong on ill-conditioned data, so they only ever see the coordinates that W gives.
    The precision doubles until it suffices, whatever the condition number.
    """
    precision = 128
    while True:
        with working_precision(precision):
            balls = arb_mat(form)
            guess = _orthonormal_basis(balls)
            if guess is not None:
                image = (guess.transpose() * balls * guess).tolist()
                errors = (x - int(i == j) for i, row in enumerate(image) for j, x in enumerate(row))
                if all(abs(error) < 2.0**-60 for error in errors):
                    return fmpq_mat([[midpoint(x) for x in row] for row in guess.tolist()])
        precision *= 2


def _orthonormal_basis(form: arb_mat) -> arb_mat | None:
    """Gram-Schmidt on the unit vectors, on midpoints alone; None if the precision is too low."""
    size = form.nrows()
    basis = arb_mat(size, size)
    for index in range(size):
        unit = arb_mat(size, 1)
        unit[index, 0] = 1
        column = (unit - basis * (basis.transpose() * (form * unit))).mid()
        square = (column.transpose() * form * column)[0, 0]
        if not square > 0:
            return None
        length = square.sqrt()
        for row in range(index + 1):
            basis[row, index] = (column[row, 0] / length).mid()
    return basis
