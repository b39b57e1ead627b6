"""JSON values one after another: one a line, or laid out by another tool."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from olive_verified.errors import InputError, short_repr

_BLANK = re.compile(r"\s*")


def json_values(text: str, parse_int: Callable[[str], int] = int) -> Iterator[tuple[int, object]]:
    """Each JSON value of `text`, with the line where it begins."""
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats, parse_int=parse_int)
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
            raise InputError(f"line {line}", cause, "Write one object a line.") from None
        yield line, value


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    message: dict[str, Any] = {}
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
