"""Naming the likely mistake: which known faulty implementations would have said the same?"""

import math
from collections.abc import Mapping, Sequence
from itertools import islice

from olive_verified.conformance.dialogue import Dialogue
from olive_verified.conformance.known_implementations import MISTAKES
from olive_verified.conformance.known_implementations.plain import KnownImplementation
from olive_verified.conformance.messages import Message, finite, integer
from olive_verified.conformance.theorem import FORMULAS, agrees

_MOST_NAMED = 3
"""Where more mistakes than this fit, naming them would not help."""

_WITNESSES = 80
"""How many of the latest passes a mistake must repeat too."""


class _Differs(Exception):
    pass


def _same(ours: Message, theirs: object) -> bool:
    if not isinstance(theirs, Mapping) or theirs.get("op") != ours["op"]:
        return False
    if ours["op"] == "params":
        return all(agrees(key, finite(theirs.get(key)) or math.nan, ours[key]) for key in FORMULAS)
    return all(integer(theirs.get(key)) == ours[key] for key in ours.keys() - {"op"})


def _repeats(mistake: KnownImplementation, dialogue: Dialogue) -> bool:
    """Whether `mistake`, given the same data and the same free choices, says all that was heard."""
    heard, position = dialogue.heard, 0

    def pick(key: str, options: Sequence[int]) -> int:
        message = heard[position]
        theirs = integer(message.get(key)) if isinstance(message, Mapping) else None
        return theirs if theirs is not None and theirs in options else options[0]

    def ask(request: Message) -> Message:
        nonlocal position
        # Line 1 leaves everything but the size open.
        said = {"op": "collect", "episodes": request["episodes"]} if position == 0 else request
        if not _same(said, heard[position]):
            raise _Differs
        position += 1
        return dialogue.replies[position - 1]

    try:
        return _same(
            mistake.adapter(pick=pick).respond(dialogue.scenario.opening, ask), heard[position]
        )
    except _Differs:
        return False
    except (ArithmeticError, LookupError, TypeError, ValueError):
        return position == len(heard)  # Either the record has run out, or the mistake has crashed.


def _cost(dialogue: Dialogue) -> int:
    if dialogue.referee is None:
        return 0
    entries = sum(len(reply["episodes"]) for reply in dialogue.replies)
    return entries * dialogue.referee.functions.count


def _explained(mistake: KnownImplementation, failed: Mapping[int, Dialogue]) -> set[int]:
    """The failures that it repeats; none unless they are most, as a few may fit by chance."""
    kin = {i: d for i, d in failed.items() if mistake.concerns(d.scenario.opening["op"])}
    missed: set[int] = set()
    for index, dialogue in kin.items():
        if not _repeats(mistake, dialogue):
            missed.add(index)
            if 4 * len(missed) >= len(kin):
                return set()
    return kin.keys() - missed


def likely_mistakes(
    failed: Sequence[Dialogue], passed: Sequence[Dialogue]
) -> list[list[KnownImplementation]]:
    """For each failure, the mistakes that repeat it and the passes, and most other failures."""
    affordable = {index: d for index, d in enumerate(failed) if _cost(d) < 5000}
    witnesses = [dialogue for dialogue in reversed(passed) if _cost(dialogue) < 400]
    explained: dict[KnownImplementation, set[int]] = {}
    for mistake in MISTAKES.values():
        hits = _explained(mistake, affordable)
        relevant = (d for d in witnesses if mistake.concerns(d.scenario.opening["op"]))
        if hits and all(_repeats(mistake, dialogue) for dialogue in islice(relevant, _WITNESSES)):
            explained[mistake] = hits

    def best(index: int) -> list[KnownImplementation]:
        scores = {m: len(hits) for m, hits in explained.items() if index in hits}
        top = [m for m, score in scores.items() if score == max(scores.values())]
        return top if len(top) <= _MOST_NAMED else []

    return [best(index) for index in range(len(failed))]
