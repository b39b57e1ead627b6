"""The language of the proofs: real variables, terms over them, and where a term is defined."""

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any

import sympy

from olive_verified.algebra import Algebra, Term

Statement = Any
"""A sympy relation, or relations joined by And, Or, Not and Implies."""

Statements = Statement | Iterable["Statements"]
"""One statement, or lists of them that all hold."""

SYMBOLS = Algebra(
    number=lambda value: sympy.Rational(value.numerator, value.denominator),
    sqrt=sympy.sqrt,
    log=sympy.log,
    exp=sympy.exp,
)

KINKS = (sympy.Abs, sympy.Max, sympy.Min, sympy.floor, sympy.ceiling)

# The whole language: each exact type, with its least and most arguments. A subclass, or a further
# argument such as a logarithm's base, would change a meaning that the helpers take for granted.
_NUMBERS = (sympy.S.Zero, sympy.S.One, sympy.S.NegativeOne, sympy.S.Half, sympy.E)
_TERMS = {
    **dict.fromkeys((sympy.Symbol, sympy.Dummy, sympy.Integer, sympy.Rational), (0, 0)),
    **dict.fromkeys(map(type, _NUMBERS), (0, 0)),
    **dict.fromkeys((sympy.log, sympy.exp, sympy.Abs, sympy.floor, sympy.ceiling), (1, 1)),
    **dict.fromkeys((sympy.Add, sympy.Mul, sympy.Max, sympy.Min), (1, math.inf)),
    sympy.Pow: (2, 2),
}
_RELATIONS = dict.fromkeys((sympy.Eq, sympy.Ne, sympy.Lt, sympy.Le, sympy.Gt, sympy.Ge), (2, 2))
_CONNECTIVES = {
    **dict.fromkeys((sympy.And, sympy.Or), (1, math.inf)),
    sympy.Not: (1, 1),
    sympy.Implies: (2, 2),
}


def _is_among(forms: dict[type, Any], expression: Any) -> bool:
    arity = forms.get(type(expression))
    return arity is not None and arity[0] <= len(expression.args) <= arity[1]


def reals(names: str) -> tuple[Term, ...]:
    """Real variables: `x, y = reals("x y")`. State what is known of them as hypotheses."""
    return tuple(sympy.symbols(names, seq=True))


def chain(*items: Term) -> list[Statement]:
    """Relations that sympy cannot decide behind our back: `chain(0, "<", x, "<=", 1)`."""
    if len(items) < 3 or len(items) % 2 == 0:
        raise TypeError('a chain alternates terms and signs: chain(0, "<", x, "<=", 1)')
    terms = [term(item) for item in items[::2]]
    return [
        sympy.Rel(left, right, sign, evaluate=False)
        for left, sign, right in zip(terms, items[1::2], terms[1:], strict=False)
    ]


def is_integer(value: Term) -> Statement:
    """The statement that `value` is an integer."""
    return sympy.Eq(sympy.floor(value, evaluate=False), value, evaluate=False)


def term(value: Term) -> Term:
    """`value` as a sympy term, provided that the helpers can reason about all of it."""
    if isinstance(value, Fraction):
        return SYMBOLS.number(value)
    result = sympy.sympify(value, strict=True)
    for part in sympy.preorder_traversal(result):
        if part.is_Float:
            raise TypeError(f"{part} is a float, so not the number it seems to be; use a Fraction")
        if part.is_Symbol and part.assumptions0 != {"commutative": True}:
            raise TypeError(f"{part} carries assumptions; use reals(), and give them as hypotheses")
        if not _is_among(_TERMS, part):
            hint = "; write log(x)/log(base)" if type(part) is sympy.log else ""
            raise TypeError(f"the proof helpers cannot reason about {part}{hint}")
    return result


def flatten(statements: Statements) -> tuple[Statement, ...]:
    """The separate statements of nested lists and conjunctions."""
    conjunction: Statement = statements
    if type(conjunction) is sympy.And:
        return flatten(conjunction.args)
    if isinstance(statements, Iterable) and not isinstance(statements, str):
        return tuple(one for group in statements for one in flatten(group))
    for side in sides(statements):
        term(side)
    return (statements,)


def sides(statement: Statement) -> Iterator[Term]:
    """The terms that `statement` compares."""
    if _is_among(_RELATIONS, statement):
        yield from statement.args
    elif _is_among(_CONNECTIVES, statement):
        for part in statement.args:
            yield from sides(part)
    else:
        raise TypeError(
            f"expected a relation, found {statement!r}. Python or sympy may have decided it "
            "already, which proves nothing; write it with chain()"
        )


def variables_of(statements: tuple[Statement, ...]) -> list[Term]:
    """Their variables, in the order of their names."""
    return sorted({variable for one in statements for variable in one.free_symbols}, key=str)


def conditions(*expressions: Term | Statement) -> tuple[Statement, ...]:
    """What must hold for every quotient, root, power and logarithm in them to be real."""
    found: list[Statement] = []
    for expression in expressions:
        for part in sympy.postorder_traversal(expression):
            sign = _sign_needed(part)
            if sign is not None:
                found.append(sympy.Rel(part.args[0], 0, sign, evaluate=False))
    return tuple(dict.fromkeys(found))


def _sign_needed(part: Term) -> str | None:
    if isinstance(part, sympy.log):
        return ">"
    if not isinstance(part, sympy.Pow):
        return None
    if part.exp.is_Integer:
        return "!=" if part.exp.p < 0 else None
    return ">=" if part.exp.is_Rational and part.exp.p > 0 else ">"
