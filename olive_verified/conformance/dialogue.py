"""One scenario being played: the referee judges each message, and the provider answers it."""

from collections import deque
from dataclasses import replace

from olive_verified.conformance.cases.case import Scenario
from olive_verified.conformance.messages import Collect, Message
from olive_verified.conformance.referee import Referee
from olive_verified.conformance.rules import Broken
from olive_verified.conformance.theorem import judge_parameters

MAX_PIECES = 5000
_PIECES_SEEN = 64
"""How many pieces of a batch are served before their size is taken to be final."""


class TooManyPieces(Exception):
    """A batch is asked for in pieces so small that it would not end in time. That is no fault."""


class Dialogue:
    """The checker's side of a scenario, and a record of it in whole batches."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.task = scenario.opening
        """The opening message, as an implementation that asks for batches would get it."""
        self.referee = None if scenario.provider is None else Referee(self.task)
        self.heard: list[object] = []
        """The implementation's messages. A set stands for a value that is one of these."""
        self.replies: list[Message] = []
        self._batch: Message = {}
        self._unserved: deque[Message] = deque()
        self._pieces = 0

    def answer(self, message: object) -> Message | None:
        """The reply to `message`, or None if it ends the scenario. A violation raises `Broken`."""
        referee = self.referee
        if referee is None:
            self.heard.append(message)
            if violation := judge_parameters(self.task, message):
                raise Broken(violation)
            return None
        violation, piece = referee.request(message), referee.pending
        if piece is None:
            if referee.collected:  # What it really asked for was a smaller batch.
                self.replies.pop()
                message = {**self._batch, "episodes": referee.collected}
                self.heard.pop()
            self.heard.append(message)
            if violation:
                raise Broken(violation)
            return None
        if not referee.collected:
            self._begin_batch(replace(piece, episodes=referee.batch_size), referee)
        self._pieces += 1
        foreseen = self._pieces + (referee.batch_size - referee.collected) // piece.episodes
        if self._pieces > _PIECES_SEEN and foreseen > MAX_PIECES:
            raise TooManyPieces
        reply = {"op": "episodes", "episodes": self._take(piece.episodes)}
        violation = referee.reply(reply)
        assert violation is None
        return reply

    def _begin_batch(self, whole: Collect, referee: Referee) -> None:
        assert self.scenario.provider is not None
        episodes = self.scenario.provider(whole, referee)
        self._batch = {"op": "collect", **vars(whole)}
        self.heard.append(self._batch)
        self.replies.append({"op": "episodes", "episodes": episodes})
        self._unserved, self._pieces = deque(episodes), 0

    def _take(self, count: int) -> list[Message]:
        taken = []
        while count:
            entry = self._unserved.popleft()
            if entry["count"] > count:
                self._unserved.appendleft({**entry, "count": entry["count"] - count})
                entry = {**entry, "count": count}
            taken.append(entry)
            count -= entry["count"]
        return taken
