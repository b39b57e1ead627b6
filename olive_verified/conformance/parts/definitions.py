"""Definitions 2 and 5 on dense arrays, done right or with one named mistake.

It shares nothing with `bellman`, so that each tests the other.
"""

from fractions import Fraction

import numpy as np
from flint import fmpz_mat

from olive_verified.arrays import Array
from olive_verified.conformance.parts.models import ArrayModel

ERROR_MISTAKES = {
    "no-roll-in": "the states are averaged uniformly, not under the roll-in's distribution",
    "summed-over-states": "the states' residuals are added up, with no roll-in distribution",
    "worst-state": "the largest residual in size is taken, with no roll-in distribution",
    "start-at-every-level": "the start distribution is used at every level: nothing rolls in",
    "own-roll-in": "the tested function rolls in, in place of the roll-in policy",
    "uniform-roll-in": "the roll-in takes uniform actions, in place of its own",
    "roll-in-too-long": "the roll-in takes one step too many",
    "roll-in-too-short": "the roll-in takes one step too few",
    "first-start-state": "every episode starts in state 0",
    "same-level-backup": "the next value is read from level h of f, not from level h+1",
    "same-level-backup-to-the-end": "level h of f is backed up, not h+1, even on the last level",
    "other-type": (
        "the wrong policy acts at level h: it is the tested function's for the V-type error, and "
        "the roll-in's for the Q-type error"
    ),
    "uniform-action": "the action at level h is uniform, with no importance weight",
    "next-action-from-roll-in": "the roll-in picks the next action, not the tested function",
    "next-value-averaged": "the next value is the mean over actions, not the largest",
    "maximum-after-mean": "the next value is maximised after averaging over next contexts",
    "value-after-the-end": "the last level backs up its own values, though nothing follows it",
    "wraps-around": "the last level backs up level 0, though nothing follows it",
    "sign-reversed": "the sign is reversed: the error is prediction minus reward minus next value",
    "no-reward": "the reward is left out",
    "reward-added": "the reward is added to the prediction, not subtracted from it",
    "first-level-dynamics": "level 0's transitions and rewards are used at every level",
    "absolute-error": "the size of the error is returned, without its sign",
    "absolute-residuals": "residuals are averaged in size, so they cannot cancel",
    "squared-residuals": "residuals are squared, so they cannot cancel",
    "roles-swapped": "the roll-in and the tested function have changed places",
}

RANK_MISTAKES = {
    "counts-states": "the number of states is returned, which only bounds the rank",
    "counts-functions": "the size of the matrix is returned; does rounding noise count as rank?",
    "smaller-side": "the lesser of the numbers of states and functions is only a bound",
    "rank-of-roll-ins": "the rank of the roll-in distributions is only a bound",
    "rank-of-transitions": "the rank of the transition matrix is not the rank of the errors",
    "counts-invalid-functions": "the functions with an error are counted, though they may be alike",
    **{
        name: ERROR_MISTAKES[name]
        for name in ("other-type", "own-roll-in", "same-level-backup", "absolute-error")
    },
}

_CLEAR_SINGULAR_VALUE = Fraction(1, 1000)
_SCALE = 2**30


def roll_ins(model: ArrayModel, mistake: str = "") -> list[Array]:
    """For each level, Pr[state] under each function's policy."""
    count, _, _, actions = model.q.shape
    states = len(model.start)
    start = np.eye(states)[0] if mistake == "first-start-state" else model.start
    masses = [np.tile(start, (count, 1))]
    for h in range(model.horizon):
        acts = _policies(model, h)
        if mistake == "uniform-roll-in":
            acts = np.full_like(acts, 1 / actions)
        moves = model.transition[0 if mistake == "first-level-dynamics" else h]
        masses.append(np.einsum("gs,sx,gxk,skt->gt", masses[-1], model.shows(h), acts, moves))
    instead = {
        "no-roll-in": [np.full((count, states), 1 / states)] * model.horizon,
        "summed-over-states": [np.ones((count, states))] * model.horizon,
        "start-at-every-level": masses[:1] * model.horizon,
        "roll-in-too-long": masses[1:],
        "roll-in-too-short": masses[:1] + masses[:-2],
    }
    return instead.get(mistake, masses[:-1])


def errors(model: ArrayModel, type: str, mistake: str = "") -> Array:
    """Definition 2, indexed [level, roll-in, f]."""
    levels = []
    for h, mass in enumerate(roll_ins(model, mistake)):
        residual = _residuals(model, h, mistake)
        acts = _policies(model, h)
        if mistake == "uniform-action":
            acts = np.full_like(acts, 1 / acts.shape[-1])
        actor = "f" if (type == "v") != (mistake == "other-type") else "g"
        by_state = np.einsum(f"sx,{actor}xk,gfsxk->gfs", model.shows(h), acts, residual)
        if mistake == "worst-state":
            levels.append(np.abs(by_state).max(axis=-1))
        elif mistake == "own-roll-in":
            levels.append(np.einsum("fs,gfs->gf", mass, by_state))
        else:
            levels.append(np.einsum("gs,gfs->gf", mass, by_state))
    result: Array = np.array(levels)
    instead: dict[str, Array] = {
        "sign-reversed": -result,
        "absolute-error": np.abs(result),
        "roles-swapped": result.swapaxes(1, 2),
    }
    return instead.get(mistake, result)


def _policies(model: ArrayModel, level: int) -> Array:
    """1 for each function's greedy action, indexed [f, context, action]."""
    return np.asarray(np.eye(model.q.shape[-1])[model.q[:, level].argmax(axis=-1)])


def _residuals(model: ArrayModel, h: int, mistake: str) -> Array:
    """E[f(x, a) - r - f(x′, π_f(x′))], indexed [roll-in, f, state, context, action]."""
    source = 0 if mistake == "first-level-dynamics" else h
    reward = model.reward[source] * {"no-reward": 0, "reward-added": -1}.get(mistake, 1)
    target = reward + _next_values(model, h, model.transition[source], mistake)
    residual: Array = model.q[None, :, h, None] - target[:, :, :, None]
    instead = {"absolute-residuals": np.abs(residual), "squared-residuals": residual * residual}
    return instead.get(mistake, residual)


def _next_values(model: ArrayModel, h: int, moves: Array, mistake: str) -> Array:
    """E[f(x′, π_f(x′))], indexed [roll-in, f, state, action]."""
    count = len(model.q)
    shape = (count, count, *moves.shape[:2])
    if h + 1 < model.horizon:
        read = h if mistake.startswith("same-level-backup") else h + 1
    elif mistake in ("value-after-the-end", "same-level-backup-to-the-end", "wraps-around"):
        read = 0 if mistake == "wraps-around" else h
    else:
        return np.zeros(shape)
    q, arrives = model.q[:, read], moves @ model.shows(min(h + 1, model.horizon - 1))
    if mistake == "next-action-from-roll-in":
        return np.asarray(np.einsum("skx,gxa,fxa->gfsk", arrives, _policies(model, read), q))
    if mistake == "maximum-after-mean":
        return np.broadcast_to(np.einsum("skx,fxa->fska", arrives, q).max(axis=-1), shape)
    values = q.mean(axis=-1) if mistake == "next-value-averaged" else q.max(axis=-1)
    return np.broadcast_to(np.einsum("skx,fx->fsk", arrives, values), shape)


def ranks(model: ArrayModel, type: str, mistake: str = "") -> list[int]:
    """The exact rank of each level's errors, for a generated model."""
    states, count = len(model.start), len(model.q)
    sizes = {"counts-states": states, "counts-functions": count, "smaller-side": min(states, count)}
    if mistake in sizes:
        return [sizes[mistake]] * model.horizon
    if mistake == "rank-of-roll-ins":
        matrices = roll_ins(model)
    elif mistake == "rank-of-transitions":
        matrices = [moves.reshape(-1, states) for moves in model.transition]
    else:
        matrices = list(errors(model, type, mistake))
    if mistake == "counts-invalid-functions":
        return [int(matrix.any(axis=0).sum()) for matrix in matrices]
    return [int(_whole(matrix).rank()) for matrix in matrices]


def has_clear_ranks(model: ArrayModel, type: str) -> bool:
    """Whether no singular value is so near 0 that a sound tolerance could miss it."""
    for matrix in map(_whole, errors(model, type)):
        sums = [abs(int(c)) for c in (matrix.transpose() * matrix).charpoly().coeffs() if c]
        # The ratio of the first two is the sum of 1/σ² over the singular values that are not 0.
        if len(sums) > 1 and sums[1] * (_CLEAR_SINGULAR_VALUE * _SCALE) ** 2 > sums[0]:
            return False
    return True


def _whole(matrix: Array) -> fmpz_mat:
    """A generated model's matrix times `_SCALE`, which rounds nothing."""
    scaled = matrix * _SCALE
    assert not (scaled % 1).any()
    return fmpz_mat(scaled.astype(np.int64).tolist())
