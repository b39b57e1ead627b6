"""Exact confidence bounds on a failure rate."""

from scipy import special

from olive_verified.numbers import NumberLike, in_open_unit_interval, parse_integer


def clopper_pearson(failures: int, runs: int, confidence: NumberLike = 0.95) -> tuple[float, float]:
    """The exact two-sided interval: each end is wrong with probability ≤ (1 - confidence)/2."""
    runs = parse_integer(runs, "runs", most=2**53)
    failures = parse_integer(failures, "failures", least=0, most=runs)
    tail = float((1 - in_open_unit_interval(confidence, "confidence")) / 2)
    lower = special.betaincinv(failures, runs - failures + 1, tail) if failures else 0
    upper = special.betainccinv(failures + 1, runs - failures, tail) if failures < runs else 1
    return float(lower), float(upper)
