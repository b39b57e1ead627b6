"""`run`: set an algorithm its task, give it a source that observers watch, and report."""

import copy
import inspect
import os
from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np

from olive_verified.algorithms.interface import Algorithm, Task, resolve_algorithm, with_options
from olive_verified.algorithms.record import (
    Event,
    Observer,
    Outcome,
    Plan,
    Record,
    Status,
    void_guarantee,
)
from olive_verified.errors import InputError, OverBudgetError, short_repr
from olive_verified.functions.interface import Elimination
from olive_verified.functions.table import Table
from olive_verified.numbers import parse_integer
from olive_verified.options import DEFAULTS, RunOptions, declared, parsed
from olive_verified.problem import Problem
from olive_verified.running.budget import Budget, Progress
from olive_verified.running.classes import Settings, resolve_class
from olive_verified.running.observed import ObservedSource
from olive_verified.running.result import MAX_FOLLOWED, Run
from olive_verified.running.worlds import World, world_of
from olive_verified.sampling.batch import Source
from olive_verified.sampling.black_box import BlackBox
from olive_verified.sampling.counts import Counts
from olive_verified.schedules import Dimensions


def run(
    problem: Problem | BlackBox,
    *,
    functions: Any = None,
    features: Any = None,
    seed: int = 0,
    progress: bool = True,
    transcript: str | os.PathLike[str] | None = None,
    observers: Iterable[Observer] = (),
    **options: Any,
) -> Run:
    """Run an algorithm, by default OLIVE with Theorem 1's schedule.

    `algorithm`, `function_class` and `schedule` are names or objects. The other options are those
    of `RunOptions` and the algorithm's own fields. `functions` (a `Table`, a list of callables or a
    `Product`) and the linear class's `features` replace the problem's own. Each of the `observers`
    is called with every event.
    `transcript` names a file in which to record the run, for `audit`. On real episodes,
    `progress` is reported on stderr, and Ctrl-C returns the rounds so far.
    """
    world, seed = world_of(problem), parse_integer(seed, "seed", least=0)
    given = {name: value for name, value in options.items() if value is not None}
    settings = parsed(RunOptions(**{n: given.pop(n) for n in declared(RunOptions) if n in given}))
    algorithm = with_options(resolve_algorithm(settings["algorithm"]), given)
    sampler = settings["sampler"] or world.default_sampler
    settings |= {"sampler": sampler, "features": features}
    task = _task(world, algorithm, functions, settings, seed)

    if not task.expectations:
        problem.warn_if_below(task.epsilon)

    indices = getattr(task.function_class, "uses_context_indices", task.function_class is None)
    new_source = partial(world.source, sampler, seed, context_indices=indices)
    source = new_source()
    watchers: list[Observer] = []
    if transcript is not None:
        from olive_verified.running.transcript import Recorder

        watchers.append(Recorder(transcript, world, algorithm, task))
    if sampler == "counts":
        watchers.append(_check_counts)
    reporter = Progress(on=progress, real=sampler == "episodes")
    watchers += [Budget(task, source, new_source, settings["max_hours"], reporter), reporter]
    size = None if task.function_class is None else task.function_class.size
    eliminations: dict[int, Elimination] = {}

    def follow(event: Event) -> None:
        if isinstance(event, Elimination):
            eliminations[len(record.rounds)] = event

    if isinstance(size, int) and size <= MAX_FOLLOWED:
        watchers.append(follow)
    record = Record([*watchers, *_callables(observers)], lambda: source.episodes, world.value)

    outcome = _learn(algorithm, task, ObservedSource(source, task, record), record, sampler)
    record.notify(outcome)
    plan = record.plans[-1] if record.plans else None
    voided = [void_guarantee(record.voided_by)] if record.voided_by else []
    return Run(
        status=outcome.status,
        explanation=" ".join([outcome.explanation, *record.caveats, *voided]).strip(),
        policy=None
        if outcome.policy is None
        else world.returned(outcome.policy, context_indices=indices),
        policy_value=None if outcome.policy is None else world.value(outcome.policy),
        episodes=source.episodes,
        rounds=outcome.rounds,
        guesses=tuple(record.guesses),
        algorithm=algorithm.name,
        loss_bound=plan.loss_bound if plan and outcome.loss_bound is None else outcome.loss_bound,
        guarantee_voided_by=tuple(record.voided_by),
        function_class=None if task.function_class is None else task.function_class.name,
        class_size=None if size is None or isinstance(size, Dimensions) else int(size),
        dimensions=size if isinstance(size, Dimensions) else None,
        sizes=plan.sizes if plan else None,
        schedule=plan.schedule if plan else None,
        sampler=sampler,
        seed=seed,
        units=world.units,
        epsilon=task.epsilon,
        problem=_as_searched(problem, task),
        eliminations=eliminations,
    )


def _as_searched(problem: Problem | BlackBox, task: Task) -> Problem | None:
    if not isinstance(problem, Problem):
        return None
    searched = copy.copy(problem)
    searched.functions = task.function_class if isinstance(task.function_class, Table) else None
    return searched


def _with_every_option(signature: inspect.Signature) -> inspect.Signature:
    """So that `help` and editors show the built-in options as keywords."""
    *own, rest = signature.parameters.values()
    keyword = partial(inspect.Parameter, kind=inspect.Parameter.KEYWORD_ONLY)
    options = [keyword(name, default=default) for name, default in DEFAULTS.items()]
    return signature.replace(parameters=[*own, *options, rest])


run.__dict__["__signature__"] = _with_every_option(inspect.signature(run))


def _task(
    world: World, algorithm: Algorithm, functions: Any, settings: Settings, seed: int
) -> Task:
    for name in ("features", "sparsity"):
        if settings[name] is not None and settings["function_class"] != "linear":
            hint = 'Leave it out, or use `function_class="linear"`.'
            raise InputError(name, "only the linear class takes it", hint)
    function_class = None
    if algorithm.error_type is not None:
        function_class = resolve_class(world, functions, settings)
    elif functions is not None or settings["function_class"] != "table":
        place = "function_class" if functions is None else "functions"
        raise InputError(place, f"{algorithm.name} takes no function class", "Leave it out.")
    return Task(
        horizon=world.horizon,
        actions=world.actions,
        contexts=world.contexts,
        epsilon=settings["epsilon"],
        delta=settings["delta"],
        max_rounds=settings["max_rounds"],
        exact=world.exact,
        expectations=settings["sampler"] == "expectations",
        # The episodes have the seed itself, and a generated class its child number 1.
        rng=np.random.default_rng(np.random.SeedSequence(seed, spawn_key=[2])),
        function_class=function_class,
        most_rank=world.most_rank,
        rank=partial(world.rank, function_class, algorithm.error_type or "v"),
    )


def _callables(observers: Iterable[Observer]) -> list[Observer]:
    listed = list(observers) if isinstance(observers, Iterable) else None
    if listed is None or not all(map(callable, listed)):
        cause = f"{short_repr(observers)} is not a list of callables"
        raise InputError("observers", cause, "Give one such as [print].")
    return listed


def _check_counts(event: Event) -> None:
    if isinstance(event, Plan):
        Counts.check(max(event.schedule.n_est, event.schedule.n_eval, event.schedule.n))


def _learn(
    algorithm: Algorithm, task: Task, source: Source, record: Record, sampler: str
) -> Outcome:
    """The algorithm's outcome. Neither real episodes' rounds nor a best policy is ever lost."""
    try:
        outcome = algorithm.learn(task, source, record)
    except KeyboardInterrupt:
        if sampler != "episodes" and not record.standing:
            raise
        reason = "The run was interrupted. These are the rounds that it had finished."
        return record.so_far(Status.INTERRUPTED, reason)
    except OverBudgetError as error:
        if not record.rounds and not record.standing:
            raise
        if record.guesses:
            return record.so_far(Status.ROUND_LIMIT, f"The next guess was refused for {error}")
        return record.so_far(Status.TIME_LIMIT, f"The run was stopped for {error}")
    if not isinstance(outcome, Outcome):
        cause = f"its `learn` returned {short_repr(outcome)}"
        raise InputError(algorithm.name, cause, "Return record.outcome(status, policy).")
    return outcome
