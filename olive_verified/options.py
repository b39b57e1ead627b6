"""The options of a run, each declared once, as a field.

`run`'s keywords, the flags of `run` and `sweep`, a grid's keys, its schema and a sweep's columns
all follow from these fields. `--help` reads them, so nothing here may load NumPy.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from typing import Annotated, Any, NamedTuple

from olive_verified.errors import InputError, one_of, short_repr
from olive_verified.numbers import NumberLike, in_open_unit_interval, non_negative, parse_integer

Parser = Callable[[object, str], Any]
"""From a user's value and its place to the one spelling that identifies it."""


def parse_name(value: object, place: str) -> str:
    """`value`, which must be text."""
    if not isinstance(value, str) or not value.strip() or "\0" in value:
        raise InputError(place, f"{short_repr(value)} is not a name", "Give some text.")
    return str(value)


class Option(NamedTuple):
    """How an option is checked, by a parser or against its choices, and what `--help` says."""

    accepts: Parser | tuple[str, ...]
    help: str
    metavar: str | None = None
    or_object: bool = False
    """Whether Python callers may give the thing itself, in place of its name."""

    def parse(self, value: object, place: str) -> Any:
        """The one spelling of `value`."""
        if callable(self.accepts):
            return self.accepts(value, place)
        one_of(value, place, self.accepts)
        return str(value)


def declared(group: type[Any]) -> dict[str, Option]:
    """The fields of a dataclass that are annotated with an `Option`."""
    return {
        field.name: note
        for field in fields(group)
        for note in getattr(field.type, "__metadata__", ())
        if isinstance(note, Option)
    }


def parsed(group: Any) -> dict[str, Any]:
    """The declared options of `group`, checked."""
    values = {}
    for name, option in declared(type(group)).items():
        value = getattr(group, name)
        as_it_is = value is None or (option.or_object and not isinstance(value, str))
        values[name] = value if as_it_is else option.parse(value, name)
    return values


Setting = NumberLike | None
_SIZE = Option(parse_integer, "Overrides the schedule's.", "COUNT")
_THRESHOLD = Option(non_negative, "Overrides the schedule's.", "X")


@dataclass(frozen=True, kw_only=True)
class ScheduleOptions:
    """Of every algorithm that follows a `Schedule`."""

    zeta: Annotated[Setting, Option(non_negative, "Norm parameter.  [default: 2*sqrt(M)]", "Z")] = (
        None
    )
    schedule: Annotated[
        Any, Option(("paper", "tight"), "The paper's, or a cheaper certified one.", or_object=True)
    ] = "paper"
    n_est: Annotated[Setting, _SIZE] = None
    n_eval: Annotated[Setting, _SIZE] = None
    n: Annotated[Setting, _SIZE] = None
    phi: Annotated[Setting, _THRESHOLD] = None
    stop_threshold: Annotated[Setting, _THRESHOLD] = None

    def __post_init__(self) -> None:
        parsed(self)


@dataclass(frozen=True, kw_only=True)
class OliveOptions(ScheduleOptions):
    """Of those that are told the rank."""

    rank: Annotated[
        Setting, Option(parse_integer, "Bellman rank.  [default: the problem's]", "M")
    ] = None


@dataclass(frozen=True, kw_only=True)
class OliverOptions(OliveOptions):
    """Algorithm 3's."""

    theta: Annotated[Setting, Option(non_negative, "oliver: the error allowed.", "X")] = 0
    eta: Annotated[Setting, Option(non_negative, "oliver: the rank's error.", "X")] = 0


@dataclass(frozen=True, kw_only=True)
class EliminationOptions(OliveOptions):
    """Optimistic Elimination's."""

    version_space: Annotated[
        str | None,
        Option(
            ("per-batch", "sum-of-squares"),
            "elimination: who survives.  [default: sum-of-squares; linear class: per-batch]",
        ),
    ] = None


@dataclass(frozen=True, kw_only=True)
class SequentialOptions:
    """The sequential algorithm's."""

    max_episodes: Annotated[
        Setting, Option(parse_integer, "sequential: stop with the best policy so far.", "COUNT")
    ] = None

    def __post_init__(self) -> None:
        parsed(self)


class BuiltIn(NamedTuple):
    """An algorithm's class, as `module:Class` in `algorithms`, and the options that it inherits."""

    place: str
    options: type[Any]


ALGORITHMS = {
    "olive": BuiltIn("olive:Olive", OliveOptions),
    "oliver": BuiltIn("olive:Oliver", OliverOptions),
    "guess-m": BuiltIn("guess_m:GuessM", ScheduleOptions),
    "elimination": BuiltIn("elimination:OptimisticElimination", EliminationOptions),
    "sequential": BuiltIn("sequential:Sequential", SequentialOptions),
}


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    """Of every run, whatever the algorithm."""

    algorithm: Annotated[
        Any,
        Option(
            tuple(ALGORITHMS),
            "Algorithm 1, 3 or 2 of the paper, that of the slides, or ours for real episodes.",
            or_object=True,
        ),
    ] = "olive"
    function_class: Annotated[
        Any,
        Option(
            ("table", "chain", "tabular", "linear"),
            "The functions as listed, each level from any of them, all that there are, or all "
            "that are linear in the problem's features.",
            or_object=True,
        ),
    ] = "table"
    sparsity: Annotated[
        Setting, Option(parse_integer, "linear: use at most so many features.", "COUNT")
    ] = None
    sampler: Annotated[
        str | None,
        Option(
            ("counts", "episodes", "expectations"),
            "Where data comes from.  [default: counts; with --exact, expectations]",
        ),
    ] = None
    epsilon: Annotated[NumberLike, Option(in_open_unit_interval, "Accuracy, in (0, 1).", "E")] = 0.1
    delta: Annotated[NumberLike, Option(in_open_unit_interval, "Failure probability.", "D")] = 0.05
    max_rounds: Annotated[
        Setting, Option(parse_integer, "[default: the round bound plus 1]", "COUNT")
    ] = None
    time_limit: Annotated[
        NumberLike, Option(non_negative, "tabular, linear: the solver's seconds in one run.", "S")
    ] = 300
    max_hours: Annotated[
        NumberLike, Option(non_negative, "Refuse or stop a run that would take longer.", "X")
    ] = 24


_GROUPS: list[type[Any]] = [RunOptions, *(algorithm.options for algorithm in ALGORITHMS.values())]

RUN_OPTIONS: Mapping[str, Option] = {
    name: option for group in _GROUPS for name, option in declared(group).items()
}
"""All of them, by keyword."""

DEFAULTS = {field.name: field.default for group in _GROUPS for field in fields(group)}


def key_of(keyword: str) -> str:
    """A keyword's name as a flag, a grid's key and a column. Python reserves `class`."""
    return "class" if keyword == "function_class" else keyword
