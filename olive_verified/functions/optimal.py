"""Optimal Q functions: of the true model, and of randomly reweighted ones."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from olive_verified.arrays import (
    TIE,
    Array,
    Indices,
    blocks,
    is_exact,
    picked,
    scalar,
    slack,
    zeros,
)
from olive_verified.errors import InputError, warn
from olive_verified.functions.table import Table, greedy
from olive_verified.numbers import Number, NumberLike, parse_integer
from olive_verified.processes.level import Level
from olive_verified.processes.process import Process
from olive_verified.processes.recall import has_markovian_contexts

MAX_VALUES = 2**29
"""The most values (4 GiB) in a generated class."""

MAX_EXACT_VALUES = 2**22

_HEAVIEST = 32

_PAIRED_ACTIONS = 16
"""Up to so many actions, comparing all pairs is quicker than sorting."""


class _Models(NamedTuple):
    """One level of several models, indexed [model, outcome]."""

    probability: Array
    outcome: Indices | None = None
    """Whose reward and next state each outcome has, if not its own."""


def optimal_q(process: Process) -> list[Array]:
    """Q*, as `q[h][context, action]`, if the contexts are Markovian (states or histories).

    Otherwise it is the backward induction in which a context stands for its hidden states as
    uniformly random actions reach them, and it need not be valid.
    """
    return _backward_induction(process, None)[0]


def optimal_value(process: Process) -> Number | None:
    """V*, if the contexts are known to be Markovian, and otherwise None."""
    if not has_markovian_contexts(process):
        return None
    return scalar(_backward_induction(process, None, tied=False)[1] @ process.start)


def check_class_size(functions: int, values: int, *, exact: bool) -> None:
    """Refuse a class of so many `functions`, each with so many `values`, if it is too large."""
    limit = MAX_EXACT_VALUES if exact else MAX_VALUES
    if values > limit:
        cause = f"one Q function would hold {values:,} values, and the limit is {limit:,}"
        raise InputError("horizon", cause, "Lower it, or use a smaller model.")
    if functions * values > limit:
        raise InputError(
            "functions",
            f"the class would hold more than the limit of {limit:,} values",
            f"Ask for at most {limit // values:,} functions, or lower the horizon.",
        )


def reweighted_class(
    process: Process, count: NumberLike, seed: int, source: Process | None = None
) -> Table:
    """`optimal_q` of the true model and of `count - 1` randomly reweighted ones, shuffled.

    Each outcome's probability is multiplied by a random whole number, so a seed gives the same
    models in both arithmetics, and no path becomes possible that was not. If that changes no value,
    the wrong models mix outcomes up instead. A `source`, the same process with unmapped rewards,
    decides the greedy actions.
    """
    size = parse_integer(count, "functions")
    shapes = [(size, len(level.contexts), level.actions) for level in process.levels]
    check_class_size(size, sum(x * a for _, x, a in shapes), exact=process.exact)
    # The key keeps this stream apart from that of a run with the same seed.
    seeds = np.random.SeedSequence(parse_integer(seed, "seed", least=0), spawn_key=[1])
    q = [np.empty(shape, dtype=process.start.dtype) for shape in shapes]
    for wrong_model in (_reweighted, _rewired):
        _fill(q, wrong_model, np.random.default_rng(seeds), process, source)
        if size == 1 or any(_differ(level) for level in q):
            return Table(q)
    warn("every model of this process has the same values, so the generated functions are equal")
    return Table(q)


def _differ(q: Array) -> bool:
    return any((abs(q[block] - q[0]) > slack(q)).any() for block in blocks(len(q), q[0].size))


def _fill(
    q: list[Array],
    wrong_model: Callable[[Level, Array], _Models],
    rng: np.random.Generator,
    process: Process,
    source: Process | None,
) -> None:
    """A function's model comes from a whole number for each outcome. All 1s give the true one."""
    size = len(q[0])
    true_model = int(rng.integers(size))
    # Levels with equally many outcomes share their numbers: a stationary model stays stationary.
    widths = sorted({len(level.reward) for level in process.levels})
    for block in blocks(size, sum(widths)):
        draws = rng.integers(1, _HEAVIEST + 1, size=(block.stop - block.start, sum(widths)))
        if block.start <= true_model < block.stop:
            draws[true_model - block.start] = 1
        by_width = dict(zip(widths, np.split(draws, np.cumsum(widths)[:-1], axis=1), strict=True))
        wrong = {x: wrong_model(x, by_width[len(x.reward)]) for x in set(process.levels)}
        models = [wrong[level] for level in process.levels]
        parts = map(_clipped, _backward_induction(process, models)[0])
        if source is not None:
            parts = map(_acting_as, parts, _backward_induction(source, models)[0])
        for whole_level, part in zip(q, parts, strict=True):
            whole_level[block] = part


def _acting_as(q: Array, other: Array) -> Array:
    """`q`, changed only by rounding, with the greedy actions of `other`."""
    top = np.maximum(q.max(axis=-1, keepdims=True), np.finfo(float).tiny)
    best = np.arange(q.shape[-1]) == greedy(other)[0][..., None]
    return np.asarray(np.where(best, top, np.minimum(q, np.nextafter(top, 0))))


def _clipped(q: Array) -> Array:
    """Assumption 1 does not bound the values of unreachable states."""
    zero = zeros(1, exact=is_exact(q))
    clipped: Array = q.clip(zero, zero + 1)
    return clipped


def _reweighted(level: Level, weights: Array) -> _Models:
    mass = weights * level.outcomes.probability
    return _Models(mass / level.outcomes.total(mass)[:, level.outcomes.owner])


def _rewired(level: Level, draws: Array) -> _Models:
    """A quarter of the outcomes are taken for one of the next few, in a circle."""
    count = len(level.reward)
    onward = np.maximum(0, draws - 3 * _HEAVIEST // 4)
    probability = np.broadcast_to(level.outcomes.probability, draws.shape)
    return _Models(probability, (np.arange(count) + onward) % count)


def _backward_induction(
    process: Process, models: Sequence[_Models] | None, *, tied: bool = True
) -> tuple[list[Array], Array]:
    """Q by level, and its greedy policy's value from each first state, in each of `models`."""
    values = process.terminal_values()
    q = []
    for h, belief in reversed(list(enumerate(_beliefs(process, models)))):
        level = process.levels[h]
        if models is None:
            law_values = level.backup(values)
        else:
            returns = level.reward + values.take(level.next_state, axis=-1)
            if (outcome := models[h].outcome) is not None:
                returns = picked(np.broadcast_to(returns, outcome.shape), outcome)
            law_values = level.outcomes.total(models[h].probability * returns)
        by_view = law_values.take(level.law, axis=-1)
        if belief is not None:
            by_view = by_view * belief[..., None]
        by_context = level.by_context(by_view.swapaxes(-1, -2)).swapaxes(-1, -2)
        q.append(with_ties(by_context) if tied else by_context)
        values = level.follow(law_values, greedy(q[-1])[0])
    return q[::-1], values


def _beliefs(process: Process, models: Sequence[_Models] | None) -> list[Array | None]:
    """Pr[view | its context] under uniform actions, or None where it is always 1."""
    if all(level.reveals_state for level in process.levels):
        return [None] * process.horizon
    beliefs: list[Array | None] = []
    mass = process.start
    for h, level in enumerate(process.levels):
        views = level.view_mass(mass)
        # A context that is never reached weighs its states by their emissions alone.
        reached = level.by_context(views).take(level.context, axis=-1) > 0
        weight = np.where(reached, views, level.emission.probability)
        beliefs.append(weight / level.by_context(weight).take(level.context, axis=-1))
        choices = np.repeat(views[..., None] / level.actions, level.actions, axis=-1)
        mass = level.advance(choices, None if models is None else models[h].probability)
    return beliefs


def with_ties(q: Array) -> Array:
    """`q` with values within 1e-12 made equal, so that rounding never picks the greedy action."""
    if is_exact(q):
        return q
    if q.shape[-1] > _PAIRED_ACTIONS:
        return _with_sorted_ties(q)
    q = np.moveaxis(q, -1, 0).copy()
    for action in range(1, len(q)):
        for earlier in q[:action]:
            np.copyto(q[action, ...], earlier, where=np.abs(q[action] - earlier) <= TIE)
    return np.moveaxis(q, 0, -1)


def _with_sorted_ties(q: Array) -> Array:
    """Each run of values with gaps of at most 1e-12 gets its least."""
    order = np.argsort(q, axis=-1)
    ranked = np.take_along_axis(q, order, axis=-1)
    starts_run = np.diff(ranked, axis=-1, prepend=-np.inf) > TIE
    least = np.maximum.accumulate(np.where(starts_run, ranked, -np.inf), axis=-1)
    tied = np.empty_like(q)
    np.put_along_axis(tied, order, least, axis=-1)
    return tied
