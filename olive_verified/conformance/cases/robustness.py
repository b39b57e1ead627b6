"""Algorithm 3's own lines: each term of ε′, and the threshold φ + θ."""

from olive_verified.conformance.cases.design import Designs, New, Plans
from olive_verified.conformance.cases.fitting import close_calls, near_stop
from olive_verified.conformance.cases.plan import QUIET

CASES = Designs("robustness", algorithms=("oliver",))


def _close_calls(new: New, **keywords: float) -> Plans:
    yield near_stop(new(**keywords))
    yield close_calls(new(functions=8, **keywords))


@CASES("no-misspecification")
def _(new: New) -> Plans:
    """With theta = eta = 0, OLIVER is OLIVE."""
    return _close_calls(new, theta=0.0, eta=0.0, rank=9)


@CASES("theta-alone")
def _(new: New) -> Plans:
    """theta adds 6 H sqrt(M) theta to epsilon, and theta to the elimination threshold."""
    return _close_calls(new, theta=0.01, eta=0.0, rank=1, horizon=3)


@CASES("eta-alone")
def _(new: New) -> Plans:
    """eta adds 2 H (3 sqrt(M) + 1) eta to epsilon, and nothing to the elimination threshold."""
    return _close_calls(new, theta=0.0, eta=0.01, rank=1, horizon=3)


@CASES("rank")
def _(new: New) -> Plans:
    """The rank enters by its square root, which need not be whole, even if it exceeds N."""
    for rank in (2, 7, 30):
        yield from _close_calls(new, theta=0.002, eta=0.003, rank=rank)


@CASES("horizon")
def _(new: New) -> Plans:
    """epsilon' grows in proportion to H."""
    for horizon in (1, 5):
        yield from _close_calls(new, theta=0.003, eta=0.001, rank=3, horizon=horizon)


@CASES("theta-above-phi")
def _(new: New) -> Plans:
    """theta is far larger than phi, and the widening far larger than epsilon."""
    return _close_calls(new, epsilon=0.01, phi=0.001, theta=0.04, eta=0.002, rank=1)


@CASES("widened-beyond-one")
def _(new: New) -> Plans:
    """epsilon' exceeds 1, and is not clipped."""
    for theta, value in ((0.0625, 0.75), (1.0, 1.0)):
        plan = new(epsilon=0.5, theta=theta, eta=0.0, rank=1)
        plan.evaluate((16, [value, QUIET], [0, 0]))
        yield plan


@CASES("huge-rank")
def _(new: New) -> Plans:
    """The rank is beyond 2^32, with a tiny theta and eta."""
    return _close_calls(new, theta=1e-7, eta=2e-7, rank=2**32 + 5)


@CASES("olive-afterwards", also_needs=("olive",))
def _(new: New) -> Plans:
    """An OLIVE run follows an OLIVER run, whose theta and eta must not linger."""
    for robust in (True, False):
        yield close_calls(new(functions=6, robust=robust, theta=0.01, eta=0.005))
