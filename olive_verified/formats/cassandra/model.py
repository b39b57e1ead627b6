"""The meaning of a file's T, O and R, as a list of all that can happen in one step."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from olive_verified.arrays import Array, Indices
from olive_verified.errors import InputError, short_repr, warn
from olive_verified.formats.cassandra import header as declarations
from olive_verified.formats.cassandra.header import Names
from olive_verified.formats.cassandra.statements import TABLES, Statement, Word, signed, statements
from olive_verified.formats.cassandra.table import MAX_ENTRIES, Cell, WildcardTable
from olive_verified.formats.document import Numbers
from olive_verified.formats.request import Request
from olive_verified.numbers import Number
from olive_verified.processes.laws import Laws, checked_laws
from olive_verified.processes.level import Outcomes
from olive_verified.processes.memory import check_action_sequences
from olive_verified.processes.rewards import check_discounting

_QUICKLY_READ = 10**6
"""A text no longer than this is read first, so that a refusal can name a horizon that fits."""

_FIELD_AND_VALUE = re.compile(
    r"(\*|[0-9]+(?![.0-9])|\w[-\w]*(?=\+))([-+.0-9].*|uniform|identity|reset)"
)
_INFINITY = re.compile(r"[-+]?inf(inity)?", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class CassandraModel:
    """A stationary POMDP, or an MDP if `observations` is None."""

    states: tuple[str, ...]
    actions: tuple[str, ...]
    observations: tuple[str, ...] | None
    discount: Number
    start: Array
    steps: Outcomes
    """Its rows are the states. Costs are already negated."""
    observation: Indices
    """What is seen after each of `steps`."""


def read_model(text: str, request: Request, context: str | None) -> CassandraModel:
    """The model that a file's text describes. Its limits depend on the kind of `context`."""
    header: dict[str, Statement] = {}
    entries: list[Statement] = []
    for statement in statements(text):
        if statement.keyword.text not in TABLES:
            _declare(header, statement)
            continue
        if not entries:
            _check_before_entries(header, text, request, context)
        entries.append(statement)
    shows_states = context == "state" or "observations" not in header
    _check_size(header, request, shows_states)
    reader = _Reader(header, Numbers(exact=request.exact))
    reader.check_named_entries(entries)
    for statement in entries:
        reader.enter(statement)
    if shows_states:
        reader.check_discounting(request)
    return reader.model()


def _declare(header: dict[str, Statement], statement: Statement) -> None:
    keyword = statement.keyword
    name = keyword.text.split()[0]
    if name in header:
        earlier = header[name].keyword.place
        if name not in ("discount", "values"):
            raise keyword.error(f"'{keyword.text}:' repeats {earlier}", "Keep one of the two.")
        warn(f"{keyword.place}: '{name}:' replaces {earlier}")
    header[name] = statement


def _check_before_entries(
    header: dict[str, Statement], text: str, request: Request, context: str | None
) -> None:
    """The entries may take a minute to read. The rest of the header may yet follow them."""
    if not {"states", "actions"} <= header.keys():
        return
    _check_size(header, request, context == "state" or "observations" not in text.lower())
    histories = context == "history" or (context is None and "observations" in header)
    if histories and len(text) > _QUICKLY_READ:
        actions = len(declarations.declared(header, "action"))
        check_action_sequences(actions, request.needed_horizon, exact=request.exact)


def _check_size(header: dict[str, Statement], request: Request, shows_states: bool) -> None:
    pairs = math.prod(len(declarations.declared(header, kind)) for kind in ("state", "action"))
    if pairs > MAX_ENTRIES:
        raise header["states"].keyword.error(
            f"there are {pairs:,} pairs of a state and an action", f"The limit is {MAX_ENTRIES:,}."
        )
    if shows_states:
        request.check_size(request.needed_horizon * pairs)


def _separated(
    fields: list[Word], body: list[Word], axes: tuple[Names, ...]
) -> tuple[list[Word], list[Word]]:
    """The fields and the numbers, where a colon, or nothing at all, stands between them."""
    *before, last = fields
    if len(fields) > len(axes) and (not body or last.text in "+-"):
        return before, signed([last, *body])
    named = len(fields) <= len(axes) and last.text in axes[len(before)]
    if not named and (joined := _FIELD_AND_VALUE.fullmatch(last.text)):
        field, number = (Word(text, last.line) for text in joined.groups())
        return [*before, field], signed([number, *body])
    return fields, signed(body)


class _Reader:
    def __init__(self, header: dict[str, Statement], numbers: Numbers) -> None:
        self._numbers = numbers
        self._states = states = declarations.declared(header, "state")
        self._actions = declarations.declared(header, "action")
        self._discount = declarations.discount(header, numbers)
        self._sign = declarations.sign(header)
        self._start = declarations.start(header, states, numbers)
        self._zero = numbers.written("0", "")

        self._observed: tuple[Names, ...] = ()
        if "observations" in header:
            self._observed = (declarations.declared(header, "observation"),)
        self._tables = {
            name: WildcardTable(name, tuple(map(len, self._axes_of(name))), self._zero)
            for name in (TABLES if self._observed else "TR")
        }

    def _axes_of(self, table: str) -> tuple[Names, ...]:
        following = () if table == "O" else (self._states,)
        seen = () if table == "T" else self._observed
        return (self._actions, self._states, *following, *seen)

    def check_named_entries(self, entries: Iterable[Statement]) -> None:
        """One word can stand for an entry at each state, so a short file can pass the limit."""
        sizes = {"identity": len(self._states), "reset": int(np.count_nonzero(self._start))}
        totals: Counter[str] = Counter()
        for keyword, _, body in entries:
            if len(body) == 1 and body[0].text.lower() in sizes and keyword.text in self._tables:
                totals[keyword.text] += 1 + sizes[body[0].text.lower()]  # One clears the rest.
                self._tables[keyword.text].check_size(totals[keyword.text], keyword.line)

    def enter(self, statement: Statement) -> None:
        """Apply one T, O or R statement."""
        keyword, fields, body = statement
        if keyword.text not in self._tables:
            raise keyword.error("O is set, but there are no observations", "Add 'observations:'.")
        table, axes = self._tables[keyword.text], self._axes_of(keyword.text)
        fields, body = _separated(fields, body, axes)
        if keyword.text == "R" and len(fields) == 4 and len(axes) == 3:
            if fields[3].text not in ("*", "0"):
                raise fields[3].error("an MDP has no observations", "Write * or leave it out.")
            fields = fields[:3]
        if not len(axes) - 2 <= len(fields) <= len(axes):
            raise keyword.error(
                f"{keyword.text} has {len(fields)} field(s)",
                f"Give {len(axes) - 2} to {len(axes)} of {' : '.join(a.kind for a in axes)}.",
            )
        head = tuple(axis.find(word) for axis, word in zip(axes, fields, strict=False))
        if len(body) == 1 and self._enter_named(table, head, body[0]):
            return
        shape = table.shape[len(head) :]
        values = [self._number(table, word) for word in body]
        if len(values) != math.prod(shape):
            each = " and ".join(axis.kind for axis in axes[len(head) :])
            raise keyword.error(
                f"{keyword.text} is followed by {len(values):,} number(s)",
                f"Give {math.prod(shape):,}" + (f": one for each {each}." if each else "."),
            )
        if not shape:
            table.set(head, values[0], body[0].line)
            return
        for row, first in enumerate(range(0, len(body), shape[-1])):
            cell = (*head, row) if len(shape) == 2 else head
            self._set_row(table, cell, enumerate(values[first : first + shape[-1]]), body[first])

    def _number(self, table: WildcardTable, word: Word) -> Number:
        """The worst possible value of R forbids its action."""
        if (
            table.name == "R"
            and _INFINITY.fullmatch(word.text)
            and float(word.text) * self._sign < 0
        ):
            return float(word.text)
        return self._numbers.written(word.text, word.place)

    def _enter_named(self, table: WildcardTable, head: Cell, word: Word) -> bool:
        """Apply `uniform`, `identity` or `reset`, if `word` is one of them."""
        name, free = word.text.lower(), len(table.shape) - len(head)
        if name not in ("uniform", "identity", "reset"):
            return False
        one, columns = self._zero + 1, table.shape[-1]
        if name == "uniform" and table.name != "R" and free:
            table.set(head + (None,) * free, one / columns, word.line)
        elif (
            name == "identity" and table.name != "R" and table.shape[len(head) :] == (columns,) * 2
        ):
            table.set((*head, None, None), self._zero, word.line)
            for state in range(columns):
                table.set((*head, state, state), one, word.line)
        elif name == "reset" and table.name == "T" and free:
            self._set_row(table, head + (None,) * (free - 1), enumerate(self._start.tolist()), word)
        else:
            raise word.error(
                f"{short_repr(word.text)} has no meaning here", "Write out the numbers."
            )
        return True

    def _set_row(
        self, table: WildcardTable, row: Cell, values: Iterable[tuple[int, Number]], first: Word
    ) -> None:
        table.set((*row, None), self._zero, first.line)
        for column, value in values:
            if value:
                table.set((*row, column), value, first.line)

    def _laws(self, name: str) -> tuple[Laws, Indices]:
        """T or O as law `action * states + state`, and the column of each entry."""
        table, states = self._tables[name], len(self._states)

        def place(law: int) -> str:
            action, state = divmod(law, states)
            row = f"{name}: {self._actions.names[action]} : {self._states.names[state]}"
            line = table.last_line((action, state))
            return (
                f"line {line} ({short_repr(row)})"
                if line
                else f"{short_repr(row)}, which no line sets"
            )

        action, state, column = cells = table.support
        count = len(self._actions) * states
        laws, kept = checked_laws(action * states + state, table.at(cells), count, place)
        return laws, column[kept]

    def check_discounting(self, request: Request) -> None:
        """Refuse too many discounted rewards, where every level has all the transitions."""
        discount = self._discount if request.discount is None else request.discount
        moves = len(self._tables["T"].support[0])
        check_discounting(moves, discount, request.needed_horizon, exact=request.exact)

    def _check_outcomes(self) -> None:
        shape = (len(self._actions), len(self._states))
        sights = np.zeros(shape, dtype=np.intp)
        np.add.at(sights, self._tables["O"].support[:2], 1)
        action, _, following = self._tables["T"].support
        if (size := int(sights[action, following].sum())) > MAX_ENTRIES:
            raise InputError(
                "T and O",
                f"together they have {size:,} outcomes, and the limit is {MAX_ENTRIES:,}",
                "Use a smaller or sparser model.",
            )

    def model(self) -> CassandraModel:
        """The model, once every statement is entered."""
        if self._observed:
            self._check_outcomes()
        moves, following = self._laws("T")
        action, state = np.divmod(moves.owner, len(self._states))
        cells, probability = [action, state, following], moves.probability
        if self._observed:
            sights, seen = self._laws("O")
            move, sight = sights.entries(action * len(self._states) + following)
            cells = [*(axis[move] for axis in cells), seen[sight]]
            probability = probability[move] * sights.probability[sight]
        reward = self._sign * self._tables["R"].at(cells) + 0  # Adding 0 undoes a negative zero.
        return CassandraModel(
            states=self._states.names,
            actions=self._actions.names,
            observations=self._observed[0].names if self._observed else None,
            discount=self._discount,
            start=self._start,
            steps=Outcomes(cells[1], cells[0], probability, reward, cells[2]),
            observation=cells[-1],
        )
