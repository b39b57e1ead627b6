"""Lines 7 and 8: the chosen function's own errors, and when their sum ends the run."""

from olive_verified.conformance.cases.design import Designs, New, Plans
from olive_verified.conformance.cases.fitting import near_stop
from olive_verified.conformance.cases.plan import MARGIN, QUIET

CASES = Designs("termination")


@CASES("just-above")
def _(new: New) -> Plans:
    """The self-errors sum to a little more than the threshold, so the run goes on."""
    plan = new()
    plan.evaluate((16, [plan.stop + MARGIN, QUIET], [0, 0]))
    plan.dismiss(0)
    yield plan


@CASES("just-below")
def _(new: New) -> Plans:
    """The self-errors sum to a little less than the threshold, so the run stops."""
    plan = new()
    plan.evaluate((16, [plan.stop - MARGIN, QUIET], [0, 0]))
    yield plan


@CASES("ladder")
def _(new: New) -> Plans:
    """Round by round, the sum falls from 10 times the threshold to just below it."""
    plan = new(functions=9, horizon=3, actions=5, epsilon=0.05, theta=1e-4, eta=2e-4)
    for rank, rung in enumerate((10, 4, 2.5, 1.8, 1.4, 1.1)):
        plan.fit_self_errors([rung * plan.stop * share for share in (0.25, 0.5, 0.25)], rank)
        plan.dismiss(rank)
    plan.fit_self_errors([0.9 * plan.floor] * 3, 6)
    yield plan


@CASES("at-threshold", scripts=4)
def _(new: New) -> Plans:
    """The sum equals the threshold, with no rounding anywhere. Equality stops the run."""
    for horizon, size, earlier_rounds in ((1, 16, 0), (2, 1, 0), (4, 8, 0), (2, 4, 2)):
        plan = new(horizon=horizon, n_est=size, n_eval=size, n=size, padded=False)
        for rank in range(earlier_rounds):
            plan.force(0)
            plan.dismiss(rank)
        values = [plan.stop + 0.25] + [0.25] * (horizon - 1)
        plan.evaluate((size, values, [0] * (horizon - 1) + [0.25]))
        yield plan


@CASES("rewards", scripts=3)
def _(new: New) -> Plans:
    """A reward of 1, at each level in turn, explains a prediction of 1 in full."""
    for paid in range(3):
        plan = new(horizon=3)
        values = [1.0 if h <= paid else QUIET for h in range(3)]
        plan.evaluate((16, values, [float(h == paid) for h in range(3)]))
        yield plan


@CASES("errors-cancel", scripts=4)
def _(new: New) -> Plans:
    """Large errors of opposite signs at two levels sum to 0, so the run stops."""
    for values, rewards in (([0.75, 0.125], [0, 0.75]), ([0.125, 0.875], [0, 0.125])):
        for epsilon in (0.25, 0.01):
            plan = new(epsilon=epsilon)
            plan.evaluate((16, values, rewards))
            yield plan


@CASES("episodes-cancel")
def _(new: New) -> Plans:
    """Residuals of opposite signs in one batch cancel, even one that is below -1."""
    plan = new()
    plan.evaluate((8, [1.0, 1.0], [0, 0]), (8, [0.125, 1.0], [0.875, 0]))
    yield plan


@CASES("level-below-minus-one")
def _(new: New) -> Plans:
    """One level's self-error is below -1, and cancels two large ones unless it is clipped."""
    plan = new(horizon=3)
    plan.evaluate((16, [1.0, 0.125, 1.0], [0, 0.875, 0]))
    yield plan


@CASES("negative-sum")
def _(new: New) -> Plans:
    """The function earns far more than it predicts. A negative sum stops the run."""
    plan = new()
    plan.evaluate((16, [0.125, 0.125], [0.5, 0.5]))
    yield plan


@CASES("small-errors-add-up")
def _(new: New) -> Plans:
    """No single level reaches the stopping threshold, but their sum passes it."""
    plan = new(horizon=4)
    plan.evaluate((16, [(4 - h) * 0.375 * plan.stop for h in range(4)], [0] * 4))
    plan.dismiss(0)
    yield plan


@CASES("multiplicities", scripts=2)
def _(new: New) -> Plans:
    """One episode in 16 has a large error, and then 15 in 16 have a moderate one."""
    plan = new()
    plan.evaluate((1, [1.0, QUIET], [0, 0]), (15, [QUIET, QUIET], [0, QUIET]))
    yield plan
    plan = new()
    plan.evaluate((15, [0.5, QUIET], [0, 0]), (1, [QUIET, QUIET], [0, 1.0]))
    plan.dismiss(0)
    yield plan


@CASES("irregular-batches", scripts=4)
def _(new: New) -> Plans:
    """On irregular batches, the sum is just above the threshold and then just below it."""
    for horizon, actions, epsilon in (
        (1, 2, 0.3),
        (2, 3, 0.1),
        (3, 2, 0.5),
        (5, 4, 0.2),
        (3, 1, 0.9),
    ):
        yield near_stop(new(horizon=horizon, actions=actions, epsilon=epsilon, n_eval=37))
