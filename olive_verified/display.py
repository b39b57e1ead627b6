"""How results look to people: numbers of a readable length, reprs, and tables for notebooks."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from html import escape
from itertools import islice

from olive_verified.errors import printable

MAX_ROWS = 50


def pretty(value: object) -> str:
    """A value for people: counts with separators, short fractions as such, others to 6 digits."""
    if value is None:
        return "-"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return f"{value:,}" if abs(value) < 10**40 else f"{Decimal(value):.6e}"
    if isinstance(value, Fraction):
        short = max(abs(value.numerator), value.denominator) < 10**9
        return str(value) if short else f"≈{Decimal(value.numerator) / value.denominator:.6g}"
    if isinstance(value, float):
        return f"{value:.6g}"
    if isinstance(value, tuple | list):
        return f"({', '.join([*map(pretty, value[:12]), *['…'] * (len(value) > 12)])})"
    return str(value)


def elements(tag: str, *values: object) -> str:
    """An HTML element for each value. Notebooks typeset text between dollars, unless parted."""
    texts = (escape(printable(pretty(value))).replace("$", "<span>$</span>") for value in values)
    return "".join(f"<{tag}>{text}</{tag}>" for text in texts)


def html_table(
    headings: Sequence[str], rows: Iterable[Sequence[object]], most: int | None = MAX_ROWS
) -> str:
    """A table of the first `most` rows, which says so if there are more."""
    rows = iter(rows)
    body = "".join(f"<tr>{elements('td', *row)}</tr>" for row in islice(rows, most))
    rest = elements("p", f"Only the first {most} rows are shown.") if next(rows, None) else ""
    return f"<table><tr>{elements('th', *headings)}</tr>{body}</table>{rest}"


class Readable:
    """A result that prints as its main attributes, and in a notebook as tables."""

    _shown: tuple[str, ...] = ()
    """The names of those attributes. One that is None or empty is left out."""

    def _tables(self) -> list[str]:
        """The `html_table`s that follow them."""
        return []

    def _facts(self) -> dict[str, object]:
        facts = {name: getattr(self, name) for name in self._shown}
        return {name: value for name, value in facts.items() if value not in (None, "", (), [])}

    def __repr__(self) -> str:
        facts = "; ".join(f"{name} {pretty(value)}" for name, value in self._facts().items())
        return printable(f"<{type(self).__name__}: {facts}>")

    def _repr_html_(self) -> str:
        facts = html_table([type(self).__name__, ""], self._facts().items())
        return "".join([facts, *self._tables()])
