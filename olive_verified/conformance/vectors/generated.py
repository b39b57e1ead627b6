"""Vectors of Bellman errors, ranks and estimators, from the cases that test single parts."""

from functools import partial

import numpy as np

from olive_verified.conformance.evidence import is_power_of_two
from olive_verified.conformance.parts import definitions
from olive_verified.conformance.parts.cases import Draws
from olive_verified.conformance.parts.estimates import ESTIMATORS, Episode, Estimator, draw_batch
from olive_verified.conformance.parts.models import ArrayModel, draw_model, model_of
from olive_verified.conformance.vectors.vector import GAP, Example, Json, exact, found

_MODEL = (
    "The model is start[s], transition[h][s][a][next s], the expected reward[h][s][a] and the "
    "class q[f][h][x][a]. The context x is drawn from emission[h][s][x], or without that key is s."
)
ERRORS = (
    "Definition 2: errors[h][g][f] is the mean of f(x_h, a_h) - r_h - max_a f(x_h+1, a), where g's "
    "greedy policy acts before level h and the last term is 0 on the last level. a_h is f's greedy "
    f"action for type v, and g's for type q. {_MODEL}"
)
RANKS = f"Definition 5: ranks[h] is the rank of the matrix errors[h]. {ERRORS}"
ESTIMATES = (
    "The function is f[h][x][a], and each episode occurred count times; h is level. "
    + " ".join(f"{estimator.name} is {estimator.rule}." for estimator in ESTIMATORS)
)

_COMMON = ("no-roll-in", "same-level-backup", "other-type", "sign-reversed")
_UNIFORM = ("no-roll-in", "uniform-roll-in", "uniform-action", "next-value-averaged")
"""These divide by S or K, which floating point does exactly only for a power of two."""


def _model(draws: Draws, functions: int, hidden: bool) -> ArrayModel | None:
    """One that is neither trivial nor long."""
    model = model_of(draw_model(draws, functions=functions, hidden=hidden))
    sizes = (*model.q.shape[1:], len(model.start))
    return model if min(sizes) >= 2 and model.transition.size <= 128 else None


def _input(model: ArrayModel, type: str) -> Json:
    arrays = {k: v for k, v in model.arguments().items() if isinstance(v, np.ndarray)}
    return {"type": type} | {name: values.tolist() for name, values in arrays.items()}


def _errors(type: str, hidden: bool, draws: Draws, mistake: str) -> Example | None:
    if (model := _model(draws, draws.among([2, 3]), hidden)) is None:
        return None
    if mistake in _UNIFORM and not is_power_of_two(model.reward[0].size):
        return None
    right, wrong = (definitions.errors(model, type, name) for name in ("", mistake))
    if np.abs(right - wrong).max() < GAP:
        return None
    return Example(_input(model, type), *({"errors": exact(e.tolist())} for e in (right, wrong)))


def errors() -> list[Json]:
    """Every mistake for the paper's error on MDPs, and the commonest for the other kinds."""
    every = definitions.ERROR_MISTAKES
    common = {name: every[name] for name in _COMMON}
    return [
        *found("bellman-errors/v", every, partial(_errors, "v", False)),
        *found("bellman-errors/q", common, partial(_errors, "q", False)),
        *found("bellman-errors/v/hidden-states", common, partial(_errors, "v", True)),
        *found("bellman-errors/q/hidden-states", common, partial(_errors, "q", True)),
    ]


def _ranks(type: str, hidden: bool, draws: Draws, mistake: str) -> Example | None:
    if (model := _model(draws, draws.among([3, 4, 5]), hidden)) is None:
        return None
    right, wrong = (definitions.ranks(model, type, name) for name in ("", mistake))
    if right == wrong or min(right + wrong) == 0 or not definitions.has_clear_ranks(model, type):
        return None
    return Example(_input(model, type), {"ranks": right}, {"ranks": wrong})


def ranks() -> list[Json]:
    """No singular value is between 0 and 0.001, so any sound tolerance finds these ranks."""
    every = definitions.RANK_MISTAKES
    common = {name: every[name] for name in ("counts-states", "other-type")}
    return [
        *found("ranks/v", every, partial(_ranks, "v", False)),
        *found("ranks/q", common, partial(_ranks, "q", False)),
        *found("ranks/v/hidden-states", common, partial(_ranks, "v", True)),
        *found("ranks/q/hidden-states", common, partial(_ranks, "q", True)),
    ]


def recorded(episodes: list[Episode]) -> list[Json]:
    """Episodes as the adapter protocol writes them."""
    return [{"count": e.times, "x": list(e.x), "a": list(e.a), "r": list(e.r)} for e in episodes]


def _estimate(estimator: Estimator, draws: Draws, mistake: str) -> Example | None:
    q, episodes, level = estimator.batch(draw_batch(draws, counted=True))
    if min(q.shape[1:]) < 2 or not 3 <= len(episodes) <= 7:
        return None
    right, wrong = (estimator.compute(q[0], episodes, level, name) for name in ("", mistake))
    if abs(right - wrong) < GAP or not right:
        return None
    given = {
        "estimator": estimator.name,
        "level": 0 if estimator.name == "predicted_value" else level,
        "f": q[0].tolist(),
        "episodes": recorded(episodes),
    }
    return Example(given, {"value": exact(right)}, {"value": exact(wrong)})


def estimates() -> list[Json]:
    """Lines 2, 7 and 13."""
    return [
        vector
        for kind in ESTIMATORS
        for vector in found(
            f"estimators/{kind.name.replace('_', '-')}", kind.mistakes, partial(_estimate, kind)
        )
    ]
