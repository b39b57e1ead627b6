"""What the algorithm asks of a function class."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Protocol, runtime_checkable

from olive_verified.arrays import Array, Indices, Mask
from olive_verified.numbers import Number
from olive_verified.sampling.batch import Actor, Batch, Steps
from olive_verified.schedules import Dimensions


class Candidate(Actor, Protocol):
    """One function f, seen as its greedy policy π_f and its values f(x, π_f(x)) (Section 5.2)."""

    @property
    def label(self) -> int | str:
        """Its index in the class, or a description where there is none."""

    def value(self, level: int, contexts: Array) -> Array:
        """f(x, π_f(x)) at each of `contexts`."""


@dataclass(frozen=True, eq=False)
class Elimination:
    """One pass through lines 13-14, or what stands for them, in a class of numbered functions."""

    level: int | None
    """None if all levels were tested."""
    before: Indices
    estimates: Array
    """Ê(f, π_t, level) for each function of `before`. Of all levels, the size of the worst."""
    after: Indices
    threshold: Number | None
    """Those with a larger estimate, in size, were dropped. None if each had a radius of its own."""


class VersionSpace(Protocol):
    """F_t: the functions that have survived so far."""

    @property
    def size(self) -> int | None:
        """How many there are, or None if they cannot be counted."""

    def most_optimistic(self) -> Candidate | None:
        """Line 5: the survivor with the largest predicted value, or None if none is left."""

    def eliminate(self, batch: Batch, level: int, threshold: Number) -> Elimination | None:
        """Lines 13-14: keep those whose estimated error at `level` is within `threshold`."""


@runtime_checkable
class QVersionSpace(VersionSpace, Protocol):
    """A version space whose functions have a value for every action, as Q-type errors need."""

    def q_errors(self, steps: Steps) -> Array:
        """What `steps` add to the Q-type error at their level, for the whole class.

        The shape is the class's own affair, but the same for all steps of one level.
        """

    def restrict(self, allowed: Sequence[Mask]) -> None:
        """Let exactly those survive that every level's mask, shaped like `q_errors`, allows."""


@runtime_checkable
class ConstrainedQVersionSpace(VersionSpace, Protocol):
    """The same for an infinite class, which can only be told what its survivors must meet."""

    def bound_q_errors(self, batch: Sequence[Steps], threshold: Number) -> None:
        """Keep those whose Q-type errors on `batch` are within `threshold` at every level."""


@runtime_checkable
class Coverable(Protocol):
    """An infinite class that is close to finite ones."""

    def covering_number(self, radius: Fraction) -> int:
        """So many functions suffice for each to have one whose Q values are within `radius`."""


@runtime_checkable
class FunctionClass(Protocol):
    """F.

    It may also declare `uses_context_indices = True`, to get a black box's observations as their
    positions in its Discrete space; and `has_q_values = False`, if it has no `QVersionSpace`.
    """

    @property
    def name(self) -> str:
        """What results call it."""

    @property
    def size(self) -> int | Dimensions:
        """N, or for an infinite class what stands in for it."""

    def version_space(self, batch: Batch) -> VersionSpace:
        """Lines 2-3: all the functions, with values predicted from the batch's first contexts."""


@dataclass(frozen=True, eq=False)
class Tabulated:
    """A candidate on finitely many contexts: `policy[h][context]` and `values[h][context]`."""

    label: int | str
    policy: Sequence[Indices]
    values: Sequence[Array]

    def act(self, level: int, contexts: Array) -> Indices:
        """π_f(x) at each of `contexts`."""
        actions: Indices = self.policy[level][contexts]
        return actions

    def value(self, level: int, contexts: Array) -> Array:
        """f(x, π_f(x)) at each of `contexts`."""
        values: Array = self.values[level][contexts]
        return values
