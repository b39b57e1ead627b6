"""What the figures share: safe labels, and axes for counts of any size."""

import math
from collections.abc import Iterable
from typing import Any

from olive_verified.errors import printable

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def label(text: str, width: int = 100) -> str:
    """A user's text on one short line, without the characters that XML forbids."""
    text, half = printable(text), width // 2
    return text if len(text) <= width else f"{text[:half]}…{text[-half:]}"


def logarithmic(axis: Any) -> None:
    """Put an axis on a log scale. Its usual tick labels are mathtext, which is turned off."""
    from matplotlib import ticker

    axis.axes.set(**{f"{axis.axis_name}scale": "log"})
    axis.set_major_formatter(lambda value, _: tick(value))
    axis.set_minor_formatter(ticker.NullFormatter())


def tick(value: float) -> str:
    """A number for an axis."""
    if not value or 1e-3 <= abs(value) < 1e5:
        return f"{value:.6g}"
    digits, exponent = f"{value:.2e}".split("e")
    power = "10" + str(int(exponent)).translate(_SUPERSCRIPTS)
    return power if float(digits) == 1 else f"{float(digits):g}·{power}"


class Scale:
    """A linear axis, or a logarithmic one if the values spread widely. They may outgrow floats."""

    def __init__(self, axis: Any, name: str, values: Iterable[float]) -> None:
        from matplotlib import ticker

        known = list(values)
        least = min((value for value in known if value > 0), default=1)
        most = max(known, default=1)
        self._huge = most > 1e100
        self.is_logarithmic = not self._huge and min(known, default=0) > 0 and most > 30 * least
        axis.set_label_text(label(f"log₁₀ of {name}" if self._huge else name))
        if self.is_logarithmic:
            logarithmic(axis)
        else:
            axis.set_major_formatter(lambda value, _: tick(value))
            if all(isinstance(value, int) for value in known):
                axis.set_major_locator(ticker.MaxNLocator("auto", integer=True, min_n_ticks=1))

    def __call__(self, values: Iterable[float | None]) -> list[float]:
        """Where the values go on the axis. None leaves a gap."""
        return [self._place(value) for value in values]

    def _place(self, value: float | None) -> float:
        if value is None or value < -1e100 or (self._huge and value <= 0):
            return math.nan
        return math.log10(value) if self._huge else float(value)
