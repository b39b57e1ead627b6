"""Ellipsoids centred at the origin, held exactly."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from flint import fmpq_mat
from numpy.typing import NDArray

from olive_verified.errors import InputError
from olive_verified.geometry import exact
from olive_verified.numbers import NumberLike, parse_integer, rational

MAX_DIMENSION = 50
MAX_WORK = 1_000_000
"""The limit on d² times the digits of the longest number."""


@dataclass(frozen=True, init=False)
class Ellipsoid:
    """{x : xᵀ·matrix·x ≤ 1}. The paper describes an ellipsoid by the inverse of this matrix."""

    matrix: exact.Rows

    def __init__(self, matrix: exact.RowsLike) -> None:
        rows = exact.checked_rows(matrix, "matrix", max_width=MAX_DIMENSION)
        if not rows or len(rows) != len(rows[0]):
            raise InputError("matrix", "is not square", "Give d rows of d numbers.")
        refuse_long_numbers(rows, "matrix")
        form = exact.to_matrix(rows)
        if form != form.transpose():
            raise InputError("matrix", "is not exactly symmetric", "Give (A + Aᵀ)/2.")
        if not is_positive_definite(form):
            raise InputError("matrix", "is not positive definite", "Give a bounded ellipsoid.")
        object.__setattr__(self, "matrix", rows)

    @classmethod
    def ball(cls, dimension: NumberLike, *, radius: NumberLike = 1) -> "Ellipsoid":
        """The ball of this radius."""
        size = parse_integer(dimension, "dimension", most=MAX_DIMENSION)
        return unchecked(diagonal([positive(radius, "radius") ** -2] * size))

    @property
    def dimension(self) -> int:
        return len(self.matrix)

    def contains(self, point: Iterable[NumberLike] | NDArray[Any]) -> bool:
        """Whether `point` is inside or on the boundary, decided exactly."""
        vector = exact.checked_vector(point, "point")
        if len(vector) != self.dimension:
            raise InputError("point", f"has {len(vector)} numbers", f"Give {self.dimension}.")
        return exact.quadratic(exact.to_matrix(self.matrix), exact.to_column(vector)) <= 1


def unchecked(matrix: exact.Rows) -> Ellipsoid:
    """The ellipsoid of a matrix that is positive definite by construction, of any size."""
    ellipsoid = object.__new__(Ellipsoid)
    object.__setattr__(ellipsoid, "matrix", matrix)
    return ellipsoid


def diagonal(entries: list[Fraction]) -> exact.Rows:
    zeros = (Fraction(0),) * (len(entries) - 1)
    return tuple((*zeros[:index], entry, *zeros[index:]) for index, entry in enumerate(entries))


def is_positive_definite(form: fmpq_mat) -> bool:
    """A symmetric A is so just when det(tI + A) has only positive coefficients."""
    return form == form.transpose() and all(c > 0 for c in (-form).charpoly().coeffs())


def positive(value: object, place: str) -> Fraction:
    number = rational(value, place)
    if number <= 0:
        cause = "is 0" if number == 0 else "is negative"
        raise InputError(place, cause, "Give a number above 0.")
    return number


def refuse_long_numbers(rows: exact.Rows, place: str) -> None:
    size = len(rows[0])
    length = exact.digits([tuple(value for row in rows for value in row)])
    if length > (most := min(MAX_WORK // size**2, 10_000)):
        raise InputError(
            place,
            f"needs numbers of {length:,} digits; the limit in {size} dimensions is {most:,}",
            "Round the numbers.",
        )
