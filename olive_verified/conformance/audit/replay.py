"""Playing a transcript to the referee."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, Literal

from olive_verified.conformance.audit import transcript
from olive_verified.conformance.audit.draws import DrawTests
from olive_verified.conformance.audit.proved.samples import CoqVerdict, SampledRun
from olive_verified.conformance.audit.truth import Truth, compare
from olive_verified.conformance.messages import finite, quoted
from olive_verified.conformance.referee import Referee
from olive_verified.conformance.rules import Violation
from olive_verified.conformance.theorem import judge_parameters
from olive_verified.errors import InputError, suggestion
from olive_verified.files import read_text
from olive_verified.formats.json_lines import json_values
from olive_verified.numbers import NumberLike, in_open_unit_interval
from olive_verified.problem import Problem
from olive_verified.running.transcript import FORMAT, MAX_BYTES

_STEPS = ("collect", "episodes", "return", "stop")


@dataclass(frozen=True, kw_only=True)
class Audit:
    """What a transcript shows."""

    algorithm: str
    rounds: int
    """Rounds whose evaluation batch was read."""
    finished: bool
    """Whether the run ended with an answer that is permitted."""
    function: int | None
    """That answer."""
    violation: Violation | None
    """The first step that is not permitted."""
    line: int | None
    """Where that step is."""
    claims_theorem_1: bool
    """Whether the transcript says that its parameters are Theorem 1's, so that they were judged."""
    stop_threshold: float | None
    """The transcript's own, if it replaces the paper's."""
    tested_batches: int = 0
    """Exploration batches whose actions were tested for uniformity."""
    chosen: bool = False
    """Whether batches went untested as chosen rather than drawn, by its word or by their look."""
    truth: Truth | None
    """The comparison with the true problem, if that was given."""
    coq: CoqVerdict | None = None
    """What the referee that is proved in Coq says, if it was asked."""

    @property
    def verdict(self) -> Literal["passed", "failed", "unfinished"]:
        """A run that stopped without an answer does not pass."""
        if self.violation or self.coq == "failed" or (self.truth and not self.truth.holds):
            return "failed"
        return "passed" if self.finished else "unfinished"

    def to_dict(self) -> dict[str, object]:
        """What `audit --json` prints."""
        broken = self.violation
        return {
            "verdict": self.verdict,
            "algorithm": self.algorithm,
            "rounds": self.rounds,
            "function": self.function,
            "claims_theorem_1": self.claims_theorem_1,
            "stop_threshold": self.stop_threshold,
            "tested_batches": self.tested_batches,
            "chosen": self.chosen,
            "violation": broken
            and {
                "line": self.line,
                "round": broken.round,
                "rule": broken.rule,
                "message": broken.message,
            },
            "truth": self.truth and self.truth.to_dict(),
            **({"coq": self.coq} if self.coq else {}),
        }


def audit(
    source: str | os.PathLike[str] | Iterable[Mapping[str, Any]],
    *,
    problem: Problem | None = None,
    delta: NumberLike = 0.001,
    coq: bool = False,
) -> Audit:
    """Judge a transcript: a file, or its messages, which then count as lines from 1.

    With the true `problem`, the estimates are also held against Lemmas 4-6, which all hold
    together with probability at least 1 - `delta` if the data came from it. With `coq`, the
    referee that is proved in Coq judges the transcript too.
    """
    confidence = in_open_unit_interval(delta, "delta")
    if problem is not None and not isinstance(problem, Problem):
        raise InputError("problem", "it is not a Problem", "Use `load`.")
    if isinstance(source, str | os.PathLike):
        text = read_text(source, max_bytes=MAX_BYTES)
        with _at(os.fspath(source)):
            result, opening, referee = _judged(json_values(text), problem, coq=coq)
    else:
        result, opening, referee = _judged(enumerate(source, 1), problem, coq=coq)
    if problem is None:
        return result
    return replace(result, truth=compare(problem, opening, referee, confidence))


@contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise error.within(place) from None


def _judged(
    lines: Iterator[tuple[int, object]], problem: Problem | None, *, coq: bool
) -> tuple[Audit, Mapping[str, Any], Referee]:
    if not coq:
        return _replayed(lines, problem)
    from olive_verified.conformance.audit.proved.judging import judge  # It loads the ledger.

    messages = list(lines)
    result, opening, referee = _replayed(iter(messages), problem)
    run = SampledRun(opening)
    for line, message in messages[1:]:  # All of them, wherever the Python referee stopped.
        with _at(f"line {line}"):
            run.take(_step(message))
    return replace(result, coq=judge([run])[0]), opening, referee


def _replayed(
    lines: Iterator[tuple[int, object]], problem: Problem | None
) -> tuple[Audit, Mapping[str, Any], Referee]:
    line, first = next(lines, (1, None))
    with _at(f"line {line}"):
        opening = _opening(first)
        referee = _referee(opening)
        draws = DrawTests(referee, opening.get("chosen", False if problem else None))
        violation = _judge_claim(opening, referee) if "theorem_1" in opening else None
    ended = False
    while violation is None and (entry := next(lines, None)):
        line, message = entry
        with _at(f"line {line}"):
            if ended:
                raise InputError("op", "the run has ended", "Give each run a file of its own.")
            step = _step(message)
            violation = None if step["op"] == "stop" else _play(referee, step, draws)
            ended = referee.finished or step["op"] == "stop"
    if violation is None and not ended:
        raise InputError(
            f"line {line}",
            "the transcript ends here, before the run does",
            'It may be truncated. End with "return", or with "stop" if the run was cut off.',
        )
    result = Audit(
        algorithm=opening["op"],
        rounds=len(referee.rounds),
        finished=referee.finished and violation is None,
        function=referee.returned,
        violation=violation,
        line=line if violation else None,
        claims_theorem_1="theorem_1" in opening,
        stop_threshold=finite(opening.get("stop_threshold")),
        tested_batches=draws.tested,
        chosen=draws.chosen,
        truth=None,
    )
    return result, opening, referee


def _opening(message: object) -> Mapping[str, Any]:
    hint = f'Begin with an object that has "format": "{FORMAT}".'
    if not isinstance(message, Mapping):
        found = "nothing" if message is None else quoted(message, 40)
        raise InputError("format", f"expected the opening message, found {found}", hint)
    if message.get("format") != FORMAT:
        found = quoted(message["format"]) if "format" in message else "missing"
        raise InputError("format", f"it is {found}", hint)
    return message


def _referee(opening: Mapping[str, Any]) -> Referee:
    referee = Referee(opening)
    if "stop_threshold" not in opening:
        return referee
    threshold = finite(opening["stop_threshold"])
    if threshold is None or threshold < 0:
        raise InputError("stop_threshold", "it is not allowed", "Give a number of at least 0.")
    if "theorem_1" in opening:
        raise InputError("stop_threshold", "Theorem 1 has its own", "Leave out one of the two.")
    # The same algorithm, at the ε whose threshold this is.
    own = {"epsilon": 8 * threshold / 5, "phi": referee.elimination_threshold, "theta": 0, "eta": 0}
    return Referee({**opening, **own})


def _judge_claim(opening: Mapping[str, Any], referee: Referee) -> Violation | None:
    claim, functions = opening["theorem_1"], referee.functions
    given = {**(claim if isinstance(claim, Mapping) else {}), "epsilon": opening["epsilon"]}
    rank, zeta, epsilon, delta = (
        finite(given.get(key)) or 0.0 for key in ("rank", "zeta", "epsilon", "delta")
    )
    least_zeta = epsilon / (2 * functions.horizon) * (1 - 1e-9)
    if not (rank >= 1 and zeta >= least_zeta and 0 < epsilon < 1 and 0 < delta < 1):
        raise InputError(
            "theorem_1",
            "its numbers are missing, or outside the theorem's range",
            "Give rank >= 1, zeta >= epsilon/(2H), and delta in (0, 1), as epsilon must be.",
        )
    sizes = {
        "horizon": functions.horizon,
        "actions": functions.actions,
        "functions": functions.count,
    }
    return judge_parameters({**given, **sizes}, {**opening, "op": "params"})


def _step(message: object) -> Mapping[str, Any]:
    if not isinstance(message, Mapping):
        raise InputError("the message", f"{quoted(message, 40)} is not an object", "Remove it.")
    if (op := message.get("op")) not in _STEPS:
        raise InputError("op", f"{quoted(op, 40)} is not a step", suggestion(str(op), _STEPS))
    return message


def _play(referee: Referee, step: Mapping[str, Any], draws: DrawTests) -> Violation | None:
    if step["op"] == "episodes":
        if referee.pending is not None:
            first = referee.stage == "start"
            step = transcript.completed(step, referee.pending, referee.functions, first=first)
        return referee.reply(step) or (None if referee.collected else draws.judge())
    violation = referee.request(step)
    if violation and violation.rule == "protocol":  # The record is at fault, not the algorithm.
        hint = f"Give {violation.permitted}" + (f" ({violation.hint})." if violation.hint else ".")
        raise InputError(step["op"], violation.found, hint)
    return violation
