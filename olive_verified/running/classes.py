"""The function classes that names and lists of functions stand for."""

from collections.abc import Callable, Mapping
from typing import Any

from olive_verified.errors import InputError, short_repr
from olive_verified.functions.callables import Callables, CalledClass, given_one_by_one
from olive_verified.functions.chain import Chain
from olive_verified.functions.interface import FunctionClass
from olive_verified.functions.listed import TableRows
from olive_verified.functions.pairs import PairTable
from olive_verified.functions.product import Product, ProductClass
from olive_verified.functions.table import Table
from olive_verified.functions.tabular import Tabular
from olive_verified.numbers import parse_integer
from olive_verified.running.worlds import ModelWorld, World, listed_contexts
from olive_verified.schedules import Dimensions

Settings = Mapping[str, Any]
"""The values of `RunOptions`, parsed."""


def resolve_class(world: World, functions: Any, settings: Settings) -> FunctionClass:
    """The class that `function_class` is or names, made of `functions` or of the problem's own."""
    kind = settings["function_class"]
    if isinstance(kind, str):
        return CLASSES[kind](world, functions, settings)
    if functions is not None:
        raise InputError("functions", "`function_class=` is a whole class", "Give one of the two.")
    return _as_given(world, kind, settings)


def listed(world: World, functions: Any) -> Table | CalledClass:
    """Q functions that are given one by one, as values or as callables."""
    functions = functions if isinstance(functions, Table) else given_one_by_one(functions)
    return world.called(functions) if isinstance(functions, Callables) else world.table(functions)


def _is_users_class(functions: Any) -> bool:
    return hasattr(functions, "version_space") and not isinstance(functions, Table)


def _as_given(world: World, functions: Any, settings: Settings) -> FunctionClass:
    if isinstance(functions, Product):
        members = (*functions.policies, *functions.values)
        tables = isinstance(world, ModelWorld) or not all(map(callable, members))
        contexts = listed_contexts(world, "a product of tables") if tables else None
        return ProductClass(functions, contexts, world.actions, exact=world.exact)
    if not _is_users_class(functions):
        table = listed(world, functions)
        return _as_given(world, table.product, settings) if isinstance(table, PairTable) else table
    if isinstance(functions, type) or not isinstance(functions, FunctionClass):
        hint = "Give an object with a `name`, a `size` and a method `version_space`."
        raise InputError("function_class", f"{short_repr(functions)} is no function class", hint)
    if not isinstance(functions.size, Dimensions):
        parse_integer(functions.size, "the class's size")
    return functions


def _chain(world: World, functions: Any, settings: Settings) -> Chain:
    if isinstance(functions, Product) or _is_users_class(functions):
        cause = "a chain is made of listed Q functions, not of a product or of a whole class"
        raise InputError("function_class", cause, "Leave it out.")
    parts = listed(world, functions)
    rows = TableRows(parts) if isinstance(parts, Table) else parts
    return Chain(rows, world.horizon, exact=world.exact)


def _tabular(world: World, functions: Any, settings: Settings) -> Tabular:
    if functions is not None:
        raise InputError("functions", "the tabular class has them all", "Leave them out.")
    return Tabular(
        contexts=listed_contexts(world, "the tabular class"),
        actions=world.actions,
        exact=world.exact,
        time_limit=float(min(settings["time_limit"], 10**9)),
    )


CLASSES: dict[str, Callable[[World, Any, Settings], FunctionClass]] = {
    "table": _as_given,
    "chain": _chain,
    "tabular": _tabular,
}
"""How to make the class of each name."""
