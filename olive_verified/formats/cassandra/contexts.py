"""A file's model as a problem, whose contexts are states, windows or histories."""

import re
from collections.abc import Sequence

import numpy as np

from olive_verified.arrays import Indices, is_exact, zeros
from olive_verified.errors import InputError, short_repr
from olive_verified.formats.cassandra.model import CassandraModel, read_model
from olive_verified.formats.request import Request
from olive_verified.numbers import parse_integer
from olive_verified.problem import Problem
from olive_verified.processes import memory
from olive_verified.processes.level import Level, Outcomes, Views, distinct, forbidden_by
from olive_verified.processes.process import Process
from olive_verified.processes.rewards import discounted

NOTHING_SEEN = "start"
"""The context of a POMDP before its first action."""


def problem_of(text: str, request: Request) -> Problem:
    """A file's model over the horizon, with its rewards discounted and mapped into Assumption 1."""
    horizon, context, discount = request.needed_horizon, request.context, request.discount
    kind, width = (None, 0) if context is None else _parsed(context)
    model = read_model(text, request, kind)
    kind = kind or ("state" if model.observations is None else "history")
    if kind == "state" or model.observations is None:
        states = np.arange(len(model.states))
        steps = _merged(model.steps)
        levels = [_level(model, model.states, states, model.states, states, steps, len(states))]
        levels *= horizon
    else:
        levels = _observed_levels(model, model.observations, horizon)
    process = Process(model.actions, model.start, tuple(levels))
    request.check_size(sum(len(level.contexts) * level.actions for level in levels))
    # Over a long horizon the rewards take a while to discount, and a refusal should not wait.
    if kind == "history":
        memory.check_history_size(process, rewards=False)
    elif width > 1:
        memory.check_window_size(process, width)
    process = discounted(process, model.discount if discount is None else discount)
    if kind == "history":
        process = memory.with_history(process, rewards=False)
    elif width > 1:
        process = memory.with_window(process, width)
    return Problem.rescaled(process)


def _parsed(context: str) -> tuple[str, int]:
    match = re.fullmatch(r"(state|history)|window\s*:(.*)", str(context).strip().lower())
    if match is None:
        raise InputError(
            "context", f"unknown kind {short_repr(context)}", "Use history, window:W or state."
        )
    return (
        (match[1], 0)
        if match[1]
        else ("window", parse_integer(match[2], "context, the window's width"))
    )


def _observed_levels(
    model: CassandraModel, observations: Sequence[str], horizon: int
) -> list[Level]:
    """Levels whose context is the last observation.

    An observation may depend on the action, and a reward on the observation, so it is drawn with
    the step and joins the hidden state.
    """
    steps = model.steps
    first, pair = distinct(steps.next_state, model.observation)
    origin, seen = steps.next_state[first], model.observation[first]
    pairs = [f"{model.states[s]}:{observations[o]}" for s, o in zip(origin, seen, strict=True)]
    onward = (steps._replace(next_state=pair), len(pairs))
    final = (_merged(steps._replace(next_state=0 * pair)), 1)

    states = np.arange(len(model.states))
    blind = (model.states, states, [NOTHING_SEEN], 0 * states)
    if horizon == 1:
        return [_level(model, *blind, *final)]
    seeing = (pairs, origin, observations, seen)
    between = [_level(model, *seeing, *onward)] * (horizon - 2) if horizon > 2 else []
    return [_level(model, *blind, *onward), *between, _level(model, *seeing, *final)]


def _merged(steps: Outcomes) -> Outcomes:
    """`steps`, with those that only an observation told apart added up."""
    paid = np.unique(steps.reward, return_inverse=True)[1]
    first, group = distinct(steps.row, steps.action, steps.next_state, paid)
    probability = zeros(len(first), exact=is_exact(steps.probability))
    np.add.at(probability, group, steps.probability)
    return Outcomes(*(column[first] for column in steps))._replace(probability=probability)


def _level(
    model: CassandraModel,
    states: Sequence[str],
    origin: Indices,
    contexts: Sequence[str],
    context: Indices,
    steps: Outcomes,
    next_states: int,
) -> Level:
    """The level in which state i shows `context[i]`, and acts as the file's state `origin[i]`."""
    used, row = np.unique(origin, return_inverse=True)
    kept = np.isin(steps.row, used)
    steps = Outcomes(*(column[kept] for column in steps))
    steps = steps._replace(row=np.searchsorted(used, steps.row))
    certain = zeros(len(states), exact=is_exact(model.start)) + 1
    return Level.build(
        states=states,
        contexts=contexts,
        actions=len(model.actions),
        next_states=next_states,
        views=Views(np.arange(len(states)), context, certain, row),
        outcomes=steps,
        forbidden=forbidden_by(steps, len(used), len(model.actions)),
    )
