"""Definition 1: a finite contextual decision process, here with hidden states."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from olive_verified.arrays import Array, Indices, Mask, is_exact, numeric, zeros
from olive_verified.errors import InputError, short_repr
from olive_verified.processes.laws import checked_distribution
from olive_verified.processes.level import Level

MAX_HORIZON = 10_000

PolicyTable = Sequence[Indices]
"""`policy[h][..., context]` is the action. Leading axes hold several policies at once."""


@dataclass(frozen=True, eq=False)
class Process:
    """A finite CDP. Its rewards may be any numbers; a `Problem` holds them to Assumption 1."""

    actions: tuple[str, ...]
    start: Array
    """The distribution of the first hidden state."""
    levels: tuple[Level, ...]

    def __post_init__(self) -> None:
        if not 1 <= len(self.levels) <= MAX_HORIZON:
            raise InputError(
                "levels", f"there are {len(self.levels):,}", f"Give 1 to {MAX_HORIZON:,} levels."
            )
        entering = len(self.start)
        for h, level in enumerate(self.levels):
            if (len(level.states), level.actions) != (entering, len(self.actions)):
                raise InputError(
                    f"levels[{h}]",
                    f"it has {len(level.states)} states and {level.actions} actions",
                    f"It needs {entering} and {len(self.actions)}.",
                )
            entering = level.next_states
        object.__setattr__(self, "start", checked_distribution(self.start, "start"))

    def __repr__(self) -> str:
        states = max(len(level.states) for level in self.levels)
        contexts = max(len(level.contexts) for level in self.levels)
        return (
            f"<Process: {self.horizon} levels, {len(self.actions)} actions, "
            f"up to {states} states and {contexts} contexts a level>"
        )

    @property
    def horizon(self) -> int:
        """H."""
        return len(self.levels)

    @property
    def exact(self) -> bool:
        """Whether the numbers are rationals."""
        return is_exact(self.start)

    def converted(self, *, exact: bool) -> "Process":
        """The same process in the given arithmetic."""
        if exact == self.exact:
            return self
        # A stationary process holds one level many times.
        levels = {level: level.converted(exact=exact) for level in dict.fromkeys(self.levels)}
        start = numeric(self.start, "start", exact=exact)
        return replace(self, start=start, levels=tuple(levels[level] for level in self.levels))

    def tabulated(self, policy: Any) -> PolicyTable:
        """The actions of `policy`, which is such a table already or has `act(level, contexts)`."""
        if hasattr(policy, "act"):
            policy = self._asked(policy)
        table = [np.asarray(actions) for actions in policy]
        shapes = [(len(level.contexts),) for level in self.levels]
        if [actions.shape[-1:] for actions in table] != shapes:
            hint = "Give an action for each context of each level."
            raise InputError("policy", "its levels or contexts are not those of this process", hint)
        for h, actions in enumerate(table):
            whole = actions.dtype.kind in "biu"
            if (
                not whole
                or actions.min(initial=0) < 0
                or actions.max(initial=0) >= len(self.actions)
            ):
                hint = f"Give whole numbers from 0 to {len(self.actions) - 1}."
                raise InputError(f"policy[{h}]", "it takes an action that does not exist", hint)
        return table

    def _asked(self, policy: Any) -> PolicyTable:
        """A learned policy goes by its names, since another file may list them in another order."""
        first, own = getattr(policy, "first_context", 0), getattr(policy, "contexts", None)
        if not isinstance(own, list):
            counts = (len(level.contexts) for level in self.levels)
            return [policy.act(h, first + np.arange(count)) for h, count in enumerate(counts)]
        if len(own) != self.horizon:
            raise InputError("policy", "its levels or contexts are not those of this process")
        actions = _positions(getattr(policy, "actions", self.actions), self.actions, "action")
        return [
            actions[policy.act(h, first + _positions(level.contexts, names, "context"))]
            for h, (level, names) in enumerate(zip(self.levels, own, strict=True))
        ]

    def terminal_values(self) -> Array:
        """The value, 0, of whatever follows the last level."""
        return zeros(self.levels[-1].next_states, exact=self.exact)

    def roll_in(self, policy: PolicyTable | Any) -> Iterator[Array]:
        """For each level, the distribution of its hidden state when `policy` acts before it."""
        policy = self.tabulated(policy)
        mass = np.broadcast_to(self.start, (*policy[0].shape[:-1], len(self.start)))
        yield mass
        for level, actions in zip(self.levels[:-1], policy, strict=False):
            mass = level.advance(level.choice_mass(mass, actions))
            yield mass

    def policy_value(self, policy: PolicyTable | Any) -> Array:
        """Equation 1: V^π, the expected total reward of each policy."""
        values, policy = self.terminal_values(), self.tabulated(policy)
        for level, actions in zip(self.levels[::-1], policy[::-1], strict=True):
            values = level.follow(level.backup(values), actions)
        return np.asarray(values @ self.start)


def _positions(names: Sequence[object], among: Sequence[object], kind: str) -> Indices:
    """Where each of `names` stands in `among`."""
    if names == among:
        return np.arange(len(names))
    position = {str(name): index for index, name in enumerate(among)}
    for name in (name for name in map(str, names) if name not in position):
        cause = f"its {kind}s are not those of this process: only one has {short_repr(name)}"
        raise InputError("policy", cause)
    return np.array([position[str(name)] for name in names], dtype=np.intp)


def possible_outcomes(process: Process) -> list[Mask]:
    """For each level, the outcomes that some sequence of actions can bring about."""
    reached = np.asarray(process.start > 0)
    masks: list[Mask] = []
    settled = None  # A level that leads from `reached` to `reached` has the same mask again.
    for level in process.levels:
        if level is not settled:
            used = np.zeros(len(level.outcomes), dtype=bool)
            used[level.law[reached[level.state]]] = True
            possible, before = used[level.outcomes.owner], reached
            reached = np.zeros(level.next_states, dtype=bool)
            reached[level.next_state[possible]] = True
            settled = level if np.array_equal(before, reached) else None
        masks.append(possible)
    return masks
