"""Designed cases: a function that yields plans becomes a case for each algorithm.

A script is called once a case, so each plan that scripts play is a case of its own.
"""

import random
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any, Protocol

from olive_verified.conformance.cases.case import Case, Scenario
from olive_verified.conformance.cases.fitting import FittedPlan


class Playable(Protocol):
    """A run that a design yields."""

    def scenario(self) -> Scenario:
        """It, for an implementation that asks for batches."""

    def script_scenario(self, rng: random.Random) -> Scenario:
        """It, for a script."""


New = Callable[..., FittedPlan]
"""Makes a plan for the algorithm under test, from `FittedPlan`'s keywords."""

Plans = Iterator[Playable]
Design = Callable[[New], Plans]


class Designs(list[Case]):
    """A module's cases. The docstring of each design tells the user what it is about."""

    def __init__(
        self, topic: str, algorithms: Sequence[str] = ("olive", "oliver"), *, deep: bool = False
    ) -> None:
        super().__init__()
        self.topic, self.algorithms, self.deep = topic, algorithms, deep

    def __call__(
        self, name: str, *, scripts: int = 1, also_needs: tuple[str, ...] = ()
    ) -> Callable[[Design], Design]:
        """Register the design as `ALGORITHM/TOPIC/name`. Scripts play its first `scripts` plans."""

        def register(design: Design) -> Design:
            about = " ".join((design.__doc__ or "").split())
            case, path = partial(Case, about=about, deep=self.deep), f"{self.topic}/{name}"
            for op in self.algorithms:
                scenarios = partial(_scenarios, design, op, path)
                self.append(case(id=f"{op}/{path}", needs=(op, *also_needs), scenarios=scenarios))
            for index in range(0 if self.algorithms == ("oliver",) else scripts):
                identifier = f"script/{path}" + f"-{index + 1}" * (index > 0)
                scenarios = partial(_script_scenarios, design, index, path)
                self.append(
                    case(id=identifier, needs=("script",), scenarios=scenarios, seeded=True)
                )
            return design

        return register


def _plans(design: Design, op: str, path: str, *, script: bool = False) -> Plans:
    rng = random.Random(f"{op}/{path}")

    def new(**keywords: Any) -> FittedPlan:
        return FittedPlan(**{"rng": rng, "robust": op == "oliver", "script": script, **keywords})

    return design(new)


def _scenarios(design: Design, op: str, path: str, _seed: int) -> list[Scenario]:
    return [plan.scenario() for plan in _plans(design, op, path)]


def _script_scenarios(design: Design, index: int, path: str, seed: int) -> list[Scenario]:
    plan = next(islice(_plans(design, "olive", path, script=True), index, None))
    return [plan.script_scenario(random.Random(f"{path} {index} {seed}"))]
