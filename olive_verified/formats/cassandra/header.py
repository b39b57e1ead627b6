"""What a file declares: its names, its discount, its sign and its start."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from olive_verified.arrays import Array, zeros
from olive_verified.errors import InputError, short_repr, suggestion, warn
from olive_verified.formats.cassandra.statements import Statement, Word, signed
from olive_verified.formats.document import Numbers
from olive_verified.numbers import Number, parse_integer
from olive_verified.processes.laws import checked_distribution
from olive_verified.processes.markov import numbered

MAX_NAMES = 100_000
"""The most states, actions or observations."""

_INDEX = re.compile(r"[0-9]+")
_NUMERIC = re.compile(r"[-+]?[0-9]*\.?[0-9][0-9.]*([eE][-+]?[0-9]+|/[0-9]+)?")


class Names:
    """The states, the actions or the observations."""

    def __init__(self, kind: str, names: Sequence[str]) -> None:
        self.kind = kind
        self.names = tuple(names)
        self._index = {name: index for index, name in enumerate(names)}
        # Among the names 1 2 3, a digit must not be a name here and an index there.
        self._by_index = not any(
            _INDEX.fullmatch(name) and name != str(index) for name, index in self._index.items()
        )

    def __len__(self) -> int:
        return len(self.names)

    def __contains__(self, name: str) -> bool:
        return name in self._index

    def find(self, word: Word) -> int | None:
        """The index that `word` names or is, or None for the wildcard."""
        if word.text in self._index:
            return self._index[word.text]
        if word.text == "*":
            return None
        cause = f"unknown {self.kind} {short_repr(word.text)}"
        if not (self._by_index and _INDEX.fullmatch(word.text)):
            raise word.error(cause, suggestion(word.text, self.names))
        if len(word.text) > 20 or int(word.text) >= len(self):
            raise word.error(cause, f"Indices run from 0 to {len(self) - 1}.")
        return int(word.text)


def declared(header: Mapping[str, Statement], kind: str) -> Names:
    """The things of this kind, from a count or a list of names."""
    if f"{kind}s" not in header:
        raise InputError("the header", f"'{kind}s:' is missing", "Give a count or names.")
    keyword, _, body = header[f"{kind}s"]
    if not body:
        raise keyword.error(f"there are no {kind}s", "Give a count or names.")
    if len(body) == 1 and _is_numeric(body[0]):
        return Names(kind, numbered(parse_integer(body[0].text, body[0].place, most=MAX_NAMES)))
    parse_integer(len(body), f"{keyword.place}, the number of {kind}s", most=MAX_NAMES)
    names: dict[str, None] = {}
    for word in body:
        fraction = _is_numeric(word) and not _INDEX.fullmatch(word.text)
        if fraction or set(word.text) & set("*,;"):
            raise word.error(
                f"{short_repr(word.text)} is not a name",
                "Use letters, digits, - and _, with spaces between names.",
            )
        if word.text in names:
            raise word.error(f"duplicate {kind} {short_repr(word.text)}", "Rename one of the two.")
        names[word.text] = None
    return Names(kind, list(names))


def _is_numeric(word: Word) -> bool:
    return len(word.text) < 100 and bool(_NUMERIC.fullmatch(word.text))


def _only_word(statement: Statement) -> Word:
    keyword, _, body = statement
    if len(body) != 1:
        raise (body[1] if body else keyword).error(
            f"'{keyword.text}:' has {len(body):,} values", "Give one."
        )
    return body[0]


def discount(header: Mapping[str, Statement], numbers: Numbers) -> Number:
    """The file's discount, or 1."""
    if "discount" not in header:
        return 1
    statement = header["discount"]
    word = _only_word(statement._replace(body=signed(statement.body)))
    value = numbers.written(word.text, word.place)
    if not 0 <= value <= 1:
        raise word.error(f"the discount {short_repr(word.text)} is outside [0, 1]", "Correct it.")
    return value


def sign(header: Mapping[str, Statement]) -> int:
    """1 for rewards, and -1 for costs."""
    if "values" not in header:
        return 1
    word = _only_word(header["values"])
    kind = word.text.lower().removesuffix("s")
    if kind not in ("reward", "cost"):
        raise word.error(f"unknown kind of values {short_repr(word.text)}", "Write reward or cost.")
    return 1 if kind == "reward" else -1


def start(header: Mapping[str, Statement], states: Names, numbers: Numbers) -> Array:
    """The distribution of the first state."""
    mass = zeros(len(states), exact=numbers.exact)
    uniform: Array = (mass + 1) / len(states)
    if "start" not in header:
        return uniform
    keyword, _, body = header["start"]
    texts = [word.text for word in body]
    if keyword.text == "start":
        if [text.lower() for text in texts] == ["uniform"] and texts[0] not in states:
            return uniform
        if _is_vector(body, states):
            return _vector(keyword, body, states, numbers)
        if sorted(texts) == ["0", "1"]:
            warn(f"{keyword.place}: this start is read as two states, not as probabilities")
    listed = np.zeros(len(states), dtype=bool)
    for word in body:
        index = states.find(word)
        listed[slice(None) if index is None else index] = True
    chosen = ~listed if keyword.text == "start exclude" else listed
    if not body or not chosen.any():
        raise keyword.error("the start names no state, or excludes all", "Leave one to start in.")
    mass[chosen] += 1
    return mass / int(chosen.sum())


def _is_vector(body: Sequence[Word], states: Names) -> bool:
    """Whether these are probabilities. Distinct whole numbers are states, unless they sum to 1."""
    texts = {word.text for word in body}
    if not any(_is_numeric(word) for word in body):
        return False
    if any(_is_numeric(word) and not _INDEX.fullmatch(word.text) for word in body):
        return True
    if len(texts) < len(body):
        return True
    return len(body) == len(states) and texts in ({"1"}, {"0", "1"})


def _vector(keyword: Word, body: Sequence[Word], states: Names, numbers: Numbers) -> Array:
    values = np.array([numbers.written(word.text, word.place) for word in body])
    if len(body) != len(states):
        raise keyword.error(
            f"the start has {len(body):,} numbers", f"Give one for each of {len(states):,} states."
        )
    return checked_distribution(values, f"{body[0].place} (start)")
