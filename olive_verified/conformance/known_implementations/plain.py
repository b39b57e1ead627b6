"""A correct implementation in plain Python, cut into steps so small that a mistake changes one."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from olive_verified.conformance.adapters import Collector, InProcess
from olive_verified.conformance.messages import Message

Entries = list[Message]
Pick = Callable[[str, Sequence[int]], int]
"""Makes a choice that the paper leaves open: of a "function", or of a "uniform_level"."""


def first(_key: str, options: Sequence[int]) -> int:
    """The lowest-numbered option."""
    return options[0]


class PlainOlive:
    """Algorithms 1 and 3. The comments give Algorithm 1's lines."""

    def __init__(
        self, task: Message, collect: Collector, pick: Pick, memory: dict[Any, Any]
    ) -> None:
        self.task, self.collect, self.pick = task, collect, pick
        self.memory = memory  # Outlives the run, like a global variable. Only mistakes use it.
        self.q: list[list[list[list[float]]]] = task["q"]
        self.horizon, self.actions = len(self.q[0]), len(self.q[0][0][0])
        self.epsilon: float = task["epsilon"]
        self.phi: float = task["phi"]
        self.theta: float = task.get("theta", 0.0)
        self.eta: float = task.get("eta", 0.0)
        self.rank: int = task.get("rank", 1)
        self.everyone = list(range(len(self.q)))
        self.survivors = list(self.everyone)
        self.predictions: list[float] = []
        self.chosen: list[int] = []
        self.levels: list[int] = []
        self.evaluations: list[Entries] = []
        self.explorations: list[Entries] = []

    def run(self) -> int | None:
        self.predict(self.first_batch())
        while self.goes_on():
            f = self.choose()
            self.chosen.append(f)
            self.evaluations.append(self.evaluation_batch(f))
            errors = [self.self_error(f, h, self.evaluations[-1]) for h in range(self.horizon)]
            if self.stops(errors):
                return self.output(f)
            h = self.pick("uniform_level", self.eligible(errors))
            self.levels.append(h)
            self.explorations.append(self.exploration_batch(f, h))
            self.learn(h, self.explorations[-1])
        return self.nobody()

    def action(self, f: int, h: int, x: int) -> int:
        row = self.q[f][h][x]
        return row.index(max(row))

    def value(self, f: int, h: int, x: int) -> float:
        return max(self.q[f][h][x])

    def mean(self, batch: Entries, term: Callable[[Message], float]) -> float:
        return float(sum(e["count"] * term(e) for e in batch) / size(batch))

    def first_batch(self) -> Entries:  # 1
        return self.collect(self.task["n_est"])

    def predict(self, batch: Entries) -> None:  # 2
        self.predictions = [self.prediction(f, batch) for f in self.everyone]

    def prediction(self, f: int, batch: Entries) -> float:
        return self.mean(batch, lambda e: self.value(f, 0, e["x"][0]))

    def goes_on(self) -> bool:  # 4
        return bool(self.survivors)

    def choose(self) -> int:  # 5
        return self.best(self.survivors)

    def best(self, among: Sequence[int], tolerance: float = 1e-12) -> int:
        top = max(self.predictions[f] for f in among)
        return self.pick("function", [f for f in among if self.predictions[f] >= top - tolerance])

    def evaluation_batch(self, f: int) -> Entries:  # 6
        return self.collect(self.task["n_eval"], f)

    def self_error(self, f: int, h: int, batch: Entries) -> float:  # 7
        return self.mean(batch, lambda e: self.own_residual(f, h, e))

    def own_residual(self, f: int, h: int, e: Message) -> float:
        return PlainOlive.residual(self, f, h, e)

    def widened_epsilon(self) -> float:  # Algorithm 3, line 1
        slack = 3 * math.sqrt(self.rank) * (self.theta + self.eta) + self.eta
        return self.epsilon + 2 * self.horizon * slack

    def stop_threshold(self) -> float:
        return 5 * self.widened_epsilon() / 8

    def stops(self, errors: list[float]) -> bool:  # 8
        return sum(errors) <= self.stop_threshold()

    def output(self, f: int) -> int | None:  # 9
        return f

    def level_threshold(self) -> float:
        return self.stop_threshold() / self.horizon

    def eligible(self, errors: list[float]) -> list[int]:  # 11
        floor = min(self.level_threshold(), max(errors))  # Rounding must not leave no level.
        return [h for h, error in enumerate(errors) if error >= floor]

    def exploration_batch(self, f: int, h: int) -> Entries:  # 12
        return self.collect(self.task["n"], f, h)

    def estimate(self, f: int, h: int, batch: Entries) -> float:  # 13
        return self.mean(batch, lambda e: self.weight(f, h, e) * self.residual(f, h, e))

    def weight(self, f: int, h: int, e: Message) -> float:
        return self.actions if e["a"][h] == self.action(f, h, e["x"][h]) else 0

    def residual(self, f: int, h: int, e: Message) -> float:
        now: float = self.q[f][h][e["x"][h]][e["a"][h]] - e["r"][h]
        return now - PlainOlive.following(self, f, h, e)

    def following(self, f: int, h: int, e: Message) -> float:
        return self.value(f, h + 1, e["x"][h + 1]) if h + 1 < self.horizon else 0.0

    def threshold(self) -> float:
        return self.phi + self.theta

    def keeps(self, estimate: float) -> bool:
        return abs(estimate) <= self.threshold()

    def learn(self, h: int, batch: Entries) -> None:  # 14
        self.survivors = self.passing(self.survivors, h, batch)

    def passing(self, among: Sequence[int], h: int, batch: Entries) -> list[int]:
        return [f for f in among if self.keeps(self.estimate(f, h, batch))]

    def nobody(self) -> int | None:
        return None


def size(batch: Entries) -> int:
    """The number of episodes in `batch`."""
    return sum(episode["count"] for episode in batch)


class PlainParameters:
    """Theorem 1, in the paper's letters."""

    def __init__(self, sizes: Message) -> None:
        self.H: float = sizes["horizon"]
        self.K: float = sizes["actions"]
        self.M: float = sizes["rank"]
        self.N: float = sizes["functions"]
        self.zeta: float = sizes["zeta"]
        self.epsilon: float = sizes["epsilon"]
        self.delta: float = sizes["delta"]

    def answer(self) -> Message:
        return {
            "phi": self.phi(),
            "n_est": self.whole(self.est_scale() * self.log(self.est_odds())),
            "n_eval": self.whole(self.eval_scale() * self.log(self.eval_odds())),
            "n": self.whole(self.learn_scale() * self.log(self.learn_odds())),
        }

    def whole(self, count: float) -> float:
        return math.ceil(count)

    def log(self, odds: float) -> float:
        return math.log(odds)

    def phi(self) -> float:
        return self.epsilon / (12 * self.H * math.sqrt(self.M))

    def ratio(self) -> float:
        return 6 * self.H * math.sqrt(self.M) * self.zeta / self.epsilon

    def inner(self) -> float:
        return math.log(self.ratio())

    def est_scale(self) -> float:
        return 32 / self.epsilon**2

    def est_odds(self) -> float:
        return 6 * self.N / self.delta

    def eval_scale(self) -> float:
        return 288 * self.H**2 / self.epsilon**2

    def eval_odds(self) -> float:
        return 12 * self.H**2 * self.M * self.inner() / self.delta

    def learn_scale(self) -> float:
        return 4608 * self.H**2 * self.M * self.K / self.epsilon**2

    def learn_odds(self) -> float:
        return 12 * self.N * self.H * self.M * self.inner() / self.delta


@dataclass(frozen=True)
class KnownImplementation:
    """An implementation that differs from the plain one in one class."""

    kind: type[PlainOlive] | type[PlainParameters]

    @property
    def name(self) -> str:
        return self.kind.__name__

    @property
    def description(self) -> str:
        return " ".join((self.kind.__doc__ or "").split())

    def concerns(self, op: str) -> bool:
        """Whether it has anything of its own to say to this operation."""
        return (op == "params") == issubclass(self.kind, PlainParameters)

    def adapter(self, *, pick: Pick = first) -> InProcess:
        """A fresh copy of it, as a new process would be."""
        loop = self.kind if issubclass(self.kind, PlainOlive) else PlainOlive
        formulas = self.kind if issubclass(self.kind, PlainParameters) else PlainParameters
        memory: dict[Any, Any] = {}

        def learn(task: Message, collect: Collector) -> int | None:
            return loop(task, collect, pick, memory).run()

        return InProcess(
            name=self.name, params=lambda sizes: formulas(sizes).answer(), olive=learn, oliver=learn
        )
