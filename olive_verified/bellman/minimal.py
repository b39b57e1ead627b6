"""Definitions 5 and 10: factorizations with few coordinates, exact or approximate."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from olive_verified import rational
from olive_verified.arrays import NEGLIGIBLE, Array, is_exact
from olive_verified.bellman.bounds import spans
from olive_verified.bellman.extremes import largest_error
from olive_verified.bellman.factorization import (
    ErrorType,
    Factorization,
    factorizations,
    trimmed,
)
from olive_verified.bellman.spectrum import Spectrum
from olive_verified.errors import InputError, short_repr
from olive_verified.problem import Problem

Dimension = Literal["rank", "bound"]
"""The rank of the class at hand, or the bound that serves every class."""

MAX_BASIS_ENTRIES = 2**23


def minimal_factorizations(
    problem: Problem, *, type: ErrorType = "v", dimension: Dimension = "rank"
) -> Iterator[Factorization]:
    """Level by level, ν and ξ with `ranks[h]` coordinates, or with `rank_bounds[h]`.

    The bound's coordinates come from the process alone, so a function keeps its ν and ξ whatever
    else is in the class.
    """
    if dimension not in ("rank", "bound"):
        raise InputError(
            "dimension", f"{short_repr(dimension)} is not known", "Use 'rank' or 'bound'."
        )
    levels = factorizations(problem, type=type)
    if dimension == "rank":
        return map(_of_the_rank, levels)
    return map(_in_basis, levels, _dense_bases(problem, type))


def _dense_bases(problem: Problem, type: ErrorType) -> Iterator[Array]:
    for h, span in enumerate(spans(problem.process)):
        basis = span.states if type == "v" else span.choices()
        if len(basis) * basis.width > MAX_BASIS_ENTRIES:
            raise InputError(
                f"level {h}",
                f"its basis has {len(basis):,} vectors of {basis.width:,} numbers, and the limit "
                f"is {MAX_BASIS_ENTRIES:,} numbers in all",
                "Ask for the factorization of the rank, or lower the horizon.",
            )
        yield basis.dense()


def _of_the_rank(factors: Factorization) -> Factorization:
    if not is_exact(factors.nu):
        spectrum = Spectrum(factors)
        return spectrum.part(slice(spectrum.rank()))
    factors = trimmed(factors)
    factors = _in_basis(factors, factors.nu)
    swapped = _in_basis(Factorization(factors.xi, factors.nu), factors.xi)
    return Factorization(swapped.xi, swapped.nu)


def _in_basis(factors: Factorization, vectors: Array) -> Factorization:
    """The same errors in coordinates of the span of `vectors`, which holds every ν.

    In floating point the vectors must be independent.
    """
    if not is_exact(vectors):
        basis = np.linalg.qr(vectors.T)[0]
        return Factorization(factors.nu @ basis, factors.xi @ basis)
    basis = rational.echelon(vectors)
    # In reduced echelon form, a vector's coordinates are its entries at the pivots.
    pivots = [np.flatnonzero(row)[0] for row in basis]
    return Factorization(factors.nu[:, pivots], rational.inner_products(factors.xi, basis))


@dataclass(frozen=True, kw_only=True)
class Approximation:
    """Definition 10 for one level, by the M leading singular directions, in floating point."""

    eta: float
    """The largest error that this factorization misses by. Another may do better."""
    eta_lower: float
    """No factorization with M coordinates does better than this."""
    zeta: float
    """The norm parameter of this factorization."""


def approximation(spectrum: Spectrum, rank: int) -> Approximation:
    """How well the first `rank` directions of `spectrum` give the errors."""
    zeta = spectrum.part(slice(rank)).zeta
    if rank >= spectrum.rank():
        return Approximation(eta=0.0, eta_lower=0.0, zeta=zeta)
    eta = float(largest_error(spectrum.part(slice(rank, None))))
    if eta < NEGLIGIBLE:
        return Approximation(eta=0.0, eta_lower=0.0, zeta=zeta)
    # Eckart-Young bounds the mean square of what is missed, and the largest is no smaller.
    lower = float(np.linalg.norm(spectrum.values[rank:]) / spectrum.size)
    return Approximation(eta=eta, eta_lower=min(lower, eta), zeta=zeta)
