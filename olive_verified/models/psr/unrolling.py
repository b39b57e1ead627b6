"""Finite processes whose context is the last observation: from a PSR, or from hidden states."""

from collections.abc import Sequence

import numpy as np

from olive_verified.arrays import Array, Indices, numeric, zeros
from olive_verified.errors import InputError
from olive_verified.models.building import level_of
from olive_verified.models.psr.core import PSRParameters
from olive_verified.processes.level import Level, Views
from olive_verified.processes.markov import numbered
from olive_verified.processes.process import Process

MAX_PREDICTIONS = 100_000
"""The most core-test predictions that unrolling may work out."""


def unrolled(system: PSRParameters, rewards: Array, horizon: int, *, exact: bool) -> Process:
    """The hidden state is the last observation with the predictive state. Equal ones are merged."""
    actions, observations, dimension, _ = system.operators.shape
    known: dict[tuple[int, tuple[object, ...]], int] = {(0, tuple(system.start)): 0}
    levels, work = [], 0
    for h in range(horizon):
        work += len(known) * actions * observations * dimension
        if work > MAX_PREDICTIONS:
            raise InputError(
                "horizon",
                f"the histories need {work:,} predictions by level {h}, and the limit is "
                f"{MAX_PREDICTIONS:,}",
                f"Lower it to {h}.",
            )
        shown = np.array([observation for observation, _ in known])
        states = np.array([state for _, state in known], dtype=object)
        joint = np.einsum("aoml,sl->saom", system.operators, states)
        probability = joint @ system.stop
        if (joint < 0).any() or (joint > probability[..., None]).any():
            raise InputError(
                "operators",
                f"at level {h} they predict a probability outside [0, 1]",
                "They describe no system; correct them.",
            )
        known = {}
        following = np.zeros(probability.shape, dtype=int)
        for cell in zip(*np.nonzero(probability), strict=True) if h + 1 < horizon else ():
            state = (int(cell[2]), tuple(joint[cell] / probability[cell]))
            following[cell] = known.setdefault(state, len(known))
        contexts = numbered(observations) if h else ("start",)
        names = numbered(len(shown))
        levels.append(_level(names, contexts, shown, probability, rewards, following, exact))
    return _process(levels, exact)


def through_hidden_states(
    start: Array, kernel: Array, rewards: Array, horizon: int, *, exact: bool
) -> Process:
    """From `kernel[s, a, o, s′]`. The hidden state of the process is the pair (o, s′)."""
    states, actions, observations, _ = kernel.shape
    shown, hidden = np.divmod(np.arange(observations * states), states)
    start = numeric(start, "start", exact=exact)
    by_pair = numeric(kernel, "kernel", exact=exact).reshape(states, actions, -1)
    pays, following = rewards[shown], np.arange(len(shown))
    names = [f"{s} showing {o}" for o, s in zip(shown, hidden, strict=True)]
    opening = np.einsum("s,sap->ap", start, by_pair)[None]
    first = _level(["start"], ["start"], np.zeros(1, int), opening, pays, following, exact)
    later = _level(names, numbered(observations), shown, by_pair[hidden], pays, following, exact)
    return _process([first] + [later] * (horizon - 1), exact)


def _level(
    states: Sequence[str],
    contexts: Sequence[str],
    shown: Indices,
    probability: Array,
    rewards: Array,
    following: Indices,
    exact: bool,
) -> Level:
    index = np.arange(len(states))
    return level_of(
        states,
        probability=numeric(probability, "probabilities", exact=exact),
        reward=numeric(rewards, "rewards", exact=exact),
        next_state=following,
        next_states=int(following.max()) + 1,
        views=Views(index, shown, zeros(len(index), exact=exact) + 1, index),
        contexts=contexts,
    )


def _process(levels: list[Level], exact: bool) -> Process:
    return Process(numbered(levels[0].actions), zeros(1, exact=exact) + 1, tuple(levels))
