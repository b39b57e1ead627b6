"""`run`: choose the data source and the schedule for a problem, and call the algorithm."""

import os
from collections.abc import Callable
from fractions import Fraction
from typing import Any, Literal, get_args

import numpy as np

from olive_verified.algorithms.budget import Budgeted, OverBudgetError
from olive_verified.algorithms.classes import Chosen, ClassName, chosen_class, shape_of
from olive_verified.algorithms.elimination import Rule
from olive_verified.algorithms.explanations import explanation, void_guarantee
from olive_verified.algorithms.methods import Algorithm, Method
from olive_verified.algorithms.outcome import Outcome, Record, Status
from olive_verified.algorithms.result import Run
from olive_verified.arrays import scalar
from olive_verified.bellman import rank_bounds
from olive_verified.bellman.rank import bellman_rank
from olive_verified.errors import InputError, one_of, short_repr, warn
from olive_verified.functions.interface import Candidate
from olive_verified.functions.table import Table
from olive_verified.numbers import Number, NumberLike, non_negative, parse_integer
from olive_verified.problem import Problem
from olive_verified.sampling.batch import Source
from olive_verified.sampling.black_box import BlackBox, Interaction
from olive_verified.sampling.counts import Counts, Expectations
from olive_verified.sampling.episodes import SimulatedEpisodes
from olive_verified.schedules import Dimensions, Schedule, Sizes
from olive_verified.schedules.overrides import Overrides
from olive_verified.schedules.sizes import MAX_SIZE_DIGITS
from olive_verified.schedules.tight import outside_theorem_1, tight_schedule

Sampler = Literal["counts", "episodes", "expectations"]


def run(
    problem: Problem | BlackBox,
    *,
    functions: Any = None,
    function_class: ClassName = "table",
    algorithm: Algorithm = "olive",
    epsilon: NumberLike = 0.1,
    delta: NumberLike = 0.05,
    seed: int = 0,
    sampler: Sampler | None = None,
    rank: NumberLike | None = None,
    zeta: NumberLike | None = None,
    theta: NumberLike | None = None,
    eta: NumberLike | None = None,
    version_space: Rule | None = None,
    schedule: Literal["paper", "tight"] = "paper",
    n_est: NumberLike | None = None,
    n_eval: NumberLike | None = None,
    n: NumberLike | None = None,
    phi: NumberLike | None = None,
    stop_threshold: NumberLike | None = None,
    max_rounds: NumberLike | None = None,
    time_limit: NumberLike = 300,
    max_hours: NumberLike = 24,
    progress: bool = True,
    transcript: str | os.PathLike[str] | None = None,
) -> Run:
    """Run an algorithm with its theorem's schedule, any part of which can be overridden.

    The sampler is "counts" for a floating-point problem and "expectations" (with φ = 0) for an
    exact one, unless it is given. `rank` defaults to the problem's Bellman rank, `zeta` to 2√M,
    and `max_rounds` to the theorem's bound on learning rounds plus one. `theta` and `eta` are for
    "oliver", and `version_space` is for "elimination". `schedule="tight"` is for "olive" on a
    finite class.

    `functions` (a `Table`, a list of callables or a `Product`) replace the problem's own.
    `time_limit` is the seconds for the tabular class's solver. `max_hours` and `progress` are for
    real episodes, where Ctrl-C returns the rounds so far. `transcript` names a file in which to
    record the run, for `audit`.
    """
    sampler = _sampler(problem, sampler)
    seed = parse_integer(seed, "seed", least=0)
    limit = None if max_rounds is None else parse_integer(max_rounds, "max_rounds")
    hours = non_negative(max_hours, "max_hours")
    seconds = float(min(non_negative(time_limit, "time_limit"), Fraction(10**9)))
    chosen = chosen_class(problem, functions, function_class, seconds)
    method = Method.of(
        algorithm,
        theorem=_theorem(schedule, algorithm, chosen),
        finite=isinstance(chosen.size, int),
        overrides=Overrides(
            n_est=n_est, n_eval=n_eval, n=n, phi=phi, stop_threshold=stop_threshold
        ),
        expectations=sampler == "expectations",
        exact=isinstance(problem, Problem) and problem.exact,
        theta=theta,
        eta=eta,
        version_space=version_space,
    )
    caveats = _check_combination(algorithm, chosen)
    horizon, actions = shape_of(problem)
    sizes = Sizes(
        horizon=horizon,
        actions=actions,
        rank=_rank(problem, chosen, algorithm, rank),
        functions=chosen.size if isinstance(chosen.size, int) else 1,
        epsilon=epsilon,
        delta=delta,
        zeta=zeta,
    )
    loss_bound, first = method.loss_bound(sizes), method.first_sizes(sizes)
    used = method.schedule(first)
    if voided := method.voided_by(first):
        warn(void_guarantee(voided))

    recorder = None
    if transcript is not None:
        from olive_verified.conformance.audit.recorder import Recorder

        recorder = Recorder(transcript, problem, chosen.functions, method, sizes)
    watched: Callable[[Source], Source] = recorder.watching if recorder else lambda plain: plain

    source: Source
    refusal = None
    if sampler == "episodes":
        source = Budgeted(
            lambda: _episodes(problem, chosen, seed),
            chosen.functions,
            max_hours=hours,
            progress=progress,
        )
        outcome, refusal = _learn_from_episodes(method, chosen, source, sizes, limit, watched)
    else:
        source = _flow(problem, sampler, seed, used)
        outcome = method.learn(chosen.functions, watched(source), sizes, limit, Record())
    if recorder:
        recorder.save(outcome)

    sizes = first
    if outcome.guesses:
        sizes, used = outcome.guesses[-1].sizes, outcome.guesses[-1].schedule
        warned, voided = bool(voided), method.voided_by(sizes) | voided
        # Sizes that were enough for the first guess may not be for the last.
        if voided and not warned:
            warn(void_guarantee(voided))
    reason = refusal or explanation(
        outcome,
        algorithm,
        sizes,
        used,
        limit,
        custom=bool(voided),
        sampled=sampler != "expectations",
    )
    if voided:
        caveats.append(void_guarantee(voided))
    return Run(
        status=outcome.status,
        explanation=" ".join([reason, *caveats]),
        policy=outcome.policy,
        policy_value=_value(problem, outcome.policy),
        episodes=source.episodes,
        rounds=outcome.rounds,
        guesses=outcome.guesses,
        algorithm=algorithm,
        loss_bound=loss_bound,
        guarantee_voided_by=tuple(voided),
        function_class=chosen.name,
        dimensions=chosen.size if isinstance(chosen.size, Dimensions) else None,
        sizes=sizes,
        schedule=used,
        sampler=sampler,
        seed=seed,
        units=problem.units,
    )


def _sampler(problem: Problem | BlackBox, given: Sampler | None) -> Sampler:
    if given is not None:
        one_of(given, "sampler", get_args(Sampler))
    if isinstance(problem, Problem):
        return given or ("expectations" if problem.exact else "counts")
    if not isinstance(problem, BlackBox):
        raise InputError(
            "problem",
            f"{short_repr(problem)} is neither a Problem nor a BlackBox",
            "Use `load`, or wrap an environment: BlackBox(environment, horizon=H).",
        )
    if given not in (None, "episodes"):
        raise InputError(
            "sampler", f"{given} need a model, and a black box has none", "Leave it out."
        )
    return "episodes"


def _theorem(name: str, algorithm: Algorithm, chosen: Chosen) -> Callable[[Sizes], Schedule]:
    one_of(name, "schedule", ("paper", "tight"))
    if name == "paper":
        return chosen.schedule
    if algorithm != "olive":
        raise outside_theorem_1(f"the algorithm {short_repr(algorithm)}")
    if isinstance(chosen.size, Dimensions):
        raise outside_theorem_1(f"the {chosen.name} class, which is infinite")
    return tight_schedule


def _check_combination(algorithm: Algorithm, chosen: Chosen) -> list[str]:
    """Refuse what has no meaning. Warn of what the paper has no theorem for, and return that."""
    if algorithm == "elimination" and chosen.name in ("product", "tabular"):
        raise InputError(
            "elimination",
            f"its Q-type errors need a value for every action, which the {chosen.name} class lacks",
            "Use a table, a chain or callables, or another algorithm.",
        )
    if chosen.name != "tabular" or algorithm == "olive":
        return []
    caveat = (
        f"The paper proves {algorithm}'s guarantee for finite classes only; this run puts "
        "Theorem 3's sample sizes in the place of Theorem 1's."
    )
    warn(caveat)
    return [caveat]


def _rank(
    problem: Problem | BlackBox, chosen: Chosen, algorithm: Algorithm, given: NumberLike | None
) -> NumberLike:
    if algorithm == "guess-m":
        if given is not None:
            raise InputError("rank", "guess-m finds its own", "Leave it out.")
        if isinstance(problem, Problem):
            return max(len(level.states) for level in problem.process.levels)
        most: int = 10**MAX_SIZE_DIGITS
        return min(chosen.size, most) if isinstance(chosen.size, int) else most
    if given is not None:
        return given
    if isinstance(problem, BlackBox):
        raise InputError(
            "rank",
            "a black box has no model to compute it from",
            "Give --rank (the number of hidden states is enough), or use --algorithm guess-m.",
        )
    kind: Literal["q", "v"] = "q" if algorithm == "elimination" else "v"
    if not isinstance(chosen.functions, Table):
        return max(rank_bounds(problem.process, type=kind))
    if chosen.functions is not problem.functions:
        problem = Problem(problem.process, chosen.functions)
    return bellman_rank(problem, type=kind)


def _flow(problem: Problem | BlackBox, sampler: Sampler, seed: int, schedule: Schedule) -> Source:
    assert isinstance(problem, Problem)
    if sampler == "expectations":
        return Expectations(problem.process)
    Counts.check(max(schedule.n_est, schedule.n_eval, schedule.n))
    return Counts(problem.process, np.random.default_rng(seed))


def _episodes(problem: Problem | BlackBox, chosen: Chosen, seed: int) -> Source:
    rng = np.random.default_rng(seed)
    if isinstance(problem, BlackBox):
        return Interaction(problem, rng, numbered=chosen.numbered)
    return SimulatedEpisodes(problem.process, rng)


def _learn_from_episodes(
    method: Method,
    chosen: Chosen,
    source: Budgeted,
    sizes: Sizes,
    limit: int | None,
    watched: Callable[[Source], Source],
) -> tuple[Outcome, str | None]:
    """The outcome, and the refusal of a later guess if that ended it. Rounds are never lost."""
    record, data = Record(), watched(source)
    try:
        return method.learn(chosen.functions, data, sizes, limit, record, source.admit), None
    except KeyboardInterrupt:
        return record.outcome(Status.INTERRUPTED), None
    except OverBudgetError as error:
        if not record.rounds:
            raise
        return record.outcome(Status.ROUND_LIMIT), f"The next guess was refused for {error}"


def _value(problem: Problem | BlackBox, policy: Candidate | None) -> Number | None:
    if policy is None or isinstance(problem, BlackBox):
        return None
    contexts = [np.arange(len(level.contexts)) for level in problem.process.levels]
    return scalar(problem.process.policy_value([policy.act(h, x) for h, x in enumerate(contexts)]))
