"""The source's own units of reward, before they were mapped into Assumption 1."""

from dataclasses import dataclass
from typing import Self

from olive_verified.arrays import NEGLIGIBLE, numeric
from olive_verified.errors import warn
from olive_verified.numbers import Number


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

    @property
    def rounding(self) -> float:
        """By how much floats can put a value off in the source's units, where an offset cancels."""
        return (float(self.scale) + abs(float(self.offset))) * 2.0**-50 if self.offset else 0

    def original(self, value: Number) -> Number:
        """`value` in the source's units."""
        if isinstance(value, MappedValue):
            return value.original
        original = self.scale * value + self.offset
        if isinstance(original, float) and self.rounding > NEGLIGIBLE * max(1, abs(original)):
            warn(
                f"values in the source's units may be off by {self.rounding:.1g}, as the rewards "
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
