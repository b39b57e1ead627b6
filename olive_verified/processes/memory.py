"""Contexts that remember: histories (Example 2) and sliding windows (Example 3).

The memory joins the hidden state, so the result is an ordinary process.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from olive_verified.arrays import Indices
from olive_verified.errors import InputError
from olive_verified.numbers import parse_integer
from olive_verified.processes.level import Level, Outcomes, Views, distinct
from olive_verified.processes.memory_size import sizes
from olive_verified.processes.process import Process

MAX_OUTCOMES = 5_000_000
"""The most outcomes, over all levels, that a process with memory may have."""

MAX_EXACT_OUTCOMES = 1_000_000

_USE_A_WINDOW = 'use a window (`context="window:W"`)'

Memory = tuple[str, ...]
Remember = Callable[[Memory, str, object], Memory]


class _Frontier(NamedTuple):
    """The enlarged hidden states of one level: pairs of a memory and an original state."""

    memories: list[Memory]
    memory: Indices
    state: Indices


def with_history(process: Process, *, rewards: bool = True) -> Process:
    """Example 2: the context is every observation, action and (if `rewards`) reward so far."""

    def remember(seen: Memory, action: str, reward: object) -> Memory:
        return (*seen, action, str(reward)) if rewards else (*seen, action)

    check_history_size(process, rewards=rewards)
    return _unrolled(process, remember)


def with_window(process: Process, width: int) -> Process:
    """Example 3: the context is the last `width` observations."""
    kept = parse_integer(width, "width") - 1

    def remember(seen: Memory, action: str, reward: object) -> Memory:
        return seen[-kept:] if kept else ()

    check_window_size(process, kept + 1)
    return _unrolled(process, remember)


def check_history_size(process: Process, *, rewards: bool) -> None:
    """Refuse histories past the limit, without building them."""
    counts = sizes(process, kept=process.horizon, actions=True, rewards=rewards)
    _check_size(process, counts, "histories", _USE_A_WINDOW)


def check_action_sequences(actions: int, horizon: int, *, exact: bool) -> None:
    """Refuse histories from the sizes alone: each sequence of actions has an outcome of its own."""
    if actions**horizon > (limit := _limit(exact)):
        raise InputError(
            "histories",
            f"they need an outcome for each of {actions}^{horizon} sequences of actions, and the "
            f"limit is {limit:,}",
            f"Lower the horizon (`horizon=`), or {_USE_A_WINDOW}.",
        )


def check_window_size(process: Process, width: int) -> None:
    """Refuse windows past the limit, without building them."""
    counts = sizes(process, kept=width - 1, actions=False, rewards=False)
    _check_size(process, counts, "windows", 'narrow the window (`context="window:W"`)')


def _limit(exact: bool) -> int:
    return MAX_EXACT_OUTCOMES if exact else MAX_OUTCOMES


def _check_size(
    process: Process, counts: Iterable[tuple[int, int]], kind: str, alternative: str
) -> None:
    limit, total = _limit(process.exact), 0
    for h, (outcomes, if_last) in enumerate(counts):
        last = h == process.horizon - 1
        size = total + (if_last if last else outcomes)
        if size > limit:
            longest = h + 1 if total + if_last <= limit else h
            raise InputError(
                kind,
                f"they need {size:,} outcomes by level {h}, and the limit is {limit:,}",
                f"Lower the horizon (`horizon=`) to {max(longest, 1)}, or {alternative}.",
            )
        if last:
            return
        total = size


def _unrolled(process: Process, remember: Remember) -> Process:
    if any(level.forbidden is not None for level in process.levels):
        raise InputError(
            "the process", "it forbids actions, which only an MDP may", "Keep states as contexts."
        )
    starts = np.flatnonzero(process.start > 0)
    frontier = _Frontier([()], np.zeros_like(starts), starts)
    levels = []
    for h, level in enumerate(process.levels):
        last = h == process.horizon - 1
        enlarged, frontier = _enlarged(level, frontier, process.actions, None if last else remember)
        levels.append(enlarged)
    return Process(process.actions, process.start[starts], tuple(levels))


def _escaped(names: Iterable[str]) -> list[str]:
    # Escaping keeps the names of different memories different.
    return [name.replace("\\", "\\\\").replace(" ", "\\ ") for name in names]


def _enlarged(
    level: Level, frontier: _Frontier, actions: tuple[str, ...], remember: Remember | None
) -> tuple[Level, _Frontier]:
    state, view = level.emission.entries(frontier.state)
    first, context = distinct(frontier.memory[state], level.context[view])
    contexts = _escaped(level.contexts)
    pairs = zip(frontier.memory[state[first]], level.context[view[first]], strict=True)
    seen = [(*frontier.memories[m], contexts[x]) for m, x in pairs]

    if remember is None:
        # Nothing is remembered of the last step, so all memories share the original rows.
        originals, view_row = np.unique(level.row[view], return_inverse=True)
    else:
        originals, view_row = level.row[view], np.arange(len(view))
    laws = originals[:, None] * level.actions + np.arange(level.actions)
    choice, outcome = level.outcomes.entries(laws.reshape(-1))
    row, action = np.divmod(choice, level.actions)

    following, next_state = _Frontier([()], starts := np.zeros(1, int), starts), np.zeros_like(row)
    if remember is not None:
        rewards, paid = np.unique(level.reward, return_inverse=True)
        first, event = distinct(context[row], action, paid[outcome])
        names = _escaped(actions)
        events = zip(context[row[first]], action[first], paid[outcome[first]], strict=True)
        remembered = (remember(seen[x], names[a], rewards[r]) for x, a, r in events)
        numbers: dict[Memory, int] = {}
        memory = np.array([numbers.setdefault(kept, len(numbers)) for kept in remembered])[event]
        first, next_state = distinct(memory, level.next_state[outcome])
        following = _Frontier(list(numbers), memory[first], level.next_state[outcome[first]])

    prefixes, states = [" ".join((*kept, "")) for kept in frontier.memories], _escaped(level.states)
    pairs = zip(frontier.memory, frontier.state, strict=True)
    enlarged = Level.build(
        states=[prefixes[m] + states[s] for m, s in pairs],
        contexts=[" ".join(parts) for parts in seen],
        actions=level.actions,
        next_states=len(following.state),
        views=Views(state, context, level.emission.probability[view], view_row),
        outcomes=Outcomes(
            row, action, level.outcomes.probability[outcome], level.reward[outcome], next_state
        ),
    )
    return enlarged, following
