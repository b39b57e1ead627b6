"""What the steps of one batch show of a script's choices.

A script announces nothing. Its batches are told apart by counting episodes, and its function and
level are read from its actions.
"""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from olive_verified.conformance.messages import Collect, Message
from olive_verified.conformance.randomness import ActionTests
from olive_verified.conformance.referee import Referee, either
from olive_verified.conformance.rules import broken

MAX_UNUSED_RESETS = 2
"""Resets in a row with no step, such as one that only seeds, or one after a batch's last step."""

_OR_ROLL_IN = "the cause may also be a roll-in that does not follow the function that was chosen"


@dataclass
class PlayedEpisode:
    """An episode as far as it was played. Until step H, it has one more context than actions."""

    x: list[int]
    a: list[int] = field(default_factory=list)
    r: list[float] = field(default_factory=list)


class NotPermitted(Exception):
    """The actions fit only a request that the referee will refuse. A set stands for any of it."""

    def __init__(self, seen: str, hint: str = "", **request: int | frozenset[int] | None) -> None:
        self.seen, self.hint, self.request = seen, hint, request


class FirstBatch:
    """Line 1. Any actions will do, or none."""

    name = "the first batch"
    function, level = 0, None

    def __init__(self, referee: Referee) -> None:
        self._size, self._horizon = referee.batch_size, referee.functions.horizon
        self._played: list[PlayedEpisode] = []

    @property
    def count(self) -> int:
        """The episodes so far."""
        return len(self._played)

    @property
    def complete(self) -> bool:
        """Whether it has all of its episodes."""
        return self.count >= self._size and self.count == self._size + self._unused()

    def _unused(self) -> int:
        """Resets before the first episode, where they stand out as the only ones with no step."""
        idle = [i for i, episode in enumerate(self._played[: self._size]) if not episode.a]
        return len(idle) if len(idle) <= MAX_UNUSED_RESETS and idle == [*range(len(idle))] else 0

    def act(self, level: int, x: int, action: int) -> None:
        """Judge one action."""

    def add(self, episode: PlayedEpisode) -> None:
        """Count an episode that has ended."""
        self._played.append(episode)

    def request(self) -> Collect:
        """The request that these episodes answer."""
        return Collect(min(self.count, self._size), None, None)

    def entries(self) -> list[Message]:
        """The episodes as the protocol lists them, with filling where nothing is read."""
        firsts = Counter(episode.x[0] for episode in self._played[-self._size :])
        zeros = [0] * self._horizon
        return [
            {"count": c, "x": [x, *zeros[1:]], "a": zeros, "r": zeros} for x, c in firsts.items()
        ]


class _PolicyBatch:
    """A batch that follows a function."""

    function: int
    level: int | None = None

    def __init__(self, referee: Referee) -> None:
        self.count = 0
        self._size, self._functions = referee.batch_size, referee.functions
        self._played: Counter[tuple[tuple[float, ...], ...]] = Counter()

    @property
    def complete(self) -> bool:
        return self.count == self._size

    def add(self, episode: PlayedEpisode) -> None:
        self._played[tuple(episode.x), tuple(episode.a), tuple(episode.r)] += 1
        self.count += 1

    def request(self) -> Collect:
        return Collect(self.count, self.function, self.level)

    def entries(self) -> list[Message]:
        horizon, policy = self._functions.horizon, self._functions.policy
        entries = []
        for (contexts, actions, rewards), count in self._played.items():
            x = [*contexts, *[0] * (horizon - len(contexts))]
            rest = [int(policy[h][self.function, int(x[h])]) for h in range(len(actions), horizon)]
            r = [*rewards, *[0] * len(rest)]
            entries.append({"count": count, "x": x, "a": [*actions, *rest], "r": r})
        return entries


class EvaluationBatch(_PolicyBatch):
    """Line 6. The actions narrow down the function."""

    name = "the evaluation batch"

    def __init__(self, referee: Referee) -> None:
        super().__init__(referee)
        self.candidates = referee.permitted_functions()
        """The permitted functions that would have taken every action so far."""
        self.function = min(self.candidates, default=0)
        self._taken: dict[tuple[int, int], int] = {}

    def act(self, level: int, x: int, action: int) -> None:
        """Judge one action."""
        if (earlier := self._taken.get((level, x))) == action:
            return
        self._taken[level, x] = action
        greedy = self._functions.policy[level][:, x]
        if candidates := [f for f in self.candidates if greedy[f] == action]:
            self.candidates, self.function = candidates, candidates[0]
            return
        fits = np.full(self._functions.count, earlier is None)
        for (h, context), a in self._taken.items():
            fits &= self._functions.policy[h][:, context] == a
        seen = f"it took action {action} in context {x} at level {level}"
        if others := np.flatnonzero(fits).tolist():
            raise NotPermitted(
                f"{seen}, and so far acts as function {either(others)} does",
                _OR_ROLL_IN,
                function=frozenset(others),
                uniform_level=None,
            )
        if not self.candidates:
            raise NotPermitted(seen, function=self.function, uniform_level=None)
        raise broken(
            "roll-in",
            f"{seen}. No function of the class would have taken all the actions of this batch",
            f"action {greedy[self.function]}, the greedy action of function {self.function}",
        )

    def add(self, episode: PlayedEpisode) -> None:
        """Count an episode that has ended."""
        if (steps := len(episode.a)) < self._functions.horizon:
            raise broken(
                "evaluation-batch",
                f"it ended the episode after {steps} of H = {self._functions.horizon} steps",
                "whole episodes, since Equation 5 reads the reward of every level",
            )
        super().add(episode)


class ExplorationBatch(_PolicyBatch):
    """Line 12. The first action that is not greedy shows the level."""

    name = "the exploration batch"

    def __init__(self, referee: Referee, tests: ActionTests) -> None:
        super().__init__(referee)
        self.function, self._must_stop = referee.rounds[-1].function, referee.must_stop
        self._greedy = [policy[self.function].tolist() for policy in referee.functions.policy]
        self._permitted = referee.permitted_levels()
        self._levels = self._permitted
        """The permitted levels that the episodes so far leave possible."""
        self.level = self._levels[0] if len(self._levels) == 1 else None
        self._deviated = False
        self._tests = tests
        self._untested: list[PlayedEpisode] = []

    def act(self, level: int, x: int, action: int) -> None:
        """Judge one action."""
        greedy = self._greedy[level][x]
        if self._must_stop:
            anywhere = frozenset(range(len(self._greedy)))
            raise NotPermitted("it went on", function=self.function, uniform_level=anywhere)
        if action != greedy and not (self._deviated and level == self.level):
            seen = f"it took action {action} in context {x} at level {level}"
            expected = f"action {greedy}, the greedy action of function {self.function}"
            if self._deviated:
                after = self.level is not None and level > self.level
                found = f"{seen}, though it explores level {self.level} in this batch"
                raise broken("roll-in", found, expected + ", or a reset" * after)
            seen += f", in place of {expected}, so it explores level {level}"
            if level not in self._permitted:
                raise NotPermitted(seen, _OR_ROLL_IN, function=self.function, uniform_level=level)
            if level not in self._levels:
                found = f"{seen}. But an earlier episode of this batch ended before that step"
                raise broken("exploration-batch", found, "the same level in every episode")
            self._deviated = True
            self._settle(level)
        if level == self.level:
            self._tests.observe(level, x, greedy, action)

    def _settle(self, level: int) -> None:
        """Fix the level, and test the actions that were taken there before it was known."""
        self.level, self._levels = level, [level]
        while self._untested:
            episode = self._untested.pop(0)
            self._tests.observe(level, episode.x[level], episode.a[level], episode.a[level])

    def add(self, episode: PlayedEpisode) -> None:
        """Count an episode that has ended."""
        if (steps := len(episode.a)) <= self._levels[0]:
            raise broken(
                "exploration-batch",
                f"it ended the episode after {steps} step{'s' * (steps > 1)}",
                f"a uniform action at level {either(self._levels)} before the episode ends, since "
                "Equation 6 reads its reward and the next context",
            )
        super().add(episode)
        if self.level is None:
            self._untested.append(episode)
            self._levels = [h for h in self._levels if h < steps]
            if len(self._levels) == 1 or self.complete:
                self._settle(self._levels[0])
