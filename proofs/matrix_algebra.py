"""Polynomials in matrices of any size: the free algebra with a transpose and a trace.

A polynomial is a sum of words with whole coefficients. Only laws that hold for all real matrices
are used to bring it to a normal form, so equal forms mean an identity in every dimension. Sizes
are names, and "1" is the size of a scalar.

Unequal forms can still be equal matrices, as vᵀw and wᵀv are. So `==` is False, and `!=` is True,
only once whole numbers have been found at which the two sides differ.
"""

from collections import Counter
from functools import reduce
from math import prod
from typing import NamedTuple

import numpy as np

from olive_verified.errors import UndecidedError
from olive_verified.ledger.tools import record_acceptance, record_run

SCALAR = ("1", "1")
_TRIAL_SIZE = 3


class Letter(NamedTuple):
    name: str
    shape: tuple[str, str]
    symmetric: bool
    flipped: bool = False

    def transposed(self):
        if self.symmetric:
            return self
        return self._replace(shape=self.shape[::-1], flipped=not self.flipped)


def _transposed(word):
    return tuple(letter.transposed() for letter in reversed(word))


def _rotations(word):
    return [word[cut:] + word[:cut] for cut in range(len(word))]


def _collected(terms):
    """(word, coefficient) pairs as a dict, with like terms added and zeros dropped."""
    total = Counter()
    for word, coefficient in terms:
        total[word] += coefficient
    return {word: coefficient for word, coefficient in total.items() if coefficient}


def _random_values(letters):
    """A matrix of large whole numbers for each letter, and for its transpose."""
    rng, values = np.random.default_rng(0), {}
    for letter in sorted(letters):
        if letter not in values:
            value = rng.integers(-(10**6), 10**6, _trial_shape(letter.shape)).astype(object)
            values[letter] = value + value.T if letter.symmetric else value
            values[letter.transposed()] = values[letter].T
    return values


def _trial_shape(shape):
    return tuple(1 if size == "1" else _TRIAL_SIZE for size in shape)


class _Sum:
    """What matrices and traces share: they can be added, negated and compared."""

    def __init__(self, terms, shape):
        self.terms, self.shape = _collected(terms), shape

    def _like(self, other):
        if type(self) is not type(other) or self.shape != other.shape:
            raise TypeError(f"{self!r} and {other!r} are of different kinds or shapes")
        return other

    def __add__(self, other):
        return type(self)([*self.terms.items(), *self._like(other).terms.items()], self.shape)

    def __rmul__(self, factor):
        if type(factor) is not int:
            raise TypeError(f"{factor!r} is not a whole number")
        return type(self)([(word, factor * c) for word, c in self.terms.items()], self.shape)

    def __neg__(self):
        return -1 * self

    def __sub__(self, other):
        return self + -other

    def __eq__(self, other):
        record_run("exact")
        difference = self - self._like(other)
        if not difference.terms:
            record_acceptance("exact")
            return True
        letters = {letter for word in difference.terms for letter in word}
        if np.any(difference.value_at(_random_values(letters))):
            return False
        raise UndecidedError(f"{self!r} and {other!r} differ in form, but not at the values tried")

    def __repr__(self):
        def spelt(word):
            return "·".join(letter.name + "ᵀ" * letter.flipped for letter in word) or "I"

        return " ".join(f"{c:+} {spelt(word)}" for word, c in self.terms.items()) or "0"


class Matrix(_Sum):
    def __matmul__(self, other):
        if not isinstance(other, Matrix) or self.shape[1] != other.shape[0]:
            raise TypeError(f"{self!r} cannot multiply {other!r}")
        terms = [(u + v, c * k) for u, c in self.terms.items() for v, k in other.terms.items()]
        return Matrix(terms, (self.shape[0], other.shape[1]))

    @property
    def T(self):
        return Matrix([(_transposed(w), c) for w, c in self.terms.items()], self.shape[::-1])

    def trace(self):
        """For a 1 x 1 matrix, that is its value."""
        if self.shape[0] != self.shape[1] or () in self.terms:
            raise TypeError(f"{self!r} is not square, or its trace depends on its size")
        return Trace(self.terms.items())

    def value_at(self, values):
        """Its value, given a matrix of the trial's size for each letter."""
        one = np.eye(_trial_shape(self.shape)[0], dtype=object)
        return sum(c * reduce(np.matmul, map(values.get, w), one) for w, c in self.terms.items())

    def norm_bound(self, **norms):
        """A bound on the spectral norm, from one on each letter's: sums add, products multiply."""
        return sum(
            abs(c) * prod(norms[letter.name] for letter in word) for word, c in self.terms.items()
        )


class Trace(_Sum):
    """A sum of traces. A word's trace is that of its rotations, and of their transposes."""

    def __init__(self, terms, shape=SCALAR):
        least = [(min(_rotations(w) + _rotations(_transposed(w))), c) for w, c in terms]
        super().__init__(least, shape)

    def value_at(self, values):
        """See `Matrix.value_at`."""
        return sum(c * reduce(np.matmul, map(values.get, w)).trace() for w, c in self.terms.items())

    def expected(self, vector, second_moment, *, centred):
        """The mean over `vector`, a letter that is independent of all the others."""
        column, moment = _letter(vector), _letter(second_moment)
        rows, width = column.shape
        if width != "1" or not moment.symmetric or moment.shape != (rows, rows) or moment == column:
            raise TypeError(f"{second_moment!r} cannot be the second moment of a column {vector!r}")
        outer = (column, column.transposed())
        terms = []
        for word, c in self.terms.items():
            degree = sum(letter in outer for letter in word)
            rests = [turn[2:] for turn in _rotations(word) if turn[:2] == outer]
            if degree == 0:
                terms.append((word, c))
            elif degree == 2 and rests:
                terms.append(((moment, *rests[0]), c))
            elif not (degree == 1 and centred):
                raise TypeError(f"the given moments do not settle the mean of {self!r}")
        return Trace(terms)


def _letter(polynomial):
    match list(polynomial.terms.items()) if isinstance(polynomial, Matrix) else None:
        case [((letter,), 1)]:
            return letter
    raise TypeError(f"{polynomial!r} is not a single letter")


def matrix(name, rows, columns="1", *, symmetric=False):
    """An arbitrary matrix, or column."""
    if symmetric and rows != columns:
        raise TypeError(f"{name} is not square")
    return Matrix([((Letter(name, (rows, columns), symmetric),), 1)], (rows, columns))


def scalar(name):
    return matrix(name, "1", symmetric=True).trace()


def identity_matrix(size):
    return Matrix([((), 1)], (size, size))


def zero(rows, columns="1"):
    return Matrix([], (rows, columns))


def dot(left, right):
    """⟨left, right⟩."""
    return (left.T @ right).trace()


def form(middle, vector):
    """vᵀMv."""
    return (vector.T @ middle @ vector).trace()
