"""The source's own units of reward, and what mapping them into Assumption 1 loses."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from olive_verified.arrays import Array, numeric
from olive_verified.errors import warn
from olive_verified.numbers import Number
from olive_verified.processes.process import Process, possible_outcomes

OUTLYING = 6
"""Rewards are outlying if their binary exponent is this far above that of all smaller ones."""


class MappedValue(float):
    """A value in mapped units that knows its `original`: rounding would bar the way back."""

    original: float

    @classmethod
    def of(cls, value: Number, original: Number) -> Self:
        """`value`, which is `original` in the source's units."""
        mapped = cls(value)
        mapped.original = float(original)
        return mapped


@dataclass(frozen=True)
class Units:
    """A policy's value in the source's own units is `scale * value + offset`."""

    scale: Number = 1
    offset: Number = 0

    def original(self, value: Number) -> Number:
        """`value` in the source's units."""
        if isinstance(value, MappedValue):
            return value.original
        original = self.scale * value + self.offset
        if isinstance(original, float):
            rounding = (float(self.scale) + abs(float(self.offset))) * 2.0**-50
            if self.offset and rounding > 1e-9 * max(1, abs(original)):
                warn(
                    f"values in the source's units may be off by {rounding:.1g}, as the rewards "
                    "were mapped from so wide a range. Load the source, or use exact arithmetic"
                )
        return original

    def report(self, **values: Number | None) -> dict[str, object]:
        """The units, and each of `values` in them, under the keys that commands print."""
        record: dict[str, object] = {"reward_scale": self.scale, "reward_offset": self.offset}
        for name, value in values.items():
            record[f"{name}_original"] = None if value is None else self.original(value)
        return record

    def converted(self, *, exact: bool) -> "Units":
        """The same units in the given arithmetic."""
        return Units(*numeric([self.scale, self.offset], "reward units", exact=exact).tolist())


def ordinary_spread(process: Process, *, from_top: bool = False) -> float | None:
    """By how much returns can differ without the outlying rewards, such as large penalties.

    It is None if no reward is outlying, or if the others are all alike. With `from_top`, a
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
        return None
    spreads = {key: float(r[-1] - r[0]) if len(r) else 0 for key, r in kept.items()}
    return sum(spreads[key] for key in keys) or None


def _outlying_from(rewards: Array) -> float:
    """The size at the first wide gap. A few rewards near 0, among many, leave no such gap."""
    exponents, counts = np.unique(np.frexp(rewards[rewards != 0])[1], return_counts=True)
    jumps = np.diff(exponents)
    few = np.cumsum(counts)[:-1] < len(rewards) / 10
    gaps = np.flatnonzero((jumps >= 4 * OUTLYING) | ((jumps >= OUTLYING) & ~few))
    return 2.0 ** int(exponents[gaps[0]]) if len(gaps) else np.inf
