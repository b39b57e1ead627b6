"""Line 11: which levels may be explored."""

from olive_verified.conformance.cases.design import Designs, New, Plans
from olive_verified.conformance.cases.plan import MARGIN

CASES = Designs("level")


@CASES("only-one")
def _(new: New) -> Plans:
    """Each level in turn is the only one with any error."""
    plan = new(functions=5, horizon=4)
    for rank, level in enumerate((2, 0, 3, 1)):
        plan.force(level)
        plan.dismiss(rank)
    yield plan


@CASES("several")
def _(new: New) -> Plans:
    """Three levels qualify, one of them exactly at the threshold. Any will do."""
    plan = new(functions=6, horizon=4)
    drops = [plan.floor, 0.25, 0.0, 0.125]
    plan.evaluate((16, [sum(drops[h:]) for h in range(4)], [0] * 4))
    plan.dismiss(0, 2)
    yield plan


@CASES("negative-is-largest", scripts=3)
def _(new: New) -> Plans:
    """The error of largest size is negative, and its level does not qualify."""
    for errors in ([-0.35, 0.3, 0.3], [0.3, -0.35, 0.3], [0.3, 0.3, -0.35]):
        plan = new(horizon=3)
        plan.fit_self_errors(errors, 0)
        plan.dismiss(0)
        yield plan


@CASES("just-either-side", scripts=3)
def _(new: New) -> Plans:
    """One level is just above the threshold, and all the others are just below it."""
    for horizon in (2, 3, 5):
        plan = new(functions=horizon + 1, horizon=horizon, actions=3, n_eval=29)
        for level in range(horizon):
            plan.fit_self_errors(plan.barely_on(level), level)
            plan.dismiss(level)
        yield plan


@CASES("earlier-rounds-do-not-count", scripts=2)
def _(new: New) -> Plans:
    """A level that had a huge error in the last round now just misses the threshold."""
    for rank, level in ((0, 0), (1, 2)):  # The second round has the same function, or the next.
        plan = new(functions=5, horizon=3)
        plan.force(1)
        plan.dismiss(*range(rank))
        plan.fit_self_errors(plan.barely_on(level), rank)
        plan.dismiss(rank)
        yield plan


@CASES("near-misses")
def _(new: New) -> Plans:
    """One level has a large error, and the others miss the threshold by very little."""
    plan = new(functions=9, horizon=4, n_eval=21)
    for rank in range(8):
        errors = [plan.floor - MARGIN] * 4
        errors[rank % 4] = 0.3
        plan.fit_self_errors(errors, rank)
        plan.dismiss(rank)
    yield plan
