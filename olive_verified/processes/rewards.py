"""Assumption 1: rewards are non-negative, and sum to at most 1 on every possible path."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from olive_verified.arrays import Array, scalar, slack, zeros
from olive_verified.errors import InputError, short_repr
from olive_verified.numbers import MAX_DIGITS, Number, NumberLike, approximately, rational
from olive_verified.processes.process import Process, possible_outcomes
from olive_verified.processes.units import Units

MAX_REWARDS = 2**26
"""The most rewards that discounting or mapping may write, over the levels that differ."""

MAX_EXACT_REWARDS = 2**21


def _largest_totals(process: Process) -> list[Array]:
    """For each level and one more, the largest reward that can still come from each state."""
    totals = [process.terminal_values()]
    for level in reversed(process.levels):
        by_outcome = level.reward + totals[-1][level.next_state]
        by_law = np.maximum.reduceat(by_outcome, level.outcomes.offsets[:-1])
        by_view = by_law[level.law].max(axis=1)
        totals.append(np.maximum.reduceat(by_view, level.emission.offsets[:-1]))
    return totals[::-1]


def _richest_path(process: Process, totals: list[Array]) -> str:
    starts = np.flatnonzero(process.start > 0)
    state = starts[np.argmax(totals[0][starts])]
    steps = []
    for level, later in zip(process.levels, totals[1:], strict=True):
        _, outcomes = level.outcomes.entries(level.law[level.state == state].reshape(-1))
        best = outcomes[np.argmax(level.reward[outcomes] + later[level.next_state[outcomes]])]
        action = process.actions[level.outcomes.owner[best] % level.actions]
        pay = approximately(scalar(level.reward[best]))
        steps.append(f"{short_repr(level.states[state])} by {short_repr(action)} ({pay})")
        state = level.next_state[best]
    return ", ".join(steps if len(steps) <= 8 else [*steps[:4], "...", *steps[-3:]])


def _violation(process: Process) -> InputError | None:
    limit = 1 + slack(process.start)
    ranges = {level: (level.reward.min(), level.reward.max()) for level in set(process.levels)}
    if min(low for low, _ in ranges.values()) < 0:
        for h, possible in enumerate(possible_outcomes(process)):
            level = process.levels[h]
            for outcome in np.flatnonzero(possible & (level.reward < 0))[:1]:
                row, action = divmod(level.outcomes.owner[outcome], level.actions)
                state = level.states[level.state[np.argmax(level.row == row)]]
                return InputError(
                    f"levels[{h}], state {short_repr(state)}, "
                    f"action {short_repr(process.actions[action])}",
                    f"the reward {approximately(scalar(level.reward[outcome]))} is negative",
                    "Add a constant to all the rewards of this level.",
                )
    if sum(ranges[level][1] for level in process.levels) <= limit:
        return None
    totals = _largest_totals(process)
    largest = scalar(totals[0][process.start > 0].max())
    if largest <= limit:
        return None
    return InputError(
        f"levels, on the path {_richest_path(process, totals)}",
        f"the total reward is {approximately(largest)}, which is above 1",
        "Scale the rewards down: they must sum to at most 1 on every possible path.",
    )


def check_rewards(process: Process) -> None:
    """Refuse a process that breaks Assumption 1, and name a path that does."""
    if (error := _violation(process)) is not None:
        raise error


def is_bounded(process: Process) -> bool:
    """Whether it meets Assumption 1."""
    return _violation(process) is None


def bounded(process: Process) -> tuple[Process, Units]:
    """`process` with its rewards mapped affinely into Assumption 1.

    Every episode has H steps, so each level can be shifted by its own smallest reward.
    """
    shifts = zeros(process.horizon, exact=process.exact)
    for h, possible in enumerate(possible_outcomes(process)):
        shifts[h] = process.levels[h].reward[possible].min()
    with np.errstate(over="ignore", invalid="ignore"):
        shifted = _with_rewards(process, shifts.tolist(), lambda reward, shift: reward - shift)
        largest = _largest_totals(shifted)[0][process.start > 0].max()
        if not process.exact and not np.isfinite(largest + shifts.sum()):
            raise InputError("rewards", "their total overflows floating point", "Scale them down.")
        scale = scalar(largest or largest + 1)
        zero = zeros(1, exact=process.exact)
        # Only impossible outcomes can fall outside [0, 1].
        mapped = _with_rewards(
            shifted,
            [scale] * process.horizon,
            lambda reward, by: (reward / by).clip(zero, zero + 1),
        )
    return mapped, Units(scale, scalar(shifts.sum()))


def in_units(process: Process, units: Units) -> Process:
    """`process` with its values in `units`. Each level takes an equal share of the offset."""
    scale: Any = units.scale
    shifts = [units.offset / process.horizon] * process.horizon
    return _with_rewards(process, shifts, lambda reward, shift: (reward - shift) / scale)


def discounted(process: Process, discount: NumberLike) -> Process:
    """`process` with the rewards of level h weighted by `discount` to the power h."""
    weights = _weights(discount, process.horizon, process.exact)
    if set(weights) == {1}:
        return process
    return _with_rewards(process, weights, lambda reward, weight: reward * weight + 0)


def check_discounting(outcomes: int, discount: NumberLike, horizon: int, *, exact: bool) -> None:
    """Refuse, before it is built, a level of so many `outcomes` that `discounted` would refuse."""
    if (weights := set(_weights(discount, horizon, exact))) != {1}:
        _check_count(outcomes * len(weights), exact)


def _weights(discount: NumberLike, horizon: int, exact: bool) -> list[Number]:
    if not 0 <= (written := rational(discount, "discount")) <= 1:
        raise InputError("discount", f"{short_repr(discount)} is outside [0, 1]", "Correct it.")
    digits = math.log10(written.denominator)
    if exact and digits * (horizon - 1) > MAX_DIGITS:
        raise InputError(
            "discount",
            f"its exact powers would have more than the limit of {MAX_DIGITS:,} digits",
            f"Lower the horizon to {int(MAX_DIGITS / digits) + 1:,}, or leave out `exact=True`.",
        )
    factor: Number = written if exact else float(written)
    return [factor**h for h in range(horizon)]


def _check_count(rewards: int, exact: bool) -> None:
    limit = MAX_EXACT_REWARDS if exact else MAX_REWARDS
    if rewards > limit:
        raise InputError(
            "rewards",
            f"the levels would hold {rewards:,} of them, and the limit is {limit:,}",
            "Lower the horizon.",
        )


def _with_rewards(
    process: Process, numbers: Sequence[Number], change: Callable[[Array, Number], Array]
) -> Process:
    """Level h pays `change(reward, numbers[h])`. Equal levels stay one object, to save memory."""
    keys = list(zip(process.levels, numbers, strict=True))
    _check_count(sum(len(level.reward) for level, _ in set(keys)), process.exact)
    changed = {(level, n): replace(level, reward=change(level.reward, n)) for level, n in set(keys)}
    return replace(process, levels=tuple(changed[key] for key in keys))
