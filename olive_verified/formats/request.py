"""What `load` was asked for, as each reader gets it."""

from collections.abc import Mapping
from dataclasses import dataclass

from olive_verified.errors import InputError
from olive_verified.functions.optimal import check_class_size
from olive_verified.numbers import NumberLike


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

    @property
    def needed_horizon(self) -> int:
        """The horizon, for a source that has none of its own."""
        if self.horizon is None:
            raise InputError("horizon", "the source has none", "Give one with `horizon=`.")
        return self.horizon

    def check_size(self, values: int) -> None:
        """Refuse, before the work, a model whose one Q function has too many `values`."""
        check_class_size(self.functions or 1, values, exact=self.exact and bool(self.functions))
