"""Calling a user's function with the arguments that it names, and reading what it returns."""

import inspect
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from olive_verified.arrays import Array
from olive_verified.errors import InputError, short_repr


class Subject:
    """A function under test. Its parameters' names say what it is given."""

    def __init__(self, function: Callable[..., Any], offered: Mapping[str, str]) -> None:
        self.function = function
        self.name: str = getattr(function, "__name__", "your function")
        try:
            parameters = list(inspect.signature(function).parameters.values())
        except (TypeError, ValueError):
            raise InputError(
                "function",
                f"{short_repr(function)} has no parameters to read",
                "Wrap it in a lambda.",
            ) from None
        self.wants: list[str] = []
        self._positional: list[str] = []
        for parameter in parameters:
            if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
                continue
            if parameter.name in offered:
                self.wants.append(parameter.name)
                if parameter.kind is parameter.POSITIONAL_ONLY:
                    self._positional.append(parameter.name)
            elif parameter.default is parameter.empty:
                raise self._unknown(f"nothing is called {short_repr(parameter.name)}", offered)
        if parameters and not self.wants:
            raise self._unknown("it names no argument", offered)

    def _unknown(self, cause: str, offered: Mapping[str, str]) -> InputError:
        listed = "".join(f"\n  {name}: {meaning}" for name, meaning in offered.items())
        return InputError(self.name, cause, f"Wrap it in a lambda that takes any of:{listed}")

    def taken(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """Its own copy of the arguments that it names."""
        chosen = {name: arguments[name] for name in self.wants}
        return {n: v.copy() if isinstance(v, np.ndarray) else v for n, v in chosen.items()}

    def __call__(self, arguments: Mapping[str, Any]) -> Any:
        keywords = self.taken(arguments)
        positional = [keywords.pop(name) for name in self._positional]
        return self.function(*positional, **keywords)


def numbers_in(answer: Any) -> Array | None:
    """An answer as floats, or None if it is not real numbers."""
    try:
        given = np.asarray(answer)
        if answer is None or given.dtype.kind in "USc":
            return None
        return given.astype(float)
    except (TypeError, ValueError, OverflowError, RuntimeError):
        return None


def written(value: Any) -> str:
    """A value as Python would read it back."""
    if isinstance(value, Fraction):
        return f"{float(value):.10g} ({value})" if value.denominator > 1 else str(value)
    if isinstance(value, np.ndarray):
        return repr(value.tolist())
    return str(value)


def difference(answer: Any, expected: Any, axes: list[str], tolerance: float) -> str | None:
    """How `answer` differs from `expected`, whose axes have the given names. None if it doesn't."""
    wanted = np.asarray(expected, dtype=object)
    form = f"an array indexed [{', '.join(axes)}], of shape {wanted.shape}" if axes else "a number"
    found = numbers_in(answer)
    if found is None:
        return f"it returned {short_repr(answer)}, not {form}"
    if found.shape != wanted.shape:
        if found.size != 1 or wanted.size != 1 or axes:
            return f"it returned the shape {found.shape}, not {form}"
        found = found.reshape(())
    gaps = np.nan_to_num(np.abs(found - wanted.astype(float)), nan=np.inf)
    worst = np.unravel_index(gaps.argmax(), gaps.shape)
    if gaps[worst] <= tolerance:
        return None
    place = ", ".join(f"{axis} {index}" for axis, index in zip(axes, worst, strict=True))
    right = Fraction(wanted.item(*worst))
    value = written(right) if right.denominator <= 2**32 else f"{float(right):.10g}"
    return (
        f"it gives {found[worst]:.10g}{f' for {place}' if axes else ''}, but the answer is {value}"
    )
