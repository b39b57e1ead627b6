"""The horizon of a source that has none of its own."""

from olive_verified.errors import InputError
from olive_verified.numbers import NumberLike, parse_integer
from olive_verified.processes.process import MAX_HORIZON


def needed_horizon(given: NumberLike | None) -> int:
    """The user's horizon, which must have been given."""
    if given is None:
        raise InputError("horizon", "the source has none", "Give one with --horizon.")
    return parse_integer(given, "horizon", most=MAX_HORIZON)
