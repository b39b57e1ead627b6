"""What a grid can vary, and how each value is checked."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any, get_args

from olive_verified.algorithms.classes import ClassName
from olive_verified.algorithms.elimination import Rule
from olive_verified.algorithms.methods import Algorithm
from olive_verified.algorithms.runner import Sampler
from olive_verified.errors import InputError, one_of, short_repr
from olive_verified.numbers import in_open_unit_interval, non_negative, parse_integer

Reader = Callable[[object, str], Any]
"""From a user's value and its place to the one spelling that identifies it."""

MAX_SEED = 2**64 - 1

seed_of: Reader = partial(parse_integer, least=0, most=MAX_SEED)


def text_of(value: object, place: str) -> str:
    """`value`, which must be text."""
    if not isinstance(value, str) or not value.strip() or "\0" in value:
        raise InputError(place, f"{short_repr(value)} is not a name", "Give some text.")
    return str(value)


def _choice(*choices: str) -> Reader:
    def read(value: object, place: str) -> str:
        one_of(value, place, choices)
        return str(value)

    return read


PROBLEM_OPTIONS: dict[str, Reader] = {
    "horizon": parse_integer,
    "functions": parse_integer,
    "context": text_of,
    "discount": non_negative,
    "problem_seed": seed_of,
}
"""Keywords of `load`, where `problem_seed` is `seed`."""

RUN_OPTIONS: dict[str, Reader] = {
    "algorithm": _choice(*get_args(Algorithm)),
    "class": _choice(*get_args(ClassName)),
    "schedule": _choice("paper", "tight"),
    "sampler": _choice(*get_args(Sampler)),
    "epsilon": in_open_unit_interval,
    "delta": in_open_unit_interval,
    "rank": parse_integer,
    "zeta": non_negative,
    "theta": non_negative,
    "eta": non_negative,
    "version_space": _choice(*get_args(Rule)),
    "n_est": parse_integer,
    "n_eval": parse_integer,
    "n": parse_integer,
    "phi": non_negative,
    "stop_threshold": non_negative,
    "max_rounds": parse_integer,
    "time_limit": non_negative,
    "max_hours": non_negative,
}
"""Keywords of `run`, where `class` is `function_class`."""

OPTIONS = PROBLEM_OPTIONS | RUN_OPTIONS

DEFAULTS = {
    "problem_seed": 0,
    "algorithm": "olive",
    "class": "table",
    "schedule": "paper",
    "sampler": "counts",
    "epsilon": Fraction(1, 10),
    "delta": Fraction(1, 20),
}
"""Part of the format: a run is the same whether it spells these out or not."""

USERS = {
    "theta": {"oliver"},
    "eta": {"oliver"},
    "version_space": {"elimination"},
    "rank": {"olive", "oliver", "elimination"},
}
"""The options that only some algorithms take."""
