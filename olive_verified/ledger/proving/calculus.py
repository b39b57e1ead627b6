"""Identities by sympy, and monotonicity by the sign of a derivative."""

from collections.abc import Iterable

import sympy

from olive_verified.algebra import Term
from olive_verified.ledger.proving.lemmas import Lemma, issue
from olive_verified.ledger.proving.prover import Examples, establish
from olive_verified.ledger.proving.rewriting import depends_on_a_sign, hidden, substitute
from olive_verified.ledger.proving.statements import (
    KINKS,
    Statements,
    chain,
    conditions,
    flatten,
    term,
)
from olive_verified.ledger.tools import record_acceptance

_log_abs = sympy.Function("log_abs")


def identity(left: Term, right: Term, *, given: Statements = (), examples: Examples = ()) -> Lemma:
    """Prove that two terms, or two matrices of terms, are defined and equal wherever `given` holds.

    It knows the laws of logarithms, so compare products of symbolic powers by their logarithms.
    """
    pairs = [(left, right)]
    if isinstance(left, sympy.MatrixBase) and isinstance(right, sympy.MatrixBase):
        if left.shape != right.shape:
            raise TypeError(f"the matrices have shapes {left.shape} and {right.shape}")
        pairs = list(zip(left, right, strict=True))
    equations = flatten(chain(one, "==", other) for one, other in pairs)
    if not equations:
        raise TypeError("the matrices are empty, so there is no goal to prove")
    hypotheses = flatten(given)
    with sympy.evaluate(True):
        unsettled = tuple(one for one in equations if not _cancels(one.lhs, one.rhs))
        # Cancelling forgets poles, so the domain is that of the sides as they were written.
        tool = establish(conditions(*equations) + unsettled, hypotheses, (), examples)
    record_acceptance(tool if unsettled else "sympy")
    return issue(hypotheses, equations)


def _cancels(left: Term, right: Term) -> bool:
    (left, right), _ = hidden(depends_on_a_sign, left, right)
    expanded = (left - right).replace(sympy.log, _split_logarithm)
    numerator, _ = sympy.together(expanded).as_numer_denom()
    return sympy.expand(numerator) is sympy.S.Zero


def _split_logarithm(value: Term) -> Term:
    """ln|value| as a sum over its factors. With absolute values, their signs do not matter."""
    if value.is_Add:
        value = sympy.factor(value)
    if value.is_Mul:
        return sympy.Add(*map(_split_logarithm, value.args))
    if value is sympy.E or isinstance(value, sympy.exp):
        return value.as_base_exp()[1]
    if value.is_Pow:
        return value.exp * _split_logarithm(value.base)
    if value.is_Rational:
        factors = sympy.factorrat(abs(value), limit=1000)
        return sympy.Add(*(power * _log_abs(factor) for factor, power in factors.items()))
    return _log_abs(-value if value.could_extract_minus_sign() else value)


def increasing(
    function: Term,
    variable: Term,
    start: Term,
    end: Term,
    *,
    strictly: bool = False,
    given: Statements = (),
    using: Iterable[Lemma] = (),
    examples: Examples = (),
) -> Lemma:
    """Prove that `function` rises as `variable` goes from `start` to `end`: f(start) ≤ f(end).

    By the mean value theorem: f is defined on the closed interval, and has a derivative of the
    right sign inside it. A RefutedError denies one of those, or that start ≤ end. With
    `strictly`, both ≤ become <. For a decreasing function, negate it.
    """
    function, start, end = term(function), term(start), term(end)
    hypotheses, using, examples = flatten(given), list(using), list(examples)
    if not term(variable).is_Symbol:
        raise TypeError(f"{variable} is not a variable")
    if any(variable in one.free_symbols for one in (start, end, *hypotheses)):
        raise TypeError(f"the ends and the hypotheses must not mention {variable}")
    if any(variable in kink.free_symbols for kink in function.atoms(*KINKS)):
        raise TypeError(f"{function} may have a kink or a jump, where a derivative says nothing")
    order = "<" if strictly else "<="
    domain = conditions(function)
    # A root is continuous at 0, but has no derivative there.
    smooth = [chain(one.lhs, ">", 0) for one in domain if one.rel_op == ">=" and one.has(variable)]
    with sympy.evaluate(True):
        steps = [
            (chain(start, order, end), []),
            (domain, chain(start, "<=", variable, "<=", end)),
            (
                [smooth, chain(0, order, _derivative(function, variable))],
                chain(start, "<", variable, "<", end),
            ),
        ]
        for goals, interval in steps:
            tool = establish(flatten(goals), flatten([hypotheses, interval]), using, examples)
        at_start, at_end = (substitute(function, {variable: place}) for place in (start, end))
    record_acceptance(tool)
    return issue(hypotheses, flatten(chain(at_start, order, at_end)))


def _derivative(function: Term, variable: Term) -> Term:
    def is_constant(part: Term) -> bool:
        return not part.is_Rational and variable not in part.free_symbols

    (plain,), originals = hidden(is_constant, function)
    return substitute(sympy.diff(plain, variable), originals)
