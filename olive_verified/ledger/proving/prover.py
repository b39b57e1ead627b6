"""`prove`: a statement holds for all real values that meet its hypotheses."""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import lru_cache

import sympy
import z3

from olive_verified.algebra import Term
from olive_verified.errors import UndecidedError
from olive_verified.ledger.proving.abstraction import Abstraction, Formula
from olive_verified.ledger.proving.lemmas import Lemma, contents, issue
from olive_verified.ledger.proving.points import Point, truth
from olive_verified.ledger.proving.statements import (
    Statement,
    Statements,
    conditions,
    flatten,
    variables_of,
)
from olive_verified.ledger.tools import record_acceptance

REFINEMENTS = 12
# z3 counts its own steps, so a busy machine changes no answer. The clock is only a backstop.
STEP_LIMIT = 5_000_000
TIMEOUT_MS = 60_000

Examples = Iterable[Mapping[Term, int | Fraction]]


class RefutedError(AssertionError):
    """The statement is false or undefined at `point`, which meets the hypotheses."""

    def __init__(self, what: str, point: Point) -> None:
        self.point = {str(name): point[name] for name in sorted(point, key=str)}
        place = ", ".join(f"{name} = {value}" for name, value in self.point.items())
        super().__init__(f"{what} at {place}" if place else what)


class VacuousError(ValueError):
    """The hypotheses contradict each other, so anything would follow from them."""


def prove(
    *goals: Statements,
    given: Statements = (),
    using: Iterable[Lemma] = (),
    examples: Examples = (),
) -> Lemma:
    """Prove that wherever `given` holds, every term is defined and every goal is true.

    Raises RefutedError with a real counterexample, VacuousError if nothing meets `given`, and
    otherwise UndecidedError. `examples` are points worth trying, both as a case that meets the
    hypotheses and as a counterexample; they never stand in for the proof.
    """
    hypotheses, conclusions = flatten(given), flatten(goals)
    if not conclusions:
        raise TypeError("there is no goal to prove")
    with sympy.evaluate(True):
        record_acceptance(establish(conclusions, hypotheses, using, examples))
    return issue(hypotheses, conclusions)


def establish(
    goals: tuple[Statement, ...],
    given: tuple[Statement, ...],
    using: Iterable[Lemma],
    examples: Examples,
) -> str:
    """`prove`, for flat tuples of statements. Returns the tool that decided, and records nothing.

    With no goals it checks the hypotheses alone.
    """
    lemmas = [contents(lemma) for lemma in using]
    points = [{name: Fraction(value) for name, value in one.items()} for one in examples]
    if not any(_meets(given, point) for point in points):
        _require_satisfiable(given)
    domain = conditions(*given, *goals)
    variables = variables_of(given + goals)

    def is_counterexample(point: Point) -> bool:
        return (
            all(variable in point for variable in variables)
            and all(truth(one, point) or _failure(conditions(one), point) for one in given)
            and bool(_failure(domain + goals, point))
        )

    if not variables and all(truth(one, {}) for one in domain + goals):
        return "arb"
    point: Point | None = next(filter(is_counterexample, [*points, {}]), None)
    if point is None:
        z = Abstraction()
        # An undefined hypothesis must exclude nothing, or it would hide the points where it is.
        query = [z3.Implies(z.every(conditions(one)), z.every((one,))) for one in given]
        for hypotheses, conclusions in lemmas:
            premises = conditions(*hypotheses) + hypotheses
            query.append(z3.Implies(z.every(premises), z.every(conclusions)))
        query.append(z3.Not(z.every(domain + goals)))
        point = _solve(z, query, variables, is_counterexample, f"proving {list(goals)}")
    if point is not None:
        undefined = _failure(domain, point)
        what = f"a term is undefined, as {undefined}" if undefined else _failure(goals, point)
        raise RefutedError(what or f"{list(goals)} fails", {v: point[v] for v in variables})
    return "z3"


def _failure(statements: tuple[Statement, ...], point: Point) -> str:
    """Words for the first statement that is certainly false at `point`; empty if none is."""
    return next((f"{one} is false" for one in statements if truth(one, point) is False), "")


def _meets(given: tuple[Statement, ...], point: Point) -> bool:
    complete = all(variable in point for variable in variables_of(given))
    return complete and all(truth(one, point) for one in conditions(*given) + given)


@lru_cache(maxsize=256)
def _require_satisfiable(given: tuple[Statement, ...]) -> None:
    if _meets(given, {}):
        return
    z = Abstraction()
    query = [z.every(conditions(*given) + given)]
    task = f"looking for a case of {list(given)} (give one in examples=)"
    if _solve(z, query, variables_of(given), lambda point: _meets(given, point), task) is None:
        raise VacuousError(f"nothing meets the hypotheses {list(given)}")


def _solve(
    z: Abstraction,
    query: list[Formula],
    variables: list[Term],
    is_real: Callable[[Point], bool],
    task: str,
) -> Point | None:
    """A real solution of `query` (rounded if it is irrational), or None if there is none."""
    for step in range(REFINEMENTS):
        solver = z3.Tactic("qfnra-nlsat", z.context).solver()
        solver.set(rlimit=STEP_LIMIT, timeout=TIMEOUT_MS)
        solver.add(*query, *z.facts)
        answer = solver.check()
        if answer == z3.unsat:
            return None
        if answer != z3.sat:
            raise UndecidedError(f"z3 gave up ({solver.reason_unknown()}) while {task}")
        model = solver.model()
        point = {variable: z.value(model, variable) or Fraction(0) for variable in variables}
        if z.is_exact or is_real(point):
            return point
        z.refine(model, bits=8 + 2 * step)
    raise UndecidedError(f"too little is known of log, exp or floor while {task}")
