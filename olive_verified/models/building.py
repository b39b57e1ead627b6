"""What the constructors share: checked sizes, seeded random numbers, and levels from arrays."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

from olive_verified.arrays import Array, Indices, is_exact
from olive_verified.errors import InputError, short_repr
from olive_verified.numbers import parse_integer, rational
from olive_verified.processes.level import Level, Outcomes, Views
from olive_verified.processes.markov import numbered, own_names
from olive_verified.processes.process import MAX_HORIZON

MAX_SIZE = 10**6
"""The most states, actions, observations or functions."""

MAX_NUMBERS = {
    "dynamics": (5_000_000, 500_000),
    "levels": (500_000_000, 1_000_000),
    "functions": (100_000_000, 4_000_000),
}
"""The most numbers that each part of a model may hold: in floating point, and in rationals."""


def size(value: object, name: str, *, least: int = 1) -> int:
    """The argument `name` as a whole number within the limits."""
    return parse_integer(
        value, name, least=least, most=MAX_HORIZON if name == "horizon" else MAX_SIZE
    )


def bias(value: object, name: str) -> Fraction:
    """The argument `name` as something to add to a probability of 1/2."""
    number = rational(value, name)
    if not 0 < number <= Fraction(1, 2):
        raise InputError(name, f"{short_repr(value)} is outside (0, 1/2]", 'Try 0.1 or "1/4".')
    return number


def check_room(*, dynamics: int, functions: int, exact: bool, repeats: int = 1) -> None:
    """Refuse a model whose parts would hold too many numbers. Call it before making any.

    `repeats` is the number of levels that share the dynamics, which are then stored once.
    """
    counts = {"dynamics": dynamics, "levels": dynamics * repeats, "functions": functions}
    for part, count in counts.items():
        limit = MAX_NUMBERS[part][bool(exact)]
        if count > limit:
            written = f"{count:,}" if count < 10**15 else f"{Decimal(count):.1e}"
            raise InputError(
                part,
                f"they would hold {written} numbers, and the limit is {limit:,}"
                + (" in exact arithmetic" if exact else ""),
                "Lower the sizes (`env_args=`) or `horizon=`"
                + (", or ask for fewer `functions=`." if part == "functions" else "."),
            )


def ratios(numerators: ArrayLike, denominator: int = 1, *, exact: bool) -> Array:
    """Whole `numerators` over `denominator`, in the given arithmetic."""
    whole_numbers = np.asarray(numerators, dtype=np.int64)
    if not exact:
        return np.asarray(whole_numbers / denominator)
    distinct, inverse = np.unique(whole_numbers, return_inverse=True)
    fractions = np.array([Fraction(top, denominator) for top in distinct.tolist()], dtype=object)
    return fractions[inverse.reshape(-1)].reshape(whole_numbers.shape)


class Dice:
    """Random rationals. A seed gives the same ones in both arithmetics."""

    def __init__(self, seed: object, *, exact: bool) -> None:
        # The key keeps this stream apart from that of a run with the same seed.
        seeds = np.random.SeedSequence(parse_integer(seed, "seed", least=0), spawn_key=[2])
        self.rng = np.random.default_rng(seeds)
        self.exact = exact

    def fractions(self, *shape: int, least: int = 0, denominator: int = 16) -> Array:
        """Multiples of 1/`denominator`, from `least`/`denominator` to 1."""
        numerators = self.rng.integers(least, denominator + 1, shape)
        return ratios(numerators, denominator, exact=self.exact)

    def distributions(self, *shape: int) -> Array:
        """Uneven distributions along the last axis, in binary fractions that floats hold too."""
        total = max(32, 4 << (shape[-1] - 1).bit_length())
        shares = self.rng.dirichlet(np.full(shape[-1], 0.7), shape[:-1])
        return ratios(self.rng.multinomial(total, shares), total, exact=self.exact)


def level_of(
    states: Sequence[str],
    *,
    probability: Array,
    reward: Array,
    next_state: Indices,
    next_states: int,
    views: Views | None = None,
    contexts: Sequence[str] | None = None,
) -> Level:
    """A level from three arrays that broadcast to [row, action, outcome].

    Without `views`, each state shows its own name and has one row.
    """
    probability, reward, next_state = np.broadcast_arrays(probability, reward, next_state)
    row, action, _ = possible = np.nonzero(probability)
    if views is None:
        views, contexts = own_names(len(states), exact=is_exact(probability)), states
    return Level.build(
        states=states,
        contexts=numbered(int(views.context.max()) + 1) if contexts is None else contexts,
        actions=probability.shape[1],
        next_states=next_states,
        views=views,
        outcomes=Outcomes(
            row, action, probability[possible], reward[possible], next_state[possible]
        ),
    )
