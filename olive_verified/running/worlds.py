"""What a run needs of its problem, in the same terms for a model and for a black box."""

from typing import Any

import numpy as np

from olive_verified.arrays import Array
from olive_verified.bellman import rank_bounds
from olive_verified.bellman.factorization import ErrorType
from olive_verified.bellman.rank import bellman_rank
from olive_verified.errors import InputError, short_repr
from olive_verified.functions.callables import Callables, CalledClass, given_one_by_one
from olive_verified.functions.features import Features, checked_features
from olive_verified.functions.interface import FunctionClass
from olive_verified.functions.table import Table
from olive_verified.numbers import Number
from olive_verified.policy import Policy
from olive_verified.problem import Problem
from olive_verified.processes.level import Level
from olive_verified.sampling.batch import Actor, Source
from olive_verified.sampling.black_box import BlackBox, Interaction
from olive_verified.sampling.counts import Counts, Expectations
from olive_verified.sampling.episodes import SimulatedEpisodes
from olive_verified.sampling.gym_envs import copies_of


class ModelWorld:
    """A `Problem`, whose process is known."""

    def __init__(self, problem: Problem) -> None:
        self._problem, process = problem, problem.process
        self.horizon, self.actions = process.horizon, len(process.actions)
        self.exact, self.units = problem.exact, problem.units
        self.contexts = [len(level.contexts) for level in process.levels]
        self.most_rank = max(len(level.states) for level in process.levels)
        self.default_sampler = "expectations" if problem.exact else "counts"

    def source(self, sampler: str, seed: int, *, context_indices: bool) -> Source:
        """Where the data comes from. A model's contexts are always indices."""
        process, rng = self._problem.process, np.random.default_rng(seed)
        if sampler == "expectations":
            return Expectations(process)
        return Counts(process, rng) if sampler == "counts" else SimulatedEpisodes(process, rng)

    def listed(self, functions: Any) -> Table:
        """Listed values or callables as a class that fits, or without any the problem's own."""
        return (self._problem if functions is None else self._problem.with_class(functions)).table

    def features(self, given: Any) -> Features | None:
        """Those given, or the problem's own. A forbidden action has those of its stand-in."""
        features = self._problem.features
        if given is not None:
            features = checked_features(given, self.contexts, self.actions, exact=self.exact)
        return features and tuple(map(_with_stand_ins, features, self._problem.process.levels))

    def rank(self, functions: FunctionClass | None, error_type: ErrorType) -> int:
        """A table's Bellman rank, and for any other class a bound that holds for all."""
        process = self._problem.process
        if not isinstance(functions, Table):
            return max(rank_bounds(process, type=error_type))
        return bellman_rank(self._problem.with_class(functions), type=error_type)

    def value(self, policy: Actor) -> Number:
        """V^π."""
        return self._problem.policy_value(policy)

    def returned(self, candidate: Actor, *, context_indices: bool) -> Policy:
        """The candidate as its user meets it."""
        process = self._problem.process
        contexts = [level.contexts for level in process.levels]
        return Policy(candidate, self.horizon, process.actions, contexts, process=process)


def _with_stand_ins(features: Array, level: Level) -> Array:
    if level.forbidden is None:
        return features
    contexts, actions = np.meshgrid(*map(np.arange, features.shape[:2]), indexing="ij")
    return np.asarray(features[contexts, level.allowed(actions, contexts)])


class BlackBoxWorld:
    """A `BlackBox`, with the methods of `ModelWorld`."""

    exact = False
    most_rank = None
    default_sampler = "episodes"

    def __init__(self, box: BlackBox) -> None:
        self._box, seen = box, box.observations
        self.horizon, self.actions, self.units = box.horizon, box.actions, box.units
        self.contexts = None if seen is None else [len(seen)] * box.horizon

    def source(self, sampler: str, seed: int, *, context_indices: bool) -> Source:
        """Its real episodes."""
        if sampler != "episodes":
            raise InputError(
                "sampler", f"{sampler} need a model, and a black box has none", "Leave it out."
            )
        return Interaction(self._box, np.random.default_rng(seed), numbered=context_indices)

    def listed(self, functions: Any) -> Table | CalledClass:
        """Listed values or callables as a class that fits."""
        if functions is None:
            hint = "Give callables as `functions=`."
            if self.contexts is not None:
                hint = 'Give `functions=`, or for OLIVE use `function_class="tabular"`.'
            raise InputError("functions", "a black box has none", hint)
        if isinstance(table := given_one_by_one(functions, exact=False), Callables):
            return CalledClass(table, self.horizon, self.actions)
        contexts = listed_contexts(self, "a table of functions")[0]
        if len(table.q) != self.horizon or any(
            q.shape[1] < contexts or q.shape[2] != self.actions for q in table.q
        ):
            raise InputError(
                "functions",
                "their shape does not fit the environment",
                f"It has {self.horizon} levels, {contexts} observations and {self.actions} "
                "actions.",
            )
        return table.converted(exact=False)

    def features(self, given: Any) -> Features | None:
        """Those given. It has none of its own."""
        contexts = listed_contexts(self, "the linear class")
        if given is None:
            return None
        return checked_features(given, contexts, self.actions, exact=False)

    def rank(self, functions: FunctionClass | None, error_type: ErrorType) -> int:
        """It cannot be known."""
        raise InputError(
            "rank",
            "a black box has no model to compute it from",
            'Give `rank=` (the number of hidden states is enough), or use `algorithm="guess-m"`.',
        )

    def value(self, policy: Actor) -> None:
        """It is not known."""

    def returned(self, candidate: Actor, *, context_indices: bool) -> Policy:
        """It takes the environment's own observations."""
        seen = self._box.observations
        contexts, first = (None, 0) if seen is None else ([seen] * self.horizon, seen.start)
        own = self._box.action(0)  # A Discrete space names its actions from its start.
        least = 0 if own.ndim else int(own)
        actions = range(least, least + self.actions)
        kind = copies_of(self._box.environment).observation_type
        return Policy(
            candidate,
            self.horizon,
            actions,
            contexts,
            first,
            context_indices,
            observation_type=kind,
        )


World = ModelWorld | BlackBoxWorld


def world_of(problem: object) -> World:
    """The world of a `Problem` or a `BlackBox`."""
    if isinstance(problem, Problem):
        return ModelWorld(problem)
    if isinstance(problem, BlackBox):
        return BlackBoxWorld(problem)
    raise InputError(
        "problem",
        f"{short_repr(problem)} is neither a Problem nor a BlackBox",
        "Use `load`, or wrap an environment: BlackBox(environment, horizon=H).",
    )


def listed_contexts(world: World, user: str) -> list[int]:
    """How many contexts each level has, for a `user` that cannot do without."""
    if world.contexts is None:
        raise InputError(
            user,
            "it needs contexts that can be listed, and the observation space is not Discrete",
            "In Python, give the functions as callables.",
        )
    return world.contexts
