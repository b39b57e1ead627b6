"""A planned run as an environment, in which a script draws its own exploring actions.

Quiet episodes, on which no function has any error, pad each batch, and the thresholds shrink in
proportion. So every decision stays as close as it was planned.

- In an evaluation batch, the first quiet episodes make the script's actions name its function.
- In an exploration batch, a planned episode is begun again and again until the script has taken
  its action as often as planned. Any other action makes it a quiet episode.

By bad luck a batch may end before that. The referee judges what was played, not what was planned,
and whatever the plan has not foreseen is answered with quiet episodes, which end the run.
"""

import random
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from olive_verified.conformance.cases.case import EpisodeProvider, Playthrough, Position, Scenario
from olive_verified.conformance.cases.plan import QUIET, RunPlan
from olive_verified.conformance.cases.tables import EpisodeGroup

_OPENING_EPISODES = 3
"""Quiet ones that begin line 1. The predictions keep their order if a script discards two."""


class PaddedRun:
    """The environment of one plan, which it completes and numbers."""

    def __init__(self, plan: RunPlan, rng: random.Random) -> None:
        self._plan, self._rng = plan, rng
        plan.complete()
        self._quiet = self._quiet_episodes()
        self._naming = self._quiet if plan.padded else []
        # With one action the value can be 0, and so leave a prediction of 0 as it is.
        x = [plan.context(h, QUIET * (plan.actions > 1), 0) for h in range(plan.horizon)]
        self._opening = replace(self._quiet[0], x=x)
        self._retried = plan.played_n > plan.n
        if self._retried:
            self._separate_actions()
        plan.first_context = rng.randrange(max(map(len, plan.tables.rows[0])))
        self._numbering = plan.numbered()
        n_eval = plan.n_eval + len(self._naming)
        opening = {
            "op": "script",
            "epsilon": plan.epsilon * (plan.n_eval / n_eval),
            "phi": plan.phi * (plan.n / plan.played_n),
            "n_est": plan.n_est + _OPENING_EPISODES,
            "n_eval": n_eval,
            "n": plan.played_n,
            "q": self._numbering.q,
        }
        self.scenario = Scenario(opening, episodes=self._provider, seed=rng.getrandbits(64))

    def _quiet_episodes(self) -> list[EpisodeGroup]:
        """One on which all functions act alike, and then some whose actions spell their ranks."""
        plan, ranks = self._plan, range(self._plan.functions)

        def episode(digits: Sequence[Sequence[int]]) -> EpisodeGroup:
            x = []
            for h, digit in enumerate(digits):
                shift = self._rng.randrange(plan.actions)
                x.append(plan.context(h, QUIET, [(d + shift) % plan.actions for d in digit]))
            return EpisodeGroup(1, x, plan.quiet_rewards())

        episodes, unit = [episode([[0]] * plan.horizon)], 1
        while plan.padded and plan.actions > 1 and unit < plan.functions:
            digits = []
            for _ in range(plan.horizon):
                digits.append([rank // unit for rank in ranks])
                unit = min(unit * plan.actions, plan.functions)
            episodes.append(episode(digits))
        return episodes

    def _separate_actions(self) -> None:
        """Give each explored context a copy for each action, where only that action has errors."""
        plan = self._plan

        @cache
        def copy(level: int, x: int, action: int) -> int:
            greedy = plan.tables.greedy(level, x)
            if all(a == action for _, a in greedy):
                return x
            values = [value if a == action else QUIET for value, a in greedy]
            return plan.context(level, values, [a for _, a in greedy])

        for planned in {id(one): one for one in (*plan.rounds, *plan.roll_call)}.values():
            for level, groups in planned.exploration.items():
                for i, group in enumerate(groups):
                    x, r = list(group.x), list(group.r)
                    x[level] = copy(level, x[level], group.free_action)
                    r[:level] = [reward * (1 - QUIET) for reward in r[:level]]  # Room for QUIET.
                    groups[i] = replace(group, x=x, r=r)

    def _provider(self) -> EpisodeProvider:
        rng = random.Random(self.scenario.seed)
        waiting: deque[EpisodeGroup] = deque()
        loaded: object = None

        def provide(position: Position) -> Playthrough:
            nonlocal waiting, loaded
            stage, t, episode, function, level = position
            if stage == "start" and not 0 <= episode - _OPENING_EPISODES < self._plan.n_est:
                return self._play(self._opening)
            if stage == "choose" and episode < len(self._naming):
                return self._play(self._naming[episode])
            if loaded != (stage, t, function, level):
                loaded, groups = (stage, t, function, level), self._groups(position)
                episodes = [group for group in groups for _ in range(group.count)]
                rng.shuffle(episodes)
                waiting = deque(episodes)
            if not waiting:
                return self._play(rng.choice(self._quiet))
            if stage == "decide" and self._retried:
                return self._play(waiting.popleft(), level, waiting)
            return self._play(waiting.popleft())

        return provide

    def _groups(self, position: Position) -> list[EpisodeGroup]:
        if position.stage == "start":
            return self._plan.start
        planned = self._plan.planned(position.round, self._numbering.ranks[position.function])
        if planned is None:
            return []
        if position.stage == "choose":
            return planned.evaluation
        return [] if position.level is None else planned.exploration.get(position.level, [])

    def _play(
        self,
        group: EpisodeGroup,
        level: int | None = None,
        retry: deque[EpisodeGroup] | None = None,
    ) -> Playthrough:
        """An episode of `group`. Another action at `level` turns it quiet, and queues it again."""
        numbers, reward = self._numbering.contexts, 0.0
        for h in range(self._plan.horizon):
            action = yield numbers[group.x[h]], reward
            if h == level and retry is not None and action != group.free_action:
                retry.append(group)
                group = self._quiet[-1]
            reward = float(group.r[h])
        yield 0, reward
