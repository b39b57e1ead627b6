"""The syntax: a file is a stream of words, in which line ends mean nothing."""

import re
import sys
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from olive_verified.errors import InputError, short_repr, suggestion

HEADINGS = ("discount", "values", "states", "actions", "observations")
STARTS = ("start", "start include", "start exclude")
TABLES = ("T", "O", "R")

_KEYWORDS = {keyword.lower(): keyword for keyword in (*HEADINGS, *STARTS, *TABLES)}
_BEFORE_A_SIGN = re.compile(r"(?<=[0-9.])(?=[-+])")
_WORD = re.compile(r":|[^\s:]+")


class Word(NamedTuple):
    """A name, a number, `*` or `:`."""

    text: str
    line: int

    @property
    def place(self) -> str:
        """Where it stands, for a message."""
        return f"line {self.line}"

    def error(self, cause: str, hint: str = "") -> InputError:
        """An error at this word."""
        return InputError(self.place, cause, hint)


class Statement(NamedTuple):
    """`keyword: field : field body body ...`. Only tables have fields."""

    keyword: Word
    fields: list[Word]
    body: list[Word]


def statements(text: str) -> Iterator[Statement]:
    """The statements of a file, with each keyword in its standard spelling."""
    words = _Words(text)
    while words.peek():
        keyword = _keyword(words)
        fields = []
        if keyword.text in TABLES:
            # Fields are taken by position, so a state may be called R or T.
            fields.append(_field(words, keyword))
            while words.peek() == ":":
                words.take()
                fields.append(_field(words, keyword))
        body = []
        while words.peek() and not words.at_keyword():
            body.append(words.take())
        if words.peek() and words.peek().lower() not in _KEYWORDS:
            _keyword(words)  # A stray colon is the cause, not the body that it cuts short.
        yield Statement(keyword, fields, body)


def signed(numbers: list[Word]) -> list[Word]:
    """One word for each number: a sign may stand apart from its own, and touch the one before."""
    words: list[Word] = []
    for word in numbers:
        for text in _BEFORE_A_SIGN.split(word.text):
            sign = words.pop().text if words and words[-1].text in ("+", "-") else ""
            words.append(word if sign + text == word.text else Word(sign + text, word.line))
    return words


class _Words:
    """The words of a text, with a view of the next three."""

    def __init__(self, text: str) -> None:
        lines = unicodedata.normalize("NFC", text).split("\n")
        self._rest = (
            Word(sys.intern(word), number)
            for number, line in enumerate(lines, 1)
            for word in _WORD.findall(line.partition("#")[0])
        )
        self._end = Word("", len(lines))
        self._ahead = [next(self._rest, self._end) for _ in range(3)]

    def peek(self, distance: int = 0) -> str:
        return self._ahead[distance].text

    def take(self) -> Word:
        self._ahead.append(next(self._rest, self._end))
        return self._ahead.pop(0)

    def at_keyword(self) -> bool:
        first, second, third = self._ahead
        if third.text == ":" and f"{first.text} {second.text}".lower() in _KEYWORDS:
            return True
        return ":" in (first.text, second.text)


def _keyword(words: _Words) -> Word:
    word = words.take()
    name = word.text.lower()
    if f"{name} {words.peek().lower()}" in _KEYWORDS:
        name += f" {words.take().text.lower()}"
    if name not in _KEYWORDS:
        raise word.error(
            f"expected a keyword, found {short_repr(word.text)}",
            suggestion(name, _KEYWORDS.values()),
        )
    if words.take().text != ":":
        raise word.error(f"no colon follows {short_repr(word.text)}", "Add one.")
    return Word(_KEYWORDS[name], word.line)


def _field(words: _Words, keyword: Word) -> Word:
    word = words.take()
    if word.text in ("", ":"):
        raise keyword.error(f"a field of {keyword.text} is empty", "Give a name, an index or *.")
    return word
