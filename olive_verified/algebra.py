"""Number systems for formulas that are written once, and then both evaluated and proved.

A formula uses `+ - * /`, integer literals and the operations of an `Algebra`. With `BALLS` it
gives a rigorous enclosure; with `olive_verified.ledger.proving.SYMBOLS`, a sympy expression.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from flint import arb, ctx, fmpq

Term = Any
"""A number of some algebra."""


@dataclass(frozen=True, kw_only=True)
class Algebra:
    """What a formula needs beyond arithmetic. `number` brings in an exact rational."""

    number: Callable[[int | Fraction], Term]
    sqrt: Callable[[Term], Term]
    log: Callable[[Term], Term]
    exp: Callable[[Term], Term]


BALLS = Algebra(
    number=lambda value: arb(fmpq(value.numerator, value.denominator)),
    sqrt=arb.sqrt,
    log=arb.log,
    exp=arb.exp,
)
"""Arb's ball arithmetic, at the precision that `flint.ctx` has when the formula is evaluated."""

_PRECISION = threading.RLock()


@contextmanager
def working_precision(bits: int) -> Iterator[None]:
    """Arb's precision belongs to the whole process, so threads take turns."""
    with _PRECISION, ctx.workprec(bits):
        yield
