"""Runs beyond the limits that real code has: caps on steps and rounds, short indices, bounded
buffers, blocks, and single precision for large arrays. Each is large in one way."""

from typing import Any

from olive_verified.conformance.cases.design import Designs, New, Plans
from olive_verified.conformance.cases.fitting import FINE, FittedPlan

LARGE = Designs("scale", algorithms=("olive",))
LARGE_FOR_SCRIPTS = Designs("scale", algorithms=())
DEEP = Designs("deep", algorithms=("olive",), deep=True)
DEEP_FOR_SCRIPTS = Designs("deep", algorithms=(), deep=True)


def _two_close_rounds(new: New, **sizes: Any) -> FittedPlan:
    """Every decision needs double precision, and rests on the last functions and contexts."""
    plan = new(**{"functions": 6, "horizon": 1, "margin": FINE, "order": "best-first", **sizes})
    plan.fit_predictions([0.5 - rank * FINE for rank in range(6)])
    plan.fit_self_errors(plan.barely_on(0), 0)
    outside, inside = plan.borderline[:2]
    plan.fit_estimates([outside, -outside, -outside, outside, inside, 0])
    plan.fit_self_errors(plan.summing_to(plan.stop - FINE), 4)
    return plan


def _long_batches(new: New, size: int, actions: int = 2) -> FittedPlan:
    sizes = {"n_est": size + 7, "n_eval": size + 11, "n": size + 13}
    plan = _two_close_rounds(new, entries=200, actions=actions, **sizes)
    plan.list_singly()
    return plan


def _long_episodes(new: New, horizon: int) -> FittedPlan:
    """All that matters happens at the last level."""
    plan = new(functions=3, horizon=horizon, contexts=1, margin=FINE, n_est=2, n_eval=2, n=4)
    plan.force(horizon - 1)
    plan.fit_estimates(plan.borderline)
    plan.evaluate((2, [0.5 + plan.stop - 2 * FINE] * horizon, [0] * (horizon - 1) + [0.5]))
    return plan


def _idle_rounds(new: New, rounds: int) -> FittedPlan:
    plan = new(functions=3, horizon=1, actions=1, n_est=1, n_eval=1, n=1)
    plan.force(0)
    plan.dismiss()
    plan.repeat(rounds - 1)
    return plan


@LARGE_FOR_SCRIPTS("thousand-rounds")
def _(new: New) -> Plans:
    """For 1,030 rounds nothing is eliminated. The algorithm has no limit on its rounds."""
    yield _idle_rounds(new, 1030)


@LARGE("levels")
def _(new: New) -> Plans:
    """H = 1,030."""
    yield _long_episodes(new, 1030)


@LARGE("contexts")
def _(new: New) -> Plans:
    """The visited contexts are numbered above 66,000, in a class of over 2^20 values."""
    yield _two_close_rounds(new, spare_contexts=66_000, actions=3)


@LARGE("functions")
def _(new: New) -> Plans:
    """N is above 10,000, and the first batch eliminates all but the last two."""
    yield _two_close_rounds(new, spare_functions=10_001, contexts=1, entries=3, n=8)


@LARGE("entries", scripts=0)
def _(new: New) -> Plans:
    """Each batch lists over 10,000 episodes one by one."""
    yield _long_batches(new, 10_100)


@LARGE_FOR_SCRIPTS("episodes")
def _(new: New) -> Plans:
    """Each batch has over 10,000 episodes, and every one counts."""
    yield _long_batches(new, 10_100, actions=1)


@DEEP("levels", scripts=0)
def _(new: New) -> Plans:
    """H = 66,000."""
    yield _long_episodes(new, 66_000)


@DEEP_FOR_SCRIPTS("steps")
def _(new: New) -> Plans:
    """H = 10,100."""
    yield _long_episodes(new, 10_100)


@DEEP("contexts")
def _(new: New) -> Plans:
    """The visited contexts are numbered above 2^20, in a class of over 10^7 values."""
    yield _two_close_rounds(new, spare_contexts=2**20 + 1)


@DEEP("functions")
def _(new: New) -> Plans:
    """N is above 100,000, and the first batch eliminates all but the last two."""
    yield _two_close_rounds(new, spare_functions=100_001, contexts=1, entries=3, n=8)


@DEEP("actions", scripts=0)
def _(new: New) -> Plans:
    """K = 66,000."""
    yield _two_close_rounds(new, actions=66_000, contexts=1, entries=2, n=2**17)


@DEEP("entries", scripts=0)
def _(new: New) -> Plans:
    """Each batch lists over 2^17 episodes one by one."""
    yield _long_batches(new, 2**17 + 1)


@DEEP_FOR_SCRIPTS("episodes")
def _(new: New) -> Plans:
    """Each batch has over 2^17 episodes, and every one counts."""
    yield _long_batches(new, 2**17 + 1, actions=1)


@DEEP("eliminations")
def _(new: New) -> Plans:
    """1,030 functions fall one at a time."""
    yield new(functions=1031, horizon=1, actions=1, n_est=1, n_eval=1, n=1)


@DEEP("rounds")
def _(new: New) -> Plans:
    """For 10,100 rounds nothing is eliminated."""
    yield _idle_rounds(new, 10_100)
