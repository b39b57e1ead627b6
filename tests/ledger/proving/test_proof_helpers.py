"""The helpers prove true statements, and never a false one."""

import copy
import dataclasses
import pickle
import subprocess
import sys
from fractions import Fraction
from types import SimpleNamespace

import pytest
import sympy
from sympy import Abs, Eq, Implies, Max, Min, Or, Rational, ceiling, exp, floor, log, sqrt

from olive_verified.errors import UndecidedError
from olive_verified.ledger.proving import (
    Lemma,
    RefutedError,
    VacuousError,
    chain,
    identity,
    increasing,
    is_integer,
    prove,
    prover,
    reals,
)
from olive_verified.ledger.tools import observing

x, y, t = reals("x y t")
TINY_BUT_POSITIVE = log(1 + Rational(1, 10**10)) - Rational(1, 10**11)
NEAR_FOUR_NINTHS = Rational(10**15, 2) * log(1 + Rational(8, 9 * 10**15))

# Hypotheses, a true goal, and a false one beside it.
PAIRS = {
    "polynomial": ([], x**2 + y**2 >= 2 * x * y, x**2 + y**2 > 2 * x * y),
    "negative denominator": ([x < 0], 1 / x < 0, 1 / x > 0),
    "even power below": ([x < 0], y**2 / x**2 >= 0, y**2 / x**3 >= 0),
    "root": ([x >= 0, y >= 0], x + y >= 2 * sqrt(x * y), x + y >= 3 * sqrt(x * y)),
    "root of a square": ([], sqrt(x**2) >= x, Eq(sqrt(x**2), x)),
    "cube root": ([x >= 8], x ** Rational(2, 3) >= 4, x ** Rational(2, 3) > 4),
    "irrational point": ([Eq(x**2, 2)], x < Rational(3, 2), x > 0),
    "log": ([x > 0], log(x) <= x - 1, log(x) < x - 1),
    "log near 3": ([x >= 3], log(x) > Rational(109, 100), log(x) > Rational(11, 10)),
    "log is monotone": ([x > 0, y > x], log(x) < log(y), log(x) + 1 < log(y)),
    "exp": ([], exp(x) >= 1 + x, exp(x) >= 1 + 2 * x),
    "exp near 2": ([x <= 2], exp(x) < Rational(74, 10), exp(x) < Rational(73, 10)),
    "exp undoes log": ([y > 0, x >= log(y)], exp(x) >= y, exp(x) >= 2 * y),
    "e": ([x > 3], x > sympy.E, x > 2 * sympy.E),
    "symbolic exponent": ([x >= 1, y >= 0], x**y >= 1, x**y >= 2),
    "floor": ([x >= 1], floor(x) >= 1, floor(x) >= x),
    "ceiling": ([], ceiling(x) < x + 1, ceiling(x) <= x),
    "integer": ([is_integer(x), x > 0], x >= 1, x >= 2),
    "abs": ([], Abs(x + y) <= Abs(x) + Abs(y), Abs(x + y) >= Abs(x) + Abs(y)),
    "max and min": ([], Min(x, y) <= Max(x, y), Max(x, y) <= x),
    "connectives": ([Or(x > 1, x < -1)], Implies(x > 0, x > 1), Implies(x < 2, x > 1)),
    "connectives at a point": ([x > 0], Or(log(x) > 0, x <= 1), Implies(x > 1, log(x) > 1)),
    "sympy gets this sign wrong": (
        [],
        chain(TINY_BUT_POSITIVE, ">", 0),
        chain(TINY_BUT_POSITIVE, "<", 0),
    ),
    "and this comparison": (
        [],
        chain(NEAR_FOUR_NINTHS, ">", Fraction(2, 5)),
        chain(NEAR_FOUR_NINTHS, "<=", Fraction(2, 5)),
    ),
    "a hard constant beside a variable": (
        [],
        x**2 + TINY_BUT_POSITIVE > 0,
        -(x**2) + TINY_BUT_POSITIVE < 0,
    ),
    "a third is a third": ([Eq(3 * x, 1)], Eq(x, Rational(1, 3)), Eq(x, Rational(1 / 3))),
    "beyond a double": (
        [],
        chain(exp(Rational(1, 10**200)), ">", 1),
        chain(exp(Rational(1, 10**200)), "<=", 1),
    ),
    "a limit that fails at t = 0": (
        [t >= 0, x >= 10**6],
        1 / (1 + t * x) <= 1,
        1 / (1 + t * x) < 1,
    ),
}


@pytest.mark.parametrize(("given", "true", "false"), PAIRS.values(), ids=PAIRS)
def test_the_true_is_proved_and_the_false_refuted(given, true, false):
    prove(true, given=given)
    with pytest.raises(RefutedError):
        prove(false, given=given)


def test_a_counterexample_is_a_real_one():
    with pytest.raises(RefutedError) as caught:
        prove(log(x) <= x / 3, given=[x > 0])
    assert 1.857 < caught.value.point["x"] < 4.537  # The two roots of ln x = x/3.


@pytest.mark.parametrize(
    ("goal", "given"),
    [
        (1 / x**2 >= 0, []),
        (sqrt(x) >= 0, []),
        (log(x) <= x, [x >= 0]),
        (x**y >= 0, [x >= 0]),
        (x > 0, [log(x) > 0]),
        (x > 0, [Or(Eq(x, 0), 1 / x > 2)]),
        (chain(1 / ((x + 1) ** 2 - x**2 - 2 * x), "==", 1 / x), []),
    ],
)
def test_an_undefined_term_is_no_proof(goal, given):
    with pytest.raises(RefutedError):
        prove(goal, given=given)


@pytest.mark.parametrize(
    "given", [[x > 1, x < 0], [x > 0, log(x) > x], [x >= 3, log(x) < 1], chain(2, "<", 1)]
)
def test_contradictory_hypotheses_prove_nothing(given):
    with pytest.raises(VacuousError):
        prove(y > y + 1, given=given, examples=[{x: 3, y: 0}])


def test_an_example_does_not_stand_in_for_a_proof():
    with pytest.raises(RefutedError):
        prove(x > 1, given=[x > 0], examples=[{x: 2}])


@pytest.mark.parametrize(
    "goal",
    [
        True,
        x == x,
        sympy.Float(0.6) < Rational(3, 5),
        TINY_BUT_POSITIVE < 0,
        sympy.ask(sympy.Q.positive(x)),
        x**2 >= -1 / 3,
        sympy.sin(x) <= 1,
        sympy.Symbol("p", positive=True) > x,
        "x > 0",
        [],
    ],
    ids=repr,
)
def test_what_cannot_be_trusted_is_refused(goal):
    with pytest.raises(TypeError):
        prove(goal)


@pytest.mark.parametrize("sign", ["<", ">", "!="])
def test_overlapping_balls_decide_nothing(sign):
    with pytest.raises(UndecidedError):
        prove(chain(log(6), sign, log(2) + log(3)))


def test_an_artefact_is_not_a_counterexample():
    with pytest.raises(UndecidedError):
        prove(log(2 * x) <= log(x) + log(2), given=[x > 0])


def test_unknown_is_undecided(monkeypatch):
    monkeypatch.setattr(prover, "STEP_LIMIT", 1)
    with pytest.raises(UndecidedError, match="gave up"):
        prove(x**4 + y**4 + t**4 + 1 >= 4 * x * y * t)


def test_a_lemma_applies_only_where_its_hypotheses_hold():
    product = identity(log(x * y), log(x) + log(y), given=[x > 0, y > 0])
    prove(log(2 * x) <= log(x) + log(2), given=[x > 0], using=[product.at({y: 2})])
    cube = prove(x**3 > 0, given=[x > 0])
    with pytest.raises(RefutedError):
        prove(t**3 > 0, using=[cube.at({x: t})])
    with pytest.raises(TypeError, match="no variable"):
        cube.at({y: 1})


def test_a_lemma_applies_only_where_its_terms_are_defined():
    square = prove(x**2 >= 0)
    with pytest.raises(RefutedError):  # sympy turns sqrt(t)**2 into t.
        prove(t >= 0, using=[square.at({x: sqrt(t)})])


@pytest.mark.parametrize(
    ("left", "right", "enough", "too_little"),
    [
        ((x**2 - 1) / (x - 1), x + 1, [x > 1], [x >= 1]),
        (log(x * y), log(x) + log(y), [x > 0, y > 0], [x * y > 0]),
        (log(x**2), 2 * log(x), [x > 0], [x**2 > 0]),
        (log(1 - x**2), log(1 - x) + log(1 + x), [x**2 < 1], [x**2 <= 1]),
        (log(12 * x**y), y * log(x) + 2 * log(2) + log(3), [x > 0], [x >= 0]),
        (log(exp(x) * sqrt(y)), x + log(y) / 2, [y > 0], []),
        (sqrt(x**2), x, [x >= 0], []),
        (sqrt(x * y), sqrt(x) * sqrt(y), [x >= 0, y >= 0], [x * y >= 0]),
    ],
)
def test_an_identity_needs_its_domain(left, right, enough, too_little):
    identity(left, right, given=enough)
    with pytest.raises(RefutedError):
        identity(left, right, given=too_little)
    with pytest.raises(RefutedError):
        identity(left, right + 1, given=enough)


def test_matrices_are_compared_entry_by_entry():
    shear = sympy.Matrix([[1, x], [0, 1]])
    identity(shear**2, sympy.Matrix([[1, 2 * x], [0, 1]]))
    with pytest.raises(RefutedError):
        identity(shear, shear.T)
    with pytest.raises(TypeError, match="shapes"):
        identity(shear, shear.reshape(1, 4))


def test_a_derivative_gives_what_tangents_cannot():
    gap = log(1 + t) - t + t**2 / 2
    lemma = increasing(gap, t, 0, x, strictly=True, given=[x > 0])
    prove(log(1 + x) > x - x**2 / 2, given=[x > 0], using=[lemma])
    with pytest.raises(RefutedError):
        increasing(gap - t**2 / 100, t, 0, x, given=[x > 0])


def test_a_root_may_vanish_at_an_end():
    increasing(sqrt(t), t, 0, 1, strictly=True)


@pytest.mark.parametrize(
    ("function", "start", "end"),
    [(-1 / t, -1, 1), (log(t), 0, 1), (t, 1, 0), (t**2, -1, 1), (2 * t + sqrt(t**2), -1, 1)],
    ids=["pole", "undefined end", "ends swapped", "falls first", "hidden kink"],
)
def test_monotonicity_is_not_granted_lightly(function, start, end):
    with pytest.raises(RefutedError):
        increasing(function, t, start, end)


def test_a_constant_does_not_rise_strictly():
    increasing(x, t, 0, 1)
    with pytest.raises(RefutedError):
        increasing(x, t, 0, 1, strictly=True)


@pytest.mark.parametrize(
    ("function", "given"), [(sympy.tan(t), []), (t - floor(t), []), (t**2, [t > 0])]
)
def test_jumps_and_punctured_intervals_are_refused(function, given):
    with pytest.raises(TypeError):
        increasing(function, t, -2, 2, given=given)


@pytest.mark.slow
def test_the_helpers_raise_when_assertions_are_off():
    code = "from olive_verified.ledger.proving import *; (x,) = reals('x'); prove(x > 0)"
    done = subprocess.run([sys.executable, "-O", "-c", code], capture_output=True, text=True)
    assert "RefutedError" in done.stderr


class Halved(sympy.Abs):
    """A subclass may mean anything."""


@pytest.mark.parametrize(
    "outside",
    [
        log(t, Rational(1, 2), evaluate=False),
        Halved(t),
        sympy.UnevaluatedExpr(t),
        sympy.Wild("w") * t,
        sympy.MatrixSymbol("A", 1, 1) * t,
        sympy.pi * t,
        sympy.oo * t,
        sympy.I * t,
    ],
    ids=str,
)
def test_no_helper_takes_a_form_that_is_not_listed(outside):
    for use in (
        lambda: prove(sympy.Ge(outside, 0, evaluate=False), given=[t > 1]),
        lambda: prove(t > 0, given=[t > 1, sympy.Ge(outside, 0, evaluate=False)]),
        lambda: identity(outside, outside),
        lambda: increasing(outside, t, 1, 2),
        lambda: prove(x**2 >= 0).at({x: outside}),
    ):
        with pytest.raises(TypeError):
            use()


def test_no_helper_takes_a_statement_that_is_not_listed():
    class Roughly(sympy.GreaterThan):
        pass

    for goal in (Roughly(x**2, 0), sympy.Xor(x > 0, y > 0), sympy.Equivalent(x > 0, y > 0)):
        with pytest.raises(TypeError, match="expected a relation"):
            prove(goal)
    with pytest.raises(TypeError, match="no goal"):
        identity(sympy.zeros(0), sympy.zeros(0))
    with pytest.raises(TypeError, match="not a variable"):
        increasing(2 * t, 2 * t, 0, 1)


FALSEHOOD = {"hypotheses": (), "conclusions": (x < 0,)}


@pytest.mark.parametrize(
    "forge",
    [
        lambda true: Lemma(**FALSEHOOD),
        lambda true: true.__init__(**FALSEHOOD),
        lambda true: dataclasses.replace(true, **FALSEHOOD),
        lambda true: object.__new__(Lemma),
        lambda true: type("Forged", (Lemma,), FALSEHOOD),
        lambda true: SimpleNamespace(**FALSEHOOD),
        lambda true: pickle.dumps(true),
        lambda true: setattr(true, "conclusions", (x < 0,)),
        lambda true: object.__setattr__(copy.copy(true), "conclusions", (x < 0,)),
        lambda true: vars(copy.deepcopy(true)).update(FALSEHOOD),
    ],
)
def test_a_lemma_cannot_be_built_or_altered_by_hand(forge):
    true = prove(x**2 >= 0)
    with pytest.raises((TypeError, AttributeError), match=r"Lemma|dataclass|__dict__"):
        prove(chain(0, "<", 1), using=[forge(true)])
    assert (true.hypotheses, true.conclusions) == ((), (x**2 >= 0,))


# Each is TINY_BUT_POSITIVE there, and sympy would make it 0 or its negative.
BY_A_SIGN = [
    lambda c: Max(c, 0, evaluate=False),
    lambda c: Abs(c, evaluate=False),
    lambda c: sqrt(c**2, evaluate=False),
    lambda c: exp(log(c**2, evaluate=False) / 2, evaluate=False),
]


@pytest.mark.parametrize("size", BY_A_SIGN)
def test_the_helpers_leave_no_sign_to_sympy(size):
    tiny = TINY_BUT_POSITIVE
    twice = sympy.Mul(2, size(tiny), evaluate=False)
    for wrong in (0, -2 * tiny):
        with pytest.raises(RefutedError, match="is false"):
            identity(twice, wrong)
    with pytest.raises(RefutedError, match="is false"):
        increasing(sympy.Mul(-1, t, size(tiny), evaluate=False), t, 0, 1)
    lemma = prove(chain(size(x), ">", 0), given=[x > 0]).at({x: tiny})
    with pytest.raises(RefutedError, match="is false"):
        prove(y > 0, using=[lemma])


def test_a_lemma_keeps_its_connectives_at_a_constant():
    lemma = prove(~sympy.And(x < 0, x**3 >= 0), Implies(x > 0, Eq(Max(x, 0), x)))
    with pytest.raises(RefutedError, match="is false"):
        prove(y > 0, using=[lemma.at({x: TINY_BUT_POSITIVE})])


@pytest.mark.parametrize(
    "false",
    [
        lambda: identity(sqrt(x) ** 2, x),
        lambda: identity(x / x, 1),
        lambda: prove(exp(log(x)) <= x),
        lambda: identity(Max(TINY_BUT_POSITIVE, 0), 0),
        lambda: prove(x > 0, given=Or(TINY_BUT_POSITIVE > 0, x > 0)),
        lambda: increasing(t**2 / t, t, -1, 1),
    ],
)
def test_with_evaluation_off_a_statement_is_judged_as_it_was_typed(false):
    with sympy.evaluate(False):
        identity(sqrt(x) ** 2, x, given=[x >= 0])
        with pytest.raises(RefutedError, match="is false"):
            false()


def test_only_a_finished_proof_is_recorded():
    with observing(proof=True) as observed, pytest.raises(RefutedError, match="is false"):
        increasing(-t, t, 0, 1)  # Its first two steps hold.
    assert not observed.accepted
    for tool, proof in {
        "sympy": lambda: identity(x * (x + 1), x**2 + x),
        "arb": lambda: prove(chain(log(2), "<", 1)),
        "z3": lambda: prove(x**2 >= 0),
    }.items():
        with observing(proof=True) as observed:
            proof()
        assert observed.accepted == {tool}
