"""Random runs, which shrink when they fail."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from olive_verified.conformance.cases.case import Case, Scenario
from olive_verified.conformance.cases.fitting import FittedPlan, close_calls, near_stop
from olive_verified.conformance.cases.plan import PlannedRound
from olive_verified.conformance.cases.tables import EpisodeGroup, random_paths

PER_FAMILY = 10


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """The sizes of a random run. Each can be lowered to 1 whatever the others are."""

    rounds: int
    functions: int
    horizon: int
    entries: int
    contexts: int
    actions: int

    def smaller(self) -> Iterator["Recipe"]:
        """Recipes with one size lowered, the boldest step first."""
        for name, size in vars(self).items():
            for lower in sorted({1, size // 2, size - 1}):
                if 1 <= lower < size:
                    yield replace(self, **{name: lower})


def _plan(recipe: Recipe, op: str, rng: random.Random) -> FittedPlan:
    return FittedPlan(
        rng=rng,
        robust=op == "oliver",
        script=op == "script",
        functions=recipe.functions + 1,
        horizon=recipe.horizon,
        actions=recipe.actions,
        entries=recipe.entries,
        contexts=recipe.contexts,
        epsilon=rng.randint(2, 40) / 100,
        phi=rng.randint(1, 25) / 100,
        n_est=rng.randint(1, 60),
        n_eval=rng.randint(1, 60),
        n=rng.randint(10, 60),
        rank=rng.randint(1, 6),
        theta=rng.randint(0, 30) / 10**4,
        eta=rng.randint(0, 30) / 10**4,
        first_context=rng.randint(0, recipe.contexts + 1),
    )


def _close_calls(plan: FittedPlan, rounds: int) -> FittedPlan:
    """Every prediction, sum, level and estimate is just to one side of deciding otherwise."""
    levels = [plan.rng.randrange(plan.horizon) for _ in range(rounds)]
    return close_calls(plan, levels, [t for t in range(rounds) if plan.rng.random() < 0.3])


def _close_stop(plan: FittedPlan, _rounds: int) -> FittedPlan:
    """The sum of the self-errors is just above the threshold, and then just below it."""
    return near_stop(plan)


def _shared_contexts(plan: FittedPlan, rounds: int) -> FittedPlan:
    """All rounds revisit the same few contexts, on which the functions are alike."""
    rng, levels = plan.rng, range(plan.horizon)

    def context(h: int) -> int:
        centre = 0.85 - 0.7 * h / plan.horizon + rng.uniform(-0.05, 0.05)
        values = [round(centre + rng.uniform(-0.1, 0.1), 2) for _ in range(plan.functions)]
        return plan.context(h, values)

    contexts = [[context(h) for _ in range(plan.contexts)] for h in levels]

    def batch(size: int, level: int) -> list[EpisodeGroup]:
        return random_paths(rng, size, plan.entries, contexts, plan.actions, level)

    plan.start = batch(plan.n_est, 0)
    for _ in range(rounds):
        exploration = {h: batch(plan.n, h) for h in levels}
        evaluation = batch(plan.n_eval, rng.choice(levels))
        plan.rounds.append(PlannedRound(evaluation, list(levels), exploration))
    return plan


_FAMILIES = {"close-calls": _close_calls, "close-stop": _close_stop, "shared": _shared_contexts}


def _case(op: str, family: str, number: int) -> Case:
    identifier, design = f"{op}/generated/{family}-{number}", _FAMILIES[family]

    def first_recipe(seed: int) -> Recipe:
        rng = random.Random(f"{identifier} {seed} sizes")
        return Recipe(
            rounds=rng.randint(1, 5),
            functions=rng.randint(3, 10),
            horizon=rng.randint(1, 5),
            entries=rng.randint(2, 10),
            contexts=rng.randint(1, 4),
            actions=rng.randint(1 + (op == "script"), 5),  # One action would hide the level.
        )

    def scenario(recipe: Recipe, seed: int) -> Scenario:
        rng = random.Random(f"{identifier} {seed}")
        plan = design(_plan(recipe, op, rng), recipe.rounds)
        return plan.script_scenario(rng) if op == "script" else plan.scenario()

    def shrink(seed: int, fails: Callable[[Scenario], bool]) -> None:
        recipe: Recipe | None = first_recipe(seed)
        while recipe is not None:
            recipe = next((less for less in recipe.smaller() if fails(scenario(less, seed))), None)

    return Case(
        id=identifier,
        about=design.__doc__ or "",
        needs=(op,),
        scenarios=lambda seed: [scenario(first_recipe(seed), seed)],
        seeded=True,
        shrink=None if op == "script" else shrink,
    )


CASES = [
    _case(op, family, number)
    for number in range(PER_FAMILY)
    for family in _FAMILIES
    for op in ("olive", "oliver", "script")
]
