"""JSON documents, read so that every value knows its place and numbers keep their digits."""

import json
import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real

import numpy as np

from olive_verified.errors import InputError, short_repr, suggestion
from olive_verified.numbers import Number, rational, simple_fraction, warn_of_rounding

_FLOAT_DIGITS = 15
"""A JSON number with this many significant digits is taken for a printed binary float."""


class _Literal(str):
    """A JSON number, as it was written."""

    __slots__ = ()


class _Pairs(tuple[tuple[str, object], ...]):
    """A JSON object, with any repeated keys still in it."""

    __slots__ = ()


def parse(text: str) -> object:
    """The JSON value of `text`, for a `Node`."""
    try:
        return json.loads(
            text,
            object_pairs_hook=_Pairs,
            parse_float=_Literal,
            parse_int=_Literal,
            parse_constant=_Literal,
        )
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        if error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated"):
            raise InputError(
                place, "the file ends too soon", "It may be truncated: save or copy it again."
            ) from None
        line = short_repr(text.split("\n", error.lineno)[error.lineno - 1].strip(" "))
        rules = "JSON has double quotes, no comments, and no comma before a closing bracket."
        hint = f"That line is {line}. {rules}"
        raise InputError(place, f"this is not JSON ({error.msg})", hint) from None
    except RecursionError:
        raise InputError(
            "the top level", "it is nested too deeply", "The format has at most 8 levels."
        ) from None


class Node:
    """A value of a document (parsed JSON, or plain Python data), and the way to it."""

    __slots__ = ("_key", "_parent", "value")

    def __init__(self, value: object, parent: "Node | None" = None, key: str | int = "") -> None:
        self.value = value
        self._parent = parent
        self._key = key

    @property
    def place(self) -> str:
        """The path to this value, such as `levels[1].hill.step.go[0].p`."""
        return self._path().removeprefix(".") or "the top level"

    def _path(self) -> str:
        if self._parent is None:
            return ""
        bare = isinstance(self._key, str) and self._key.isidentifier() and len(self._key) < 60
        return self._parent._path() + (f".{self._key}" if bare else f"[{short_repr(self._key)}]")

    def error(self, cause: str, hint: str = "") -> InputError:
        """An error at this place."""
        return InputError(self.place, cause, hint)

    def _mismatch(self, wanted: str) -> InputError:
        if isinstance(self.value, _Pairs | Mapping):
            found = "an object"
        elif isinstance(self.value, list | tuple):
            found = "a list"
        elif self.value is None or isinstance(self.value, bool):
            found = json.dumps(self.value)
        else:
            found = short_repr(self.value).strip("'" if isinstance(self.value, _Literal) else "")
        return self.error(f"expected {wanted}, found {found}", f"Write {wanted} here.")

    def members(self) -> dict[str, "Node"]:
        """An object's members by key."""
        if isinstance(self.value, _Pairs):
            pairs: Iterable[tuple[object, object]] = self.value
        elif isinstance(self.value, Mapping):
            pairs = self.value.items()
        else:
            raise self._mismatch("an object")
        members: dict[str, Node] = {}
        for key, value in pairs:
            name = _normalised(str(key))
            if name in members:
                raise self.error(
                    f"the key {short_repr(name)} is repeated", "Keep one, or rename one."
                )
            members[name] = Node(value, self, name)
        return members

    def keyed(
        self, kind: str, required: Collection[str], optional: Collection[str] = ()
    ) -> dict[str, "Node"]:
        """An object's members, whose keys must be those given. `kind` says what a key is."""
        members = self.members()
        for name in members:
            if name not in required and name not in optional:
                hint = suggestion(name, [*required, *optional])
                raise self.error(f"unknown {kind} {short_repr(name)}", hint)
        for name in required:
            if name not in members:
                raise self.error(f"the {kind} {short_repr(name)} is missing", "Add it.")
        return members

    def items(self) -> list["Node"]:
        """A list's items."""
        listed = self.value
        if isinstance(listed, np.ndarray) and listed.ndim:
            listed = list(listed)
        if isinstance(listed, _Pairs) or not isinstance(listed, list | tuple):
            raise self._mismatch("a list")
        return [Node(value, self, index) for index, value in enumerate(listed)]

    def plain(self) -> object:
        """The value as `json.loads` would give it."""
        if isinstance(self.value, _Pairs):
            return {key: member.plain() for key, member in self.members().items()}
        if isinstance(self.value, list):
            return [item.plain() for item in self.items()]
        return json.loads(self.value) if isinstance(self.value, _Literal) else self.value

    def name(self) -> str:
        """Text. A whole number stands for its digits, since keys can only be text."""
        if isinstance(self.value, str) or type(self.value) is int:
            return _normalised(str(self.value))
        raise self._mismatch("a name")


def check_format(root: Node, wanted: str) -> None:
    """A newer file is named as such before any of its new keys is called unknown."""
    node = root.members().get("format")
    if node is None:
        raise root.error("the key 'format' is missing", f'Add "format": "{wanted}".')
    written = node.name().strip()
    if re.fullmatch(re.escape(wanted.removesuffix("1")) + "([2-9]|[1-9][0-9]+)", written):
        raise node.error(
            f"the version {short_repr(written)} is newer than {wanted}", "Upgrade olive-verified."
        )
    if written != wanted:
        raise node.error(
            f"unknown format {short_repr(written)}", f'This needs a file of "{wanted}".'
        )


def distinct_names(nodes: Iterable[Node], kind: str) -> list[str]:
    """The names at `nodes`, none of which may repeat."""
    names: dict[str, None] = {}
    for node in nodes:
        if (name := node.name()) in names:
            raise node.error(f"duplicate {kind} name {short_repr(name)}", "Rename one of the two.")
        names[name] = None
    return list(names)


class _Placed(Node):
    """A value that stands in no JSON document, with its place as the key."""

    __slots__ = ()

    @property
    def place(self) -> str:
        return str(self._key)


def _normalised(name: str) -> str:
    # Editors spell an accented letter as one character or as two.
    return unicodedata.normalize("NFC", name)


class Numbers:
    """Reads a document's numbers into one arithmetic."""

    def __init__(self, *, exact: bool) -> None:
        self.exact = exact
        self.dtype = np.dtype(object if exact else float)
        self._known: dict[tuple[type, object], Number] = {}
        self._warned = False

    def read(self, node: Node) -> Number:
        """The number at `node`."""
        value = node.value
        if isinstance(value, bool) or not isinstance(value, str | Real | Decimal):
            raise node._mismatch("a number")
        if not self.exact and isinstance(value, _Literal) and _PLAIN.fullmatch(value):
            return float(value) + 0  # Adding 0 undoes a negative zero.
        # A signalling NaN has no hash.
        key = (type(value), str(value) if isinstance(value, Decimal) else value)
        if key not in self._known:
            self._known[key] = self._converted(node)
        return self._known[key]

    def written(self, text: str, place: str) -> Number:
        """The number that a text file spells as `text`, under the rules for a JSON number."""
        if (known := self._known.get((_Placed, text))) is None:
            node = _Placed(text if "/" in text else _Literal(text), key=place)
            known = self._known[_Placed, text] = self.read(node)
        return known

    def _converted(self, node: Node) -> Number:
        value = node.value
        try:
            number = rational(value, "")
        except InputError as error:
            raise node.error(error.cause, error.hint) from None
        if abs(number) > 10**300:
            raise node.error(f"{short_repr(value)} is beyond the limit of 1e300", "Lower it.")
        if not self.exact:
            return float(number)
        written_exactly = type(value) is str or isinstance(value, Rational | Decimal)
        if written_exactly or len(Decimal(str(value)).as_tuple().digits) < _FLOAT_DIGITS:
            return number
        return self._unrounded(node, number)

    def _unrounded(self, node: Node, number: Fraction) -> Fraction:
        simple = simple_fraction(number)
        if simple is None and not self._warned:
            self._warned = True
            warn_of_rounding(node.place, str(node.value))
        return number if simple is None else simple


_PLAIN = re.compile(r"-?[0-9]{1,30}(\.[0-9]{1,30})?")
"""Numbers that `float` reads just as the exact route would."""
