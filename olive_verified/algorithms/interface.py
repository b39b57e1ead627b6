"""What `run` asks of an algorithm, and what it tells one."""

import pkgutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from fractions import Fraction
from typing import Any, Protocol, runtime_checkable

import numpy as np

from olive_verified.algorithms.record import Outcome, Record
from olive_verified.bellman.factorization import ErrorType
from olive_verified.errors import InputError, one_of, short_repr
from olive_verified.functions.interface import FunctionClass
from olive_verified.options import ALGORITHMS
from olive_verified.sampling.batch import Source


@dataclass(frozen=True, kw_only=True)
class Task:
    """All that an algorithm knows before its first episode. It never sees a model."""

    horizon: int
    actions: int
    contexts: Sequence[int] | None
    """How many contexts each level has, if they can be listed."""
    epsilon: Fraction
    delta: Fraction
    max_rounds: int | None
    exact: bool
    """Whether the arithmetic is rational."""
    expectations: bool
    """Whether batches hold population values, which need no tolerance."""
    rng: np.random.Generator
    """For the algorithm's own draws. It is independent of the episodes."""
    function_class: FunctionClass | None
    most_rank: int | None
    """A crude upper bound on the V-type rank, if there is a model."""
    rank: Callable[[], int]
    """Computes the class's rank from the model, for the algorithm's type of error."""

    @property
    def functions(self) -> FunctionClass:
        """F, for an algorithm that has an `error_type`."""
        if self.function_class is None:
            raise InputError("error_type", "it is None, so there is no class", 'Make it "v".')
        return self.function_class


@runtime_checkable
class Algorithm(Protocol):
    """If it is a dataclass, its fields are its options: keywords of `run`, and keys of a grid."""

    @property
    def name(self) -> str:
        """What results call it."""

    @property
    def error_type(self) -> ErrorType | None:
        """The Bellman errors that its best function must not have. None if it takes no class."""

    def learn(self, task: Task, source: Source, record: Record) -> Outcome:
        """Collect from `source`, add each round to `record`, and end with `record.outcome`."""


def resolve_algorithm(given: Any) -> Algorithm:
    """The algorithm that a name or a class stands for, or `given` itself."""
    if isinstance(given, str):
        one_of(given, "algorithm", list(ALGORITHMS))
        given = pkgutil.resolve_name(f"{__package__}.{ALGORITHMS[given].place}")
    algorithm = given() if isinstance(given, type) else given
    if not isinstance(algorithm, Algorithm) or algorithm.error_type not in ("v", "q", None):
        raise InputError(
            "algorithm",
            f"{short_repr(given)} is no algorithm",
            f"Use one of {', '.join(ALGORITHMS)}, or an object with a `name`, a method `learn` "
            'and the `error_type` "v", "q" or None.',
        )
    return algorithm


def options_of(algorithm: Algorithm) -> dict[str, Any]:
    """Its options, with their values."""
    own: Any = algorithm
    names = [field.name for field in fields(own)] if is_dataclass(own) else []
    return {name: getattr(own, name) for name in names if name not in ("name", "error_type")}


def with_options(algorithm: Algorithm, options: Mapping[str, Any]) -> Algorithm:
    """`algorithm` with other values for some options. Another algorithm's option is refused."""
    own = options_of(algorithm)
    for name in options:
        if name not in own:
            takers = [key for key in ALGORITHMS if hasattr(ALGORITHMS[key].options, name)]
            hint = f'Leave it out, or use `algorithm="{takers[0]}"`.' if takers else ""
            raise InputError(
                name,
                f"{algorithm.name} has no use for it",
                hint or f"Its own options are: {', '.join(own) or 'none'}.",
            )
    return replace(algorithm, **options) if is_dataclass(algorithm) and options else algorithm
