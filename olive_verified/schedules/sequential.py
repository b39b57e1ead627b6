"""The confidence radius and the thresholds of the sequential algorithm.

They are written once: the run evaluates them on arrays of floats, and Coq's constants are printed
from them. docs/schedules.md gives the argument.
"""

from olive_verified.algebra import Algebra, Term


def stream_share(delta: Term, stream: Term) -> Term:
    """The part of δ that stream 0, 1, ... may spend. The first s have spent δ·s/(s + 16)."""
    return 16 * delta / ((stream + 16) * (stream + 17))


def log_risk(share: Term, log_estimates: Term, algebra: Algebra) -> Term:
    """ln(1/α) for each of several estimates that divide half of a stream's share among them.

    One half goes to the one estimate on which the answer rests, and the other to those that
    ensure progress. Their number comes as its logarithm, since it may be too large for a float.
    """
    return algebra.log(2 / share) + log_estimates


def rate(episodes: Term, risk: Term, algebra: Algebra) -> Term:
    """L/n, where L adds to ln(1/α) a union over both tails and over a grid of tilts."""
    return (risk + algebra.log(2 * (5 + 3 * algebra.log(episodes) / 4) ** 2)) / episodes


def stretch(rate: Term) -> Term:
    """What a squared deviation gains from a unit of variance. The radius needs it below 1."""
    return 9 * rate / 4


def radius(variance: Term, reach: Term, rate: Term, algebra: Algebra) -> Term:
    """An empirical Bernstein bound that holds after every number of episodes at once.

    With probability 1 - α, a sample's mean is never further than this from the expectation.
    `variance` is the sample's, with the divisor n. No draw is beyond `reach` of the expectation.
    """
    s, t = stretch(rate), 9 * reach * rate / 8
    return (t + algebra.sqrt(s * (variance + t**2))) / (1 - s)


def residual_reach(weight: Term) -> Term:
    """The reach of a residual, which lies in [-2, 1], under an importance weight of 1 or K."""
    return 2 * weight + 1


def least_error(epsilon: Term, horizon: Term) -> Term:
    """No level is explored for a smaller error than this."""
    return epsilon / (4 * horizon)


def cut_width(error: Term, cut: Term, patience: Term, algebra: Algebra) -> Term:
    """γ for cut 1, 2, ... at a level. In effect it guesses that the rank is `cut`/`patience`."""
    return error / (3 * algebra.sqrt(cut / patience))


def cuts_per_level(rank: Term, zeta: Term, least: Term, patience: Term, algebra: Algebra) -> Term:
    """The cuts whose guess is too low, and then those that the volume argument allows.

    It needs ζ ≥ `least`. With a smaller ζ there is no cut at all.
    """
    room = rank * algebra.log(3 * algebra.sqrt(rank) * zeta / least)
    return patience * rank + room / algebra.log(algebra.number(500) / 261)
