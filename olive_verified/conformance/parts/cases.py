"""Generated cases as arrays of small whole numbers with named axes, and how they shrink.

Hypothesis is not used here: the test vectors are made of the same cases, so a seed must give the
same case under every version of every library.
"""

import math
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from olive_verified.arrays import Indices

Item = TypeVar("Item")


@dataclass(frozen=True, eq=False)
class Field:
    """Whole numbers, of which 0 is the simplest."""

    values: Indices
    axes: str
    """One letter an axis. Those in lower case keep their length."""
    points_to: str = ""
    """The axis that the values are indices of, if any."""


PartCase = dict[str, Field]


class Draws:
    """Random choices from `random.Random.random`, the one stream that Python promises to keep."""

    def __init__(self, seed: int) -> None:
        self._uniform = random.Random(seed).random

    def below(self, bound: int) -> int:
        """One of 0, ..., `bound` - 1."""
        return int(self._uniform() * bound)

    def among(self, options: Sequence[Item]) -> Item:
        """One of `options`."""
        return options[self.below(len(options))]

    def field(self, sizes: Mapping[str, int], axes: str, bound: int | str) -> Field:
        """Numbers below `bound`, or indices of the axis that it names."""
        shape = [sizes[axis] for axis in axes]
        limit, target = (sizes[bound], bound) if isinstance(bound, str) else (bound, "")
        values = [self.below(limit) for _ in range(math.prod(shape))]
        return Field(np.array(values, dtype=np.intp).reshape(shape), axes, target)


def shrunk(case: PartCase, still_fails: Callable[[PartCase], bool], attempts: int) -> PartCase:
    """A smaller case that still fails: with shorter axes, and then with more zeros."""
    left = attempts

    def first_failing(candidates: Iterator[PartCase]) -> PartCase | None:
        nonlocal left
        for candidate in candidates:
            if left <= 0:
                break
            left -= 1
            if still_fails(candidate):
                return candidate
        return None

    before = None
    while case is not before:
        before = case
        while shorter := first_failing(_shorter(case)):
            case = shorter
        for name, block in _blocks(case):
            case = first_failing(_simpler(case, name, block)) or case
    return case


def _shorter(case: PartCase) -> Iterator[PartCase]:
    sizes = {
        axis: size
        for field in case.values()
        for axis, size in zip(field.axes, field.values.shape, strict=True)
    }
    for axis, size in sizes.items():
        if axis.isupper() and size > 1:
            for index in reversed(range(size)):
                yield {name: _without(field, axis, index) for name, field in case.items()}


def _without(field: Field, axis: str, index: int) -> Field:
    values = field.values
    if axis in field.axes:
        values = np.delete(values, index, axis=field.axes.index(axis))
    if field.points_to == axis:
        values = np.asarray(values - (values >= max(index, 1)))
    return replace(field, values=values)


def _blocks(case: PartCase) -> Iterator[tuple[str, tuple[int, ...]]]:
    """Each field whole, then its slices, down to single entries."""
    for name, field in case.items():
        for depth in range(field.values.ndim + 1):
            for block in np.ndindex(field.values.shape[:depth]):
                yield name, block


def _simpler(case: PartCase, name: str, block: tuple[int, ...]) -> Iterator[PartCase]:
    field = case[name]
    part = field.values[block]
    fillings = [0] if part.any() else []
    if part.min() < part.max():
        fillings.append(int(part.max()))
    for filling in fillings:
        values = field.values.copy()
        values[block] = filling
        yield case | {name: replace(field, values=values)}
