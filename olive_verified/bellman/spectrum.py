"""The singular value decomposition of one level's errors, from the two thin factors."""

from functools import cached_property

import numpy as np

from olive_verified.arrays import NEGLIGIBLE, Array, blocks
from olive_verified.bellman.factorization import Factorization, trimmed

_DOUBT = (1e-14, 1e-7)
"""A rank is doubtful if it differs between these thresholds. The first is just above rounding."""


def triangle(vectors: Array) -> Array:
    """R of the QR decomposition. A tall array goes in blocks, which stay in the cache."""
    if len(vectors) > 16 * vectors.shape[1]:
        parts = [vectors[block] for block in blocks(len(vectors), 8 * vectors.shape[1])]
        if len(parts[0]) > 2 * vectors.shape[1]:
            vectors = np.concatenate([np.linalg.qr(part, mode="r") for part in parts])
    return np.asarray(np.linalg.qr(vectors, mode="r"))


class Spectrum:
    """E = left · diag(values) · rightᵀ with orthonormal columns, always in floating point."""

    def __init__(self, factors: Factorization) -> None:
        factors = trimmed(factors)
        self._nu, self._xi = (part.astype(float, copy=False) for part in (factors.nu, factors.xi))
        core = triangle(self._nu) @ triangle(self._xi).T
        self.values: Array = np.linalg.svd(core, compute_uv=False)

    @cached_property
    def vectors(self) -> tuple[Array, Array]:
        """`left` and `right`. They cost several times what the values do."""
        roll_ins, first = np.linalg.qr(self._nu)
        tested, second = np.linalg.qr(self._xi)
        u, _, vt = np.linalg.svd(first @ second.T, full_matrices=False)
        return roll_ins @ u, tested @ vt.T

    @property
    def size(self) -> float:
        """N: the root of the number of errors."""
        return float(np.sqrt(len(self._nu) * len(self._xi)))

    @cached_property
    def unexplained(self) -> Array:
        """At k, a bound (Cauchy-Schwarz) on what the directions from k on add to any error."""

        def largest_tails(vectors: Array) -> Array:
            squares = (vectors**2 * self.values)[:, ::-1]
            return np.asarray(np.sqrt(np.cumsum(squares, axis=1).max(axis=0)))[::-1]

        left, right = self.vectors
        return np.asarray(largest_tails(left) * largest_tails(right))

    def rank(self, threshold: float = NEGLIGIBLE) -> int:
        """The fewest directions that provably explain every error to within `threshold`."""
        # `unexplained` lies between values / N and values, and that usually settles it.
        surely = int(np.count_nonzero(self.values >= threshold * self.size))
        if surely == np.count_nonzero(self.values >= threshold):
            return surely
        return int(np.count_nonzero(self.unexplained >= threshold))

    @property
    def doubtful(self) -> bool:
        """Whether some direction is too near the threshold to call it structure or noise."""
        return len({self.rank(threshold) for threshold in _DOUBT}) > 1

    def part(self, directions: slice) -> Factorization:
        """What these directions add to the errors, shared evenly between ν and ξ."""
        roots = np.sqrt(self.values[directions])
        left, right = self.vectors
        return Factorization(left[:, directions] * roots, right[:, directions] * roots)
