"""Planned runs: say what the estimates should be, and get a class and batches that have them.

A plan names functions by rank, 0 being the most optimistic. The scenario shuffles them.

Survivors are seen only through later choices, so a plan that has not stopped ends in a roll
call. Each function that is chosen then shows a large error on a context of its own, where no other
function has any, and is eliminated. The least optimistic one stops the run. Every survivor is thus
named in turn, and a wrong fate for any function changes the sequence.
"""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from olive_verified.conformance.cases.case import Scenario
from olive_verified.conformance.cases.tables import EpisodeGroup, Tables, as_episodes
from olive_verified.conformance.messages import Collect, Message
from olive_verified.conformance.referee import Referee

QUIET = 1 / 64
"""The value of a function wherever it is meant to show no error."""

MARGIN = 2.0**-14
"""How far a case stays from a threshold: far beyond rounding, even in single precision."""

Values = float | Sequence[float]
"""One for each rank, the last standing for all that follow."""


@dataclass(frozen=True, kw_only=True)
class ExploredStep:
    """Episodes of an exploration batch, as they look at the explored level."""

    count: int
    value: Values
    reward: float = 0.0
    next_value: Values = QUIET
    action: int = 0
    policy: int | Sequence[int] = 0
    """The functions' greedy actions."""


@dataclass
class PlannedRound:
    """The batches of one round: one for line 6, and one for each level that line 11 allows."""

    evaluation: list[EpisodeGroup]
    levels: list[int]
    exploration: dict[int, list[EpisodeGroup]] = field(default_factory=dict)


@dataclass(frozen=True)
class Numbering:
    """A plan's class under the numbers that the implementation sees."""

    q: list[list[list[list[float]]]]
    ranks: list[int]
    """Of each function."""
    contexts: list[int]
    """The number of each context, in order of creation."""

    def renumbered(self, group: EpisodeGroup) -> EpisodeGroup:
        """The same episodes under these numbers."""
        x = [self.contexts[context] for context in group.x]
        return EpisodeGroup(group.count, x, group.r, group.free_action)


@dataclass(kw_only=True, eq=False)
class RunPlan:
    """A run, built from batches that are written out by hand."""

    rng: random.Random
    robust: bool
    functions: int = 4
    horizon: int = 2
    actions: int = 2
    epsilon: float = 1 / 4
    phi: float = 1 / 16
    n_est: int = 8
    n_eval: int = 16
    n: int = 32
    rank: int = 4
    theta: float = 1 / 512
    eta: float = 1 / 1024
    order: Literal["shuffled", "best-first", "best-last"] = "shuffled"
    first_context: int = 0
    """The context, in order of creation, that gets the number 0. By default it is a quiet one."""
    spare_functions: int = 0
    """So many copies of the function of rank 1 come first in the class."""
    spare_contexts: int = 0
    """So many contexts that are never visited come first at each level."""
    script: bool = False
    """Whether a script will play the episodes."""
    padded: bool = True
    """Whether a script's batches then get quiet episodes, as `padding` describes."""

    def __post_init__(self) -> None:
        theta, eta = (self.theta, self.eta) if self.robust else (0.0, 0.0)
        widening = 6 * math.sqrt(self.rank) * (theta + eta) + 2 * eta
        self.stop = 0.625 * (self.epsilon + self.horizon * widening)
        """Line 8's threshold."""
        self.floor = self.stop / self.horizon
        """Line 11's."""
        self.limit = self.phi + theta
        """Line 14's."""
        self.tables = Tables(self.functions, self.horizon, self.actions, self.rng)
        self.quiet = [self.context(h, QUIET) for h in range(self.horizon)]
        self.start: list[EpisodeGroup] = []
        self.rounds: list[PlannedRound] = []
        self.roll_call: list[PlannedRound] = []

    @property
    def played_n(self) -> int:
        """The size of the exploration batches, once they are padded."""
        if not (self.script and self.padded and self.actions > 1):
            return self.n
        # Each planned episode takes K tries on average. This is over four deviations more.
        return max(64, math.ceil(self.actions * (self.n + 4 * math.sqrt(self.n) + 4)))

    def each(self, values: Values) -> list[float]:
        """`values` spelt out for every rank."""
        listed = list(values) if isinstance(values, Sequence) else [values]
        return listed + listed[-1:] * (self.functions - len(listed))

    def context(self, level: int, values: Values, policy: int | Sequence[int] | None = None) -> int:
        """A new context with these greedy values and actions. The actions default to random."""
        actions = None if policy is None else [int(a) for a in self.each(policy)]
        return self.tables.add(level, self.each(values), actions)

    @property
    def descending(self) -> list[float]:
        """Well separated predictions, in order of rank."""
        step = 2.0 ** -self.functions.bit_length() * 0.75
        return [0.875 - rank * step for rank in range(self.functions)]

    def begin(self, *groups: tuple[int, Values]) -> None:
        """Line 1's batch: for each first context, its count and the functions' values there."""
        self.start = [self._quiet_path(count, self.context(0, values)) for count, values in groups]

    def evaluate(self, *groups: tuple[int, Sequence[float], Sequence[float]]) -> None:
        """A round whose line 6 gives these counts, values by level and rewards by level."""
        paths, errors = [], [0.0] * self.horizon
        for count, values, rewards in groups:
            paths.append(
                EpisodeGroup(count, [self.context(h, v) for h, v in enumerate(values)], rewards)
            )
            for h, following in enumerate([*values[1:], 0.0]):
                errors[h] += (values[h] - rewards[h] - following) * count / self.n_eval
        self.add_round(paths, errors)

    def add_round(self, paths: list[EpisodeGroup], errors: Sequence[float]) -> None:
        """A round whose line 6 gives `paths`, on which the chosen function has `errors`."""
        levels = [h for h, error in enumerate(errors) if error >= self.floor - 2e-9]
        self.rounds.append(PlannedRound(paths, levels))

    def force(self, level: int) -> None:
        """A round in which only `level` may be explored."""
        values = [1.0 if h <= level else QUIET for h in range(self.horizon)]
        self.evaluate((self.n_eval, values, self.quiet_rewards()))

    def finish(self) -> None:
        """A round without any error."""
        self.rounds.append(PlannedRound([self._quiet_path(self.n_eval, self.quiet[0])], []))

    def explore(self, *steps: ExploredStep) -> None:
        """Line 12's batch for the last round. Nothing happens at the other levels."""
        for level in self.rounds[-1].levels:
            self.rounds[-1].exploration[level] = [self._path(level, step) for step in steps]

    def dismiss(self, *ranks: int) -> None:
        """Let the last round eliminate just these functions."""
        values = [1.0 if rank in ranks else QUIET for rank in range(self.functions)]
        for level in self.rounds[-1].levels:
            reward = QUIET if level + 1 == self.horizon else 0.0
            step = ExploredStep(count=self.n, value=values, reward=reward)
            self.rounds[-1].exploration[level] = [self._path(level, step)]

    def repeat(self, times: int) -> None:
        """The last round again."""
        self.rounds += self.rounds[-1:] * times

    def list_singly(self) -> None:
        """List each episode of the batches so far as an entry of its own, in random order."""
        batches = [self.start]
        for planned in self.rounds:
            batches += [planned.evaluation, *planned.exploration.values()]
        for groups in batches:
            groups[:] = [one for g in groups for one in [replace(g, count=1)] * g.count]
            self.rng.shuffle(groups)

    def _path(self, level: int, step: ExploredStep) -> EpisodeGroup:
        x, rewards = list(self.quiet), [0.0] * self.horizon
        x[level], rewards[level] = self.context(level, step.value, step.policy), step.reward
        if level + 1 < self.horizon:
            x[level + 1] = self.context(level + 1, step.next_value)
        return EpisodeGroup(step.count, x, rewards, step.action)

    def quiet_rewards(self) -> list[float]:
        """Those that leave a quiet episode without any error."""
        return [0.0] * (self.horizon - 1) + [QUIET]

    def _quiet_path(self, count: int, first: int) -> EpisodeGroup:
        return EpisodeGroup(count, [first, *self.quiet[1:]], self.quiet_rewards())

    def _roll_call(self, rank: int) -> PlannedRound:
        if rank == self.functions - 1:
            return PlannedRound([self._quiet_path(self.n_eval, self.quiet[0])], [])
        own = self.context(0, [1.0 if f == rank else QUIET for f in range(self.functions)], 0)
        exploration = {0: [self._quiet_path(self.n, own)]}
        return PlannedRound([self._quiet_path(self.n_eval, own)], [0], exploration)

    def complete(self) -> None:
        """Add what a design may leave out: line 1's batch, and the roll call."""
        if not self.start:
            self.begin((self.n_est, self.descending))
        if not self.rounds or self.rounds[-1].exploration:
            self.roll_call = [self._roll_call(rank) for rank in range(self.functions)]

    def planned(self, t: int, rank: int) -> PlannedRound | None:
        """Round t, counted from 0, in which the function of this rank is chosen."""
        if t < len(self.rounds):
            return self.rounds[t]
        return self.roll_call[rank] if self.roll_call else None

    def numbered(self) -> Numbering:
        """The class as the implementation gets it. No context may be added afterwards."""
        self.tables.pad()
        ranks = list(range(self.functions))
        if self.order == "shuffled":
            self.rng.shuffle(ranks)
        elif self.order == "best-last":
            ranks.reverse()
        turn, width = self.first_context, len(self.tables.rows[0][0])
        row: list[float] = [1, *[0] * (self.actions - 1)]  # Integers are quick to write and read.
        spare = [row] * self.spare_contexts
        tables = [[spare + rows[turn:] + rows[:turn] for rows in f] for f in self.tables.rows]
        ranks = [1] * self.spare_functions + ranks
        contexts = [self.spare_contexts + (x - turn) % width for x in range(width)]
        return Numbering([tables[rank] for rank in ranks], ranks, contexts)

    def scenario(self) -> Scenario:
        """The finished run, for an implementation that asks for batches."""
        self.complete()
        numbering = self.numbered()

        def batch(request: Collect, referee: Referee) -> list[EpisodeGroup]:
            if referee.stage == "start":
                return self.start
            assert request.function is not None
            level = request.uniform_level
            t = len(referee.rounds) - (level is not None)
            planned = self.planned(t, numbering.ranks[request.function])
            assert planned is not None
            return planned.evaluation if level is None else planned.exploration[level]

        def provider(request: Collect, referee: Referee) -> list[Message]:
            groups = [numbering.renumbered(group) for group in batch(request, referee)]
            return as_episodes(groups, request, referee)

        keys = ["epsilon", "phi", "n_est", "n_eval", "n"]
        keys += ["rank", "theta", "eta"] if self.robust else []
        opening = {"op": "oliver" if self.robust else "olive"}
        numbers = {key: getattr(self, key) for key in keys}
        return Scenario({**opening, **numbers, "q": numbering.q}, provider)
