"""Each algorithm's batch sizes and thresholds, worked out afresh from its text."""

import math
from decimal import Context, Decimal
from fractions import Fraction
from itertools import count
from typing import NamedTuple

from .replay import Loop

_DIGITS = Context(prec=90)


def _decimal(value):
    return _DIGITS.divide(*map(Decimal, Fraction(value).as_integer_ratio()))


def sqrt(value):
    """To 90 digits, and exact for the square of a whole number."""
    return Fraction(_DIGITS.sqrt(_decimal(value)))


def ln(value):
    return Fraction(_DIGITS.ln(_decimal(value)))


class Given(NamedTuple):
    """H, K, M, N, ε, δ, and ζ unless it is the default."""

    horizon: int
    actions: int
    rank: int
    functions: int
    epsilon: Fraction
    delta: Fraction
    zeta: Fraction | None = None


def _log_ratio(given):
    zeta = given.zeta or 2 * sqrt(given.rank)
    return ln(6 * given.horizon * sqrt(given.rank) * zeta / given.epsilon)


def olive(given):
    """Theorem 1. After the learning rounds that Lemma 3 allows, one more may stop."""
    (H, K, M, N, epsilon, delta, _), L = given, _log_ratio(given)
    return Loop(
        rule="olive",
        n_est=math.ceil(32 / epsilon**2 * ln(6 * N / delta)),
        n_eval=math.ceil(288 * H**2 / epsilon**2 * ln(12 * H**2 * M * L / delta)),
        n=math.ceil(4608 * H**2 * M * K / epsilon**2 * ln(12 * N * H * M * L / delta)),
        threshold=epsilon / (12 * H * sqrt(M)),
        stop_threshold=5 * epsilon / 8,
        last_round=H * math.floor(M * L / ln(Fraction(5, 3))) + 1,
    )


def oliver(given, theta, eta):
    """Algorithm 3, lines 1, 9 and 15."""
    loop = olive(given)
    widened = given.epsilon + 2 * given.horizon * (3 * sqrt(given.rank) * (theta + eta) + eta)
    return loop._replace(threshold=loop.threshold + theta, stop_threshold=5 * widened / 8)


def guess_m(given):
    """Algorithm 2's calls, without end."""
    for i in count(1):
        call = given._replace(rank=2**i, delta=given.delta / (i * (i + 1)))
        cut_off = call.horizon * call.rank * _log_ratio(call) / ln(Fraction(5, 3))
        yield olive(call)._replace(last_round=math.floor(cut_off))


def elimination(given, rule):
    """The constants of the claim `slides-sample-based`."""
    H, _, d, N, epsilon, delta, zeta = given
    for ell in count(1):
        alpha = epsilon / (3 * H * sqrt(d * ell) + 4)
        if ln(1 + (zeta**2 if zeta else 4 * d) / (d * alpha**2)) <= ell:
            break
    rounds = H * d * ell
    return Loop(
        rule=rule,
        n_est=math.ceil(ln(4 * N / delta) / (2 * alpha**2)),
        n_eval=math.ceil(9 * ln(4 * rounds * (H * N + 1) / delta) / (2 * alpha**2)),
        n=0,
        threshold=alpha,
        stop_threshold=epsilon - 3 * alpha,
        last_round=rounds,
    )
