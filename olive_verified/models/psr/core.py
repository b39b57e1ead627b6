"""Equations 21-22: core histories, core tests, and the parameters that they give a system."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from olive_verified import rational
from olive_verified.arrays import Array
from olive_verified.errors import InputError

Word = tuple[tuple[int, int], ...]
"""A history or a test: pairs (action, observation), in order."""


class PSRParameters(NamedTuple):
    """A word has the probability stop·B_last ⋯ B_first·start, where B = operators[a, o]."""

    start: Array
    operators: Array
    stop: Array


class Core(NamedTuple):
    """A system in the coordinates of its core tests."""

    histories: tuple[Word, ...]
    tests: tuple[Word, ...]
    moments: Array
    """P_{T,H}: the probability of each history and then each test, indexed [test, history]."""
    parameters: PSRParameters


def core_of(system: PSRParameters) -> Core:
    """A shortest-first choice of as many histories and tests as the linear dimension. Exact."""
    pairs = list(np.ndindex(system.operators.shape[:2]))

    def later(word: Word, state: Array) -> list[tuple[Word, Array]]:
        return [((*word, (a, o)), system.operators[a, o] @ state) for a, o in pairs]

    def earlier(word: Word, test: Array) -> list[tuple[Word, Array]]:
        return [(((a, o), *word), test @ system.operators[a, o]) for a, o in pairs]

    histories, states = _spanning([((), system.start)], later)
    tests, readouts = _spanning(earlier((), system.stop), earlier)
    # Both lists may hold directions that the other cannot see.
    seen = readouts @ states.T
    if not seen.any():
        raise InputError("operators", "every observation has probability 0", "Correct them.")
    rows, columns = _independent(seen), _independent(seen.T)
    readouts, states = readouts[rows], states[columns].T
    moments = readouts @ states
    inverse = rational.inverse(moments)
    return Core(
        histories=tuple(histories[column] for column in columns),
        tests=tuple(tests[row] for row in rows),
        moments=moments,
        parameters=PSRParameters(
            start=readouts @ system.start,
            operators=readouts @ system.operators @ (states @ inverse),
            stop=system.stop @ states @ inverse,
        ),
    )


def _independent(vectors: Array | Sequence[Array]) -> list[int]:
    """The positions of the vectors that the earlier ones do not span."""
    echelon = rational.echelon(np.transpose(vectors))
    return [int(np.flatnonzero(row)[0]) for row in echelon]


def _spanning(
    candidates: list[tuple[Word, Array]],
    extended: Callable[[Word, Array], list[tuple[Word, Array]]],
) -> tuple[list[Word], Array]:
    """Words whose vectors span those of all extensions. A dependent word needs no extending."""
    width = len(candidates[0][1])
    basis: list[tuple[Word, Array]] = []
    while candidates:
        pool = basis + candidates
        new = [pool[i] for i in _independent([vector for _, vector in pool]) if i >= len(basis)]
        basis += new
        candidates = [longer for word, vector in new for longer in extended(word, vector)]
    vectors = np.array([vector for _, vector in basis], dtype=object).reshape(len(basis), width)
    return [word for word, _ in basis], vectors
