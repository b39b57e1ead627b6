"""Theorem 1's parameters, from the smallest sizes to counts near 2^53."""

import random
from collections.abc import Iterator

from olive_verified.conformance.cases.case import Case, Scenario
from olive_verified.conformance.theorem import parameters

# No two are equal, and none is 1 or a square, so that no size can stand in for another.
_TYPICAL = {
    "horizon": 5,
    "actions": 3,
    "rank": 7,
    "functions": 1000,
    "zeta": 2.5,
    "epsilon": 0.1,
    "delta": 0.05,
}
_ONES = {"horizon": 1, "actions": 1, "rank": 1, "functions": 1}


def _scenario(**sizes: float) -> Scenario:
    return Scenario({"op": "params", **_TYPICAL, **sizes})


def _case(name: str, about: str, *changes: dict[str, float]) -> Case:
    return Case(
        id=f"params/{name}",
        about=about,
        needs=("params",),
        scenarios=lambda _: [_scenario(**change) for change in changes],
    )


def _varied(key: str, *values: float) -> Case:
    return _case(key, f"Only {key} changes.", *({key: value} for value in values))


def _generated(seed: int) -> Iterator[Scenario]:
    rng = random.Random(f"params {seed}")
    for _ in range(100):
        horizon, epsilon = round(10 ** rng.uniform(0, 2)), round(10 ** rng.uniform(-3, -0.01), 5)
        scenario = _scenario(
            horizon=horizon,
            actions=round(10 ** rng.uniform(0, 2)),
            rank=round(10 ** rng.uniform(0, 3)),
            functions=round(10 ** rng.uniform(0, 15)),
            zeta=epsilon / (2 * horizon) * 10 ** rng.uniform(0.01, 8),
            epsilon=epsilon,
            delta=10 ** rng.uniform(-12, -0.01),
        )
        if parameters(scenario.opening)["n"] < 2**52:
            yield scenario


CASES = [
    _case("typical", "Moderate sizes, all different.", {}),
    _case("all-ones", "H = K = M = N = 1.", {**_ONES, "zeta": 1.0}),
    _case(
        "smallest",
        "epsilon and delta are near 1, so the sample sizes are as small as they get.",
        {**_ONES, "zeta": 0.5, "epsilon": 0.99, "delta": 0.99},
    ),
    _varied("horizon", 1, 2, 30, 400),
    _varied("actions", 1, 2, 18, 5000),
    _varied("rank", 1, 2, 16, 2000),
    _varied("functions", 1, 2, 10**6),
    _varied("zeta", 0.03, 0.9, 40.0, 1e9),
    _varied("epsilon", 0.9, 0.5, 0.013, 0.001),
    _varied("delta", 0.9, 0.5, 1e-6, 1e-30),
    _case(
        "least-zeta",
        "zeta is epsilon/(2H), the least that is allowed.",
        {"horizon": 4, "epsilon": 0.125, "zeta": 1 / 64},
        {"horizon": 4, "epsilon": 0.125, "zeta": 1 / 64, "rank": 1},
    ),
    _case(
        "huge-class",
        "N is beyond 2^31, and 12 N H M is beyond 2^63.",
        {"functions": 2**31 + 11},
        {"functions": 2**53 - 1, "horizon": 20, "rank": 50},
    ),
    _case(
        "class-beyond-2-63",
        "N is beyond 64-bit integers, as for a class of products. A double holds it.",
        {"functions": 2**63 + 2**40},
        {"functions": 2**64 + 2**40},
        {"functions": 3**200},
    ),
    _case(
        "huge-counts",
        "All three sample sizes are beyond 2^31, and n is near 2^53.",
        {"epsilon": 1e-4, "horizon": 2, "rank": 2, "actions": 2},
        {"epsilon": 0.01, "horizon": 100, "rank": 30, "actions": 20},
        {"epsilon": 0.9, "horizon": 70_000, "rank": 2, "actions": 2},
    ),
    _case(
        "huge-sizes",
        "K, and then M, is beyond 2^31.",
        {**_ONES, "epsilon": 0.9, "actions": 2**32 + 3},
        {**_ONES, "epsilon": 0.9, "rank": 2**32 + 3},
    ),
    _case("tiny-epsilon", "epsilon is 4e-6.", {**_ONES, "epsilon": 4e-6}),
    Case(
        id="params/generated",
        about="Up to 100 random sizes.",
        needs=("params",),
        scenarios=_generated,
        seeded=True,
    ),
]
