"""Decision processes as dense arrays.

Generated ones hold only quarters, eighths and sixteenths, over at most four levels. Their Bellman
errors then have under 30 bits, so floating point computes them exactly, in any order.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from olive_verified.arrays import Array, Indices
from olive_verified.conformance.parts.cases import Draws, PartCase
from olive_verified.errors import InputError
from olive_verified.formats.problem_file import FORMAT

MAX_HORIZON = 4
MARKS = 8
"""Values of functions are multiples of 1/8."""
FULL_PAY = 4
REWARD_UNIT = 1 / (FULL_PAY * MAX_HORIZON)

LEGEND = {
    "start": "[S], the distribution of the first state",
    "transition": "[H, S, K, S], Pr[next state | level, state, action]",
    "reward": "[H, S, K], the expected reward",
    "emission": "[H, S, X], Pr[context | level, state]",
    "q": "[N, H, X, K], the class of functions",
    "horizon": "H",
    "actions": "K",
    "level": "h, counted from 0",
}


@dataclass(frozen=True, eq=False)
class ArrayModel:
    """A process and a class, with the axes of `LEGEND`."""

    start: Array
    transition: Array
    reward: Array
    q: Array
    emission: Array | None = None
    """None if the contexts are the states."""
    stationary: bool = False

    @classmethod
    def of(cls, arrays: Mapping[str, Any]) -> "ArrayModel":
        """A user's arrays. Without their level axis, the dynamics are the same at every level."""
        given = {}
        for name in ("start", "transition", "reward", "q", "emission"):
            if name != "emission" or arrays.get(name) is not None:
                try:
                    given[name] = np.array(arrays[name], dtype=float)
                except (KeyError, TypeError, ValueError):
                    raise _misshapen(name, "it is missing, or is not an array of numbers") from None
        for name, axes in (("start", 1), ("q", 4)):
            if given[name].ndim != axes or not given[name].size:
                raise _misshapen(name, f"its shape is {given[name].shape}")
        (states,), (_, horizon, contexts, actions) = given["start"].shape, given["q"].shape
        if "emission" not in given and contexts != states:
            raise _misshapen("emission", f"it is missing, but q has {contexts} contexts")
        stationary = given["transition"].ndim == 3
        shapes = {
            "transition": (states, actions, states),
            "reward": (states, actions),
            "emission": (states, contexts),
        }
        for name in [name for name in shapes if name in given]:
            wanted = shapes[name] if stationary else (horizon, *shapes[name])
            if given[name].shape != wanted:
                raise _misshapen(name, f"its shape is {given[name].shape}, not {wanted}")
            given[name] = np.broadcast_to(given[name], (horizon, *shapes[name]))
        return cls(**given, stationary=stationary)

    @property
    def horizon(self) -> int:
        """H."""
        return int(self.q.shape[1])

    def shows(self, level: int) -> Array:
        """Pr[context | state] at `level`."""
        return np.eye(len(self.start)) if self.emission is None else self.emission[level]

    def arguments(self) -> dict[str, Any]:
        """What a user's function may ask for, but the level."""
        dynamics = {"transition": self.transition, "reward": self.reward, "emission": self.emission}
        return {
            "start": self.start,
            **{
                name: values[0] if self.stationary else values
                for name, values in dynamics.items()
                if values is not None
            },
            "q": self.q,
            "horizon": self.horizon,
            "actions": self.q.shape[-1],
        }

    def document(self) -> dict[str, Any]:
        """The same as a problem file, with the same numbering."""
        letter = "s" if self.emission is None else "x"
        return {
            "format": FORMAT,
            "actions": [f"a{a}" for a in range(self.q.shape[-1])],
            "start": _named("s", self.start),
            "levels": [
                {f"s{s}": self._state(h, s) for s in range(len(self.start))}
                for h in range(self.horizon)
            ],
            "functions": [
                {"name": f"f{index}", "q": [_named(letter, level) for level in f]}
                for index, f in enumerate(self.q)
            ],
        }

    def _state(self, h: int, s: int) -> dict[str, Any]:
        step = {}
        for a, reward in enumerate(self.reward[h, s].tolist()):
            law = _named("s", self.transition[h, s, a])
            outcomes = [{"p": p, "r": reward, "next": state} for state, p in law.items() if p]
            step[f"a{a}"] = outcomes if h + 1 < self.horizon else [{"p": 1, "r": reward}]
        emit = {} if self.emission is None else {"emit": _named("x", self.emission[h, s])}
        return emit | {"step": step}


def _named(letter: str, values: Array) -> dict[str, Any]:
    return {f"{letter}{index}": value for index, value in enumerate(values.tolist())}


def _misshapen(name: str, cause: str) -> InputError:
    return InputError(f"model: {name}", cause, f"Give {name}{LEGEND[name]}.")


def draw_model(draws: Draws, *, functions: int, hidden: bool, stationary: bool = False) -> PartCase:
    """A model and a level. A distribution is four balls, each thrown at one of its entries."""
    sizes = {
        "N": functions,
        "H": draws.among([1, 2, 3, 3, MAX_HORIZON, MAX_HORIZON]),
        "S": draws.among([1, 2, 3, 3, 4, 5]),
        "K": draws.among([1, 2, 2, 3, 3, 4]),
        "X": draws.among([1, 2, 3, 4, 6]),
        "b": draws.among([1, 4, 4]),
        "l": 1,
    }
    level, context = "l" if stationary else "H", "X" if hidden else "S"
    case = {
        "level": draws.field(sizes, "", "H"),
        "marks": draws.field(sizes, f"NH{context}K", MARKS),
        "start": draws.field(sizes, "b", "S"),
        "transition": draws.field(sizes, f"{level}SKb", "S"),
        "pay": draws.field(sizes, f"{level}SK", FULL_PAY + 1),
    }
    if hidden:
        case["emission"] = draws.field(sizes, f"{level}Sb", "X")
    if functions > 2 and not draws.below(3):
        # Functions that agree from some level on have a lower rank than their roll-ins.
        marks, first = case["marks"].values, draws.below(sizes["H"])
        marks[1:, first:] = marks[1, first:]
    return case


def values_of(marks: Indices) -> Array:
    """Q values with one best action in each row, as the paper does not say how ties break."""
    best = marks.argmax(axis=-1)[..., None] == np.arange(marks.shape[-1])
    return np.asarray((marks + best) / MARKS)


def model_of(case: PartCase) -> ArrayModel:
    """The model that `draw_model` drew."""
    q, pay = values_of(case["marks"].values), case["pay"].values

    def law(name: str, size: int) -> Array:
        return np.asarray((case[name].values[..., None] == np.arange(size)).mean(axis=-2))

    def by_level(values: Array) -> Array:
        return np.broadcast_to(values, (q.shape[1], *values.shape[1:]))

    return ArrayModel(
        start=law("start", pay.shape[1]),
        transition=by_level(law("transition", pay.shape[1])),
        reward=by_level(pay * REWARD_UNIT),
        q=q,
        emission=by_level(law("emission", q.shape[2])) if "emission" in case else None,
        stationary=case["pay"].axes[0] == "l",
    )
