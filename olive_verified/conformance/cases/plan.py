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
from dataclasses import dataclass, field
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
        self.evaluate((self.n_eval, values, self._quiet_rewards()))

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

    def _path(self, level: int, step: ExploredStep) -> EpisodeGroup:
        x, rewards = list(self.quiet), [0.0] * self.horizon
        x[level], rewards[level] = self.context(level, step.value, step.policy), step.reward
        if level + 1 < self.horizon:
            x[level + 1] = self.context(level + 1, step.next_value)
        return EpisodeGroup(step.count, x, rewards, step.action)

    def _quiet_rewards(self) -> list[float]:
        return [0.0] * (self.horizon - 1) + [QUIET]

    def _quiet_path(self, count: int, first: int) -> EpisodeGroup:
        return EpisodeGroup(count, [first, *self.quiet[1:]], self._quiet_rewards())

    def _roll_call(self, rank: int) -> PlannedRound:
        if rank == self.functions - 1:
            return PlannedRound([self._quiet_path(self.n_eval, self.quiet[0])], [])
        own = self.context(0, [1.0 if f == rank else QUIET for f in range(self.functions)], 0)
        exploration = {0: [self._quiet_path(self.n, own)]}
        return PlannedRound([self._quiet_path(self.n_eval, own)], [0], exploration)

    def scenario(self) -> Scenario:
        """The finished run."""
        if not self.start:
            self.begin((self.n_est, self.descending))
        ranks = list(range(self.functions))
        stopped = self.rounds and not self.rounds[-1].exploration
        roll_call = [] if stopped else [self._roll_call(rank) for rank in ranks]
        self.tables.pad()
        if self.order == "shuffled":
            self.rng.shuffle(ranks)
        elif self.order == "best-last":
            ranks.reverse()
        turn, width = self.first_context, len(self.tables.rows[0][0])
        q = [[rows[turn:] + rows[:turn] for rows in self.tables.rows[rank]] for rank in ranks]

        def renumbered(path: EpisodeGroup) -> EpisodeGroup:
            return EpisodeGroup(
                path.count, [(x - turn) % width for x in path.x], path.r, path.free_action
            )

        def batch(request: Collect, referee: Referee) -> list[EpisodeGroup]:
            if referee.stage == "start":
                return self.start
            assert request.function is not None
            level = request.uniform_level
            t = len(referee.rounds) - (level is not None)
            planned = self.rounds[t] if t < len(self.rounds) else roll_call[ranks[request.function]]
            return planned.evaluation if level is None else planned.exploration[level]

        def provider(request: Collect, referee: Referee) -> list[Message]:
            return as_episodes(
                [renumbered(path) for path in batch(request, referee)], request, referee
            )

        keys = ["epsilon", "phi", "n_est", "n_eval", "n"]
        keys += ["rank", "theta", "eta"] if self.robust else []
        opening = {"op": "oliver" if self.robust else "olive"}
        numbers = {key: getattr(self, key) for key in keys}
        return Scenario({**opening, **numbers, "q": q}, provider)
