"""The bridge to FLINT, whose exact algebra is a thousand times faster than `Fraction` objects."""

from fractions import Fraction

import numpy as np
from flint import fmpq, fmpq_mat

from olive_verified.arrays import Array

_ZERO = Fraction(0)


def to_fmpq(value: Fraction | float) -> fmpq:
    """A fraction, or the exact binary value of a float."""
    return fmpq(*value.as_integer_ratio())


def to_fraction(value: fmpq) -> Fraction:
    """FLINT's rational as Python's."""
    return Fraction(int(value.p), int(value.q))


def matrix(values: Array) -> fmpq_mat:
    """A two-dimensional array of rationals as a FLINT matrix."""
    result = fmpq_mat(values.shape[0], values.shape[1])
    rows, columns = np.nonzero(values)
    for row, column, value in zip(
        rows.tolist(), columns.tolist(), values[rows, columns], strict=True
    ):
        result[row, column] = to_fmpq(value)
    return result


def array(values: fmpq_mat, rows: int | None = None) -> Array:
    """A FLINT matrix, or its first `rows`, as an array of fractions."""
    shape = (values.nrows() if rows is None else rows, values.ncols())
    entries = (values[row, column] for row in range(shape[0]) for column in range(shape[1]))
    fractions = [to_fraction(value) if value else _ZERO for value in entries]
    return np.array(fractions, dtype=object).reshape(shape)


def inner_products(first: Array, second: Array) -> Array:
    """`first @ second.T`."""
    return array(matrix(first) * matrix(second.T))


def echelon(values: Array) -> Array:
    """A basis of the span of the rows, in reduced echelon form."""
    return array(*matrix(values).rref())


def pivots(reduced: Array) -> list[int]:
    """The column at which each row of an echelon form begins."""
    return [int(np.flatnonzero(row)[0]) for row in reduced]


def inverse(values: Array) -> Array:
    """The inverse of a square matrix."""
    return array(matrix(values).inv())
