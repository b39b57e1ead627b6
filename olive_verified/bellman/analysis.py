"""Definitions 2-5 and 8-10 for a whole problem, from its model."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate
from operator import or_
from typing import Any

import numpy as np

from olive_verified.arrays import Array, blocks, has_tiny, in_arithmetic_of
from olive_verified.bellman import extremes, zeta
from olive_verified.bellman.bounds import rank_bounds
from olive_verified.bellman.factorization import (
    ErrorType,
    Factorization,
    checked_type,
    factorizations,
    trimmed,
)
from olive_verified.bellman.minimal import Dimension, approximation, minimal_factorizations
from olive_verified.bellman.rank import rank, satisfies_equations
from olive_verified.bellman.result import Analysis
from olive_verified.bellman.spectrum import Spectrum
from olive_verified.errors import InputError
from olive_verified.functions.table import Table
from olive_verified.numbers import NumberLike, non_negative, parse_integer
from olive_verified.problem import Problem, check_problem
from olive_verified.processes.process import Process
from olive_verified.schedules import Sizes, paper_schedule
from olive_verified.schedules.formulas import least_zeta

MAX_MATRIX_ENTRIES = 10**8

_KEPT_NUMBERS = 2**26


class _Levels:
    """Each call goes through the levels' factors. They are worked out anew only if large."""

    def __init__(self, problem: Problem, type: ErrorType) -> None:
        self._problem, self._type = problem, type
        self._kept: list[Factorization] = []

    def __call__(self) -> Iterator[Factorization]:
        if self._kept:
            yield from self._kept
            return
        kept: list[Factorization] = []
        numbers = 0
        for factors in map(trimmed, factorizations(self._problem, type=self._type)):
            numbers += factors.nu.size + factors.xi.size
            kept = [*kept, factors] if numbers <= _KEPT_NUMBERS else []
            yield factors
        self._kept = kept


def analyze(
    problem: Problem,
    *,
    functions: Any = None,
    type: ErrorType = "v",
    epsilon: NumberLike = 0.1,
    delta: NumberLike = 0.05,
    theta: NumberLike | None = None,
    approximate_rank: NumberLike | None = None,
    smallest_zeta: bool = False,
    factorization: Dimension | None = None,
    matrices: bool = False,
) -> Analysis:
    """Values, validity, ranks and Theorem 1's cost. The other options each ask for more.

    `functions` replace the problem's own. No N x N matrix is formed without `matrices`.
    """
    check_problem(problem)
    checked_type(type)
    problem = problem if functions is None else problem.with_class(functions)
    process, table = problem.process, problem.table
    count = len(table)
    if matrices and process.horizon * count**2 > MAX_MATRIX_ENTRIES:
        raise InputError(
            "matrices",
            f"they would hold more than the limit of {MAX_MATRIX_ENTRIES:,} errors",
            "Use fewer functions.",
        )
    _sizes(problem, 1, None, epsilon, delta)  # Refuses a bad ε or δ before the work.
    tolerance = None if theta is None else in_arithmetic_of(process.start, _theta(theta))
    kept = None if approximate_rank is None else parse_integer(approximate_rank, "approximate rank")
    factors = None
    if factorization is not None:
        factors = tuple(minimal_factorizations(problem, type=type, dimension=factorization))

    levels = _Levels(problem, type)
    valid = np.arange(count)
    source = None if problem.exact else problem.source
    tiny = [] if problem.exact else _has_tiny_numbers(problem)
    ranks, singular_values, doubtful, errors, approximations = [], [], [], [], []
    for h, level in enumerate(levels()):
        if len(valid):
            valid = valid[satisfies_equations(Factorization(level.nu, level.xi[valid]))]
        spectrum = Spectrum(level)
        ranks.append(rank(level) if problem.exact else spectrum.rank())
        singular_values.append(spectrum.values)
        states = len(process.levels[h].states) if h else 1  # All roll-ins start alike.
        dimension = states if type == "v" else process.levels[h].law.size
        could_be_higher = ranks[-1] < min(count, dimension)
        if not problem.exact and (spectrum.doubtful or (tiny[h] and could_be_higher)):
            doubtful.append(h)
        if kept is not None:
            approximations.append(approximation(spectrum, kept))
        if matrices:
            errors.append(level.errors())

    if len(valid):
        least_theta, closest = in_arithmetic_of(process.start, 0), int(valid[0])
    else:
        least_theta, closest = extremes.smallest_theta(levels, count, exact=problem.exact)
    zetas = None
    if smallest_zeta:
        zeta.check_rank(max(ranks))
        zetas = tuple((found.lower, found.upper) for found in map(zeta.smallest_zeta, levels()))
    # Theorem 1 is about the paper's errors only.
    sizes = _sizes(problem, max(1, *ranks), zetas, epsilon, delta) if type == "v" else None
    return Analysis(
        type=type,
        predicted_values=process.levels[0].average(table.values(0)) @ process.start,
        policy_values=_policy_values(process, table),
        optimal_value=problem.optimal_value,
        valid=tuple(valid.tolist()),
        smallest_theta=least_theta,
        closest_to_valid=closest,
        ranks=tuple(ranks),
        rank_bounds=rank_bounds(process, type=type),
        singular_values=None if problem.exact else tuple(singular_values),
        doubtful_levels=tuple(doubtful),
        sizes=sizes,
        schedule=None if sizes is None else paper_schedule(sizes),
        theta=tolerance,
        theta_valid=None if tolerance is None else extremes.theta_valid(levels, count, tolerance),
        approximate_rank=kept,
        approximations=None if kept is None else tuple(approximations),
        zetas=zetas,
        factorization=factors,
        errors=tuple(errors) if matrices else None,
        units=problem.units,
        source_values=None if source is None else _policy_values(source, table),
        problem=problem,
    )


def _has_tiny_numbers(problem: Problem) -> list[bool]:
    """For each level, whether the model up to it can make errors too small to see in floats."""
    process = problem.process
    tiny = {
        level: has_tiny(level.emission.probability, level.outcomes.probability, level.reward)
        for level in set(process.levels)
    }
    first = problem.is_squeezed or has_tiny(process.start)
    return list(accumulate((tiny[level] for level in process.levels), or_, initial=first))[1:]


def _policy_values(process: Process, table: Table) -> Array:
    parts = [
        process.policy_value([table.policies(h)[block] for h in range(process.horizon)])
        for block in blocks(len(table), 2 * max(level.law.size for level in process.levels))
    ]
    return np.concatenate(parts)


def _theta(value: NumberLike) -> Fraction:
    theta = non_negative(value, "theta")
    if theta > 2:
        raise InputError("theta", "it is above 2, which no error is", "Give a number in [0, 2].")
    return theta


def _sizes(
    problem: Problem,
    rank: int,
    zetas: tuple[tuple[float, float], ...] | None,
    epsilon: NumberLike,
    delta: NumberLike,
) -> Sizes:
    """Theorem 1's sizes, with the smallest ζ if that is known, and otherwise 2√M."""
    process = problem.process
    sizes = Sizes(
        horizon=process.horizon,
        actions=len(process.actions),
        rank=rank,
        functions=len(problem.table),
        epsilon=epsilon,
        delta=delta,
    )
    if zetas is None:
        return sizes
    largest = Fraction(str(max(upper for _, upper in zetas)))
    return replace(sizes, zeta=max(largest, least_zeta(sizes.horizon, sizes.epsilon)))
