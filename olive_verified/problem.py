"""A problem: a process that meets Assumption 1, with a class of functions."""

import copy
from collections.abc import Callable
from functools import cached_property
from typing import Any

from olive_verified.arrays import scalar
from olive_verified.errors import InputError
from olive_verified.functions.callables import Callables, given_one_by_one, tabulated
from olive_verified.functions.features import checked_features
from olive_verified.functions.optimal import check_class_size, optimal_value, reweighted_class
from olive_verified.functions.pairs import PairTable
from olive_verified.functions.product import Product
from olive_verified.functions.table import Table
from olive_verified.numbers import Number, NumberLike
from olive_verified.processes.process import Process
from olive_verified.processes.rewards import bounded, check_rewards, is_bounded
from olive_verified.processes.squeeze import Squeeze
from olive_verified.processes.units import MappedValue, Units


class Problem:
    """What OLIVE is run on.

    `functions` is a `Table`, a `Product`, a list of callables, or values indexed
    [function][level][context][action]. `features`, for the linear class, are one array
    [context, action, feature] or one for each level. The process decides the arithmetic:
    floating point, or exact rationals.
    """

    def __init__(
        self,
        process: Process,
        functions: Any = None,
        *,
        features: Any = None,
        units: Units | None = None,
    ) -> None:
        check_rewards(process)
        self.process = process
        self.units = (units or Units()).converted(exact=process.exact)
        """How to read a value in the units of the source."""
        self.source: Process | None = None
        """The process with its rewards in those units, if they were mapped from it."""
        self.functions = None if functions is None else _as_table(functions, process)
        self.features = (
            None
            if features is None
            else checked_features(features, *_shape(process), exact=process.exact)
        )
        """φ, indexed [level][context, action, feature]."""

    @classmethod
    def rescaled(
        cls, process: Process, functions: Any = None, *, features: Any = None
    ) -> "Problem":
        """The problem in which rewards that break Assumption 1 are mapped affinely into it."""
        check_class_size(1, sum(len(x.contexts) * x.actions for x in process.levels), exact=False)
        if is_bounded(process):
            problem = cls(process, functions, features=features)
        else:
            problem = cls._mapped(process, functions, features)
        problem._squeeze.warn_of_floats()
        return problem

    @classmethod
    def _mapped(cls, source: Process, functions: Any, features: Any) -> "Problem":
        process, units = bounded(source)
        problem = cls(process, functions, features=features, units=units)
        problem.source = source
        return problem

    def __repr__(self) -> str:
        return f"Problem({self.process!r}, {self.functions!r})"

    @property
    def exact(self) -> bool:
        """Whether the numbers are rationals."""
        return self.process.exact

    @property
    def table(self) -> Table:
        """The functions, for work that cannot do without them."""
        if self.functions is None:
            raise InputError(
                "functions",
                "the problem has none",
                "Generate a class, by loading it with `functions=`.",
            )
        return self.functions

    @cached_property
    def optimal_value(self) -> Number | None:
        """V*: the best value of any policy, even one that recalls past contexts and actions.

        It is None unless the contexts are known to be Markovian, as states and histories are.
        """
        return self._valued(optimal_value)

    def policy_value(self, policy: Any) -> Number:
        """V^π of one policy, as a number that `units.original` reads rightly at any scale."""
        actions = self.process.tabulated(policy)
        value = self._valued(lambda process: scalar(process.policy_value(actions)))
        assert value is not None
        return value

    def _valued(self, value_of: Callable[[Process], Number | None]) -> Number | None:
        value = value_of(self.process)
        if value is None or self.source is None or self.exact:
            return value
        return MappedValue.of(value, value_of(self.source) or 0)

    @cached_property
    def _squeeze(self) -> Squeeze:
        return Squeeze(self.process, self.units, self.source)

    @property
    def is_squeezed(self) -> bool:
        """Whether the mapping left real differences too small for floating point."""
        return self._squeeze.too_tight_for_floats is not None

    def warn_if_below(self, epsilon: Number) -> None:
        """Say so if ε is too coarse to tell policies apart."""
        self._squeeze.warn_if_below(epsilon)

    def converted(self, *, exact: bool) -> "Problem":
        """The same problem in the given arithmetic."""
        if exact == self.exact:
            return self
        if self.source is None:
            process = self.process.converted(exact=exact)
            problem = Problem(process, self.functions, features=self.features, units=self.units)
        else:  # The mapped rewards may have lost differences that the source's still hold.
            source = self.source.converted(exact=exact)
            problem = Problem._mapped(source, self.functions, self.features)
            problem._squeeze.warn_of_floats()
        return problem

    def with_functions(self, count: NumberLike, *, seed: int = 0) -> "Problem":
        """The same process, with Q* and the optimal Q functions of `count - 1` wrong models."""
        source = self.source if self.is_squeezed else None
        return self.with_class(reweighted_class(self.process, count, seed, source))

    def with_class(self, functions: Any) -> "Problem":
        """The same process and units, with other functions."""
        problem = copy.copy(self)
        problem.functions = _as_table(functions, self.process)
        return problem


def check_problem(given: object) -> None:
    """Refuse what users pass by mistake in place of a `Problem`, and say how to get one."""
    if isinstance(given, Problem):
        return
    if isinstance(given, Process):
        hint = "Give Problem(process, functions)."
    elif isinstance(getattr(given, "problem", None), Problem):
        hint = "Give its `problem`."
    else:
        hint = "Make one from a finite model, with `load` or `Problem`."
    raise InputError("problem", f"it is of type {type(given).__name__}, not a Problem", hint)


def _shape(process: Process) -> tuple[list[int], int]:
    return [len(level.contexts) for level in process.levels], len(process.actions)


def _as_table(functions: Any, process: Process) -> Table:
    shape, exact = _shape(process), process.exact
    if isinstance(functions, Product | PairTable):
        product = functions if isinstance(functions, Product) else functions.product
        return PairTable(product, *shape, exact=exact)
    if isinstance(functions := given_one_by_one(functions, exact=exact), Callables):
        return tabulated(functions, *shape, exact=exact)
    return _fitted(functions, process).converted(exact=exact)


def _fitted(table: Table, process: Process) -> Table:
    if len(table.q) != process.horizon:
        raise InputError(
            "functions", f"they have {len(table.q)} levels", f"The process has {process.horizon}."
        )
    for h, (q, level) in enumerate(zip(table.q, process.levels, strict=True)):
        if q.shape != (len(table), len(level.contexts), level.actions):
            raise InputError(
                f"functions, level {h}",
                f"their values have the shape {q.shape[1:]}",
                f"The level has {len(level.contexts)} contexts and {level.actions} actions.",
            )
    return table
