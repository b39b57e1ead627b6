"""Designed cases: a function that yields plans becomes one case for each algorithm."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from olive_verified.conformance.cases.case import Case, Scenario
from olive_verified.conformance.cases.fitting import FittedPlan

New = Callable[..., FittedPlan]
"""Makes a plan for the algorithm under test, from `FittedPlan`'s keywords."""

Plans = Iterator[FittedPlan]
Design = Callable[[New], Plans]


class Designs(list[Case]):
    """A module's cases. The docstring of each design tells the user what it is about."""

    def __init__(self, topic: str, algorithms: Sequence[str] = ("olive", "oliver")) -> None:
        super().__init__()
        self.topic, self.algorithms = topic, algorithms

    def __call__(
        self, name: str, *, also_needs: tuple[str, ...] = ()
    ) -> Callable[[Design], Design]:
        """Register the decorated design as `ALGORITHM/TOPIC/name`."""

        def register(design: Design) -> Design:
            for op in self.algorithms:
                case = self._case(op, name, design)
                self.append(replace(case, needs=(op, *also_needs)))
            return design

        return register

    def _case(self, op: str, name: str, design: Design) -> Case:
        identifier = f"{op}/{self.topic}/{name}"

        def scenarios(_seed: int) -> Iterator[Scenario]:
            rng = random.Random(identifier)

            def new(**keywords: Any) -> FittedPlan:
                return FittedPlan(**{"rng": rng, "robust": op == "oliver", **keywords})

            return (plan.scenario() for plan in design(new))

        about = " ".join((design.__doc__ or "").split())
        return Case(id=identifier, about=about, needs=(op,), scenarios=scenarios)
