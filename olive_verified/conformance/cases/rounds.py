"""Line 4: what persists from round to round and from run to run, and how a run can end."""

import random

from olive_verified.conformance.cases.design import Designs, New, Plans
from olive_verified.conformance.cases.fitting import close_calls

CASES = Designs("rounds")


@CASES("eliminated-stay-out")
def _(new: New) -> Plans:
    """Eliminated functions look perfect on later batches, at the same level and at others."""
    plan = new(functions=7)
    for level, ranks in ((0, (0, 3)), (0, (1,)), (1, (2, 5))):
        plan.force(level)
        plan.dismiss(*ranks)
    yield plan


@CASES("chosen-function-survives", scripts=2)
def _(new: New) -> Plans:
    """The chosen function passes line 14, so it is chosen again and evaluated afresh."""
    for doomed in ((), (1,)):
        plan = new()
        plan.force(1)
        plan.dismiss(*doomed)
        plan.finish()
        yield plan


@CASES("predictions-never-change", scripts=2)
def _(new: New) -> Plans:
    """The chosen function survives poor rounds, and keeps its narrow lead from line 2."""
    plan = new(functions=4, epsilon=0.05)
    plan.begin((8, [0.75, 0.75 - plan.margin, 0.625, 0.5]))
    plan.evaluate((16, [0.25, 0.125], [0, 0]))
    plan.dismiss()
    yield plan
    yield close_calls(new(functions=9, horizon=3), [1, 1, 0, 2, 2, 0], spared=(0, 1, 3, 5))


@CASES("same-function-new-level")
def _(new: New) -> Plans:
    """One function is chosen four times, and each round's own data decides the level."""
    plan = new(functions=7, horizon=3)
    for level, doomed in ((2, 2), (0, 4), (0, 5), (1, 0)):
        plan.force(level)
        plan.dismiss(doomed)
    yield plan


@CASES("batches-are-not-pooled")
def _(new: New) -> Plans:
    """Three batches at one level disagree. Each is judged alone, not averaged or added up."""
    plan = new(functions=6)
    inside, outside = 0.875 * plan.limit, 1.125 * plan.limit
    for estimates in (
        [0, inside, -inside, 0],
        [0, inside, outside, 0],
        [0.25, inside, 0, outside, 0],
    ):
        plan.force(0)
        plan.fit_estimates(estimates)
    yield plan


@CASES("last-survivor-is-evaluated")
def _(new: New) -> Plans:
    """One function is left. It is evaluated and explored like any other before it is returned."""
    plan = new()
    plan.force(0)
    plan.dismiss(0, 1, 3)
    plan.force(1)
    plan.dismiss()
    plan.finish()
    yield plan


@CASES("class-emptied-at-once")
def _(new: New) -> Plans:
    """One batch eliminates every function, so the answer is null."""
    plan = new()
    plan.force(1)
    plan.dismiss(0, 1, 2, 3)
    yield plan


@CASES("class-emptied-one-by-one")
def _(new: New) -> Plans:
    """The last survivor is eliminated too, so the answer is null."""
    plan = new(functions=3)
    for rank in range(3):
        plan.force(rank % 2)
        plan.dismiss(rank)
    yield plan


@CASES("close-calls-throughout")
def _(new: New) -> Plans:
    """For twelve rounds every decision is close, so no threshold or estimate may drift."""
    yield close_calls(new(functions=26, horizon=3, contexts=2), [0, 0, 2, 1, 1, 2] * 2)


@CASES("late-stop", scripts=2)
def _(new: New) -> Plans:
    """After many rounds, the sum is just below the threshold, which has not moved."""
    for rounds in (3, 12):
        plan = new(functions=rounds + 2)
        for rank in range(rounds):
            plan.force(rank % 2)
            plan.dismiss(rank)
        plan.fit_self_errors(plan.summing_to(plan.stop - plan.margin), rounds)
        yield plan


@CASES("runs-are-independent", scripts=4)
def _(new: New) -> Plans:
    """Runs of one shape follow each other, and nothing of one may be kept for the next."""
    for epsilon, phi, n in ((0.25, 0.05, 32), (0.25, 0.05, 32), (0.4, 0.02, 19), (0.1, 0.1, 40)):
        yield close_calls(new(functions=6, epsilon=epsilon, phi=phi, n=n))


@CASES("same-opening-other-data", scripts=0)
def _(new: New) -> Plans:
    """The same opening message comes twice, and only the batches differ."""
    for which in (0, 1):
        plan = new(rng=random.Random(0), functions=5)
        starts = []
        for values in ([0.75, 0.625, 0.5, 0.375, 0.25], [0.375, 0.5, 0.625, 0.75, 0.25]):
            plan.begin((8, values))
            starts.append(plan.start)
        for doomed in (1, 2):
            plan.force(doomed - 1)
            plan.dismiss(doomed)
        plan.start, plan.rounds = starts[which], [plan.rounds[which]]
        yield plan
