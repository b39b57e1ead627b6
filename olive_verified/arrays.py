"""Arrays in either arithmetic: float64, or `Fraction` objects.

Formulas are written once on such arrays. What differs between the two is all here.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from olive_verified.errors import InputError
from olive_verified.numbers import Number, rational, simple_fraction, warn_of_rounding

Array = NDArray[Any]
Indices = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

NEGLIGIBLE = 1e-9
"""In floating point, errors below this count as 0."""

TINY = 100 * NEGLIGIBLE
"""A probability or a reward below this can make an error that counts as 0."""

TIE = 1e-12
"""In floating point, values this close count as equal."""

_BLOCK = 2**17
"""Entries in a temporary array: few enough to stay in the cache."""

# Until it has freed a large array, glibc returns each block's temporaries to the system, and
# fetching them again costs more than the arithmetic. This one is never touched, so it is free.
np.empty(16 * _BLOCK)


def is_exact(array: Array) -> bool:
    """Whether `array` holds rationals."""
    return bool(array.dtype == object)


def zeros(shape: int | tuple[int, ...], *, exact: bool) -> Array:
    """Zeros in the given arithmetic."""
    return np.full(shape, Fraction(0), dtype=object) if exact else np.zeros(shape)


def scalar(value: Any) -> Number:
    """A NumPy scalar or 0-d array as a plain Python number."""
    number: Number = np.asarray(value).item()
    return number


def in_arithmetic_of(array: Array, number: Number) -> Number:
    """`number` in the arithmetic of `array`."""
    return Fraction(number) if is_exact(array) else float(number)


def slack(array: Array) -> float:
    """By how much entries of `array` may pass a bound through rounding alone."""
    return 0 if is_exact(array) else NEGLIGIBLE


def zero_negligible(errors: Array) -> Array:
    """`errors`, with floating-point values below `NEGLIGIBLE` set to 0."""
    return errors if is_exact(errors) else np.where(np.abs(errors) < NEGLIGIBLE, 0.0, errors)


def has_tiny(*arrays: Array) -> bool:
    """Whether a number other than 0 is below `TINY` in size."""
    return any(((array != 0) & (np.abs(array) < TINY)).any() for array in arrays)


def first_largest(values: Array) -> int:
    """The lowest index of a maximum. Rounding does not break ties."""
    return int(np.argmax(values >= values.max() - (0 if is_exact(values) else TIE)))


def picked(values: Array, index: Indices) -> Array:
    """`values[..., index[..., i]]`: NumPy's `take_along_axis` on the last axis, but quicker."""
    rows = np.arange(0, values.size, values.shape[-1]).reshape(*values.shape[:-1], 1)
    return values.take(rows + index)


def blocks(count: int, width: int) -> Iterator[slice]:
    """Slices of `count` items, so small that `width` numbers for each take little memory."""
    step = max(1, _BLOCK // max(1, width))
    return (slice(first, min(first + step, count)) for first in range(0, count, step))


def element(place: str, index: ArrayLike) -> str:
    """The name of one element of the array called `place`."""
    return f"{place}[{', '.join(str(i) for i in np.atleast_1d(index))}]"


def numeric(values: object, place: str, *, exact: bool) -> Array:
    """A user's array of finite numbers (or of text like "1/3") in the given arithmetic.

    In exact arithmetic a binary float becomes the simple fraction that it was rounded from.
    """
    check_unmasked(values, place)
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(place, "its rows differ in length", "Give a rectangular array.") from None
    if array.dtype.kind in "OU":
        array = _parsed(array, place)
    elif array.dtype.kind not in "biuf":
        raise InputError(place, f"it holds {array.dtype} values", "Give real numbers.")
    elif not np.isfinite(array).all():
        index = tuple(np.argwhere(~np.isfinite(array))[0])
        raise InputError(element(place, index), f"{array[index]} is not finite", "Give a number.")
    if exact:
        return array if is_exact(array) else _unrounded(array, place)
    try:
        return array.astype(np.float64, copy=False)
    except OverflowError:
        raise InputError(place, "a number is too large for floating point", "Lower it.") from None


def check_unmasked(values: object, place: str) -> None:
    """Refuse a masked array, whose hidden values NumPy would hand over like the others."""
    if np.any(getattr(values, "_mask", False)):
        hint = "Fill them in, with its `filled`. A reward of -inf forbids an action."
        raise InputError(place, "some of its values are masked", hint)


def _parsed(array: Array, place: str) -> Array:
    parsed = np.empty(array.shape, dtype=object)
    for index, value in np.ndenumerate(array):
        if type(value) is not Fraction:
            number = rational(value, element(place, index))
            value = (simple_fraction(number) or number) if isinstance(value, float) else number
        parsed[index] = value
    return parsed


def _unrounded(array: Array, place: str) -> Array:
    distinct, inverse = np.unique(array, return_inverse=True)
    fractions = [Fraction(value) for value in distinct.tolist()]
    if array.dtype.kind == "f":
        precision = max(float(np.finfo(array.dtype).eps), 2.0**-52)
        simple = [simple_fraction(value, precision=precision) for value in fractions]
        if None in simple:
            warn_of_rounding(place, distinct[simple.index(None)])
        fractions = [found or value for found, value in zip(simple, fractions, strict=True)]
    return np.array(fractions, dtype=object)[inverse.reshape(-1)].reshape(array.shape)


@dataclass(frozen=True, eq=False)
class EdgeMap:
    """A linear map given by edges: `result[..., target] += weight * values[..., source]`."""

    source: Indices
    target: Indices
    weight: Array
    shape: tuple[int, int]
    """The numbers of sources and of targets."""

    @classmethod
    def summing(cls, target: Indices, targets: int) -> "EdgeMap":
        """The map that adds value i to `target[i]`."""
        size = len(target)
        return cls(np.arange(size), target, np.ones(size, dtype=np.int8), (size, targets))

    def __call__(self, values: Array) -> Array:
        """Apply the map along the last axis."""
        if values.dtype == np.float64 and self._is_identity:
            same = values.view()
            same.flags.writeable = False  # Cheaper than a copy, and as safe.
            return same
        leading = values.shape[:-1]
        rows = values.reshape(-1, self.shape[0])
        if is_exact(values):
            result = zeros((len(rows), self.shape[1]), exact=True)
            row, edge = np.nonzero(rows.astype(bool)[:, self.source])
            terms = rows[row, self.source[edge]] * self.weight[edge]
            np.add.at(result, (row, self.target[edge]), terms)
        else:
            result = rows @ self._matrix
        return result.reshape(*leading, self.shape[1])

    @cached_property
    def transposed(self) -> "EdgeMap":
        """The map along the same edges, backwards."""
        return EdgeMap(self.target, self.source, self.weight, (self.shape[1], self.shape[0]))

    @cached_property
    def _is_identity(self) -> bool:
        """Most maps of an MDP are, since its contexts are its states."""
        return (
            self.shape == (len(self.source),) * 2
            and np.array_equal(self.source, np.arange(len(self.source)))
            and np.array_equal(self.target, self.source)
            and bool((self.weight == 1).all())
        )

    @cached_property
    def _matrix(self) -> Any:
        weight = self.weight.astype(np.float64, copy=False)
        cells = self.shape[0] * self.shape[1]
        if cells <= max(2**15, 4 * len(weight)):
            flat = self.source * self.shape[1] + self.target
            return np.bincount(flat, weight, minlength=cells).reshape(self.shape)
        # Small problems never pay for this import.
        from scipy.sparse import csr_array

        return csr_array((weight, (self.source, self.target)), shape=self.shape)
