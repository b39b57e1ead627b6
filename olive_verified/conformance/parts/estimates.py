"""Lines 2, 7 and 13 of Algorithm 1 in fractions, done right or with one named mistake."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from olive_verified.arrays import Array
from olive_verified.conformance.parts.cases import Draws, PartCase
from olive_verified.conformance.parts.models import (
    FULL_PAY,
    MARKS,
    MAX_HORIZON,
    REWARD_UNIT,
    values_of,
)

_MEANS = {
    "ignores-counts": "each listed episode is counted once, whatever its multiplicity",
    "sum-not-mean": "the terms are added up, but not divided by the number of episodes",
    "first-episode-only": "only the first episode is used",
    "drops-last-episode": "the last listed episode is left out",
}
_RESIDUALS = {
    "sign-reversed": "the sign is reversed: the error is prediction minus reward minus next value",
    "no-reward": "the reward is left out",
    "next-reward": "the reward is read from level h+1, not from level h",
    "no-next-value": "the next value is left out",
    "same-level-backup": "the next value is read from level h of f, not from level h+1",
    "same-context": "the next value is read at the context of level h, not of level h+1",
    "value-after-the-end": "the last level backs up its own value, though nothing follows it",
    "absolute-residuals": "residuals are averaged in size, so they cannot cancel",
    "absolute-error": "the size of the estimate is returned, without its sign",
}
VALUE_MISTAKES = _MEANS | {
    "recorded-action": "f is read at the recorded action, not at its own greedy one",
    "mean-over-actions": "f is averaged over the actions, not maximised",
    "maximum-after-mean": "f is maximised after averaging over the episodes, not in each",
    "best-context": "the best first context is taken, not the mean",
    "observed-return": "the recorded rewards are averaged, not f's predictions",
}
SELF_ERROR_MISTAKES = (
    _MEANS
    | _RESIDUALS
    | {"weighted-by-k": "the terms are multiplied by K, though no action was uniform"}
)
WEIGHTED_ERROR_MISTAKES = (
    _MEANS
    | _RESIDUALS
    | {
        "no-factor-k": "the importance weight is 1, not K",
        "divided-by-k": "the importance weight is 1/K, not K",
        "no-indicator": "episodes count even if their action is not f's greedy one",
        "unweighted": "the plain mean of the residuals is taken, with no importance weight",
        "self-normalised": "the sum is divided by the matching episodes, not by n/K",
        "recorded-next-action": "the next value is read at the recorded action, not at f's own",
        "whole-episode-matches": "an episode counts only if it follows f at every level",
        "weights-prediction-only": "the weight multiplies f(x, a) alone, not the whole residual",
    }
)


class Episode(NamedTuple):
    """An episode that occurred `times` times."""

    times: int
    x: Sequence[int]
    a: Sequence[int]
    r: Sequence[float]


def _mean(episodes: Sequence[Episode], term: Callable[[Episode], float], mistake: str) -> Fraction:
    if mistake == "ignores-counts":
        episodes = [episode._replace(times=1) for episode in episodes]
    elif mistake == "first-episode-only":
        episodes = episodes[:1]
    elif mistake == "drops-last-episode":
        episodes = episodes[:-1] or episodes
    # A term is a short binary fraction, which a float holds exactly.
    total = sum(episode.times * Fraction(term(episode)) for episode in episodes)
    return Fraction(total, 1 if mistake == "sum-not-mean" else sum(e.times for e in episodes))


def predicted_value(f: Array, episodes: Sequence[Episode], mistake: str = "") -> Fraction:
    """Line 2."""
    actions = f.shape[-1]

    def of_action(action: int) -> Fraction:
        return _mean(episodes, lambda e: f[0, e.x[0], action], mistake)

    if mistake == "maximum-after-mean":
        return max(map(of_action, range(actions)))
    if mistake == "mean-over-actions":
        return Fraction(sum(map(of_action, range(actions))), actions)
    if mistake == "best-context":
        return Fraction(max(f[0, e.x[0]].max() for e in episodes))
    if mistake == "recorded-action":
        return _mean(episodes, lambda e: f[0, e.x[0], e.a[0]], mistake)
    if mistake == "observed-return":
        return _mean(episodes, lambda e: sum(e.r), mistake)
    return _mean(episodes, lambda e: f[0, e.x[0]].max(), mistake)


def _residual(f: Array, episode: Episode, h: int, mistake: str) -> float:
    _, x, a, r = episode
    last = h + 1 == len(x)
    if last:
        following = f[h, x[h]].max() if mistake == "value-after-the-end" else 0
    else:
        row = f[h + (mistake != "same-level-backup"), x[h + (mistake != "same-context")]]
        following = row[a[h + 1]] if mistake == "recorded-next-action" else row.max()
    reward = {"no-reward": 0, "next-reward": 0 if last else r[h + 1]}.get(mistake, r[h])
    residual = float(f[h, x[h], a[h]] - reward - (0 if mistake == "no-next-value" else following))
    return {"sign-reversed": -residual, "absolute-residuals": abs(residual)}.get(mistake, residual)


def self_error(f: Array, episodes: Sequence[Episode], h: int, mistake: str = "") -> Fraction:
    """Equation 5, on episodes that follow f."""
    mean = _mean(episodes, lambda episode: _residual(f, episode, h, mistake), mistake)
    return {"weighted-by-k": mean * int(f.shape[-1]), "absolute-error": abs(mean)}.get(
        mistake, mean
    )


def weighted_error(f: Array, episodes: Sequence[Episode], h: int, mistake: str = "") -> Fraction:
    """Equation 6, on episodes with a uniform action at level h."""
    actions: int = f.shape[-1]

    def matches(episode: Episode) -> bool:
        levels = range(len(f)) if mistake == "whole-episode-matches" else [h]
        agrees = all(episode.a[level] == f[level, episode.x[level]].argmax() for level in levels)
        return agrees or mistake in ("no-indicator", "unweighted")

    def term(episode: Episode) -> float:
        weight, residual = actions * matches(episode), _residual(f, episode, h, mistake)
        if mistake == "weights-prediction-only":
            return float(residual + (weight - 1) * f[h, episode.x[h], episode.a[h]])
        return weight * residual

    mean = _mean(episodes, term, mistake)
    if mistake == "self-normalised":
        return mean and mean / _mean(episodes, lambda e: actions * matches(e), mistake)
    divisor = {"no-factor-k": actions, "unweighted": actions, "divided-by-k": actions**2}
    return abs(mean) if mistake == "absolute-error" else mean / divisor.get(mistake, 1)


@dataclass(frozen=True)
class Estimator:
    """One of the three estimates."""

    name: str
    rule: str
    mistakes: dict[str, str]
    compute: Callable[[Array, Sequence[Episode], int, str], Fraction]

    def batch(self, case: PartCase) -> tuple[Array, list[Episode], int]:
        """The class, episodes that suit this estimate, and the level, from `draw_batch`."""
        q, level = values_of(case["marks"].values), int(case["level"].values)
        x, a = case["x"].values, case["a"].values.copy()
        if self.name != "predicted_value":
            explores = self.name == "weighted_error"
            actor = q[-1 if explores else 0].argmax(axis=-1)
            for h in range(len(actor)):
                if h != level or not explores:
                    a[:, h] = actor[h, x[:, h]]
        counts = case["count"].values + 1 if "count" in case else np.ones(len(x), dtype=int)
        columns = (counts, x, a, case["pay"].values * REWARD_UNIT)
        rows = zip(*(column.tolist() for column in columns), strict=True)
        return q, [Episode(*row) for row in rows], level


ESTIMATORS = (
    Estimator(
        "predicted_value",
        "Algorithm 1, line 2: the mean over episodes of the largest f(x, a) at the first context",
        VALUE_MISTAKES,
        lambda f, episodes, level, mistake: predicted_value(f, episodes, mistake),
    ),
    Estimator(
        "self_error",
        "Algorithm 1, line 7 (Equation 5): the mean over episodes of f(x_h, a_h) - r_h - "
        "f(x_h+1, a_h+1), where the last term is 0 on the last level",
        SELF_ERROR_MISTAKES,
        self_error,
    ),
    Estimator(
        "weighted_error",
        "Algorithm 1, line 13 (Equation 6): the mean over all episodes of K * [a_h is f's greedy "
        "action] * (f(x_h, a_h) - r_h - max_a f(x_h+1, a)), where the last term is 0 on the last "
        "level",
        WEIGHTED_ERROR_MISTAKES,
        weighted_error,
    ),
)


def draw_batch(draws: Draws, *, counted: bool) -> PartCase:
    """Functions, a level and E episodes. The last function is the roll-in."""
    sizes = {
        "N": draws.among([2, 3]),
        "H": draws.among([1, 2, 3, 3, MAX_HORIZON, MAX_HORIZON]),
        "X": draws.among([1, 2, 3, 5]),
        "K": draws.among([1, 2, 2, 3, 3, 4]),
        "E": draws.among([1, 2, 3, 5, 7, 12]),
    }
    case = {
        "level": draws.field(sizes, "", "H"),
        "marks": draws.field(sizes, "NHXK", MARKS),
        "x": draws.field(sizes, "EH", "X"),
        "a": draws.field(sizes, "EH", "K"),
        "pay": draws.field(sizes, "EH", FULL_PAY + 1),
    }
    return case | ({"count": draws.field(sizes, "E", 5)} if counted else {})
