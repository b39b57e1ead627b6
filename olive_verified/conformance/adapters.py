"""What the checker asks of an implementation, and the kind that is Python functions."""

import json
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from olive_verified.conformance.dialogue import Dialogue
from olive_verified.conformance.messages import OPERATIONS, Message
from olive_verified.conformance.rules import Broken, Violation
from olive_verified.conformance.scripts.dialogue import ScriptDialogue
from olive_verified.errors import InputError, short_repr
from olive_verified.numbers import parse_integer


class Collector(Protocol):
    """How a Python implementation asks for a batch."""

    def __call__(
        self, episodes: int, function: int | None = None, uniform_level: int | None = None
    ) -> list[Message]:
        """The episodes `{count, x, a, r}` of one `collect` request."""


AlgorithmFunction = Callable[[Message, Collector], int | None]
"""Takes the `olive` or `oliver` message and a collector, and gives the function to return."""

ScriptFunction = Callable[[Any, Message], int | None]
"""Takes a Gymnasium environment and the opening message, and gives the function to return."""

ParamsFunction = Callable[[Message], Mapping[str, Any]]
"""Takes the `params` message, and gives phi, n_est, n_eval and n."""


@dataclass(frozen=True)
class Hello:
    """What an implementation says of itself."""

    name: str
    supports: tuple[str, ...]
    max_episodes: int | None = None

    def takes(self, episodes: int) -> bool:
        """Whether a batch of this size is within its limit."""
        return self.max_episodes is None or episodes <= self.max_episodes


class Adapter(Protocol):
    """An implementation under test."""

    def start(self) -> Hello:
        """Make it ready, unless it is. Raises `UndecidedError` if it will not start."""

    def play(self, dialogue: Dialogue) -> None:
        """Play a scenario to its end. Raises `Broken` at the first violation."""

    def reset(self) -> bool:
        """Make it forget every earlier scenario, and say whether that was possible."""


class _Abandoned(BaseException):
    """Unwinds an implementation, past any `except Exception` of its own."""


@dataclass(frozen=True, kw_only=True)
class InProcess:
    """An implementation that is a Python function for each operation that it supports."""

    params: ParamsFunction | None = None
    olive: AlgorithmFunction | None = None
    oliver: AlgorithmFunction | None = None
    script: ScriptFunction | None = None
    max_episodes: int | None = None
    name: str = "Python functions"

    def __post_init__(self) -> None:
        for op in OPERATIONS:
            if (given := getattr(self, op)) is not None and not callable(given):
                raise InputError(op, f"{short_repr(given)} is not a function", "Pass it uncalled.")
        if self.max_episodes is not None:
            parse_integer(self.max_episodes, "max_episodes")

    def start(self) -> Hello:
        """See `Adapter`."""
        supports = tuple(op for op in OPERATIONS if getattr(self, op) is not None)
        return Hello(self.name, supports, self.max_episodes)

    def reset(self) -> bool:
        """See `Adapter`."""
        return False

    def respond(self, opening: Message, ask: Callable[[Message], Message]) -> Message:
        """The last message of a scenario. `ask` turns each request into its reply."""

        def collect(
            episodes: int, function: int | None = None, uniform_level: int | None = None
        ) -> list[Message]:
            request = {"episodes": episodes, "function": function, "uniform_level": uniform_level}
            batch: list[Message] = ask({"op": "collect", **request})["episodes"]
            return batch

        implementation = getattr(self, opening["op"])
        if opening["op"] == "params":
            return {**implementation(opening), "op": "params"}
        return {"op": "return", "function": implementation(opening, collect)}

    def play(self, dialogue: Dialogue) -> None:
        """See `Adapter`. The functions get copies, which they may change."""
        ours: list[Exception] = []

        def guarded(call: Callable[[Any], Any], argument: object) -> Any:
            if not ours:
                try:
                    return call(argument)
                except Exception as error:
                    ours.append(error)
            raise _Abandoned

        opening, env = _copy(dialogue.scenario.opening), None
        if isinstance(dialogue, ScriptDialogue):
            from olive_verified.conformance.scripts.environment import ScriptEnvironment

            env = ScriptEnvironment(dialogue, guarded)
        try:
            if env is not None and self.script is not None:
                last = {"op": "return", "function": self.script(env, opening)}
            else:
                last = self.respond(opening, lambda asked: _copy(guarded(dialogue.answer, asked)))
        except _Abandoned:
            pass
        except (Exception, SystemExit) as error:
            if not ours:
                place = traceback.extract_tb(error.__traceback__)[-1]
                found = f"it raised {error!r} at {place.filename}, line {place.lineno}"
                raise Broken(Violation("crash", found, "a return value")) from error
        if ours:
            raise ours[0]
        dialogue.answer(last)


def _copy(message: Message | None) -> Message:
    copy: Message = json.loads(json.dumps(message))
    return copy
