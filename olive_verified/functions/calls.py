"""Calling the user's code on a batch of contexts, and checking what it answers."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from olive_verified.arrays import Array, Indices, numeric, scalar, slack
from olive_verified.errors import InputError, short_repr
from olive_verified.numbers import approximately

_SINGLE_PRECISION = 1e-6
"""Networks often compute in float32, whose rounding must not count as leaving [0, 1]."""


class Call:
    """One callable of the user's. It is given the level if it has a parameter of that name."""

    def __init__(self, function: Callable[..., Any], kind: str, index: int) -> None:
        name = getattr(function, "__name__", "<lambda>")
        self.place = f"{kind} {index}" + ("" if name == "<lambda>" else f" ({short_repr(name)})")
        if not callable(function):
            raise InputError(
                self.place, f"{short_repr(function)} is not callable", "Give a function."
            )
        self._function = function
        try:
            self._takes_level = "level" in inspect.signature(function).parameters
        except (TypeError, ValueError):  # Compiled functions may have no signature.
            self._takes_level = False

    def values(self, level: int, contexts: Array, *more: Array, exact: bool = False) -> Array:
        """Its answers, which must be in [0, 1]."""
        answer = self._answer(level, contexts, *more)
        values = numeric(answer, f"{self.place} at step {level}: its answer", exact=exact)
        room = _SINGLE_PRECISION if answer.dtype == np.float32 and not exact else slack(values)
        if values.min() >= 0 and values.max() <= 1:
            return values
        for i in np.flatnonzero((values < -room) | (values > 1 + room))[:1]:
            action = f", action {more[0][i]}" if more else ""
            raise InputError(
                f"{self.place} at step {level}, context {short_repr(contexts[i])}{action}",
                f"the value {approximately(scalar(values[i]))} is outside [0, 1]",
                "Scale the functions like the rewards, or clip them.",
            )
        return values.clip(0, 1)

    def actions(self, level: int, contexts: Array, actions: int) -> Indices:
        """Its answers, which must be actions."""
        return checked_actions(
            self._answer(level, contexts), actions, f"{self.place} at step {level}"
        )

    def _answer(self, level: int, contexts: Array, *more: Array) -> Array:
        arguments = [_read_only(argument) for argument in (contexts, *more)]
        try:
            answer = self._function(*arguments, **({"level": level} if self._takes_level else {}))
        except Exception as error:
            error.add_note(
                f"Raised by {self.place} at step {level}. It is given a whole batch at once: "
                f"read-only contexts of shape {contexts.shape}."
            )
            raise
        return one_for_each(answer, contexts, f"{self.place} at step {level}")


def one_for_each(answer: object, contexts: Array, place: str) -> Array:
    """`answer` with an entry for each of `contexts`. A single number serves them all."""
    array = np.asarray(answer)
    if array.shape not in ((), (len(contexts),)):
        raise InputError(
            place,
            f"it answered {len(contexts)} contexts with the shape {array.shape}",
            "Return one number for each context.",
        )
    return array if array.ndim else np.full(len(contexts), array)


def checked_actions(answer: Array, actions: int, place: str) -> Indices:
    """`answer` as integers from 0 to `actions` - 1."""
    whole = answer.dtype.kind in "iu"  # The usual case, in which `isin` is slow.
    wrong = (answer < 0) | (answer >= actions) if whole else ~np.isin(answer, np.arange(actions))
    if wrong.any():
        raise InputError(
            place,
            f"{short_repr(answer[wrong][0])} is no action",
            f"Actions run from 0 to {actions - 1}.",
        )
    return answer.astype(np.intp)


def _read_only(array: Array) -> Array:
    """Every function must see the same data, whatever the one before it did."""
    view = array.view()
    view.flags.writeable = False
    return view
