"""Reading the problem file, format `olive.problem/1`."""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np

from olive_verified.arrays import NEGLIGIBLE, Array, slack, zeros
from olive_verified.errors import short_repr, suggestion, warn
from olive_verified.formats.document import Node, Numbers, check_format, distinct_names
from olive_verified.functions.table import Table
from olive_verified.numbers import Number, approximately
from olive_verified.problem import Problem
from olive_verified.processes.level import Level, Outcomes, Views
from olive_verified.processes.process import MAX_HORIZON, Process
from olive_verified.processes.units import Units

FORMAT = "olive.problem/1"
FORBIDDEN = "forbidden"
"""In place of an action's outcomes."""


def read_problem(document: object, *, exact: bool) -> Problem:
    """The problem that a parsed file, or the same as Python data, describes."""
    root = Node(document)
    check_format(root, FORMAT)
    keys = root.keyed(
        "key",
        ("format", "actions", "start", "levels"),
        ("functions", "features", "reward_scale", "reward_offset"),
    )
    numbers = Numbers(exact=exact)
    process = _process(keys, numbers)
    functions = keys["functions"].items() if "functions" in keys else []
    table = _table(functions, process, numbers) if functions else None
    features = _features(keys["features"], process, numbers) if "features" in keys else None
    return Problem(process, table, features=features, units=_units(keys, numbers))


def natural_order(name: str) -> tuple[list[tuple[int, str]], str]:
    """Sorts names with s2 before s10. Numbering by name makes the order of keys irrelevant."""
    parts = re.split(r"([0-9]+)", name)
    digits = [part.lstrip("0") for part in parts]
    return [(len(digits[i]), digits[i]) if i % 2 else (0, p) for i, p in enumerate(parts)], name


def _numbering(names: Sequence[str] | set[str] | dict[str, Node]) -> dict[str, int]:
    return {name: index for index, name in enumerate(sorted(names, key=natural_order))}


def _process(keys: dict[str, Node], numbers: Numbers) -> Process:
    actions = dict.fromkeys(distinct_names(keys["actions"].items(), "action"))
    if not actions:
        raise keys["actions"].error("there are none", "List at least one action.")
    nodes = keys["levels"].items()
    if not 1 <= len(nodes) <= MAX_HORIZON:
        raise keys["levels"].error(
            f"there are {len(nodes):,}", f"Give 1 to {MAX_HORIZON:,} levels."
        )
    levels = [node.members() for node in nodes]
    for node, level in zip(nodes, levels, strict=True):
        if not level:
            raise node.error("the level has no states", "Add one, or remove the level.")
    states = [_numbering(level) for level in levels]

    start = zeros(len(states[0]), exact=numbers.exact)
    for name, node in keys["start"].keyed("state", (), states[0]).items():
        start[states[0][name]] = numbers.read(node)
    readers = (_LevelReader(actions, following, numbers) for following in [*states[1:], None])
    built = tuple(
        reader.read({name: level[name] for name in order})
        for reader, level, order in zip(readers, levels, states, strict=True)
    )
    return Process(tuple(actions), start, built)


class _LevelReader:
    """Collects one level's views and outcomes. `following` numbers the next level's states."""

    def __init__(
        self, actions: dict[str, None], following: dict[str, int] | None, numbers: Numbers
    ) -> None:
        self._actions = actions
        self._following = following
        self._numbers = numbers
        self._views: list[tuple[int, str, Number, int]] = []
        self._outcomes: list[tuple[int, int, Number, Number, int]] = []
        self._emissions: list[Node] = []
        self._rows: list[list[Node]] = []
        self._contexts: set[str] = set()

    def read(self, states: dict[str, Node]) -> Level:
        for index, (name, node) in enumerate(states.items()):
            self._state(index, name, node)
        contexts = _numbering(self._contexts)
        views = [(state, contexts[name], p, row) for state, name, p, row in self._views]
        number = self._numbers.dtype
        return Level.build(
            states=list(states),
            contexts=list(contexts),
            actions=len(self._actions),
            next_states=len(self._following) if self._following else 1,
            views=Views(*_columns(views, int, int, number, int)),
            outcomes=Outcomes(*_columns(self._outcomes, int, int, number, number, int)),
            forbidden=np.array([[_is_forbidden(law) for law in row] for row in self._rows]),
            emission_place=lambda state: self._emissions[state].place,
            outcome_place=lambda row, action: self._rows[row][action].place,
        )

    def _state(self, index: int, name: str, node: Node) -> None:
        keys = node.keyed("key", (), ("emit", "step", "step_by_context"))
        if ("step" in keys) == ("step_by_context" in keys):
            raise node.error("it needs either 'step' or 'step_by_context'", "Give exactly one.")
        emission = keys.get("emit", Node({name: 1}, node, "emit"))
        self._emissions.append(emission)
        members = emission.members()
        emitted = {x: self._numbers.read(members[x]) for x in _numbering(members)}
        self._contexts.update(emitted)
        shown_contexts = {context: p for context, p in emitted.items() if p}
        if not shown_contexts:
            raise emission.error("the probabilities sum to 0", "Make them sum to 1.")

        if "step" in keys:
            rows = dict.fromkeys(emitted, self._row(keys["step"]))
        else:
            steps = keys["step_by_context"].keyed("context", shown_contexts, emitted)
            rows = {context: self._row(steps[context]) for context in emitted if context in steps}
        self._views += [(index, context, p, rows[context]) for context, p in shown_contexts.items()]

    def _row(self, step: Node) -> int:
        row = len(self._rows)
        laws = step.keyed("action", self._actions)
        self._rows.append([laws[name] for name in self._actions])
        for action, law in enumerate(self._rows[row]):
            if _is_forbidden(law):
                continue
            if not (outcomes := law.items()):
                raise law.error("there are no outcomes", 'Add one, such as {"p": 1}.')
            self._outcomes += [(row, action, *self._outcome(node)) for node in outcomes]
        if all(map(_is_forbidden, self._rows[row])):
            raise step.error("every action is forbidden", "Allow one.")
        return row

    def _outcome(self, node: Node) -> tuple[Number, Number, int]:
        keys = node.keyed("key", ("p", "next") if self._following else ("p",), ("r", "next"))
        p = self._numbers.read(keys["p"])
        reward = self._numbers.read(keys["r"]) if "r" in keys else 0 * p
        if self._following is None:
            if "next" in keys and keys["next"].value is not None:
                raise keys["next"].error("nothing follows the last level", "Remove 'next'.")
            return p, reward, 0
        name = keys["next"].name()
        if name not in self._following:
            raise keys["next"].error(
                f"unknown state {short_repr(name)} of the next level",
                suggestion(name, self._following),
            )
        return p, reward, self._following[name]


def _is_forbidden(law: Node) -> bool:
    return isinstance(law.value, str) and law.value == FORBIDDEN


def _columns(rows: Sequence[tuple[object, ...]], *dtypes: type | np.dtype) -> list[Array]:
    columns = zip(*rows, strict=True)
    return [np.array(column, dtype=dtype) for column, dtype in zip(columns, dtypes, strict=True)]


def _function_names(nodes: Sequence[Node | None]) -> list[str]:
    """A function without a name is called by its index, primed if another has taken that."""
    taken = set(distinct_names([node for node in nodes if node is not None], "function"))
    names = []
    for index, node in enumerate(nodes):
        name = f"f{index}" if node is None else node.name()
        while node is None and name in taken:
            name += "'"
        names.append(name)
    return names


def _table(functions: list[Node], process: Process, numbers: Numbers) -> Table:
    keyed = [node.keyed("key", ("q",), ("name",)) for node in functions]
    names = _function_names([keys.get("name") for keys in keyed])
    by_function = [keys["q"].items() for keys in keyed]
    for keys, levels in zip(keyed, by_function, strict=True):
        if len(levels) != process.horizon:
            raise keys["q"].error(
                f"it has {len(levels)} levels", f"Give one for each of the {process.horizon}."
            )
    by_level = zip(process.levels, zip(*by_function, strict=True), strict=True)
    return Table([_values(nodes, level, numbers) for level, nodes in by_level], names)


def _values(nodes: Sequence[Node], level: Level, numbers: Numbers) -> Array:
    """One level's values, indexed [function, context, action]."""
    contexts = dict.fromkeys(level.contexts)
    # A context of probability 0 needs no values.
    needed = dict.fromkeys(level.contexts[index] for index in np.unique(level.context))
    absent = zeros(level.actions, exact=numbers.exact)
    tolerance = slack(absent)
    values: list[Number] = []
    for node in nodes:
        rows = node.keyed("context", needed, contexts)
        for context in contexts:
            if context not in rows:
                values.extend(absent)
                continue
            items = rows[context].items()
            if len(items) != level.actions:
                raise rows[context].error(
                    f"it has {len(items)} values", f"Give one for each of {level.actions} actions."
                )
            for item in items:
                values.append(value := numbers.read(item))
                if not -tolerance <= value <= 1 + tolerance:
                    raise item.error(
                        f"the value {approximately(value)} is outside [0, 1]",
                        "Scale the function like the rewards.",
                    )
    return np.array(values, dtype=numbers.dtype).reshape(len(nodes), len(contexts), level.actions)


def _features(node: Node, process: Process, numbers: Numbers) -> list[Array]:
    """One object that serves every level, or a list with one for each."""
    shared = type(node.value) not in (list, tuple)
    nodes = [node] * process.horizon if shared else node.items()
    if len(nodes) != process.horizon:
        hint = f"Give one for each of the {process.horizon}."
        raise node.error(f"it has {len(nodes)} levels", hint)
    first: list[int] = []

    def vector(given: Node) -> list[Number]:
        first.append(len(items := given.items()))
        if len(items) != first[0]:
            raise given.error(f"it has {len(items)} features", f"The first has {first[0]}.")
        return [numbers.read(item) for item in items]

    @cache
    def read(index: int, contexts: tuple[str, ...]) -> Array:
        rows = nodes[index].keyed("context", contexts)
        for row in rows.values():
            if len(row.items()) != len(process.actions):
                hint = f"Give one for each of {len(process.actions)} actions."
                raise row.error(f"it has {len(row.items())} lists of features", hint)
        return np.array([[*map(vector, rows[x].items())] for x in contexts], dtype=numbers.dtype)

    return [read(0 if shared else h, tuple(x.contexts)) for h, x in enumerate(process.levels)]


def _units(keys: dict[str, Node], numbers: Numbers) -> Units:
    scale = numbers.read(keys["reward_scale"]) if "reward_scale" in keys else 1
    if scale <= 0:
        raise keys["reward_scale"].error("it is not positive", "Give a positive number.")
    if "reward_offset" not in keys:
        return Units(scale)
    units = Units(scale, numbers.read(keys["reward_offset"]))
    offset = keys["reward_offset"].value
    saved_as_floats = type(offset) is not str and re.search("[.eE]", str(offset))
    if numbers.exact and saved_as_floats and units.rounding > NEGLIGIBLE:
        warn(
            "the file was saved in floating point, so values in the source's units may be off by "
            f"{units.rounding:.1g}. Convert its source again, in exact arithmetic"
        )
    return units
