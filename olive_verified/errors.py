"""What the package raises and warns of."""

import difflib
import re
import warnings
from collections.abc import Iterable, Sequence

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


class InputError(ValueError):
    """Bad input: where it is, what is wrong with it, and what to do. The command exits with 2."""

    def __init__(self, place: str, cause: str, hint: str = "") -> None:
        super().__init__(place, cause, hint)
        self.place = place
        self.cause = cause
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}. {self.hint}".rstrip()

    def within(self, outer: str) -> "InputError":
        """The same error, placed inside `outer` (a file's name, say)."""
        return InputError(f"{outer}: {self.place}", self.cause, self.hint)


class OverBudgetError(InputError):
    """Real episodes would take, or have taken, longer than the user allows."""


class UndecidedError(RuntimeError):
    """A solver gave up, or a check could not run. The command exits with 3."""


class OliveWarning(UserWarning):
    """The input was adjusted, or the result means less than it seems to."""


def warn(message: str) -> None:
    """Issue an `OliveWarning`."""
    warnings.warn(message, OliveWarning, stacklevel=3)


def printable(text: str) -> str:
    """`text` on one line, with what could steer a terminal or break XML spelt out."""
    return _CONTROL.sub(lambda match: ascii(match.group())[1:-1], text)


def short_repr(value: object, width: int = 60) -> str:
    """A user's value as it appears in a message: quoted if text, and never long."""
    try:
        text = repr(value) if isinstance(value, str) else str(value)
    except ValueError:  # Python refuses to print integers of thousands of digits.
        return "a huge number"
    return text if len(text) <= width else f"{text[: width - 3]}..."


def suggestion(name: str, known: Iterable[str]) -> str:
    """What to write in place of the unknown `name`."""
    names = list(dict.fromkeys(known))
    word, candidates = name[:100], [other[:100] for other in names[:1000]]
    close = difflib.get_close_matches(word, candidates, 1)
    if close := close or [other for other in candidates if len(word) > 2 and word in other]:
        return f"Did you mean {short_repr(close[0])}?"
    listed = ", ".join([*map(short_repr, names[:8]), *(["..."] if names[8:] else [])])
    return f"Use one of {listed}." if names else "Remove it."


def one_of(value: object, place: str, choices: Sequence[str]) -> None:
    """Refuse a `value` that is not among `choices`."""
    if value not in choices:
        raise InputError(
            place, f"{short_repr(value)} is not known", f"Use one of {', '.join(choices)}."
        )
