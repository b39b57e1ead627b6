"""Reading what an adapter says. Any spelling of a number is fine, and unknown keys are ignored."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from olive_verified.conformance.rules import Broken, Violation
from olive_verified.errors import short_repr

PROTOCOL = 1
OPERATIONS = ("params", "olive", "oliver", "script")

Message = dict[str, Any]

FROM_ZERO = "functions, levels, contexts and actions are numbered from 0; do yours start at 1?"


@dataclass(frozen=True)
class Collect:
    """A request for a batch."""

    episodes: int
    function: int | None
    uniform_level: int | None

    def __str__(self) -> str:
        policy = "with any actions" if self.function is None else f"of function {self.function}"
        uniform = "" if self.uniform_level is None else f", uniform at level {self.uniform_level}"
        return f"{self.episodes} episode{'s' * (self.episodes > 1)} {policy}{uniform}"


@dataclass(frozen=True)
class Return:
    """The end of a run."""

    function: int | None


def quoted(value: object, width: int = 160) -> str:
    """Part of a message as JSON, cut short."""
    try:
        text = json.dumps(value, default=str)
    except (TypeError, ValueError, RecursionError):
        return short_repr(type(value).__name__)
    return text if len(text) <= width else f"{text[: width - 3]}..."


def malformed(found: str, permitted: str, hint: str = "") -> Broken:
    """A breach of the protocol, to be raised."""
    return Broken(Violation("protocol", found, permitted, hint))


def finite(value: object) -> float | None:
    """`value` as a float, or None if it is not a finite number."""
    if isinstance(value, bool) or not isinstance(value, Real):
        return None
    try:
        return float(value) if math.isfinite(value) else None
    except OverflowError:
        return None


def integer(value: object) -> int | None:
    """`value` as an integer, or None if it is not one. 1000.0 and 1e3 are."""
    if type(value) is int:
        return value
    if isinstance(value, Integral) and not isinstance(value, bool):
        return int(value)
    number = finite(value)
    return int(number) if number is not None and number.is_integer() else None


def read_request(message: object, *, functions: int, horizon: int) -> Collect | Return:
    """A message of a run. A key that is left out counts as null."""
    if not isinstance(message, Mapping) or message.get("op") not in ("collect", "return"):
        raise malformed(
            f"the message {quoted(message)}", 'an object whose "op" is "collect" or "return"'
        )
    function = _index(message, "function", functions)
    if message["op"] == "return":
        return Return(function)
    episodes = integer(message.get("episodes"))
    if episodes is None or episodes < 1:
        raise malformed(
            f'"episodes" is {quoted(message.get("episodes"))}',
            "a whole number of at least 1",
            "" if episodes is None else "counts go up to 2^53, so they overflow 32-bit integers",
        )
    return Collect(episodes, function, _index(message, "uniform_level", horizon))


def _index(message: Mapping[str, object], key: str, size: int) -> int | None:
    value = message.get(key)
    if value is None:
        return None
    index = integer(value)
    if index is None or not 0 <= index < size:
        raise malformed(
            f'"{key}" is {quoted(value)}',
            f"null, or a whole number from 0 to {size - 1}",
            FROM_ZERO if index == size else "",
        )
    return index
