"""A sweep's row: its columns, and how values are spelt so that a spreadsheet does no harm."""

import re
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

from olive_verified.errors import InputError, printable, short_repr, warn
from olive_verified.numbers import rational
from olive_verified.sweeps.options import FIRST_OPTIONS, NAMED, OPTIONS

FORMAT = "olive.sweep/1"

_FIRST_RESULTS = (
    *("status", "function", "policy_value", "policy_value_original", "best_valid_value"),
    *("loss", "loss_bound", "failed", "rounds", "episodes", "round_bound", "episode_bound"),
    *("levels", "actions", "contexts", "class_size"),
    *("used_rank", "used_phi", "used_stop_threshold", "used_n_est", "used_n_eval", "used_n"),
    *("guarantee_voided_by", "message"),
)
LEADING = ("format", "problem", "digest", "env_args", *FIRST_OPTIONS, "seed", *_FIRST_RESULTS)
_TRAILING = ("version", "exact", "run_id")
REQUIRED = (*LEADING, *_TRAILING)
"""Frozen: the columns of version 1. A file may lack any other, which then reads as blank."""

SETTINGS = ("problem", "digest", "env_args", *OPTIONS, "algorithm_options")
RESULTS = (*_FIRST_RESULTS, "episodes_to_epsilon")
COLUMNS = (*dict.fromkeys([*LEADING, *SETTINGS, *RESULTS]), *_TRAILING)
"""`run_id` comes last and ends in 16 digits, so a row that has it is whole."""

RUN_ID = re.compile(r"s[0-9]+-[0-9a-f]{16}")

_TEXT = {
    *("format", "problem", "digest", "env_args", "algorithm_options", "status"),
    *("guarantee_voided_by", "message", *_TRAILING, *NAMED),
}
_NAMES = ("problem", "message")
"""The columns that may begin with a user's text."""

_NEEDS_GUARD = re.compile(r"^(?![^\W\d]|\.{0,2}/|\{|$)|(?<=;)(?=[ \"]*[-=+@'])")
_GUARD = re.compile(r"(?:^|(?<=;))'")
_NUMBER = re.compile(r"-?[\d.,][\d.,'’\s]*([eE][-+]?\d+|%)?")
_WHOLE = re.compile(r"^([0-9]+)[.,]0+$")
_DECIMAL_COMMA = re.compile(r"-?(0,|\d+,\d*[eE%])")
_EXACT = re.compile(r"(\w+)=([0-9]+)(?:/([1-9][0-9]*))?(?: |$)")

Row = dict[str, Any]


def run_id(cell_key: str, seed: int) -> str:
    """What tells a run from all others. No spreadsheet takes it for a number."""
    return f"s{seed}-{cell_key}"


def encoded(row: Mapping[str, object]) -> list[str]:
    """The row's fields. `exact` repeats, as text, the numbers that a spreadsheet could spoil."""
    exact = " ".join(
        f"{name}={_digits(value)}"
        for name in COLUMNS
        if isinstance(value := row.get(name), int | Fraction) and _is_fragile(value)
    )
    whole_row = {**row, "format": FORMAT, "exact": exact}
    return [_field(whole_row.get(name)) for name in COLUMNS]


def mended(fields: dict[str, str]) -> dict[str, str]:
    """The fields of a row that a spreadsheet may have saved, with its numbers exact again."""
    fields = {name: text if name in _NAMES else text.strip() for name, text in fields.items()}
    fields |= {n: "" for n, text in fields.items() if text == "NA" and n != "problem"}  # R's blank
    fields["function"] = _WHOLE.sub(r"\1", fields["function"])  # Any other spelling is a label.
    numbers = {n: text for n, text in fields.items() if n not in _TEXT and _NUMBER.fullmatch(text)}
    # ε and δ are below 1, so they show which mark is the decimal one.
    mark = "," if any(_DECIMAL_COMMA.match(text) for text in numbers.values()) else "."
    fields |= {name: _plain(text, mark) for name, text in numbers.items() if name != "function"}
    for name, top, bottom in _EXACT.findall(fields["exact"]):
        if name in fields:
            fields[name] = _field(Fraction(Decimal(top)) / Fraction(Decimal(bottom or 1)))
    for name in _NAMES:  # Some spreadsheets take the guards away.
        fields[name] = _field(_GUARD.sub("", fields[name]))
    return fields


def _plain(number: str, mark: str) -> str:
    """A number with a decimal point, and with neither grouping nor a sign of per cent."""
    groups = rf"-?[1-9]\d{{0,2}}([^\d{mark}eE])\d{{3}}(\1\d{{3}})*([{mark}]\d*)?"
    if grouped := re.fullmatch(groups, number):
        number = number.replace(grouped[1], "")
    number = number.replace(",", ".")
    return f"{number[:-1].strip()}e-2" if number.endswith("%") else number


def decoded(fields: Mapping[str, str]) -> Row:
    """Whole numbers as `int`, others as `float`, text without its guard, and None for blanks."""
    return {name: _value(name, fields) for name in COLUMNS if name != "exact"}


def _value(name: str, fields: Mapping[str, str]) -> object:
    text = _GUARD.sub("", fields[name])
    if name in _TEXT or not text or (name == "function" and not fields[name].isdigit()):
        return text or None
    if text.isascii() and text.isdigit():
        return int(Decimal(text))  # `int` refuses thousands of digits.
    try:
        return float(rational(text, name))
    except (InputError, OverflowError):
        warn(f"run {fields['run_id']}: {name} is {short_repr(text)}, no number, and reads as blank")
        return None


def _field(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, str):
        # Where the separator is a semicolon, what follows one is a cell of its own.
        return _NEEDS_GUARD.sub("'", printable(value))
    if isinstance(value, int | Fraction) and value.denominator == 1:
        return _digits(value)
    assert isinstance(value, float | Fraction)
    if isinstance(value, Fraction) and not 1e-300 < value < 1e300:
        return f"{Decimal(value.numerator) / value.denominator:.17g}"
    return repr(float(value))


def _digits(value: int | Fraction) -> str:
    numerator = f"{Decimal(value.numerator):f}"
    return numerator if value.denominator == 1 else f"{numerator}/{Decimal(value.denominator):f}"


def _is_fragile(value: int | Fraction) -> bool:
    """Spreadsheets save a number as they show it: its thousands grouped, or its digits cut."""
    return not -1000 < value < 1000 or 1_000_000 % value.denominator != 0
