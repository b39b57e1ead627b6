"""Arrays in pymdptoolbox's layout, where the action comes first."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from olive_verified.arrays import Array, Indices, element, zeros
from olive_verified.errors import InputError, warn
from olive_verified.functions.optimal import check_class_size
from olive_verified.numbers import NumberLike, parse_integer
from olive_verified.problem import Problem
from olive_verified.processes.level import Level, Outcomes, forbidden_by
from olive_verified.processes.markov import (
    model_array,
    numbered,
    own_names,
    process_from_levels,
    reward_array,
)
from olive_verified.processes.process import MAX_HORIZON
from olive_verified.processes.rewards import check_discounting, discounted

_READ = {"transitions": model_array, "reward": reward_array}


def from_mdptoolbox(
    transitions: Any,
    reward: Any,
    *,
    horizon: NumberLike,
    start: ArrayLike | None = None,
    discount: NumberLike = 1,
    exact: bool = False,
) -> Problem:
    """The MDP with `transitions[action][state, next]`, its rewards mapped into Assumption 1.

    `reward` is indexed [state], [state, action] or [action][state, next], or is a list of
    each action's vector. -inf forbids an action. Any matrix may be sparse.
    `start` is a state's number or a distribution, and uniform if absent.
    """
    levels = parse_integer(horizon, "horizon", most=MAX_HORIZON)
    if not _is_stack(transitions):
        raise InputError("transitions", "it is not a list of matrices", "Give one for each action.")
    matrices = _stack(transitions, "transitions", None, exact)
    states, actions = matrices[0].shape[0], len(matrices)
    check_class_size(1, levels * states * actions, exact=False)
    forbidden = np.zeros((states, actions), dtype=bool)
    cells = [matrix.nonzero() for matrix in matrices]
    state, following = (np.concatenate(axis).astype(np.intp) for axis in zip(*cells, strict=True))
    check_discounting(len(state), discount, levels, exact=exact)
    action = np.repeat(np.arange(actions), [len(rows) for rows, _ in cells])
    if _is_stack(reward):
        payments = _stack(reward, "reward", states, exact)
        if len(payments) != actions:
            raise InputError(
                "reward",
                f"it has {len(payments)} matrices",
                f"Give one for each of {actions} actions.",
            )
        paid = _gathered(payments, cells, "reward", exact)
    else:
        table = _reward_table(reward, states, actions, exact)
        paid = table[state, action]
        forbidden |= table == -np.inf
    probability = _gathered(matrices, cells, "transitions", exact)
    outcomes = Outcomes(state, action, probability, paid, following)
    level = Level.build(
        states=numbered(states),
        contexts=numbered(states),
        actions=actions,
        next_states=states,
        views=own_names(states, exact=exact),
        outcomes=outcomes,
        forbidden=forbidden | forbidden_by(outcomes, states, actions),
        outcome_place="transitions[{1}][{0}]".format,
    )
    process = process_from_levels(_start(start, states, exact), [level] * levels)
    return Problem.rescaled(discounted(process, discount))


def _reward_table(reward: Any, states: int, actions: int, exact: bool) -> Array:
    """Rewards as [state, action]. An array is so already, but a list may be [action][state]."""
    table = reward_array(_dense(reward), "reward", exact=exact)
    listed = isinstance(reward, list | tuple)
    if table.shape == (states,):
        return np.broadcast_to(table[:, None], (states, actions))
    if table.shape == (states, actions):
        if listed and states == actions and (table != table.T).any():
            warn(
                "reward is read as [state][action], but pymdptoolbox also documents a list as "
                "[action][state]. Give a NumPy array [state, action] to settle it"
            )
        return table
    if listed and table.shape == (actions, states):
        return table.T
    raise InputError(
        "reward",
        f"its shape is {table.shape}",
        f"It needs {(states,)}, {(states, actions)} or {(actions, states, states)}.",
    )


def _is_sparse(values: Any) -> bool:
    return sparse.issparse(values)


def _dense(values: Any) -> Any:
    return values.toarray() if _is_sparse(values) else values


def _is_stack(values: Any) -> bool:
    """Whether `values` is a sequence of matrices."""
    try:
        return (
            not _is_sparse(values) and not isinstance(values, np.matrix) and np.ndim(values[0]) == 2
        )
    except (LookupError, TypeError, ValueError):
        return False


def _stack(values: Any, name: str, states: int | None, exact: bool) -> list[Any]:
    """Square matrices of one size. Sparse ones stay sparse."""
    matrices = []
    for action, given in enumerate(values):
        place = element(name, action)
        if _is_sparse(given):
            matrix: Any = sparse.csr_array(given, copy=True)
            matrix.sum_duplicates()
        else:
            matrix = _READ[name](given, place, exact=exact)
        states = states or max(matrix.shape, default=1) or 1
        if matrix.shape != (states, states):
            raise InputError(
                place,
                f"its shape is {matrix.shape}",
                f"It needs {(states, states)}: the layout is [action][state, next state].",
            )
        matrices.append(matrix)
    return matrices


def _gathered(
    matrices: list[Any], cells: list[tuple[Indices, Indices]], name: str, exact: bool
) -> Array:
    """Each matrix's values at its cells, end to end."""
    parts = []
    for action, (matrix, cell) in enumerate(zip(matrices, cells, strict=True)):
        values = matrix[cell]
        if _is_sparse(matrix):
            values = _READ[name](_dense(values), f"{element(name, action)}.data", exact=exact)
        parts.append(values.reshape(-1))
    return np.concatenate(parts)


def _start(start: ArrayLike | None, states: int, exact: bool) -> Array:
    mass = zeros(states, exact=exact)
    if start is None:
        return np.asarray((mass + 1) / states)
    if np.isscalar(start):
        mass[parse_integer(start, "start", least=0, most=states - 1)] += 1
        return mass
    return model_array(start, "start", exact=exact)
