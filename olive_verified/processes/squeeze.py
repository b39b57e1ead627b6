"""How outlying rewards, such as large penalties, squeeze the others when all are mapped."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from olive_verified.arrays import NEGLIGIBLE, Array
from olive_verified.errors import warn
from olive_verified.numbers import Number
from olive_verified.processes.process import Process, possible_outcomes
from olive_verified.processes.units import Units

OUTLYING = 6
"""Rewards are outlying if their binary exponent is this far above that of all smaller ones."""

_ADVICE = "shrink the outliers. In an MDP, a reward of -inf forbids an action"


@dataclass(frozen=True)
class Squeeze:
    """What the mapping left of the ordinary rewards' differences."""

    mapped: Process
    units: Units
    spread: float
    """By how much returns without the outliers can differ, in mapped units."""

    @classmethod
    def of(cls, mapped: Process, units: Units, source: Process | None) -> Self:
        """From the unmapped rewards of `source` if there is one: a problem file keeps none."""
        if source is not None:
            spread = _ordinary_spread(source) / float(units.scale)
        elif units == Units():
            spread = math.inf
        else:
            spread = min(_ordinary_spread(mapped, from_top=top) for top in (False, True))
        return cls(mapped, units, spread)

    def __str__(self) -> str:
        return (
            "outlying rewards set the scale, so returns without them differ by at most "
            f"{self.spread:.2g} in mapped units"
        )

    @property
    def too_tight_for_floats(self) -> bool:
        """Whether the process is in floating point, which cannot tell those returns apart."""
        return not self.mapped.exact and self.spread < 100 * NEGLIGIBLE * self.mapped.horizon

    def warn_of_floats(self) -> None:
        """Say so if the rewards are too close, or all too small, for floating point."""
        if self.too_tight_for_floats:
            warn(
                f"{self}, where floating point takes errors below {NEGLIGIBLE:g} for 0. Ranks and "
                f"validity may be wrong. Use exact arithmetic, or {_ADVICE}"
            )
        largest = max(level.reward.max() for level in set(self.mapped.levels))
        if not self.mapped.exact and 0 < largest < 100 * NEGLIGIBLE:
            warn(
                f"no reward is above {largest:.2g}, and floating point takes errors below "
                f"{NEGLIGIBLE:g} for 0. Policies, ranks and validity may be wrong. Scale the "
                "rewards up, or use exact arithmetic"
            )

    def warn_if_below(self, epsilon: Number) -> None:
        """Say so if ε is too coarse to tell policies apart by their ordinary rewards."""
        if self.spread <= epsilon:
            warn(
                f"{self}, and ε = {float(epsilon):g} ({float(epsilon * self.units.scale):.3g} in "
                f"the source's units) accepts them all. Lower ε well below that, or {_ADVICE}"
            )


def _ordinary_spread(process: Process, *, from_top: bool = False) -> float:
    """By how much returns can differ without the outlying rewards.

    It is infinite if no reward is outlying, or if the others are all alike. With `from_top`, a
    reward's size is its distance from its level's largest, as suits penalties once they are mapped.
    """
    masks = possible_outcomes(process)
    keys = [(level, id(mask)) for level, mask in zip(process.levels, masks, strict=True)]
    rewards = {
        key: np.unique(key[0].reward[mask].astype(float))
        for key, mask in dict(zip(keys, masks, strict=True)).items()
    }
    if from_top:
        rewards = {key: r - r[-1] for key, r in rewards.items()}
    # A level may hold nothing but 0 and a penalty, and discounting blurs the levels together.
    overall = _outlying_from(np.concatenate(list(rewards.values())))
    kept = {key: r[np.abs(r) < min(overall, _outlying_from(r))] for key, r in rewards.items()}
    if all(len(kept[key]) == len(rewards[key]) for key in rewards):
        return math.inf
    spreads = {key: float(r[-1] - r[0]) if len(r) else 0 for key, r in kept.items()}
    return sum(spreads[key] for key in keys) or math.inf


def _outlying_from(rewards: Array) -> float:
    """The size at the first wide gap. A few rewards near 0, among many, leave no such gap."""
    exponents, counts = np.unique(np.frexp(rewards[rewards != 0])[1], return_counts=True)
    jumps = np.diff(exponents)
    few = np.cumsum(counts)[:-1] < len(rewards) / 10
    gaps = np.flatnonzero((jumps >= 4 * OUTLYING) | ((jumps >= OUTLYING) & ~few))
    return 2.0 ** int(exponents[gaps[0]]) if len(gaps) else np.inf
