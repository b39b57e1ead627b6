"""Truth at one rational point: exact as long as possible, then in Arb's balls."""

import math
import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import reduce
from typing import Any

import sympy
from flint import arb, fmpq

from olive_verified.algebra import Term, working_precision
from olive_verified.ledger.proving.statements import Statement

Point = Mapping[Term, Fraction]

PRECISIONS = (128, 1024, 8192)

COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}


def truth(statement: Statement, point: Point) -> bool | None:
    """Whether `statement` holds at `point`; None if it is undefined there or too close to call."""
    if statement.is_Relational:
        return _compare(statement, point)
    parts = [truth(part, point) for part in statement.args]
    if isinstance(statement, sympy.Not | sympy.Implies):  # A → B is (not A) or B.
        parts[0] = None if parts[0] is None else not parts[0]
    decisive = not isinstance(statement, sympy.And)
    if decisive in parts:
        return decisive
    return None if None in parts else not decisive


def _compare(relation: Statement, point: Point) -> bool | None:
    for bits in PRECISIONS:
        with working_precision(bits):
            gap = _value(relation.lhs, point) - _value(relation.rhs, point)
        # Balls that overlap compare False both ways, so only a True answer is believed.
        for sign, certain in ((1, gap > 0), (-1, gap < 0), (0, gap == 0)):
            if certain:
                return bool(COMPARISONS[relation.rel_op](sign, 0))
    return None


def enclosure(constant: Term, bits: int) -> tuple[Term, Term] | None:
    """Rationals below and above `constant`, or None if Arb finds no finite ball for it."""
    with working_precision(bits):
        ball = arb(_value(constant, {}))
        if not ball.is_finite():
            return None
        lower, upper = (end.man_exp() for end in (ball.lower(), ball.upper()))
    if max(abs(lower[1]), abs(upper[1])) > 2**16:  # Too long to write down as fractions.
        return None
    two = sympy.Integer(2)
    return int(lower[0]) * two ** int(lower[1]), int(upper[0]) * two ** int(upper[1])


def _value(term: Term, point: Point) -> Any:
    """An exact `fmpq`, or a ball, which is NaN where `term` is undefined."""
    if term.is_Symbol or term.is_Rational:
        exact = point[term] if term.is_Symbol else term
        return fmpq(int(exact.numerator), int(exact.denominator))
    if term is sympy.E:
        return arb.const_e()
    parts = [_value(part, point) for part in term.args]
    if not all(isinstance(part, fmpq) or part.is_finite() for part in parts):
        return arb.nan()
    result = _OPERATIONS[term.func](*parts)
    integer = result.unique_fmpz() if isinstance(result, arb) and _small_and_exact(result) else None
    return result if integer is None else fmpq(integer)


def _small_and_exact(ball: arb) -> bool:
    return ball.is_exact() and abs(ball) < 2**256


def _power(base: Any, exponent: Any) -> Any:
    if not isinstance(exponent, fmpq) or exponent.height_bits() > 10:
        return arb(base) ** exponent if base > 0 else arb.nan()
    if (exponent < 0 and base == 0) or (exponent.q > 1 and not base >= 0):
        return arb.nan()
    if exponent.q == 1:
        return base ** int(exponent.p)
    if isinstance(base, fmpq):
        root = fmpq(base.p.root(int(exponent.q)), base.q.root(int(exponent.q)))
        if root ** int(exponent.q) == base:
            return root ** int(exponent.p)
    return arb(base) ** arb(exponent)


def _extreme(of_exact: Any, of_balls: Any) -> Any:
    def extreme(*parts: Any) -> Any:
        exact = all(isinstance(part, fmpq) for part in parts)
        return of_exact(parts) if exact else reduce(of_balls, map(arb, parts))

    return extreme


_OPERATIONS: dict[Any, Callable[..., Any]] = {
    sympy.Add: lambda *parts: sum(parts),
    sympy.Mul: lambda *parts: math.prod(parts),
    sympy.Pow: _power,
    sympy.log: lambda x: arb(x).log(),
    sympy.exp: lambda x: arb(x).exp(),
    sympy.Abs: abs,
    sympy.Max: _extreme(max, arb.max),
    sympy.Min: _extreme(min, arb.min),
    sympy.floor: lambda x: fmpq(x.floor()) if isinstance(x, fmpq) else x.floor(),
    sympy.ceiling: lambda x: fmpq(x.ceil()) if isinstance(x, fmpq) else x.ceil(),
}
