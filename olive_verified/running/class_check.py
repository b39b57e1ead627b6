"""Holding a function class against the same functions, listed one by one."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from olive_verified.arrays import NEGLIGIBLE, Array, Indices
from olive_verified.functions.interface import Candidate, FunctionClass, QVersionSpace, VersionSpace
from olive_verified.functions.listed import TableRows
from olive_verified.functions.survivors import TableSurvivors
from olive_verified.functions.table import Table
from olive_verified.numbers import parse_integer
from olive_verified.problem import Problem
from olive_verified.running.worlds import world_of
from olive_verified.sampling.batch import Steps
from olive_verified.sampling.black_box import BlackBox

_EPISODES = 200
_ELIMINATIONS = 4
"""In one trial."""


def check_function_class(
    function_class: FunctionClass,
    listed: Any,
    problem: Problem | BlackBox,
    *,
    trials: int = 25,
    seed: int = 0,
) -> None:
    """Raise `AssertionError` unless `function_class` behaves as its `listed` Q functions do.

    `listed` is a `Table`, values or callables, in any order. Each trial gives both forms the same
    random batches from `problem`, and compares their survivors' number and most optimistic member.
    """
    check = _Comparison(function_class, listed, problem, parse_integer(seed, "seed", least=0))
    for trial in range(parse_integer(trials, "trials")):
        check.run_trial(f"trial {trial}")


class _Comparison:
    def __init__(self, own: FunctionClass, listed: Any, problem: object, seed: int) -> None:
        self._world = world = world_of(problem)
        self._own, self._listed = own, world.listed(listed)
        self._rows = TableRows(self._listed) if isinstance(self._listed, Table) else self._listed
        self._rng = np.random.default_rng([seed, 1])
        sampler = "counts" if world.default_sampler != "episodes" else "episodes"
        indices = getattr(own, "uses_context_indices", False)
        self._source = world.source(sampler, seed, context_indices=indices)
        if isinstance(own.size, int) and own.size != len(self._listed):
            raise AssertionError(f"its size is {own.size:,}, but {len(self._listed):,} are listed")

    def run_trial(self, place: str) -> None:
        first = self._batch(last_level=0)
        own, listed = self._own.version_space(_once(first)), self._listed.version_space(first)
        self._compare(own, listed, f"{place}, before any elimination")
        for count in range(1, _ELIMINATIONS + 1):
            level = int(self._rng.integers(self._world.horizon))
            batch = self._batch(uniform_level=level, last_level=level)
            threshold = self._between(self._listed.estimated_errors(batch, level, listed.alive))
            own.eliminate(_once(batch), level, threshold)
            listed.eliminate(batch, level, threshold)
            at = f"{place}, elimination {count} (level {level}, threshold {threshold:.6g})"
            self._compare(own, listed, at)
            if not listed.size:
                break
        if isinstance(own, QVersionSpace):
            self._restrict(own, listed, place)

    def _restrict(self, own: QVersionSpace, listed: TableSurvivors, place: str) -> None:
        batch, levels = self._batch(), range(self._world.horizon)
        errors: list[list[Any]] = [
            [sum(space.q_errors(s) for s in _once(batch) if s.level == h) for h in levels]
            for space in (own, listed)
        ]
        threshold = self._between(np.abs(errors[1]).max(axis=0))
        for space, by_level in zip((own, listed), errors, strict=True):
            space.restrict([np.asarray(np.abs(one) <= threshold, dtype=bool) for one in by_level])
        self._compare(own, listed, f"{place}, with Q-type errors within {threshold:.6g}")

    def _batch(self, **levels: int) -> list[Steps]:
        roll_in = self._listed[int(self._rng.integers(len(self._listed)))]
        return list(self._source.collect(_EPISODES, roll_in, **levels))

    def _between(self, errors: Array) -> float:
        """A random threshold that is so far from every error that rounding decides nothing."""
        sizes = np.unique([0, *np.abs(errors).astype(float)])
        gaps = [(a + b) / 2 for a, b in pairwise(sizes) if b - a > 100 * NEGLIGIBLE]
        return float(self._rng.choice(gaps)) if gaps else float(sizes[-1]) + 1

    def _compare(self, own: VersionSpace, listed: TableSurvivors, place: str) -> None:
        if own.size not in (None, listed.size):
            raise AssertionError(f"{place}: {own.size} survive, but {listed.size} of the listed do")
        f = own.most_optimistic()
        if (f is None) != (listed.size == 0):
            answer = "None" if f is None else f.label
            raise AssertionError(f"{place}: {listed.size} survive, but the choice is {answer}")
        if f is None:
            return
        twins = self._twins(f, listed.alive)
        if not len(twins):
            raise AssertionError(f"{place}: no survivor has the actions and values of {f.label}")
        found, best = (float(listed.predictions[some].max()) for some in (twins, listed.alive))
        if found < best - NEGLIGIBLE:
            raise AssertionError(f"{place}: {f.label} predicts {found:.6g}, and another {best:.6g}")

    def _twins(self, f: Candidate, among: Indices) -> Indices:
        """Those that agree with `f` at every context of a model, or on a batch of a black box."""
        if self._world.default_sampler == "episodes":
            seen = [(steps.level, steps.context) for steps in self._batch() if len(steps.count)]
        else:
            seen = list(enumerate(map(np.arange, self._world.contexts or [])))
        for h, contexts in seen:
            actions, values = self._rows.greedy_at(h, contexts, among)
            same = (actions == f.act(h, contexts)) & (
                np.abs(values - f.value(h, contexts)) <= NEGLIGIBLE
            )
            among = among[same.all(axis=1)]
        return among


def _once(batch: list[Steps]) -> Iterator[Steps]:
    """As real batches come: in several pieces, and never twice."""
    for steps in batch:
        middle = len(steps.count) // 2
        yield from map(steps.piece, (slice(middle), slice(middle, None))) if middle else [steps]
