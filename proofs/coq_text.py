"""Formulas as Coq text: evaluate one of the package's on `letters`, with the algebra `COQ`."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import partialmethod

from olive_verified.algebra import Algebra

HEADER = """\
(** The formulas that the Python package evaluates, printed by constants.py. Do not edit; run
    python -m proofs.coq_sources *)

From Coq Require Import Reals.
Open Scope R_scope.
"""

# Coq's levels: the lower binds tighter.
_ATOM, _CALL = 0, 10
_LEVELS = {"^": 30, "*": 40, "/": 40, "+": 50, "-": 50}


@dataclass(frozen=True)
class Expression:
    """A real number as Coq text, with the level of its outermost operation."""

    text: str
    level: int = _ATOM
    letters: frozenset[tuple[int, str]] = frozenset()
    """Those that it uses, each with its place among a definition's arguments."""

    def within(self, level: int) -> str:
        """The text, in brackets if it binds less tightly than `level`."""
        return self.text if self.level <= level else f"({self.text})"

    def _before(self, sign: str, other: "Operand") -> "Expression":
        right, level = _expression(other), _LEVELS[sign]
        text = f"{self.within(level)} {sign} {right.within(level - 1)}"
        return Expression(text, level, self.letters | right.letters)

    def _after(self, sign: str, other: "Operand") -> "Expression":
        return _expression(other)._before(sign, self)

    __add__, __radd__ = partialmethod(_before, "+"), partialmethod(_after, "+")
    __sub__, __rsub__ = partialmethod(_before, "-"), partialmethod(_after, "-")
    __mul__, __rmul__ = partialmethod(_before, "*"), partialmethod(_after, "*")
    __truediv__, __rtruediv__ = partialmethod(_before, "/"), partialmethod(_after, "/")

    def __neg__(self) -> "Expression":
        return Expression(f"(- {self.within(_CALL)})", _ATOM, self.letters)

    def __pow__(self, exponent: int) -> "Expression":
        return Expression(f"{self.within(_CALL)} ^ {exponent:d}", _LEVELS["^"], self.letters)


Operand = Expression | Fraction | int


def _expression(value: Operand) -> Expression:
    if isinstance(value, Expression):
        return value
    whole = Expression(str(value.numerator) if value >= 0 else f"({value.numerator})")
    return whole if value.denominator == 1 else whole / value.denominator


def call(function: str, value: Operand) -> Expression:
    """A function of Coq's, applied to `value`."""
    argument = _expression(value)
    return Expression(f"{function} {argument.within(_ATOM)}", _CALL, argument.letters)


COQ = Algebra(
    number=_expression,
    sqrt=lambda value: call("sqrt", value),
    log=lambda value: call("ln", value),
    exp=lambda value: call("exp", value),
)


def letters(names: str) -> list[Expression]:
    """Real variables. A definition takes those that it uses, in this order."""
    return [Expression(x[1], letters=frozenset({x})) for x in enumerate(names.split())]


def constants_file(definitions: Mapping[str, Expression]) -> str:
    """The text of a Constants.v that defines each name as its expression."""
    parts = [HEADER]
    for name, body in definitions.items():
        arguments = " ".join(letter for _, letter in sorted(body.letters))
        parts.append(f"Definition {name} ({arguments} : R) : R :=\n  {body.text}.\n")
    return "\n".join(parts)
