"""A transcript's messages as the samples and the ending of `Referee/Transcripts.v`."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import Any, Literal

from olive_verified.conformance.audit.transcript import completed
from olive_verified.conformance.evidence import Functions
from olive_verified.conformance.messages import Collect, Message, Return, quoted, read_request
from olive_verified.conformance.rules import Broken
from olive_verified.errors import InputError

CoqVerdict = Literal["passed", "failed", "too-close"]


@dataclass
class Sample:
    """A batch, with its pieces joined."""

    function: int | None
    uniform_level: int | None
    entries: list[Message] = field(default_factory=list)
    size: int = 0


class SampledRun:
    """One run, under a valid opening message. Nothing but the form of its messages is judged."""

    def __init__(self, opening: Mapping[str, Any], messages: Iterable[Message] = ()) -> None:
        self.opening = opening
        self.functions = Functions(opening["q"])
        self.samples: list[Sample] = []
        self.begun: Sample | None = None
        """The batch that is not yet whole."""
        self.pending: Collect | None = None
        self.answer: Return | None = None
        for message in messages:
            self.take(message)

    @cached_property
    def levels(self) -> list[list[tuple[int, tuple[float, ...]]]]:
        """Each level of each function: its rows, each after how many times in a row it comes."""
        return [
            [(len(list(same)), row) for row, same in groupby(map(tuple, level))]
            for function in self.opening["q"]
            for level in function
        ]

    @property
    def entries(self) -> list[Message]:
        """Those of all batches."""
        return [e for sample in (*self.samples, self.begun) if sample for e in sample.entries]

    @property
    def numbers(self) -> set[float]:
        """The values and the rewards."""
        values = {value for level in self.levels for _, row in level for value in row}
        return values | {reward for entry in self.entries for reward in entry["r"]}

    def take(self, message: Mapping[str, Any]) -> None:
        """Add the next message."""
        op = message["op"]
        if op == "stop":
            return
        if self.answer or (op == "episodes") != (self.pending is not None):
            raise InputError("op", f"{quoted(op, 40)} is not due", "Keep the messages in order.")
        if op == "episodes":
            self._reply(message)
            return
        try:
            step = read_request(
                message, functions=self.functions.count, horizon=self.functions.horizon
            )
        except Broken as error:
            found = error.violation
            raise InputError("the message", found.found, f"Give {found.permitted}.") from None
        if isinstance(step, Return):
            self._close()
            self.answer = step
            return
        kind = step.function, step.uniform_level
        if self.begun and kind != (self.begun.function, self.begun.uniform_level):
            self._close()
        self.begun, self.pending = self.begun or Sample(*kind), step

    def _reply(self, message: Mapping[str, Any]) -> None:
        assert self.pending is not None
        assert self.begun is not None
        reply = completed(message, self.pending, self.functions, first=not self.samples)
        self.begun.size += self.functions.read(reply, self.pending).size
        self.begun.entries += [entry for entry in reply["episodes"] if entry["count"]]
        self.pending = None
        due = "n_eval" if len(self.samples) % 2 else "n" if self.samples else "n_est"
        if self.begun.size >= self.opening[due]:
            self._close()

    def _close(self) -> None:
        if self.begun:
            self.samples.append(self.begun)
        self.begun = None
