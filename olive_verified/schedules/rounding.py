"""Exact ceilings and floors of real numbers, by ball arithmetic at rising precision."""

from collections.abc import Callable

from flint import arb

from olive_verified.algebra import working_precision
from olive_verified.errors import UndecidedError

PRECISIONS = tuple(2**power for power in range(7, 17))


def floor(evaluate: Callable[[], arb], *, equals: Callable[[int], bool] = lambda _: False) -> int:
    """⌊x⌋, where `evaluate()` encloses x at the current precision.

    No precision separates an integer from itself, so `equals(k)` must say whether x is exactly k
    wherever that can happen.
    """
    for bits in PRECISIONS:
        with working_precision(bits):
            ball = evaluate()
            settled = ball.floor().unique_fmpz()
            inside = ball.unique_fmpz()
        if settled is not None:
            return int(settled)
        if inside is not None and equals(int(inside)):
            return int(inside)
    raise UndecidedError(f"a number could not be rounded, even with {PRECISIONS[-1]} bits")


def ceiling(evaluate: Callable[[], arb]) -> int:
    """⌈x⌉, where `evaluate()` encloses x at the current precision."""
    return -floor(lambda: -evaluate())
