"""Which steps Algorithms 1 and 3 permit, judged from requests and data alone.

Survivors are never shown, and within the tolerance of a threshold either outcome passes. Each
function's fate is free of the others', so the possible sets F_t are exactly those between two
masks: `certain` and `possible`. Every choice that the implementation makes narrows them.
"""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from olive_verified.conformance.evidence import (
    CountedEpisodes,
    Floats,
    Functions,
    is_power_of_two,
    is_short,
)
from olive_verified.conformance.messages import (
    FROM_ZERO,
    Collect,
    Return,
    finite,
    integer,
    read_request,
)
from olive_verified.conformance.rules import Broken, Violation
from olive_verified.errors import InputError

TOLERANCE = 1e-9 + 1e-12
"""The protocol's 1e-9, and room for the referee's own rounding."""

Stage = Literal["start", "choose", "decide", "finished"]


@dataclass(eq=False)
class RoundEvidence:
    """What the data of one round says."""

    function: int
    self_errors: list[float]
    """Ẽ(f_t, π_t, h) for each h."""
    level: int | None = None
    estimates: Floats | None = None
    """Ê(f, π_t, h_t) for every f of the class, eliminated or not."""


class Referee:
    """The judge of one run.

    Build it from the `olive` or `oliver` message. Give each of the implementation's messages to
    `request`, and each `episodes` message to `reply`. A step that is not permitted comes back as
    a `Violation` and ends the run. Data that does not fit its request raises `InputError`.
    """

    def __init__(self, opening: Mapping[str, Any]) -> None:
        if opening.get("op") not in ("olive", "oliver"):
            raise InputError("op", "a run does not begin so", 'Begin with "olive" or "oliver".')
        self.robust = opening["op"] == "oliver"
        self.functions = Functions(opening.get("q"))
        self.sizes = {key: _count(opening, key) for key in ("n_est", "n_eval", "n")}
        epsilon, phi = _number(opening, "epsilon"), _number(opening, "phi")
        rank, theta, eta = 1, 0.0, 0.0
        if self.robust:
            rank = _count(opening, "rank")
            theta, eta = _number(opening, "theta"), _number(opening, "eta")
        slack = 2 * self.functions.horizon * (3 * math.sqrt(rank) * (theta + eta) + eta)
        self.stop_threshold = 5 * (epsilon + slack) / 8
        self.elimination_threshold = phi + theta
        self._epsilon = epsilon + slack
        self._exact_stop = is_short([epsilon, theta, eta, math.sqrt(rank)])
        self._exact_elimination = is_short([phi, theta]) and is_power_of_two(self.functions.actions)

        self.stage: Stage = "start"
        self.pending: Collect | None = None
        """The request that awaits its batch."""
        self.predictions: Floats = np.zeros(0)
        self.rounds: list[RoundEvidence] = []
        self.certain = np.ones(self.functions.count, dtype=bool)
        self.possible = self.certain.copy()
        self.returned: int | None = None
        self.violation: Violation | None = None
        self._must_stop = False

    @property
    def finished(self) -> bool:
        """Whether the run has ended, with an answer or with a violation."""
        return self.stage == "finished"

    def request(self, message: object) -> Violation | None:
        """Judge a `collect` or `return` message."""
        if self.finished or self.pending is not None:
            cause = "the run has ended" if self.finished else "the last request has no reply"
            raise InputError("request", cause, "Keep the messages in their order.")
        t = {"start": None, "choose": len(self.rounds) + 1, "decide": len(self.rounds)}[self.stage]
        judge = {"start": self._start, "choose": self._choose, "decide": self._decide}[self.stage]
        try:
            step = read_request(
                message, functions=self.functions.count, horizon=self.functions.horizon
            )
            judge(step)
        except Broken as broken:
            self.violation = replace(broken.violation, round=t, robust=self.robust)
            self.stage = "finished"
            return self.violation
        if isinstance(step, Return):
            self.returned, self.stage = step.function, "finished"
        else:
            self.pending = step
        return None

    def reply(self, message: object) -> None:
        """Take in the batch that answers the last request."""
        if (request := self.pending) is None:
            raise InputError("episodes", "nothing asked for them", "Keep the messages in order.")
        batch = self.functions.read(message, request)
        if self.stage == "start":
            self.predictions, self.stage = self.functions.predictions(batch), "choose"
        elif self.stage == "choose":
            assert request.function is not None
            self._evaluate(request.function, batch)
        else:
            assert request.uniform_level is not None
            self._eliminate(request.uniform_level, batch)
        self.pending = None

    def _evaluate(self, f: int, batch: CountedEpisodes) -> None:
        errors = self.functions.self_errors(f, batch)
        self.rounds.append(RoundEvidence(f, errors))
        excess = math.fsum(errors) - self.stop_threshold
        equal = excess == 0 and self._exact_stop and self.functions.rounds_nothing(f, batch)
        self._must_stop = equal or excess < -TOLERANCE
        self.stage = "decide"

    def _eliminate(self, level: int, batch: CountedEpisodes) -> None:
        estimates = self.functions.estimates(level, batch)
        self.rounds[-1].level, self.rounds[-1].estimates = level, estimates
        excess = np.abs(estimates) - self.elimination_threshold
        stays = excess < -TOLERANCE
        if self._exact_elimination and batch.rounds_nothing and self.elimination_threshold > 0:
            for f in np.flatnonzero(excess == 0):
                stays[f] = self.functions.rounds_nothing(int(f), batch)
        self.certain &= stays
        self.possible &= excess <= TOLERANCE
        self.stage = "choose"

    def _start(self, step: Collect | Return) -> None:
        if not isinstance(step, Collect) or step.episodes != self.sizes["n_est"]:
            permitted = f"a batch of n_est = {self.sizes['n_est']} episodes, with any actions"
            raise _broken("first-batch", self._describe_request(step), permitted)

    def _choose(self, step: Collect | Return) -> None:
        best = self.predictions[self.certain].max(initial=-math.inf)
        options = np.flatnonzero(self.possible & (self.predictions >= best - TOLERANCE)).tolist()
        permitted = "return null, as no function is left"
        if options:
            permitted = (
                f"a batch of n_eval = {self.sizes['n_eval']} episodes of function "
                f"{_either(options)}, with no uniform level"
            )
        f = step.function
        if isinstance(step, Return) and f is None:
            if self.certain.any():
                found = f"it returned null, but {self._survival(self._leader())}"
                raise _broken("elimination" if self.rounds else "optimism", found, permitted)
            return
        if f is not None and not self.possible[f]:
            raise _broken(
                "elimination",
                f"{self._describe_request(step)}, but {self._why_eliminated(f)}",
                permitted,
            )
        if isinstance(step, Return) or f is None or step.uniform_level is not None:
            raise _broken("evaluation-batch", self._describe_request(step), permitted)
        if f not in options:
            raise self._passed_over(f, permitted, options)
        if step.episodes != self.sizes["n_eval"]:
            raise _broken("evaluation-batch", self._describe_request(step), permitted)
        self.certain[f] = True
        self.possible &= self.predictions <= self.predictions[f] + TOLERANCE

    def _passed_over(self, f: int, permitted: str, options: list[int]) -> Broken:
        leader = self._leader()
        found = (
            f"it chose function {f}, with predicted value {self.predictions[f]:.12g}, but "
            f"{self._survival(leader)}"
        )
        if self.rounds:
            hint = f"either function {leader} was wrongly eliminated, or the predictions are off"
        else:
            hint = FROM_ZERO if f - 1 in options else ""
        return _broken("optimism", found, permitted, hint)

    def _decide(self, step: Collect | Return) -> None:
        f, errors = self.rounds[-1].function, self.rounds[-1].self_errors
        total, floor = math.fsum(errors), self.stop_threshold / len(errors)
        levels = [h for h, error in enumerate(errors) if error >= floor - TOLERANCE]
        name = "epsilon'" if self.robust else "epsilon"
        facts = (
            f"{self._describe_request(step)}. The self-errors of function {f} are {_listed(errors)}"
        )
        sums = (
            f"{facts}, with sum {total:.12g}; the threshold is 5*{name}/8 = "
            f"{self.stop_threshold:.12g} for {name} = {self._epsilon:.12g}"
        )
        explore = (
            f"a batch of n = {self.sizes['n']} episodes of function {f}, uniform at level "
            f"{_either(levels)}"
        )
        if isinstance(step, Return):
            if total > self.stop_threshold + TOLERANCE:
                raise _broken("termination", sums, explore)
            if step.function != f:
                hint = FROM_ZERO if step.function == f + 1 else ""
                raise _broken("output", self._describe_request(step), f"return function {f}", hint)
        elif self._must_stop:
            raise _broken("termination", sums, f"return function {f}")
        elif step.uniform_level is None or step.function != f or step.episodes != self.sizes["n"]:
            raise _broken("exploration-batch", self._describe_request(step), explore)
        elif step.uniform_level not in levels:
            found = f"{facts}; the threshold is 5*{name}/(8H) = {floor:.12g}"
            hint = FROM_ZERO if step.uniform_level - 1 in levels else ""
            raise _broken("level", found, explore, hint)

    def _leader(self) -> int:
        return int(np.where(self.certain, self.predictions, -math.inf).argmax())

    def _history(self, f: int) -> list[tuple[float, str]]:
        """The size of each estimate of f's error, and a description of it."""
        name = "phi + theta" if self.robust else "phi"
        return [
            (
                abs(past.estimates[f]),
                f"{past.estimates[f]:.12g} in round {t} (level {past.level}), against "
                f"{name} = {self.elimination_threshold:.12g}",
            )
            for t, past in enumerate(self.rounds, 1)
            if past.estimates is not None
        ]

    def _survival(self, f: int) -> str:
        text = f"function {f} is in the class with predicted value {self.predictions[f]:.12g}"
        if history := self._history(f):
            text += f"; its largest estimated error was {max(history)[1]}"
        return text

    def _why_eliminated(self, f: int) -> str:
        for size, description in self._history(f):
            if size > self.elimination_threshold + TOLERANCE:
                return f"function {f} is eliminated: its estimated error was {description}"
        return f"function {f} was passed over in an earlier round, so it had been eliminated"

    @staticmethod
    def _describe_request(step: Collect | Return) -> str:
        if isinstance(step, Return):
            return f"it returned {'null' if step.function is None else f'function {step.function}'}"
        policy = "with any actions" if step.function is None else f"of function {step.function}"
        uniform = "" if step.uniform_level is None else f", uniform at level {step.uniform_level}"
        return f"it asked for {step.episodes} episode{'s' * (step.episodes > 1)} {policy}{uniform}"


def _broken(rule: str, found: str, permitted: str, hint: str = "") -> Broken:
    return Broken(Violation(rule, found, permitted, hint))


def _either(options: list[int]) -> str:
    return " or ".join(map(str, options[:8])) + (" or ..." if len(options) > 8 else "")


def _listed(numbers: Iterable[float]) -> str:
    return f"[{', '.join(f'{round(number, 14) + 0:.10g}' for number in numbers)}]"


def _number(opening: Mapping[str, Any], key: str) -> float:
    number = finite(opening.get(key))
    if number is None or number < 0:
        raise InputError(key, "it is missing or not allowed", "Give a number of at least 0.")
    return number


def _count(opening: Mapping[str, Any], key: str) -> int:
    count = integer(opening.get(key))
    if count is None or count < 1:
        raise InputError(key, "it is missing or not allowed", "Give a whole number of at least 1.")
    if count > 10**300:  # It must fit a float.
        raise InputError(key, "it is beyond the limit of 1e300", "Lower it.")
    return count
