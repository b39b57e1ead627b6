"""Transcripts: the adapter protocol's messages for one run, one JSON object after another."""

from collections.abc import Mapping
from typing import Any

from olive_verified.conformance.evidence import Functions
from olive_verified.conformance.messages import Collect, Message, integer
from olive_verified.errors import InputError


def completed(reply: Mapping[str, Any], request: Collect, q: Functions, *, first: bool) -> Message:
    """`reply` as the protocol has it, where the transcript left out counts or unused levels.

    No estimate reads the filling: context 0, the action that was asked for, and no reward.
    """
    entries = reply.get("episodes")
    if not isinstance(entries, list):
        return dict(reply)
    steps = q.horizon if request.uniform_level is None else request.uniform_level + 1
    needed = {"x": min(steps + 1, q.horizon), "a": steps, "r": steps}
    if first:
        needed = {"x": 1, "a": 0, "r": 0}
    episodes = []
    for index, entry in enumerate(entries):
        if isinstance(entry, Mapping):
            x, a, r = (_column(entry, index, key, needed[key], q.horizon) for key in "xar")
            x += [0] * (q.horizon - len(x))
            a += [_asked(request, q, h, x[h]) for h in range(len(a), q.horizon)]
            r += [0] * (q.horizon - len(r))
            entry = {"count": entry.get("count", 1), "x": x, "a": a, "r": r}
        episodes.append(entry)
    return {"episodes": episodes}


def _column(entry: Mapping[str, Any], index: int, key: str, least: int, most: int) -> list[Any]:
    values = entry.get(key, [])
    if not isinstance(values, list) or not least <= len(values) <= most:
        length = str(most) if least == most else f"{least} to {most}"
        raise InputError(
            f"episodes[{index}].{key}",
            f"it is not a list of {length} numbers",
            "Give one for each level, from level 0 on.",
        )
    return list(values)


def _asked(request: Collect, q: Functions, level: int, context: object) -> int:
    x = integer(context)
    if request.function is None or x is None or not 0 <= x < q.policy[level].shape[1]:
        return 0  # The referee refuses a bad context in its own words.
    return int(q.policy[level][request.function, x])
