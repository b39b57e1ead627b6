"""One level of a finite process, and the steps of dynamic programming through it.

A *view* is a pair (hidden state, context) of positive probability. Each view points to a *row*,
which has one law of (reward, next hidden state) for each action. A state's views share one row,
unless outcomes depend on the context too.

Arrays may have any leading axes, so that one call serves a whole class of functions.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from olive_verified.arrays import Array, EdgeMap, Indices, Mask, is_exact, numeric, picked, zeros
from olive_verified.errors import InputError, short_repr
from olive_verified.processes.laws import Laws, checked_laws


class Views(NamedTuple):
    """An emission as parallel lists: `state` shows `context` with `probability`."""

    state: Indices
    context: Indices
    probability: Array
    row: Indices


class Outcomes(NamedTuple):
    """Dynamics as parallel lists: `action` in `row` has this outcome with `probability`."""

    row: Indices
    action: Indices
    probability: Array
    reward: Array
    next_state: Indices


def distinct(*columns: Indices) -> tuple[Indices, Indices]:
    """Where each distinct row of `columns` first occurs, in sorted order, and each row's number."""
    extents = [int(column.max()) + 1 for column in columns]
    if math.prod(extents) >= 2**63 and len(columns) > 2:
        return distinct(distinct(*columns[:2])[1], *columns[2:])
    key = np.ravel_multi_index(columns, extents)
    _, first, number = np.unique(key, return_index=True, return_inverse=True)
    return first, number


def _check_forbidden(forbidden: Mask, views: Views, states: Sequence[str]) -> None:
    if np.bincount(views.context[views.probability != 0]).max() > 1:
        raise InputError(
            "rewards",
            "an action is forbidden, but a policy cannot see the state that forbids it",
            "Give it a finite penalty.",
        )
    for view in np.flatnonzero(forbidden[views.row].all(axis=1))[:1]:
        state = short_repr(states[views.state[view]])
        raise InputError(f"state {state}", "every action is forbidden", "Allow one.")


def _with_allowed_outcomes(outcomes: Outcomes, forbidden: Mask) -> Outcomes:
    """Each forbidden action gets the outcomes of an allowed one, so it changes no value."""
    own = np.flatnonzero(~forbidden[outcomes.row, outcomes.action])
    first = own[outcomes.action[own] == forbidden.argmin(axis=1)[outcomes.row[own]]]
    copied, action = np.nonzero(forbidden[outcomes.row[first]])
    chosen = Outcomes(*(column[np.concatenate([own, first[copied]])] for column in outcomes))
    return chosen._replace(action=np.concatenate([outcomes.action[own], action]))


def forbidden_by(outcomes: Outcomes, rows: int, actions: int) -> Mask:
    """The pairs [row, action] with an outcome that pays -inf."""
    forbidden = np.zeros((rows, actions), dtype=bool)
    marked = outcomes.reward == -np.inf
    forbidden[outcomes.row[marked], outcomes.action[marked]] = True
    return forbidden


@dataclass(frozen=True, eq=False)
class Level:
    """Hidden states, what they show, and what follows each action. Make one with `build`."""

    states: tuple[str, ...]
    contexts: tuple[str, ...]
    actions: int
    next_states: int
    emission: Laws
    """One law for each state. Its entries are the views."""
    context: Indices
    """The context of each view."""
    row: Indices
    """The row of each view."""
    outcomes: Laws
    """Law `row * actions + action`. Its entries are the outcomes."""
    reward: Array
    """The reward of each outcome."""
    next_state: Indices
    """The next hidden state of each outcome. It means nothing on the last level."""
    forbidden: Mask | None = None
    """`forbidden[row, action]`. Such an action stands for the row's first allowed one."""

    @classmethod
    def build(
        cls,
        *,
        states: Sequence[str],
        contexts: Sequence[str],
        actions: int,
        next_states: int,
        views: Views,
        outcomes: Outcomes,
        forbidden: Mask | None = None,
        emission_place: Callable[[int], str] = "the emission of state {}".format,
        outcome_place: Callable[[int, int], str] = "the outcomes of row {}, action {}".format,
    ) -> "Level":
        """A level with checked, normalised distributions. The places name them in messages."""
        emission, seen = checked_laws(views.state, views.probability, len(states), emission_place)
        if forbidden is None or not forbidden.any():
            forbidden = None
        else:
            _check_forbidden(forbidden, views, states)
            outcomes = _with_allowed_outcomes(outcomes, forbidden)
        rows = int(max(views.row.max(), outcomes.row.max(initial=0))) + 1
        laws, possible = checked_laws(
            outcomes.row * actions + outcomes.action,
            outcomes.probability,
            rows * actions,
            lambda law: outcome_place(*divmod(law, actions)),
        )
        return cls(
            states=tuple(states),
            contexts=tuple(contexts),
            actions=actions,
            next_states=next_states,
            emission=emission,
            context=views.context[seen],
            row=views.row[seen],
            outcomes=laws,
            reward=outcomes.reward[possible],
            next_state=outcomes.next_state[possible],
            forbidden=forbidden,
        )

    def converted(self, *, exact: bool) -> "Level":
        """The same level in the given arithmetic."""
        row, action = np.divmod(self.outcomes.owner, self.actions)
        emitted = numeric(self.emission.probability, "emission probabilities", exact=exact)
        probability = numeric(self.outcomes.probability, "transition probabilities", exact=exact)
        reward = numeric(self.reward, "rewards", exact=exact)
        return Level.build(
            states=self.states,
            contexts=self.contexts,
            actions=self.actions,
            next_states=self.next_states,
            views=Views(self.state, self.context, emitted, self.row),
            outcomes=Outcomes(row, action, probability, reward, self.next_state),
            forbidden=self.forbidden,
        )

    @property
    def exact(self) -> bool:
        """Whether the numbers are rationals."""
        return is_exact(self.reward)

    @property
    def state(self) -> Indices:
        """The hidden state of each view."""
        return self.emission.owner

    @cached_property
    def law(self) -> Indices:
        """`law[view, action]`: the index into `outcomes`."""
        return self.row[:, None] * self.actions + np.arange(self.actions)

    @cached_property
    def reveals_state(self) -> bool:
        """Whether no two hidden states share a context."""
        return bool(np.bincount(self.context).max() == 1)

    @cached_property
    def mean_reward(self) -> Array:
        """The expected reward of each law of outcomes."""
        return np.add.reduceat(self.outcomes.probability * self.reward, self.outcomes.offsets[:-1])

    @cached_property
    def transition(self) -> EdgeMap:
        """Laws of outcomes to next hidden states."""
        shape = (len(self.outcomes), self.next_states)
        return EdgeMap(self.outcomes.owner, self.next_state, self.outcomes.probability, shape)

    @cached_property
    def _choices_to_laws(self) -> EdgeMap:
        return EdgeMap.summing(self.law.reshape(-1), len(self.outcomes))

    @cached_property
    def by_context(self) -> EdgeMap:
        """Views to contexts: the sum over the views that show each context."""
        return EdgeMap.summing(self.context, len(self.contexts))

    def allowed(self, actions: Indices, contexts: Indices) -> Indices:
        """`actions` at `contexts`, with each forbidden one replaced by the one it stands for."""
        if self.forbidden is None:
            return actions
        by_context = np.zeros((len(self.contexts), self.actions), dtype=bool)
        by_context[self.context] = self.forbidden[self.row]
        return np.where(by_context[contexts, actions], by_context.argmin(axis=1)[contexts], actions)

    def view_mass(self, mass: Array) -> Array:
        """Pr[view], from Pr[hidden state]."""
        return np.asarray(np.take(mass, self.state, axis=-1) * self.emission.probability)

    def choice_mass(self, mass: Array, policy: Indices) -> Array:
        """Pr[view, action], from Pr[hidden state] and the action at each context."""
        views, action = np.broadcast_arrays(
            self.view_mass(mass), np.take(policy, self.context, axis=-1)
        )
        joint = zeros(views.size * self.actions, exact=is_exact(views))
        joint[np.arange(0, len(joint), self.actions) + action.ravel()] = views.ravel()
        return joint.reshape(*views.shape, self.actions)

    def advance(self, choice_mass: Array, probability: Array | None = None) -> Array:
        """Pr[next hidden state], from Pr[view, action].

        `probability[..., outcome]`, if given, stands for the level's own probabilities.
        """
        law_mass = self._choices_to_laws(choice_mass.reshape(*choice_mass.shape[:-2], -1))
        if probability is None:
            return self.transition(law_mass)
        arrivals = EdgeMap.summing(self.next_state, self.next_states)
        return arrivals(law_mass.take(self.outcomes.owner, axis=-1) * probability)

    def backup(self, next_values: Array) -> Array:
        """E[r + next value | law of outcomes], from a value for each next hidden state."""
        backed_up: Array = self.transition.transposed(next_values) + self.mean_reward
        return backed_up

    def follow(self, law_values: Array, policy: Indices) -> Array:
        """E[value of the action that `policy` takes | hidden state]."""
        law = self.row * self.actions + np.take(policy, self.context, axis=-1)
        return self.emission.mean(picked(law_values, law))

    def average(self, context_values: Array) -> Array:
        """E[value of the context | hidden state]."""
        return self.emission.mean(np.take(context_values, self.context, axis=-1))
