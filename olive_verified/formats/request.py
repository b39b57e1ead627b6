"""What `load` was asked for, as each reader gets it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from olive_verified.errors import InputError
from olive_verified.functions.optimal import check_class_size
from olive_verified.numbers import NumberLike, parse_integer
from olive_verified.processes.process import MAX_HORIZON


@dataclass(frozen=True)
class Request:
    """The options of `load`, with the counts parsed."""

    horizon: int | None
    functions: int | None
    seed: int
    exact: bool
    env_args: Mapping[str, object] | None
    context: str | None
    discount: NumberLike | None
    needs_class: bool = False
    """Whether at least one function will be built, as in every command."""

    @classmethod
    def of(cls, horizon: NumberLike | None, functions: NumberLike | None, **others: Any) -> Self:
        """From the counts as a user gave them."""
        return cls(
            None if horizon is None else parse_integer(horizon, "horizon", most=MAX_HORIZON),
            None if functions is None else parse_integer(functions, "functions"),
            **others,
        )

    @property
    def needed_horizon(self) -> int:
        """The horizon, for a source that has none of its own."""
        if self.horizon is None:
            raise InputError("horizon", "the source has none", "Give one with `horizon=`.")
        return self.horizon

    def check_fit(self, horizon: int, *, has_class: bool) -> None:
        """Refuse options that contradict the source's own `horizon` or class."""
        if self.horizon not in (None, horizon):
            raise InputError("horizon", f"the source has {horizon} levels", "Leave it out.")
        if self.functions is not None and has_class:
            raise InputError("functions", "the source has its own", "Leave out `functions=`.")

    def check_size(self, values: int) -> None:
        """Refuse, before the work, a model whose one Q function has too many `values`."""
        built = self.needs_class or bool(self.functions)
        check_class_size(self.functions or 1, values, exact=self.exact and built)
