"""Naming the likely mistake: which known faulty implementation would have said the same?

Many faults share a first wrong step, and a wrong hint is worse than none. So a mistake is named
only if it alone repeats every failure and every pass, and several cases failed.
"""

import math
from collections.abc import Mapping, Sequence

from olive_verified.conformance.dialogue import Dialogue
from olive_verified.conformance.known_implementations import MISTAKES
from olive_verified.conformance.known_implementations.plain import KnownImplementation
from olive_verified.conformance.messages import Message, finite, integer
from olive_verified.conformance.theorem import FORMULAS, agrees

AGREEING_CASES = 3
_MOST_FAILURES = 40
"""How many failures are compared."""


class _Differs(Exception):
    pass


def _values(said: object) -> frozenset[int | None]:
    return said if isinstance(said, frozenset) else frozenset([integer(said)])


def _same(ours: Message, theirs: object) -> bool:
    if not isinstance(theirs, Mapping) or theirs.get("op") != ours["op"]:
        return False
    if ours["op"] == "params":
        return all(agrees(key, finite(theirs.get(key)) or math.nan, ours[key]) for key in FORMULAS)
    return all(ours[key] in _values(theirs.get(key)) for key in ours.keys() - {"op"})


def _repeats(mistake: KnownImplementation, dialogue: Dialogue) -> bool:
    """Whether `mistake`, given the same data and the same free choices, says all that was heard."""
    heard, position = dialogue.heard, 0

    def pick(key: str, options: Sequence[int]) -> int:
        message = heard[position]
        theirs = _values(message.get(key) if isinstance(message, Mapping) else None)
        return next((option for option in options if option in theirs), options[0])

    def ask(request: Message) -> Message:
        nonlocal position
        # Line 1 leaves everything but the size open.
        said = {"op": "collect", "episodes": request["episodes"]} if position == 0 else request
        if not _same(said, heard[position]):
            raise _Differs
        position += 1
        return dialogue.replies[position - 1]

    try:
        return _same(mistake.adapter(pick=pick).respond(dialogue.task, ask), heard[position])
    except _Differs:
        return False
    except (ArithmeticError, LookupError, TypeError, ValueError):
        return position == len(heard)  # Either the record has run out, or the mistake has crashed.


def is_small(dialogue: Dialogue) -> bool:
    """Whether the known mistakes can play it again quickly."""
    if dialogue.referee is None:
        return True
    functions = dialogue.referee.functions
    entries = sum(len(reply["episodes"]) for reply in dialogue.replies)
    return (entries + functions.contexts) * functions.count * functions.horizon < 10_000


def likely_mistake(
    failed: Mapping[str, Dialogue], passed: Sequence[Dialogue]
) -> KnownImplementation | None:
    """The mistake behind these failures, by case. They are all of `params`, or none is."""
    failures = list(filter(is_small, failed.values()))[:_MOST_FAILURES]
    if len(failures) < AGREEING_CASES or not all(dialogue.heard for dialogue in failures):
        return None
    fitting = [
        mistake
        for mistake in MISTAKES.values()
        if mistake.concerns(failures[0].task["op"])
        and all(
            _repeats(mistake, d) for d in (*failures, *passed) if mistake.concerns(d.task["op"])
        )
    ]
    return fitting[0] if len(fitting) == 1 else None
