"""The raw material of a planned run: a class that grows context by context, and paths in it."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass

from olive_verified.conformance.messages import Collect, Message
from olive_verified.conformance.referee import Referee

LOW, HIGH = 0.001, 0.999
"""The range of drawn values. Above 0, a row has room for one maximal action."""


@dataclass(frozen=True)
class EpisodeGroup:
    """`count` episodes whose actions are filled in from whichever policy is asked for."""

    count: int
    x: Sequence[int]
    r: Sequence[float]
    free_action: int = 0
    """Taken wherever the request leaves the action open."""


def as_episodes(paths: Sequence[EpisodeGroup], request: Collect, referee: Referee) -> list[Message]:
    """The paths as episodes that are consistent with `request`."""

    def action(path: EpisodeGroup, h: int) -> int:
        if request.function is None or h == request.uniform_level:
            return path.free_action
        return int(referee.functions.policy[h][request.function, path.x[h]])

    return [
        {
            "count": path.count,
            "x": list(path.x),
            "a": [action(path, h) for h in range(len(path.x))],
            "r": [float(reward) for reward in path.r],
        }
        for path in paths
    ]


class Tables:
    """`rows[f][h][x]`: the values of every action, with one maximum."""

    def __init__(self, functions: int, horizon: int, actions: int, rng: random.Random) -> None:
        self.rows: list[list[list[list[float]]]] = [
            [[] for _ in range(horizon)] for _ in range(functions)
        ]
        self.horizon, self.actions, self.rng = horizon, actions, rng
        self.runner_up: float | None = None
        """If set, the other actions are just this far below the greedy one."""

    def add(self, level: int, values: Sequence[float], policy: Sequence[int] | None = None) -> int:
        """A new context where each function has the given greedy value and action."""
        for f, value in enumerate(values):
            self.rows[f][level].append([])
            self.set(f, level, -1, value, None if policy is None else policy[f])
        return len(self.rows[0][level]) - 1

    def add_random(self, level: int) -> int:
        """A new context with unrelated values and actions."""
        return self.add(level, [round(drawn_value(self.rng), 3) for _ in self.rows])

    def set(self, f: int, level: int, x: int, value: float, action: int | None = None) -> None:
        """Give f its greedy value at x, and lower values for the other actions."""
        if self.runner_up is None:
            row = [math.floor(value * self.rng.random() * 15) / 16 for _ in range(self.actions)]
        else:
            row = [value - self.runner_up] * self.actions
        row[self.rng.randrange(self.actions) if action is None else action] = float(value)
        self.rows[f][level][x] = row

    def greedy(self, level: int, x: int) -> list[tuple[float, int]]:
        """Each function's greedy value and action at x."""
        rows = (table[level][x] for table in self.rows)
        return [(max(row), row.index(max(row))) for row in rows]

    def pad(self) -> None:
        """Give every level the same number of contexts."""
        widest = max(map(len, self.rows[0]))
        for h in range(self.horizon):
            while len(self.rows[0][h]) < widest:
                self.add_random(h)


def drawn_value(rng: random.Random) -> float:
    """A value that is often near 0 or 1, where clipping shows."""
    return LOW + (HIGH - LOW) * math.sin(rng.random() * math.pi / 2) ** 2


def fitted(weights: Sequence[float], target: float, rng: random.Random) -> list[float] | None:
    """Random values whose weighted sum is `target`, or None if no values in range have it."""
    values = [drawn_value(rng) for _ in weights]
    short = target - math.fsum(w * v for w, v in zip(weights, values, strict=True))
    room = [
        0.0 if not w else (HIGH if w * short > 0 else LOW) - v
        for w, v in zip(weights, values, strict=True)
    ]
    reach = math.fsum(w * step for w, step in zip(weights, room, strict=True))
    if abs(reach) <= abs(short):
        return None
    return [v + step * short / reach for v, step in zip(values, room, strict=True)]


def random_paths(
    rng: random.Random,
    size: int,
    entries: int,
    contexts: Sequence[Sequence[int]],
    actions: int,
    rich_level: int,
) -> list[EpisodeGroup]:
    """`size` episodes in uneven groups. Most reward is at `rich_level`, and at most 1 in all."""
    cuts = sorted(rng.sample(range(1, size), min(entries, size) - 1))
    generosity = rng.random() ** 0.5
    paths = []
    for begin, end in zip([0, *cuts], [*cuts, size], strict=True):
        shares = [rng.random() * (rng.random() < 0.8) for _ in contexts]
        shares[rich_level] += len(contexts) * rng.random()
        scale = generosity * drawn_value(rng) / sum(shares)
        rewards = [math.floor(share * scale * 10**4) / 10**4 for share in shares]
        if rng.random() < 0.2:  # All or nothing, which some code takes for the end of an episode.
            paid = rng.choice((rich_level, rng.randrange(len(contexts)), None))
            rewards = [float(h == paid) for h in range(len(contexts))]
        x = [rng.choice(level) for level in contexts]
        paths.append(EpisodeGroup(end - begin, x, rewards, rng.randrange(actions)))
    return paths
