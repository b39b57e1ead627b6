"""Which steps Algorithms 1 and 3 permit, judged from requests and data alone.

Survivors are never shown, and within the tolerance of a threshold either outcome passes. Each
function's fate is free of the others', so the possible sets F_t are exactly those between two
masks: `certain` and `possible`. Every choice that the implementation makes narrows them.
"""

import math
from collections.abc import Mapping, Sequence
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
from olive_verified.conformance.rules import Broken, Violation, broken
from olive_verified.errors import InputError

TOLERANCE = 1e-9 + 1e-12
"""The protocol's 1e-9, and room for the referee's own rounding."""

Stage = Literal["start", "choose", "decide", "finished"]

BATCHES = {
    "start": ("n_est", "first-batch"),
    "choose": ("n_eval", "evaluation-batch"),
    "decide": ("n", "exploration-batch"),
}
"""The name of the size of each stage's batch, and the rule that asks for it."""

_LISTED = 8
"""The most numbers that a message lists."""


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
    a `Violation` and ends the run. Malformed data raises `InputError`. A batch may come in pieces:
    consecutive requests with the same function and level.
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
        self.collected = 0
        """The episodes so far of a batch that comes in pieces."""
        self.batch: CountedEpisodes | None = None
        """The last whole batch."""
        self.predictions: Floats = np.zeros(0)
        self.rounds: list[RoundEvidence] = []
        self.certain = np.ones(self.functions.count, dtype=bool)
        self.possible = self.certain.copy()
        self.returned: int | None = None
        self.violation: Violation | None = None
        self.must_stop = False
        """Whether line 8 leaves no choice but to return, in the stage "decide"."""
        self._pieces: list[CountedEpisodes] = []
        self._first_piece = Collect(0, None, None)

    @property
    def finished(self) -> bool:
        """Whether the run has ended, with an answer or with a violation."""
        return self.stage == "finished"

    @property
    def round(self) -> int | None:
        """The paper's t, or None outside the loop."""
        return {"choose": len(self.rounds) + 1, "decide": len(self.rounds)}.get(self.stage)

    @property
    def batch_size(self) -> int:
        """The size of the batch that is due."""
        return self.sizes[BATCHES[self.stage][0]]

    def permitted_functions(self) -> list[int]:
        """Those that line 5 may choose now."""
        best = self.predictions[self.certain].max(initial=-math.inf)
        options = np.flatnonzero(self.possible & (self.predictions >= best - TOLERANCE))
        return [int(f) for f in options]

    def permitted_levels(self) -> list[int]:
        """Those that line 11 may pick now."""
        floor = self.stop_threshold / self.functions.horizon - TOLERANCE
        return [h for h, error in enumerate(self.rounds[-1].self_errors) if error >= floor]

    def request(self, message: object, *, seen: str = "") -> Violation | None:
        """Judge a `collect` or `return` message. `seen` words a request that was only inferred."""
        if self.finished or self.pending is not None:
            cause = "the run has ended" if self.finished else "the last request has no reply"
            raise InputError("request", cause, "Keep the messages in their order.")
        judge = {"start": self._start, "choose": self._choose, "decide": self._decide}[self.stage]
        try:
            step = read_request(
                message, functions=self.functions.count, horizon=self.functions.horizon
            )
            (self._next_piece if self.collected else judge)(step, seen or _describe_request(step))
        except Broken as error:
            return self.end(error.violation)
        if isinstance(step, Return):
            self.returned, self.stage = step.function, "finished"
        else:
            self.pending = step
        return None

    def reply(self, message: object) -> Violation | None:
        """Take in the episodes that answer the last request, and judge their roll-in."""
        if (request := self.pending) is None:
            raise InputError("episodes", "nothing asked for them", "Keep the messages in order.")
        piece, self.pending = self.functions.read(message, request), None
        if self.stage != "start" and (violation := self._off_policy(request, piece)):
            return self.end(violation)
        if not self.collected:
            self._first_piece, self._pieces = request, []
        self._pieces.append(piece)
        self.collected = (self.collected + piece.size) % self.batch_size
        if self.collected:
            return None
        self.batch = batch = CountedEpisodes.joined(self._pieces)
        if self.stage == "start":
            self.predictions, self.stage = self.functions.predictions(batch), "choose"
        elif self.stage == "choose":
            assert request.function is not None
            self._evaluate(request.function, batch)
        else:
            assert request.uniform_level is not None
            self._eliminate(request.uniform_level, batch)
        return None

    def end(self, violation: Violation) -> Violation:
        """End the run with this violation, and give it back with its round and algorithm."""
        self.violation = replace(violation, round=violation.round or self.round, robust=self.robust)
        self.stage = "finished"
        return self.violation

    def _off_policy(self, request: Collect, piece: CountedEpisodes) -> Violation | None:
        assert request.function is not None
        greedy = self.functions.greedy(request.function, piece)
        wrong = (piece.a != greedy) & (piece.share > 0)[:, None]
        if request.uniform_level is not None:
            wrong[:, request.uniform_level] = False
        if not wrong.any():
            return None
        i, h = np.argwhere(wrong)[0]
        return Violation(
            "roll-in",
            f"episodes[{i}] takes action {piece.a[i, h]} in context {piece.x[i, h]} at level {h}",
            f"action {greedy[i, h]}, the greedy action of function {request.function}",
        )

    def _evaluate(self, f: int, batch: CountedEpisodes) -> None:
        errors = self.functions.self_errors(f, batch)
        self.rounds.append(RoundEvidence(f, errors))
        excess = math.fsum(errors) - self.stop_threshold
        equal = excess == 0 and self._exact_stop and self.functions.rounds_nothing(f, batch)
        self.must_stop = equal or excess < -TOLERANCE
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

    def _next_piece(self, step: Collect | Return, seen: str) -> None:
        (name, rule), size = BATCHES[self.stage], self.batch_size
        rest = replace(self._first_piece, episodes=size - self.collected)
        if (
            isinstance(step, Return)
            or replace(step, episodes=max(step.episodes, rest.episodes)) != rest
        ):
            found = f"after {self.collected} of the batch's {name} = {size} episodes, {seen}"
            raise broken(rule, found, f"the rest: {rest}")

    def _start(self, step: Collect | Return, seen: str) -> None:
        if not isinstance(step, Collect) or step.episodes > self.batch_size:
            permitted = f"a batch of n_est = {self.batch_size} episodes, with any actions"
            raise broken("first-batch", seen, permitted)

    def _choose(self, step: Collect | Return, seen: str) -> None:
        options = self.permitted_functions()
        permitted = "return null, as no function is left"
        if options:
            permitted = (
                f"a batch of n_eval = {self.batch_size} episodes of function "
                f"{either(options)}, with no uniform level"
            )
        f = step.function
        if isinstance(step, Return) and f is None:
            if self.certain.any():
                found = f"it returned null, but {self._survival(self._leader())}"
                raise broken("elimination" if self.rounds else "optimism", found, permitted)
            return
        if f is not None and not self.possible[f]:
            raise broken("elimination", f"{seen}, but {self._why_eliminated(f)}", permitted)
        if isinstance(step, Return) or f is None or step.uniform_level is not None:
            raise broken("evaluation-batch", seen, permitted)
        if f not in options:
            raise self._passed_over(f, seen, permitted, options)
        if step.episodes > self.batch_size:
            raise broken("evaluation-batch", seen, permitted)
        self.certain[f] = True
        self.possible &= self.predictions <= self.predictions[f] + TOLERANCE

    def _passed_over(self, f: int, seen: str, permitted: str, options: list[int]) -> Broken:
        leader = self._leader()
        found = (
            f"{seen}. The predicted value of function {f} is {self.predictions[f]:.12g}, but "
            f"{self._survival(leader)}"
        )
        if self.rounds:
            hint = f"either function {leader} was wrongly eliminated, or the predictions are off"
        else:
            hint = FROM_ZERO if f - 1 in options else ""
        return broken("optimism", found, permitted, hint)

    def _decide(self, step: Collect | Return, seen: str) -> None:
        f, errors = self.rounds[-1].function, self.rounds[-1].self_errors
        total, levels = math.fsum(errors), self.permitted_levels()
        name = "epsilon'" if self.robust else "epsilon"
        facts = f"{seen}. The self-errors of function {f} are {_listed(errors, step)}"
        sums = (
            f"{facts}, with sum {total:.12g}; the threshold is 5*{name}/8 = "
            f"{self.stop_threshold:.12g} for {name} = {self._epsilon:.12g}"
        )
        explore = (
            f"a batch of n = {self.batch_size} episodes of function {f}, uniform at level "
            f"{either(levels)}"
        )
        if isinstance(step, Return):
            if total > self.stop_threshold + TOLERANCE:
                raise broken("termination", sums, explore)
            if step.function != f:
                hint = FROM_ZERO if step.function == f + 1 else ""
                raise broken("output", seen, f"return function {f}", hint)
        elif self.must_stop:
            raise broken("termination", sums, f"return function {f}")
        elif step.uniform_level is None or step.function != f or step.episodes > self.batch_size:
            raise broken("exploration-batch", seen, explore)
        elif step.uniform_level not in levels:
            floor = self.stop_threshold / len(errors)
            found = f"{facts}; the threshold is 5*{name}/(8H) = {floor:.12g}"
            hint = FROM_ZERO if step.uniform_level - 1 in levels else ""
            raise broken("level", found, explore, hint)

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


def _describe_request(step: Collect | Return) -> str:
    if isinstance(step, Collect):
        return f"it asked for {step}"
    return f"it returned {'null' if step.function is None else f'function {step.function}'}"


def either(options: Sequence[int]) -> str:
    """The first few of `options`, as alternatives."""
    return " or ".join(map(str, options[:_LISTED])) + (" or ..." if len(options) > _LISTED else "")


def _listed(errors: Sequence[float], step: Collect | Return) -> str:
    """All the self-errors, or at a long horizon the extreme ones and that of the step's level."""

    def text(h: int) -> str:
        return f"{round(errors[h], 14) + 0:.10g}"

    if len(errors) <= _LISTED:
        return f"[{', '.join(map(text, range(len(errors))))}]"
    low, high = int(np.argmin(errors)), int(np.argmax(errors))
    extremes = f"between {text(low)} (level {low}) and {text(high)} (level {high})"
    if isinstance(step, Collect) and step.uniform_level is not None:
        return f"{extremes}, and {text(step.uniform_level)} at level {step.uniform_level}"
    return extremes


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
