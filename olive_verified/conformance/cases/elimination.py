"""Lines 13 and 14: the importance-weighted estimate, and who survives it."""

from dataclasses import replace

from olive_verified.conformance.cases.design import Designs, New, Plans
from olive_verified.conformance.cases.fitting import close_calls
from olive_verified.conformance.cases.plan import MARGIN, ExploredStep

CASES = Designs("elimination")

# By default there are two actions, and a batch of 32 episodes takes each 16 times.
_OTHER_ACTION = ExploredStep(count=16, value=0.5, next_value=0.5, action=1)


@CASES("several-at-once", scripts=2)
def _(new: New) -> Plans:
    """One batch eliminates several neighbours, and not only the chosen function."""
    for order in ("best-first", "best-last"):
        plan = new(functions=8, order=order)
        plan.force(0)
        plan.dismiss(0, 1, 2, 4, 5)
        yield plan


@CASES("positive-threshold")
def _(new: New) -> Plans:
    """Estimates lie just above and just below the threshold, with the weight K included."""
    plan = new(functions=4)
    plan.force(0)
    values = [1.0, 0.5 + plan.limit + MARGIN, 0.5 + plan.limit - MARGIN, 0.5]
    plan.explore(ExploredStep(count=16, value=values, next_value=0.5), _OTHER_ACTION)
    yield plan


@CASES("negative-threshold")
def _(new: New) -> Plans:
    """Negative estimates lie just either side of the threshold. It is their size that counts."""
    plan = new(functions=4)
    plan.force(0)
    values = [1.0, 0.5 - plan.limit - MARGIN, 0.5 - plan.limit + MARGIN, 0.5]
    plan.explore(ExploredStep(count=16, value=values, next_value=0.5), _OTHER_ACTION)
    yield plan


@CASES("ladder")
def _(new: New) -> Plans:
    """Estimates fall from 12 times the threshold to 0, so the first survivor shows any factor."""
    plan = new(functions=12, horizon=3, actions=5, n=40, phi=0.01)
    plan.force(1)
    rungs = [12, 6, 4, 2.5, 1.5, 1.1, 0.9, 0.6, 0.4, 0.25, 1 / 12, 0]
    values = [0.5 + rung * plan.limit for rung in rungs]
    steps = [ExploredStep(count=8, value=values, next_value=0.5, action=a) for a in range(5)]
    plan.explore(*steps)
    yield plan


@CASES("at-threshold", scripts=2)
def _(new: New) -> Plans:
    """Estimates equal plus and minus the threshold, with no rounding anywhere. Both survive."""
    for actions, level, size in ((1, 0, 32), (1, 1, 8), (2, 0, 1), (2, 1, 8), (4, 1, 32)):
        plan = new(actions=actions, n_est=size, n_eval=size, n=size)
        plan.force(level)
        target = 0.5 if level == 0 else 0.25
        values = [1.0, target + plan.limit / actions, target - plan.limit / actions, target]
        plan.explore(ExploredStep(count=size, value=values, reward=0.25, next_value=0.25))
        yield plan


@CASES("chosen-at-threshold")
def _(new: New) -> Plans:
    """The chosen function's estimate equals the threshold, twice. It survives like any other."""
    for actions in (1, 2):
        plan = new(actions=actions, n_est=4, n_eval=4, n=4)
        for sign in (1, -1):
            plan.force(0)
            values = [0.5 + sign * plan.limit / actions, 0.5]
            plan.explore(ExploredStep(count=4, value=values, reward=0.25, next_value=0.25))
        yield plan


@CASES("reward", scripts=3)
def _(new: New) -> Plans:
    """Only the function whose value counts the reward once, with the right sign, survives."""
    for level in range(3):
        plan = new(functions=5, horizon=3)
        plan.force(level)
        target = 0.625 if level < 2 else 0.25
        values = [1.0, target - 0.125, target + 0.25, target]
        step = ExploredStep(count=16, value=values, reward=0.25, next_value=0.375)
        plan.explore(step, _OTHER_ACTION)
        yield plan


@CASES("next-value", scripts=2)
def _(new: New) -> Plans:
    """The functions differ only at the next level, where each must use its own greedy value."""
    for level in range(2):
        plan = new(functions=5, horizon=3)
        plan.force(level)
        step = ExploredStep(count=16, value=0.5, next_value=[0.125, 0.5, 0.875, 0.5])
        plan.explore(step, _OTHER_ACTION)
        yield plan


@CASES("own-action")
def _(new: New) -> Plans:
    """Only episodes that took a function's own greedy action count for it."""
    plan = new(functions=6)
    plan.force(0)
    policy = [0, 1, 0, 1, 0, 1]
    values = [1.0, 0.75, 0.75, 0.25, 0.25, 0.75]
    step = ExploredStep(count=16, value=values, next_value=0.25, policy=policy)
    plan.explore(step, replace(step, action=1, reward=0.5))
    yield plan


@CASES("no-matching-action", scripts=0)
def _(new: New) -> Plans:
    """No episode took some functions' action. Their estimate is 0, and they survive."""
    plan = new(actions=3)
    plan.force(0)
    plan.explore(ExploredStep(count=32, value=1.0, policy=[0, 1, 2, 1]))
    yield plan


@CASES("uneven-actions")
def _(new: New) -> Plans:
    """The actions came out unevenly. The weight is still K, and the divisor is still n."""
    plan = new()
    plan.force(0)
    rare, common = 0.5 + 3 * plan.limit, 0.5 + 0.75 * plan.limit
    values, policy = [1.0, rare, common, 0.5], [0, 0, 1, 0]
    plan.explore(
        ExploredStep(count=4, value=values, next_value=0.5, policy=policy),
        ExploredStep(count=28, value=values, next_value=0.5, policy=policy, action=1),
    )
    yield plan


@CASES("multiplicities")
def _(new: New) -> Plans:
    """Residuals cancel only when each is weighted by its count."""
    plan = new()
    plan.force(0)
    plan.explore(
        ExploredStep(count=4, value=[1.0, 0.875, 0.875, 0.5], next_value=0.5),
        ExploredStep(count=12, value=[1.0, 0.375, 0.125, 0.5], next_value=0.5),
        _OTHER_ACTION,
    )
    yield plan


@CASES("repeated-entries", scripts=0)
def _(new: New) -> Plans:
    """The same episode is listed several times in each batch, and every listing counts."""
    plan = close_calls(new(functions=7, n_est=24, n_eval=24, n=24))
    plan.list_singly()
    yield plan


@CASES("large-residuals-cancel")
def _(new: New) -> Plans:
    """A residual near -2 cancels against positive ones, unless something is clipped."""
    plan = new(actions=4)
    plan.force(0)
    plan.explore(
        ExploredStep(count=8, value=[1.0, 0.125], reward=1.0, next_value=[0.125, 1.0]),
        ExploredStep(count=16, value=1.0, next_value=0.0625),
        ExploredStep(count=8, value=0.5, action=3),
    )
    yield plan


def _irregular(new: New, level: int) -> Plans:
    for actions, n in ((2, 31), (3, 50), (5, 43)):
        plan = new(functions=9, horizon=4, actions=actions, n=n, entries=9)
        plan.force(level)
        plan.fit_estimates(plan.borderline)
        yield plan


@CASES("irregular-first-level", scripts=3)
def _(new: New) -> Plans:
    """On irregular batches at level 0, estimates of both signs lie just either side."""
    return _irregular(new, 0)


@CASES("irregular-middle-level", scripts=6)
def _(new: New) -> Plans:
    """On irregular batches at the middle levels, estimates lie just either side."""
    yield from _irregular(new, 1)
    yield from _irregular(new, 2)


@CASES("irregular-last-level", scripts=3)
def _(new: New) -> Plans:
    """On irregular batches at the last level, where nothing follows, they lie just either side."""
    return _irregular(new, 3)


@CASES("unrelated-thresholds", scripts=2)
def _(new: New) -> Plans:
    """phi is what the message says, whether far below epsilon or above it."""
    for epsilon, phi in ((0.5, 0.001), (0.02, 0.3)):
        yield close_calls(new(functions=7, epsilon=epsilon, phi=phi))
