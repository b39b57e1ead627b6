"""The function classes that names and lists of functions stand for."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from olive_verified.errors import InputError, short_repr, warn
from olive_verified.functions.chain import Chain
from olive_verified.functions.features import spans
from olive_verified.functions.interface import FunctionClass
from olive_verified.functions.linear import Linear
from olive_verified.functions.listed import TableRows
from olive_verified.functions.pairs import PairTable
from olive_verified.functions.product import Product, ProductClass
from olive_verified.functions.table import Table
from olive_verified.functions.tabular import Tabular
from olive_verified.numbers import parse_integer
from olive_verified.running.worlds import ModelWorld, World, listed_contexts
from olive_verified.schedules import Dimensions

Settings = Mapping[str, Any]
"""The values of `RunOptions`, parsed, and the run's `features`."""


def resolve_class(world: World, functions: Any, settings: Settings) -> FunctionClass:
    """The class that `function_class` is or names, made of `functions` or of the problem's own."""
    kind = settings["function_class"]
    if isinstance(kind, str):
        return CLASSES[kind](world, functions, settings)
    if functions is not None:
        raise InputError("functions", "`function_class=` is a whole class", "Give one of the two.")
    if not (_is_users_class(kind) or isinstance(kind, Table | Product | Iterable)):
        raise _no_class(kind)
    return _as_given(world, kind, settings)


def _no_class(given: object) -> InputError:
    hint = "Give an object with a `name`, a `size` and a method `version_space`."
    return InputError("function_class", f"{short_repr(given)} is no function class", hint)


def _is_users_class(functions: Any) -> bool:
    return hasattr(functions, "version_space") and not isinstance(functions, Table)


def _as_given(world: World, functions: Any, settings: Settings) -> FunctionClass:
    if isinstance(functions, Product):
        members = (*functions.policies, *functions.values)
        tables = isinstance(world, ModelWorld) or not all(map(callable, members))
        contexts = listed_contexts(world, "a product of tables") if tables else None
        return ProductClass(functions, contexts, world.actions, exact=world.exact)
    if not _is_users_class(functions):
        table = world.listed(functions)
        return _as_given(world, table.product, settings) if isinstance(table, PairTable) else table
    if isinstance(functions, type) or not isinstance(functions, FunctionClass):
        raise _no_class(functions)
    if not isinstance(functions.size, Dimensions):
        parse_integer(functions.size, "the class's size")
    return functions


def _chain(world: World, functions: Any, settings: Settings) -> Chain:
    if isinstance(functions, Product) or _is_users_class(functions):
        cause = "a chain is made of listed Q functions, not of a product or of a whole class"
        raise InputError("function_class", cause, "Leave it out.")
    parts = world.listed(functions)
    rows = TableRows(parts) if isinstance(parts, Table) else parts
    return Chain(rows, world.horizon, exact=world.exact)


def _continuum(name: str, world: World, functions: Any, settings: Settings) -> dict[str, Any]:
    """The fields of a `Continuum`."""
    if functions is not None:
        raise InputError("functions", f"the {name} class has them all", "Leave them out.")
    return {
        "contexts": listed_contexts(world, f"the {name} class"),
        "actions": world.actions,
        "exact": world.exact,
        "time_limit": float(min(settings["time_limit"], 10**9)),
    }


def _tabular(world: World, functions: Any, settings: Settings) -> Tabular:
    return Tabular(**_continuum("tabular", world, functions, settings))


def _linear(world: World, functions: Any, settings: Settings) -> Linear:
    fields = _continuum("linear", world, functions, settings)
    if (features := world.features(settings["features"])) is None:
        hint = "Add the array features[S,K,d] to an .npz, or give them to `run` in Python."
        raise InputError("the linear class", "the problem has no features", hint)
    linear = Linear(features=features, sparsity=settings["sparsity"], **fields)
    if world.units.offset and not spans(features, [np.ones(one.shape[:2]) for one in features]):
        warn(
            "the rewards were shifted into Assumption 1, which adds a constant to Q*, and the "
            "features span no constant. Add a feature that is always 1"
        )
    return linear


CLASSES: dict[str, Callable[[World, Any, Settings], FunctionClass]] = {
    "table": _as_given,
    "chain": _chain,
    "tabular": _tabular,
    "linear": _linear,
}
"""How to make the class of each name."""
