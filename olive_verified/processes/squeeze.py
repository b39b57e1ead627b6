"""How large rewards, such as penalties, squeeze the differences that matter once all are mapped."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from olive_verified.arrays import NEGLIGIBLE, TIE, TINY, Array, has_tiny
from olive_verified.errors import warn
from olive_verified.numbers import Number
from olive_verified.processes.process import Process, possible_outcomes
from olive_verified.processes.units import Units

OUTLYING = 6
"""Rewards are outlying if their binary exponent is this far above that of all smaller ones."""

_MATERIAL = 1e-6
"""A smaller loss, in the source's units or as a share of V*, is left by any long discount."""

_OUTLIERS = (
    "outlying rewards set the scale, so returns without them differ by at most {:.2g} in mapped "
    "units"
)
_EXTREMES = "extreme rewards set the scale, so policies differ by at most {:.2g} in mapped units"
_ADVICE = "shrink the outliers. In an MDP, a reward of -inf forbids an action"


@dataclass(frozen=True)
class Squeeze:
    """What the mapping left of the differences between policies. Spreads are in mapped units."""

    mapped: Process
    units: Units
    source: Process | None
    """With the unmapped rewards. A problem file keeps none."""

    @cached_property
    def too_tight_for_floats(self) -> str | None:
        """Why floating point cannot tell good policies from worse ones, if it is used."""
        if self.mapped.exact:
            return None
        if self._spread_without_outliers < TINY * self.mapped.horizon:
            return _OUTLIERS.format(self._spread_without_outliers)
        if (lost := self._loss(TIE)) < math.inf:
            return f"large rewards set the scale, so policies differ by {lost:.2g} in mapped units"
        return None

    def warn_of_floats(self) -> None:
        """Say so if the rewards are too close, or all too small, for floating point."""
        if self.mapped.exact:
            return
        if cause := self.too_tight_for_floats:
            warn(
                f"{cause}, where floating point takes errors below {NEGLIGIBLE:g} for 0. Ranks and "
                f"validity may be wrong. Use exact arithmetic, or {_ADVICE}"
            )
        if not any(has_tiny(level.reward) for level in set(self.mapped.levels)):
            return
        largest = max(rewards[-1] for rewards in _possible_rewards(self.mapped)[0].values())
        if 0 < largest < TINY:
            warn(
                f"no reward is above {largest:.2g}, and floating point takes errors below "
                f"{NEGLIGIBLE:g} for 0. Policies, ranks and validity may be wrong. Scale the "
                "rewards up, or use exact arithmetic"
            )

    def warn_if_below(self, epsilon: Number) -> None:
        """Say so if ε accepts every policy, or every one that avoids the outliers."""
        if self._spread_without_outliers <= epsilon:
            cause = _OUTLIERS.format(self._spread_without_outliers)
        elif self._spread <= epsilon:
            cause = _EXTREMES.format(self._spread)
        else:
            return
        warn(
            f"{cause}, and ε = {float(epsilon):g} ({float(epsilon * self.units.scale):.3g} in the "
            f"source's units) accepts them all. Lower ε well below that, or {_ADVICE}"
        )

    @cached_property
    def _spread(self) -> float:
        return self._loss(math.inf)

    @cached_property
    def _spread_without_outliers(self) -> float:
        if self.source is None and self.units == Units():
            return math.inf
        rewards, keys = _possible_rewards(self.source or self.mapped)
        # Mapping moves a penalty to 0, and so may a constant that the source adds to all rewards.
        from_top = {key: r - r[-1] for key, r in rewards.items()}
        if self.source is None:
            return min(_ordinary_spread(rewards, keys), _ordinary_spread(from_top, keys))
        # Two good rewards may just be close, as 99 and 100 are, or differ by the user's rounding.
        from_top = {key: np.where(r > -_MATERIAL, 0, r) for key, r in from_top.items()}
        shifted = _ordinary_spread(from_top, keys, gap=2 * OUTLYING)
        return min(_ordinary_spread(rewards, keys), shifted) / float(self.units.scale)

    def _loss(self, tolerance: float) -> float:
        """What it can cost to confuse actions within `tolerance`, or infinity if immaterial."""
        scale = float(self.units.scale)
        if self.source is None or self.source.horizon * tolerance * scale <= _MATERIAL:
            return math.inf
        best, worst = _best_and_worst(self.source, tolerance * scale)
        return (best - worst) / scale if best - worst > _MATERIAL * max(1, abs(best)) else math.inf


def _best_and_worst(process: Process, tolerance: float) -> tuple[float, float]:
    """For one who sees the state: V*, and the least value with actions within `tolerance` of Q*."""
    values = np.stack([process.terminal_values()] * 2)
    for level in reversed(process.levels):
        best, worst = level.backup(values)[:, level.law]
        top = best.max(axis=1)
        least = np.where(top[:, None] - best <= tolerance, worst, top[:, None]).min(axis=1)
        values = level.emission.mean(np.stack([top, least]))
    best, worst = values @ process.start
    return float(best), float(worst)


def _possible_rewards(process: Process) -> tuple[dict[Hashable, Array], list[Hashable]]:
    """The sorted rewards that can occur, once for levels that are alike, and each level's key."""
    masks = possible_outcomes(process)
    keys = [(level, id(mask)) for level, mask in zip(process.levels, masks, strict=True)]
    rewards: dict[Hashable, Array] = {
        key: np.unique(key[0].reward[mask].astype(float))
        for key, mask in dict(zip(keys, masks, strict=True)).items()
    }
    return rewards, [*keys]


def _ordinary_spread(
    rewards: dict[Hashable, Array], keys: list[Hashable], gap: int = OUTLYING
) -> float:
    """By how much returns can differ without the rewards that lie `gap` binary orders out.

    It is infinite if no reward is outlying, or if the others are all alike.
    """
    # A level may hold nothing but 0 and a penalty, and discounting blurs the levels together.
    overall = _outlying_from(np.concatenate(list(rewards.values())), gap)
    kept = {key: r[np.abs(r) < min(overall, _outlying_from(r, gap))] for key, r in rewards.items()}
    if all(len(kept[key]) == len(rewards[key]) for key in rewards):
        return math.inf
    spreads = {key: float(r[-1] - r[0]) if len(r) else 0 for key, r in kept.items()}
    return sum(spreads[key] for key in keys) or math.inf


def _outlying_from(rewards: Array, gap: int) -> float:
    """The size at the first wide gap. A few rewards near 0, among many, leave no such gap."""
    exponents, counts = np.unique(np.frexp(rewards[rewards != 0])[1], return_counts=True)
    jumps = np.diff(exponents)
    few = np.cumsum(counts)[:-1] < len(rewards) / 10
    gaps = np.flatnonzero((jumps >= 4 * OUTLYING) | ((jumps >= gap) & ~few))
    return 2.0 ** int(exponents[gaps[0]]) if len(gaps) else np.inf
