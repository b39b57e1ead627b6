"""Transcripts: the adapter protocol's messages for one run, one JSON object after another."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from olive_verified.conformance.evidence import Functions
from olive_verified.conformance.messages import Collect, Message, integer
from olive_verified.errors import InputError, short_repr

_BLANK = re.compile(r"\s*")


def messages(text: str) -> Iterator[tuple[int, object]]:
    """Each JSON value of `text`, with the line where it begins."""
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats)
    line, start, end = 1, 0, 0
    while True:
        blank = _BLANK.match(text, end)
        assert blank is not None
        if blank.end() == len(text):
            return
        line, start = line + text.count("\n", start, blank.end()), blank.end()
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise _syntax_error(error, line) from None
        except InputError as error:
            raise error.within(f"line {line}") from None
        except (RecursionError, ValueError):
            cause = "it is nested too deeply, or holds a number of thousands of digits"
            raise InputError(f"line {line}", cause, "Write one message a line.") from None
        yield line, value


def _without_repeats(pairs: list[tuple[str, Any]]) -> Message:
    message: Message = {}
    for key, value in pairs:
        if key in message:
            raise InputError(short_repr(key), "the key is repeated", "Keep one.")
        message[key] = value
    return message


def _syntax_error(error: json.JSONDecodeError, line: int) -> InputError:
    rest = error.doc[error.pos :].strip()
    if not rest or error.msg.startswith("Unterminated"):
        return InputError(f"line {line}", "the file ends too soon", "It may be truncated.")
    begun = "" if error.lineno == line else f", in the message that begins on line {line}"
    return InputError(
        f"line {error.lineno}, column {error.colno}",
        f"this is not JSON ({error.msg}){begun}",
        "Write one JSON object a line, and nothing else.",
    )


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
