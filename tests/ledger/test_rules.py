"""What a check must do besides passing, under `verify` and under plain pytest alike."""

import subprocess
import sys

import pytest

from olive_verified.errors import InputError
from olive_verified.ledger.checks import false_neighbour

pytestmark = pytest.mark.slow

CHECKS = """
import functools, math
from fractions import Fraction
import sympy, z3
from flint import arb
from olive_verified.ledger.proving import RefutedError, prove, reals
(x,) = reals("x")

@evidence("empty", kind="proved", tools=["z3", "coq"])
def test_empty(): pass
@evidence("empty-certificate", kind="certified", tools=["arb"])
def test_empty_certificate(): pass
@evidence("returned", kind="tested")
def test_returned(): return math.sqrt(1) == 2
@evidence("proof", kind="proved", tools=["z3", "coq", "cvxpy"])
def test_proof(): prove(x**2 >= 0)
@evidence("only-refuted", kind="proved")
def test_only_refuted():
    with pytest.raises(RefutedError): prove(x**2 > 0)
@pytest.fixture(scope="module")
def lemma(): return prove(x**4 >= 0)
@evidence("fixture", kind="proved")
@pytest.mark.parametrize("n", range(2))
def test_fixture(lemma, n): assert lemma
@evidence("own-z3", kind="proved")
def test_own_z3(): assert z3.Solver().check(z3.Real("y") ** 2 < 0) == z3.unsat
@evidence("z3-found-a-model", kind="proved", tools=["z3"])
def test_z3_found_a_model(): assert z3.Solver().check(z3.Real("y") < 0) == z3.sat
@evidence("own-sympy", kind="proved")
def test_own_sympy(): assert sympy.expand((x + 1) ** 2 - x**2 - 2 * x - 1) == 0
@evidence("sampled-proof", kind="proved")
@given(st.booleans())
def test_sampled_proof(b): nontrivial("any", prove(x**2 >= 0))
@evidence("balls", kind="certified", tools=["arb", "exact", "sympy"])
def test_balls(): assert arb(2).sqrt() < 2 and Fraction(1, 2) < 1
@evidence("floats", kind="tested", tools=["arb", "exact", "hypothesis"])
def test_floats(): assert math.sqrt(2) < 2

@proves("empty-neighbour", "right-reason", "other-reason", "other-error", "not-rejected")
def test_true(): pass
@false_neighbour("empty-neighbour")
def test_empty_neighbour(): "Nothing."
@false_neighbour("right-reason", reason="too large")
@given(st.integers(0, 9))
def test_right_reason(n): assert n < 5, "too large"
@false_neighbour("other-reason", reason="too large")
def test_other_reason(): assert "too large" is None, "a wrong shape"
@false_neighbour("other-error", reason="too large")
def test_other_error(): raise ValueError("too large")
@false_neighbour("not-rejected", reason="too large")
def test_not_rejected(): assert math.pi < 5, "too large"
"""

EXPECTED = {
    "empty": ("failed", ()),
    "empty-certificate": ("failed", ()),
    "returned": ("failed", ()),
    "proof": ("proved", ("z3",)),
    "only-refuted": ("failed", None),
    "fixture": ("proved", ("z3",)),
    "own-z3": ("proved", ("z3",)),
    "z3-found-a-model": ("failed", ("z3",)),
    "own-sympy": ("proved", ("sympy",)),
    "sampled-proof": ("failed", None),
    "balls": ("certified", ("arb", "exact")),
    "floats": ("tested", ()),
    "empty-neighbour": ("failed", None),
    "right-reason": ("proved", ("hypothesis", "exact")),
    "other-reason": ("failed", None),
    "other-error": ("failed", None),
    "not-rejected": ("failed", None),
}


@pytest.fixture(scope="module")
def ledger(shared_suite):
    shared_suite.claims(*EXPECTED)
    shared_suite.checks("test_it.py", CHECKS)
    return shared_suite.verify(jobs=1)


@pytest.mark.parametrize("name", EXPECTED)
def test_verdicts_and_tools_follow_what_was_seen(ledger, name):
    verdict, tools = EXPECTED[name]
    assert ledger[name].verdict == verdict
    assert tools in (None, ledger[name].checked_by)


def test_plain_pytest_applies_the_rules_without_being_told_to(suite):
    suite.claims("a")
    # The marks are then imported before pytest is configured, and first used inside a test.
    suite.write("conftest.py", "import olive_verified.ledger.checks")
    suite.checks("test_first.py", 'def test_never(): nontrivial("never", False)')
    suite.checks(
        "test_marked.py",
        """
        @evidence("a", kind="proved")
        def test_no_proof(): pass
        @proves("b")
        def test_no_claim(): pass
        @proves("a")
        def test_fine(): nontrivial("always", True)
        """,
    )

    def printed(file):
        command = [sys.executable, "-m", "pytest", "--strict-markers", file]
        return subprocess.run(command, cwd=suite.root, capture_output=True, text=True).stdout

    assert "none of 1 cases was non-trivial: never" in printed("test_first.py")
    marked = printed("test_marked.py")
    for words in ("no prover accepted", "there is no claim 'b'", "1 failed, 1 passed, 1 error"):
        assert words in marked


def test_a_reason_must_say_something():
    with pytest.raises(InputError, match="matches any message"):
        false_neighbour("a", reason=".*")
