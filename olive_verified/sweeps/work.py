"""What a worker does: some seeds of one cell. It needs nothing but the task."""

import importlib.metadata
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from typing import Any

import numpy as np

from olive_verified import __version__
from olive_verified.algorithms.interface import options_of
from olive_verified.algorithms.record import Status
from olive_verified.bellman import analyze
from olive_verified.bellman.factorization import ErrorType
from olive_verified.errors import InputError, OliveWarning, UndecidedError, short_repr
from olive_verified.extras import required
from olive_verified.functions.features import spans
from olive_verified.functions.optimal import optimal_q
from olive_verified.numbers import Number
from olive_verified.problem import Problem
from olive_verified.running.result import Run
from olive_verified.running.runner import run
from olive_verified.running.worlds import ModelWorld
from olive_verified.sweeps.grid import GridCell
from olive_verified.sweeps.rows import Row, run_id
from olive_verified.sweeps.sources import Variant, loaded
from olive_verified.threads import own_warnings

REFUSED = "refused"

_ROUNDING = 1e-9


@cache
def _libraries() -> dict[str, str]:
    """All that a row may depend on. NumPy's releases seldom differ, so its draws stand for it."""
    rng = np.random.default_rng(0)
    draws = (rng.binomial([5, 10**12], 0.3), rng.integers(99, size=2), rng.beta(1e9, 1e9) * 10**12)
    found = {"release": __version__, "NumPy with the draws": str([*map(int, np.hstack(draws))])}
    for name in ("gymnasium", "highspy", "scipy"):
        with suppress(importlib.metadata.PackageNotFoundError):
            found[name] = importlib.metadata.version(name)
    return found


@dataclass(frozen=True)
class WorkItem:
    """Some seeds of one cell."""

    cell: GridCell
    seeds: tuple[int, ...]
    libraries: dict[str, str] = field(default_factory=lambda: dict(_libraries()), compare=False)
    """Those of the sweep's own process, which a worker must match."""
    model: str = ""
    """Likewise, the digest of an environment's model."""


@dataclass(frozen=True)
class WorkResult:
    """A row for each seed that finished, and why the others did not."""

    task: WorkItem
    rows: list[Row] = field(default_factory=list)
    trouble: str | None = None
    seconds: float = 0


def perform(task: WorkItem, content: bytes | None = None) -> WorkResult:
    """Run the task. `content` is the problem's file, for a worker that cannot see it."""
    rows: list[Row] = []
    troubles: list[str] = []
    with own_warnings(OliveWarning):
        start = time.perf_counter()
        try:
            _check_libraries(task)
            # A sum that BLAS splits among threads rounds differently for each number of them.
            with _thread_pools().limit(limits=1):
                _run_seeds(task, content, rows, troubles)
        except Exception as error:  # One cell must not end the sweep.
            troubles.append(described(error))
    return WorkResult(task, rows, next(iter(troubles), None), time.perf_counter() - start)


def _check_libraries(task: WorkItem) -> None:
    """A worker that could answer otherwise writes no row, so that a later sweep tries again."""
    no_solver = dict(task.cell.options).get("class") in (None, "table", "chain")
    unused = {
        "gymnasium": not task.cell.variant.origin.name.startswith("gym:"),
        "highspy": no_solver,
        "scipy": no_solver,
    }
    for name, wanted in task.libraries.items():
        if not unused.get(name) and (own := _libraries().get(name, "missing")) != wanted:
            raise UndecidedError(f"a worker has {name} {own}, not {wanted}")


def described(error: BaseException) -> str:
    """Why work is unfinished."""
    text = short_repr(error, 300)
    return text if isinstance(error, UndecidedError) else f"{type(error).__name__}: {text}"


@cache
def _thread_pools() -> Any:
    return required("threadpoolctl").ThreadpoolController()


def _run_seeds(task: WorkItem, content: bytes | None, rows: list[Row], troubles: list[str]) -> None:
    cell, variant = task.cell, task.cell.variant
    origin = replace(variant.origin, content=content, digest=variant.origin.digest or task.model)
    variant = replace(variant, origin=origin)
    options = dict(cell.options) | {"algorithm": cell.algorithm}
    options["function_class"] = options.pop("class", None)
    options.pop("algorithm_options", None)
    refusal = None
    try:
        problem = loaded(variant)
    except InputError as error:
        refusal = {"status": REFUSED, "message": str(error)}
    for seed in task.seeds:
        try:
            results = refusal or _results(variant, problem, options, seed)
        except InputError as error:
            results = {"status": REFUSED, "message": str(error)}
        except Exception as error:  # Another seed, or a larger machine, may get through.
            troubles.append(described(error))
            continue
        rows.append(_settings(cell, seed) | results)


def _settings(cell: GridCell, seed: int) -> Row:
    origin, env_args = cell.variant.origin, cell.variant.env_args
    return cell.settings | {
        "problem": origin.name,
        "digest": origin.digest,
        "env_args": None if env_args == "{}" else env_args,
        "seed": seed,
        "version": f"v{__version__}",
        "run_id": run_id(cell.key, seed),
    }


def _results(variant: Variant, problem: Problem, options: dict[str, Any], seed: int) -> Row:
    with own_warnings(OliveWarning) as notes:
        result = run(problem, seed=seed, progress=False, **options)
    if result.status is Status.INTERRUPTED:
        raise KeyboardInterrupt
    algorithm, sizes = options["algorithm"], result.sizes
    if sizes and "rank" in options_of(algorithm):
        options["rank"] = sizes.rank  # The later seeds need not find it again.
    theta, sparsity = options.get("theta"), options.get("sparsity")
    best = _best_value(variant, result.function_class, algorithm.error_type, theta, sparsity)
    return {
        **_judged(result, best, float(options["epsilon"])),
        **_scheduled(result),
        "status": result.status.value,
        "function": result.function,
        "policy_value": _float(result.policy_value),
        "policy_value_original": _float(result.policy_value_original),
        "loss_bound": _float(result.loss_bound),
        "rounds": len(result.rounds),
        "episodes": result.episodes,
        "levels": problem.process.horizon,
        "actions": len(problem.process.actions),
        "contexts": max(len(level.contexts) for level in problem.process.levels),
        "class_size": result.class_size,
        "guarantee_voided_by": " ".join(result.guarantee_voided_by),
        "message": " ".join(dict.fromkeys(notes)),
    }


def _scheduled(result: Run) -> Row:
    schedule, bounded = result.schedule, not result.guesses
    if schedule is None or result.sizes is None:
        return {}
    return {
        "round_bound": schedule.learning_rounds + 1 if bounded else None,
        "episode_bound": schedule.max_episodes if bounded else None,
        "used_rank": result.sizes.rank,
        "used_phi": float(schedule.phi),
        "used_stop_threshold": float(schedule.stop_threshold),
        "used_n_est": schedule.n_est,
        "used_n_eval": schedule.n_eval,
        "used_n": schedule.n,
    }


def _judged(result: Run, best: Number | None, epsilon: float) -> Row:
    """A run fails if it returns no policy, or loses more than its bound (without one, than ε)."""
    if best is None:
        return {}
    bound = epsilon if result.loss_bound is None else float(result.loss_bound)
    loss = None if result.policy_value is None else float(best - result.policy_value)
    return {
        "best_valid_value": float(best),
        "loss": loss,
        "failed": int(loss is None or loss > bound + _ROUNDING),
        "episodes_to_epsilon": result.episodes_to(best - epsilon - _ROUNDING),
    }


@lru_cache(maxsize=16)
def _best_value(
    variant: Variant,
    kind: str | None,
    error_type: ErrorType | None,
    theta: Number | None,
    sparsity: int | None,
) -> Number | None:
    """The value that the algorithm competes with, if it is known. Without a class that is V*."""
    problem = loaded(variant)
    if error_type is None:
        return problem.optimal_value
    if kind == "table":
        analysis = analyze(problem, type=error_type, theta=theta)
        return analysis.best_valid_value if theta is None else analysis.best_theta_valid_value
    # The other classes are too large to analyse, but nothing beats Q* where they hold it.
    optimal = problem.optimal_value
    if optimal is not None and _has_optimal_q(problem, kind, sparsity):
        return optimal
    return None


def _has_optimal_q(problem: Problem, kind: str | None, sparsity: int | None) -> bool:
    if kind == "tabular":
        return True
    if kind == "linear":
        features = ModelWorld(problem).features(None)
        return features is not None and spans(features, optimal_q(problem.process), sparsity)
    matches = [
        abs(q - optimal).max(axis=(1, 2)) <= _ROUNDING
        for q, optimal in zip(problem.table.q, optimal_q(problem.process), strict=True)
    ]
    return all(level.any() for level in matches)


def _float(value: Number | None) -> float | None:
    return None if value is None else float(value)
