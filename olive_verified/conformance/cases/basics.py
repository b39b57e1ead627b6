"""The shape of a run: which batches, of which sizes, in which order (lines 1, 6, 9 and 12)."""

from olive_verified.conformance.cases.design import Designs, New, Plans

CASES = Designs("batches")


@CASES("stop-at-once")
def _(new: New) -> Plans:
    """The most optimistic function has no error, so the first round returns it."""
    plan = new(functions=3, order="best-last")
    plan.finish()
    yield plan


@CASES("one-elimination", scripts=2)
def _(new: New) -> Plans:
    """The first choice has a large error and is eliminated; the second has none."""
    for level in (0, 1):
        plan = new(functions=3, order="best-first")
        plan.force(level)
        plan.dismiss(0)
        plan.finish()
        yield plan


@CASES("return-function-zero")
def _(new: New) -> Plans:
    """The answer is function 0, which is not the same as no function."""
    plan = new(functions=2, order="best-last")
    plan.force(1)
    plan.dismiss(0)
    yield plan


@CASES("sizes-in-any-order", scripts=4)
def _(new: New) -> Plans:
    """Each of n_est, n_eval and n is in turn the smallest and the largest."""
    for n_est, n_eval, n in ((7, 13, 29), (13, 29, 7), (29, 7, 13), (29, 13, 7)):
        yield new(n_est=n_est, n_eval=n_eval, n=n, actions=3)
