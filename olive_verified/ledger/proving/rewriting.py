"""Keeps sympy from judging the sign of an irrational constant, which it can get wrong.

It does so whenever it builds a term anew: Max(c, 0), |c| and √(c²) all depend on the sign of c.
"""

from collections.abc import Callable, Mapping

import sympy

from olive_verified.algebra import Term
from olive_verified.ledger.proving.statements import KINKS, Statement


def substitute(expression: Term | Statement, values: Mapping[Term, Term]) -> Term | Statement:
    """`expression` with all its variables replaced at once, and its relations left undecided."""
    if not expression.args:
        return values.get(expression, expression)
    parts = tuple(substitute(part, values) for part in expression.args)
    if parts == expression.args:
        return expression
    is_safe = isinstance(expression, sympy.Expr) and not any(map(_has_irrational_constant, parts))
    return expression.func(*parts, evaluate=is_safe)


def hidden(where: Callable[[Term], bool], *terms: Term) -> tuple[list[Term], dict[Term, Term]]:
    """`terms` with a new variable for each part that `where` picks, and what each stands for."""
    parts = (part for one in terms for part in sympy.preorder_traversal(one))
    names = {part: sympy.Dummy() for part in parts if where(part)}
    return [one.xreplace(names) for one in terms], {name: part for part, name in names.items()}


def depends_on_a_sign(part: Term) -> bool:
    """Whether sympy might simplify `part` by a sign that is in doubt, as only that of a sum is."""
    if part.is_Pow and not part.exp.is_Integer:
        bases = [part.base]
    elif isinstance(part, sympy.exp):  # It turns exp(p·ln b) into a power of b.
        bases = part.atoms(sympy.log)
    else:
        return isinstance(part, KINKS)
    return any(_has_irrational_constant(one) for base in bases for one in base.atoms(sympy.Add))


def _has_irrational_constant(term: Term) -> bool:
    parts = sympy.preorder_traversal(term)
    return any(not part.free_symbols and not part.is_Rational for part in parts)
