"""Whole runs at Theorem 1's sample sizes, on counts drawn from models of the zoo."""

import math

import numpy as np

from olive_verified.arrays import Array
from olive_verified.conformance.cases.case import Case, Scenario
from olive_verified.conformance.messages import Collect, Message
from olive_verified.conformance.referee import Referee
from olive_verified.conformance.theorem import parameters
from olive_verified.sampling.paths import weighted_paths

_MODELS = ("bandit", "tabular", "combination-lock", "low-rank", "reactive-pomdp")
_EPSILON, _DELTA = 0.02, 0.05
_LEAD = 1e-6


def _untied(q: Array, contexts: int) -> Array:
    """A level's values with one maximal action in each row, and padded to `contexts` rows."""
    lead = _LEAD * (np.arange(q.shape[2]) == q.argmax(axis=2)[..., None])
    values = np.minimum(q * (1 - _LEAD) + lead, 1.0)
    return np.pad(values, [(0, 0), (0, contexts - q.shape[1]), (0, 0)], mode="edge")


def _scenario(op: str, name: str, seed: int) -> Scenario:
    from olive_verified.functions import Table
    from olive_verified.models import zoo
    from olive_verified.sampling.counts import Counts

    model = zoo()[name].constructor(seed=seed)
    process, levels = model.problem.process, model.problem.table.q
    table = Table([_untied(q, max(level.shape[1] for level in levels)) for q in levels])
    sizes = {
        "horizon": process.horizon,
        "actions": len(process.actions),
        "rank": model.rank,
        "functions": len(table),
        "zeta": model.zeta,
        "epsilon": _EPSILON,
        "delta": _DELTA,
    }
    numbers = parameters(sizes)
    opening = {
        "op": op,
        "epsilon": _EPSILON,
        "phi": float(numbers.pop("phi")),
        **{key: math.ceil(size) for key, size in numbers.items()},
        **({"rank": model.rank, "theta": 1e-4, "eta": 5e-5} if op == "oliver" else {}),
        "q": np.stack(table.q, axis=1).tolist(),
    }

    def provider(request: Collect, referee: Referee) -> list[Message]:
        position = [len(referee.rounds), ("start", "choose", "decide").index(referee.stage)]
        source = Counts(process, np.random.default_rng([seed, *position]))
        policy = None if request.function is None else table[request.function]
        batch = source.collect(request.episodes, policy, uniform_level=request.uniform_level)
        return weighted_paths(batch)

    return Scenario(opening, provider)


def _case(op: str, name: str) -> Case:
    return Case(
        id=f"{op}/model/{name}",
        about=f"A whole run on zoo:{name}, at Theorem 1's sizes for epsilon = {_EPSILON}.",
        needs=(op,),
        scenarios=lambda seed: [_scenario(op, name, seed)],
        seeded=True,
    )


CASES = [_case(op, name) for name in _MODELS for op in ("olive", "oliver")]
