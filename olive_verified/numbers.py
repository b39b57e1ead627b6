"""Single numbers: reading them exactly, checking their range, and undoing binary rounding."""

import math
import re
from decimal import ROUND_CEILING, Context, Decimal
from fractions import Fraction
from numbers import Integral, Rational, Real
from typing import Any

from olive_verified.errors import InputError, short_repr, warn

Number = int | float | Fraction
"""What the package computes with."""

NumberLike = Number | str
"""What it accepts: also text such as `"1/3"` or `"1e30"`."""

MAX_DIGITS = 2000
MAX_EXPONENT = 1000

_DECIMAL = r"(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE]([-+]?[0-9]+))?"
_NUMBER = re.compile(rf"\s*([-+]?{_DECIMAL})\s*(?:/\s*({_DECIMAL})\s*)?")


def rational(value: object, place: str, hint: str = 'Write 0.25 or "1/4".') -> Fraction:
    """`value` as an exact fraction. A float means the decimal that it prints as: 0.1 is 1/10."""
    if isinstance(value, bool) or not isinstance(value, str | Real | Decimal):
        raise InputError(place, f"expected a number, found {short_repr(value)}", hint)
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    text = str(value)
    if len(text) > MAX_DIGITS:
        raise InputError(place, f"the number has more than {MAX_DIGITS} characters", "Round it.")
    match = _NUMBER.fullmatch(text)
    if match is None:
        raise InputError(place, f"{short_repr(value)} is not a finite number", hint)
    numerator, first_exponent, denominator, second_exponent = match.groups()
    if any(
        abs(int(exponent or 0)) > MAX_EXPONENT for exponent in (first_exponent, second_exponent)
    ):
        raise InputError(
            place,
            f"the exponent of {short_repr(text)} is beyond the limit of ±{MAX_EXPONENT}",
            "Use a number of ordinary size.",
        )
    if denominator is None:
        return Fraction(numerator)
    if not Fraction(denominator):
        raise InputError(place, f"{short_repr(value)} divides by zero", "Correct the denominator.")
    return Fraction(numerator) / Fraction(denominator)


def parse_integer(value: object, place: str, *, least: int = 1, most: int | None = None) -> int:
    """`value` as an integer within the given bounds. `"1e30"` and `1e30` are exactly 10³⁰."""
    number = int(value) if type(value) is not bool and isinstance(value, Integral) else None
    hint = "Write a whole number, such as 1000 or 1e30."
    exact = rational(value, place, hint) if number is None else Fraction(number)
    if exact.denominator != 1 or exact < least:
        raise InputError(
            place,
            f"{short_repr(value)} is not allowed",
            f"Give a whole number of at least {least}.",
        )
    if most is not None and exact > most:
        raise InputError(place, f"{short_repr(value)} is beyond the limit of {most:,}", "Lower it.")
    return exact.numerator


def in_open_unit_interval(value: object, place: str) -> Fraction:
    """`value` as a fraction strictly between 0 and 1, as ε and δ must be."""
    number = rational(value, place)
    if not 0 < number < 1:
        raise InputError(
            place,
            f"{short_repr(value)} is outside (0, 1)",
            "Give a number strictly between 0 and 1.",
        )
    return number


def non_negative(value: object, place: str) -> Fraction:
    """`value` as a fraction that is at least 0."""
    number = rational(value, place)
    if number < 0:
        raise InputError(place, f"{short_repr(value)} is negative", "Give a number of at least 0.")
    return number


def simple_fraction(value: Fraction, *, precision: float = 2.0**-52) -> Fraction | None:
    """The simple fraction that a binary float was rounded from, or None if there is none.

    `precision` is the float format's relative spacing. A few roundings are allowed for, since
    probabilities such as (1 - 1/3)/2 are computed. Every real number is within 1/q² of some p/q,
    so only denominators far below that coincidence count, and short decimals.
    """
    size = abs(value)
    if not size:
        return value
    # 15 printed digits lose up to 5e-15, which is more than a double's own rounding.
    relative = size * Fraction(max(4 * precision, 5e-15))
    # A complement such as 1 - 0.9999 carries the rounding of 1.
    absolute = min(Fraction(precision), size / 10**6)
    for slack in (relative, absolute):
        candidate = value.limit_denominator(max(1, math.isqrt(int(1 / (1000 * slack)))))
        if abs(candidate - value) <= slack:
            return candidate
    digits = int(-math.log10(precision)) - 4
    decimal = Fraction(f"{Decimal(value.numerator) / value.denominator:.{digits - 1}e}")
    return decimal if abs(decimal - value) <= relative else None


def warn_of_rounding(place: str, value: object) -> None:
    """Say that `value` is kept as it is, for want of a simple fraction."""
    warn(
        f"{place}: {short_repr(value)} is not the rounding of a simple fraction, so exact "
        "ranks and validity will reflect the rounding"
    )


def in_arithmetic(data: Any, *, exact: bool) -> Any:
    """Nested dicts and lists, with all numbers but integers as fractions, or all as floats."""
    if isinstance(data, dict):
        return {key: in_arithmetic(value, exact=exact) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return [in_arithmetic(value, exact=exact) for value in data]
    if isinstance(data, float | Fraction):
        return Fraction(data) if exact else float(data)
    return data


def at_most(bound: Fraction) -> str:
    """An upper bound to 3 digits, rounded up so that it stays one."""
    digits = Context(prec=3, rounding=ROUND_CEILING).divide(bound.numerator, bound.denominator)
    return f"{float(digits):g}"


def approximately(value: Number) -> str:
    """`value` to 12 digits, for a message, whatever its size."""
    if isinstance(value, float) or not value or 1e-300 < abs(Fraction(value)) < 1e300:
        return f"{float(value):.12g}"
    return f"{Context(prec=12).divide(value.numerator, value.denominator).normalize():g}"
