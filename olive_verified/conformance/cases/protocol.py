"""What the protocol promises of the messages themselves."""

from collections.abc import Iterator
from dataclasses import replace

from olive_verified.conformance.cases import basics, parameters
from olive_verified.conformance.cases.case import Case, Scenario
from olive_verified.conformance.messages import Collect, Message
from olive_verified.conformance.referee import Referee


def _annotated(message: Message) -> Message:
    return dict(reversed({**message, "unknown_key": ["to be ignored"]}.items()))


def _with_unknown_keys(scenario: Scenario) -> Scenario:
    def provider(request: Collect, referee: Referee) -> list[Message]:
        assert scenario.provider is not None
        return [_annotated(episode) for episode in scenario.provider(request, referee)]

    return replace(
        scenario, opening=_annotated(scenario.opening), provider=scenario.provider and provider
    )


def _unknown_keys(op: str) -> Case:
    plain = "params/typical" if op == "params" else f"{op}/batches/one-elimination"
    (case,) = (case for case in (*parameters.CASES, *basics.CASES) if case.id == plain)

    def scenarios(seed: int) -> Iterator[Scenario]:
        return map(_with_unknown_keys, case.scenarios(seed))

    about = "The keys come in another order, with one more that must be ignored."
    return Case(id=f"{op}/protocol/unknown-keys", about=about, needs=(op,), scenarios=scenarios)


CASES = [_unknown_keys(op) for op in ("params", "olive", "oliver")]
