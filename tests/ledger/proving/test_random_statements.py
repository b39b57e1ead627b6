"""Random statements: whatever the helpers decide must agree with plain floating point."""

import math
import operator
import random
from collections import Counter

import pytest
import sympy

from olive_verified.errors import UndecidedError
from olive_verified.ledger.proving import RefutedError, chain, prove, prover, reals

x, y = reals("x y")
UNARY = [sympy.log, sympy.exp, sympy.sqrt, lambda a: a**2, lambda a: 1 / a, sympy.floor]
BINARY = [operator.add, operator.sub, operator.mul, sympy.Max, operator.pow]
IN_FLOATS = {
    sympy.Add: lambda *parts: math.fsum(parts),
    sympy.Mul: lambda *parts: math.prod(parts),
    sympy.Pow: math.pow,
    sympy.log: math.log,
    sympy.exp: math.exp,
    sympy.floor: math.floor,
    sympy.Max: max,
}


def random_term(rng, depth):
    if depth == 0:
        return rng.choice([x, y, x + 1, y / 2])
    if rng.random() < 0.6:
        return rng.choice(UNARY)(random_term(rng, depth - 1))
    return rng.choice(BINARY)(random_term(rng, depth - 1), random_term(rng, rng.randrange(depth)))


def in_floats(term, point):
    """Raises ValueError where the term is undefined."""
    if not term.args:
        return float(point.get(term, term))
    return IN_FLOATS[term.func](*(in_floats(part, point) for part in term.args))


def decide_and_compare(seed):
    rng = random.Random(seed)
    left, right = random_term(rng, 2), random_term(rng, rng.randrange(3)) + rng.randrange(4)
    if (left - right).has(sympy.zoo, sympy.nan, sympy.I):
        return "not real as typed"
    low, high = rng.choice([(-2, 2), (0, 1), (1, 2), (2, 3)])
    box = [chain(low, "<=", variable, "<=", high) for variable in (x, y)]
    try:
        prove(chain(left, "<=", right), given=box)
    except UndecidedError:
        return "undecided"
    except RefutedError as error:
        found = {x: error.point["x"], y: error.point["y"]}
        if str(error).startswith("a term is undefined"):
            return "undefined"
        # A rounded point may land on the other side of a floor's jump.
        assert in_floats(left - right, found) > -1e-9 or (left - right).has(sympy.floor), seed
        return "refuted"
    for _ in range(100):
        point = {name: rng.choice([low, high, rng.uniform(low, high)]) for name in (x, y)}
        assert in_floats(left, point) <= in_floats(right, point) + 1e-9, seed
    return "proved"


@pytest.mark.slow
def test_verdicts_agree_with_floating_point(monkeypatch):
    monkeypatch.setattr(prover, "REFINEMENTS", 3)
    outcomes = Counter(map(decide_and_compare, range(50)))
    assert min(outcomes["proved"], outcomes["refuted"]) >= 5
