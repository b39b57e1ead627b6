"""One scenario being played: the referee judges each message, and the provider answers it."""

from olive_verified.conformance.cases.case import Scenario
from olive_verified.conformance.messages import Message
from olive_verified.conformance.referee import Referee
from olive_verified.conformance.rules import Broken
from olive_verified.conformance.theorem import judge_parameters


class Dialogue:
    """The checker's side of a scenario, and a record of it."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.referee = None if scenario.provider is None else Referee(scenario.opening)
        self.heard: list[object] = []
        """The implementation's messages."""
        self.replies: list[Message] = []

    def answer(self, message: object) -> Message | None:
        """The reply to `message`, or None if it ends the scenario. A violation raises `Broken`."""
        self.heard.append(message)
        if self.referee is None or self.scenario.provider is None:
            if violation := judge_parameters(self.scenario.opening, message):
                raise Broken(violation)
            return None
        if violation := self.referee.request(message):
            raise Broken(violation)
        if self.referee.pending is None:
            return None
        episodes = self.scenario.provider(self.referee.pending, self.referee)
        reply = {"op": "episodes", "episodes": episodes}
        self.referee.reply(reply)
        self.replies.append(reply)
        return reply
