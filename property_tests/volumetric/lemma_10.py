"""Lemma 10's proof, replayed on the eliminations of any run."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from flint import arb

import olive_verified as ov
from olive_verified.algebra import BALLS
from olive_verified.arrays import Array
from olive_verified.bellman import Factorization, factorizations
from olive_verified.geometry import Ellipsoid, exact, mvee_of_cut
from olive_verified.rational import to_fmpq, to_fraction

from .watching import WatchedCut


@dataclass
class Replay:
    """One level's cuts: the proof's statements that failed, and a bound on each volume ratio."""

    dimension: int
    eta: Fraction
    broken: set[str] = field(default_factory=set)
    ratios: list[float] = field(default_factory=list)


def replay(
    problem: ov.Problem,
    eliminations: Sequence[WatchedCut],
    *,
    phi: Fraction | float,
    theta: Fraction | float = 0,
    noise: float = 0,
) -> Iterator[Replay]:
    """Lemma 10's proof at each level that was cut. `noise` spoils ξ, which makes η positive."""
    levels = list(factorizations(problem))
    worst = np.max([np.abs(level.errors()).max(axis=0) for level in levels], axis=0)
    valid = set(np.flatnonzero(worst <= float(theta)).tolist())
    assert valid
    for h, level in enumerate(levels):
        if cuts := [elimination for elimination in eliminations if elimination.level == h]:
            yield _replay_level(level, cuts, valid, Fraction(phi), Fraction(theta), noise)


def _rationals(array: Array | list[float]) -> Array:
    rounded = np.vectorize(lambda x: Fraction(round(x * 10**15), 10**15), otypes=[object])
    return np.asarray(rounded(array))


def _longest(vectors: Array) -> Fraction:
    """A rational just above the largest norm."""
    return 1 / to_fraction(exact.root(to_fmpq(1 / max(v @ v for v in vectors))))


class _Enclosure(NamedTuple):
    """An `Mvee` of a set that is not flat."""

    ellipsoid: Ellipsoid
    log_ratio_lower: float
    log_ratio_upper: float


def _enclosure(body: Ellipsoid, normals: Sequence[Array], width: Fraction) -> _Enclosure:
    found = mvee_of_cut(body, normals, width=width)
    assert found.ellipsoid is not None
    assert found.log_ratio_lower is not None
    assert found.log_ratio_upper is not None
    return _Enclosure(found.ellipsoid, found.log_ratio_lower, found.log_ratio_upper)


def _replay_level(
    level: Factorization,
    cuts: Sequence[WatchedCut],
    valid: set[int],
    phi: Fraction,
    theta: Fraction,
    noise: float,
) -> Replay:
    reached = level.nu.any(axis=0)
    nu, true_xi = _rationals(level.nu[:, reached]), _rationals(level.xi[:, reached])
    xi = true_xi + _rationals(np.random.default_rng(0).uniform(-noise, noise, true_xi.shape))
    dim = nu.shape[1]
    eta = np.abs(nu @ (xi - true_xi).T).max()
    width = 2 * phi + theta + eta
    longest_nu, longest_xi = _longest(nu), _longest(xi)  # The proof's Ψ and Φ.
    result = Replay(dim, eta)

    def expect(statement: str, holds: bool) -> None:
        if not holds:
            result.broken.add(statement)

    def inside(f: int, normals: Sequence[Array]) -> bool:
        return ball.contains(xi[f]) and all(abs(p @ xi[f]) <= width for p in normals)

    ball = Ellipsoid.ball(dim, radius=longest_xi)
    floor = dim * BALLS.number(2 * phi / longest_nu).log()
    normals: list[Array] = []
    previous = _enclosure(ball, [], width)
    for cut in cuts:
        p, errors = nu[cut.chosen], true_xi @ nu[cut.chosen]
        deviations = np.abs(errors[cut.before] - _rationals(cut.estimates))
        expect("estimates are within φ", deviations.max() <= phi)
        own = abs(errors[cut.chosen]) - eta
        expect("the chosen error is large", own > 0 and own**2 >= 9 * dim * width**2)
        expect("valid functions survive", valid <= set(cut.after))
        expect("the chosen ξ is in the set", inside(cut.chosen, normals))
        normals.append(p)
        expect("the survivors' ξ are in the set", all(inside(f, normals) for f in cut.after))

        current = _enclosure(ball, normals, width)  # B_τ
        relaxed = _enclosure(previous.ellipsoid, [p], width)  # B₊
        expect("B_τ holds the survivors", all(current.ellipsoid.contains(xi[f]) for f in cut.after))
        expect("B_τ is no larger than B₊", current.log_ratio_lower <= relaxed.log_ratio_upper)
        for name, after in (("B₊", relaxed), ("B_τ", current)):
            ratio = (arb(after.log_ratio_upper) - previous.log_ratio_lower).exp()
            expect(f"{name} shrinks to 0.6", ratio <= arb("0.6"))
        # In one dimension the floor is reached, so it can only be confirmed to the bracket's width.
        expect("the volume is not below the floor", not current.log_ratio_upper < floor)
        result.ratios.append(math.exp(current.log_ratio_upper - previous.log_ratio_lower))
        previous = current
    expect("the count is bounded", len(cuts) <= printed_bound(dim, longest_nu * longest_xi, phi))
    return result


def printed_bound(dim: int, zeta: Fraction, phi: Fraction) -> Any:
    """Eq. (29), as a ball."""
    return dim * BALLS.number(zeta / (2 * phi)).log() / BALLS.number(Fraction(5, 3)).log()
