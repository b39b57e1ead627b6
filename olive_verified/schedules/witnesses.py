"""`certify`: search for witnesses that give a user's schedule Theorem 1's guarantee."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from flint import arb

from olive_verified.algebra import Term, working_precision
from olive_verified.numbers import NumberLike, rational
from olive_verified.schedules.certificate import (
    Certificate,
    Witnesses,
    checked,
    in_balls,
    precision,
)
from olive_verified.schedules.guarantee import (
    Argument,
    bernstein_spread,
    hoeffding_rate,
    log_cut,
    log_room,
    tail_counts,
)
from olive_verified.schedules.overrides import Overrides
from olive_verified.schedules.paper import paper_schedule
from olive_verified.schedules.schedule import Schedule
from olive_verified.schedules.searching import centre, edge, lowest
from olive_verified.schedules.sizes import Sizes

_HAIR = arb(2) ** -80
"""The relative margin that keeps an obligation strict."""
_ESTIMATES = ("values", "evaluations")
_WITHOUT_GAMMA = (*_ESTIMATES, "best-eliminated")


def certify(
    sizes: Sizes,
    *,
    phi: NumberLike,
    stop_threshold: NumberLike,
    n_est: NumberLike,
    n_eval: NumberLike,
    n: NumberLike,
) -> Certificate:
    """Whether OLIVE with these constants provably keeps Theorem 1's (ε, δ) guarantee.

    "Not certified" does not mean that the guarantee is false, only that this argument misses it.
    """
    given = {"phi": phi, "stop_threshold": stop_threshold, "n_est": n_est, "n_eval": n_eval, "n": n}
    overrides = Overrides(**{name: rational(value, name) for name, value in given.items()})
    return certificate_of(sizes, overrides.applied(paper_schedule(sizes)))


def certificate_of(sizes: Sizes, schedule: Schedule) -> Certificate:
    """The certificate with the fewest learning rounds that is found, or else a near miss."""
    zero = Fraction(0)
    blank = Witnesses(bound="norm", a=zero, s=zero, gamma=zero, cuts=0)
    with working_precision(precision(sizes)):
        start = in_balls(sizes, schedule, blank)
        for found in _candidates(start, most_cuts=(sizes.functions - 1) // sizes.horizon):
            certificate = checked(sizes, schedule, Witnesses.of(_centred(found)))
            if certificate.certified:
                return certificate
        usual = paper_schedule(sizes).learning_rounds
        misses = [_bought_by_volume(start, usual // sizes.horizon)]
        if sizes.functions <= sizes.rank * usual:  # A larger class is no bound worth aiming at.
            misses.append(_bought(replace(start, bound="class")))
        certificates = [checked(sizes, schedule, Witnesses.of(miss)) for miss in misses]
    return min(certificates, key=lambda one: len(one.failed))


@lru_cache(maxsize=64)
def certified_rounds(sizes: Sizes, schedule: Schedule) -> int | None:
    """The schedule's bound on learning rounds, if it is certified."""
    return certificate_of(sizes, schedule).learning_rounds


def _candidates(start: Argument, most_cuts: int) -> Iterator[Argument]:
    """Promising witnesses, in the order of their learning rounds."""
    if found := _safest(start, _ESTIMATES):
        yield found
    # More cuts cost more of δ, which widens γ, which asks for more cuts. So this climbs to the
    # least number that is enough.
    cuts = 1
    for _ in range(60):
        found = _best(replace(start, bound="volume", cuts=cuts), _volume_merit)
        if cuts > most_cuts or found is None or not _volume_merit(found) > 0:
            break
        needed = centre(1 / _volume_merit(found))
        if needed < cuts + 1:
            yield found
        cuts = max(cuts + 1, math.floor(needed * (1 + Fraction(1, 10**9))))
    if found := _best(replace(start, bound="class"), lambda one: one.kappa / one.gamma - 1):
        yield found


def _volume_merit(argument: Argument) -> Term:
    """The share of the room that one cut takes; negative if the slab is too wide to cut."""
    sizes, gamma, kappa = argument.sizes, argument.gamma, argument.kappa
    excess = kappa / (sizes.rank.sqrt() * gamma) - 1
    if not excess > 0:
        return excess
    cut = log_cut(sizes, gamma, kappa)
    return cut / log_room(sizes, gamma).max(cut)


def _accuracy(argument: Argument, kind: str, share: arb) -> Term:
    """The a ("values") or s ("evaluations") whose failure probability is `share`."""
    count = tail_counts(argument.sizes, argument.rounds)[kind]
    episodes = argument.n_est if kind == "values" else argument.n_eval
    return ((count / share).log() / (episodes * hoeffding_rate(1))).sqrt()


def _gamma(argument: Argument, share: arb) -> Term:
    """The γ at which a wrong function survives with probability `share`: a quadratic's root."""
    actions, phi = argument.sizes.actions, argument.phi
    count = tail_counts(argument.sizes, argument.rounds)["wrong-survives"]
    rate = (count / share).log() / argument.n
    constant = bernstein_spread(actions, phi, 0)
    half_slope = rate * (bernstein_spread(actions, phi + 1, 1) - constant) / 2
    return phi + half_slope + (half_slope**2 + rate * constant).sqrt()


def _with_s(argument: Argument, s: arb) -> Argument:
    """With this s, and the largest a that `stopping` allows."""
    a = ((argument.sizes.epsilon - argument.stop_threshold) / 2 - s) * (1 - _HAIR)
    return replace(argument, s=s, a=a)


def _spent(argument: Argument, kinds: tuple[str, ...]) -> Term:
    """The probability of these kinds of failure."""
    return sum(p.upper() for kind, p in argument.failures.items() if kind in kinds)


def _lowest_s(argument: Argument, cost: Callable[[Argument], arb], high: arb) -> Argument | None:
    """The s of least cost up to `high`, among those whose evaluations fit within δ."""
    low = _accuracy(argument, "evaluations", argument.sizes.delta)
    if not low < high:
        return None
    width = (high / low).log()

    def at(place: float) -> Argument:
        return _with_s(argument, low * (width * place).exp())

    return at(lowest(lambda place: cost(at(place)), 0, 1, steps=56))


def _safest(argument: Argument, kinds: tuple[str, ...]) -> Argument | None:
    """The a and s with which these failures spend least of δ, unless they spend it all."""
    sizes, tau = argument.sizes, argument.stop_threshold
    stopping = (sizes.epsilon - tau) / 2 - _accuracy(argument, "values", sizes.delta)
    progress = (tau / sizes.horizon - (sizes.zeta if argument.bound == "norm" else 0)) / 3
    found = _lowest_s(argument, lambda one: _spent(one, kinds), stopping.min(progress))
    return found if found and _spent(found, kinds) < sizes.delta else None


def _best(argument: Argument, merit: Callable[[Argument], arb]) -> Argument | None:
    """The witnesses of most merit, where γ takes all of δ that is left. Merits exceed -1."""

    def completed(one: Argument) -> Argument | None:
        left = (one.sizes.delta - _spent(one, _WITHOUT_GAMMA)) * (1 - _HAIR)
        return replace(one, gamma=_gamma(one, left)) if left > 0 else None

    def cost(one: Argument) -> arb:
        return -merit(whole) if (whole := completed(one)) else arb(1)

    safest = _safest(replace(argument, gamma=argument.phi), _WITHOUT_GAMMA)
    found = safest and _lowest_s(safest, cost, safest.s)  # A larger s only lowers κ.
    return found and completed(found)


def _centred(argument: Argument) -> Argument:
    """With γ and then a moved to the middle of their room, so that the slack is shared."""

    def moved(one: Argument, name: str, limit: arb) -> Argument:
        def at(value: Term) -> Argument:
            return replace(one, **{name: value})

        here = getattr(one, name)
        end = edge(lambda value: all(x > 0 for x in at(value).slacks.values()), here, limit)
        return at((here + end) / 2)

    if argument.bound != "norm":
        argument = moved(argument, "gamma", argument.kappa)
    return moved(argument, "a", arb(0))


def _bought(argument: Argument) -> Argument:
    """The accuracies that the sample sizes buy with a quarter of δ each."""
    share = argument.sizes.delta / 4
    a, s = (_accuracy(argument, kind, share) for kind in _ESTIMATES)
    bought = replace(argument, a=a, s=s, gamma=_gamma(argument, share))
    if bought.slacks["stopping"] > 0:
        return bought
    return _safest(bought, _ESTIMATES) or bought  # Other shares may let `stopping` hold.


def _bought_by_volume(start: Argument, cuts: int) -> Argument:
    """The same for the volume bound, with the cuts that those accuracies ask for."""
    argument = _bought(replace(start, bound="volume", cuts=cuts))
    merit = _volume_merit(argument)
    return replace(argument, cuts=math.floor(centre(1 / merit))) if merit > 0 else argument
