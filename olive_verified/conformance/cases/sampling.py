"""What only a script can get wrong: its roll-in, and its random actions (lines 6 and 12)."""

from collections.abc import Sequence
from dataclasses import replace

from olive_verified.conformance.cases.design import Designs, New, Plans
from olive_verified.conformance.cases.fitting import FittedPlan
from olive_verified.conformance.cases.plan import QUIET, ExploredStep

FIRST = Designs("sampling", algorithms=())
LONG = Designs("sampling", algorithms=())


@FIRST("batch-sizes", scripts=3)
def _(new: New) -> Plans:
    """There is one function and one action, so only the number of episodes can be wrong."""
    for explorations, n in ((0, 32), (1, 32), (1, 5)):
        plan = new(functions=1, actions=1, n=n)
        for _ in range(explorations):
            plan.force(1)
            plan.dismiss()
        plan.finish()
        yield plan


@FIRST("roll-in", scripts=3)
def _(new: New) -> Plans:
    """There is one function, so any wrong action is the fault of the roll-in."""
    for level in (1, 2, 0):
        plan = new(functions=1, horizon=3, actions=3)
        plan.fit_self_errors(plan.barely_on(level), 0)
        plan.fit_estimates(0.0)
        plan.finish()
        yield plan


@FIRST("several-levels")
def _(new: New) -> Plans:
    """Every level qualifies, round after round. A batch must keep to one of them."""
    plan = new(horizon=3, actions=3)
    for rank in range(3):
        plan.fit_self_errors([0.125] * 3, rank)
        plan.dismiss(rank)
    yield plan


@FIRST("unmatched-actions", scripts=2)
def _(new: New) -> Plans:
    """A batch has fewer episodes than actions. A function that none matches has the estimate 0."""
    for n in (1, 2):
        plan = new(functions=6, actions=5, n_eval=n, n=n, padded=False)
        for _ in range(3):
            plan.force(1)
            plan.explore(ExploredStep(count=n, value=n * QUIET, policy=[0, 1, 2, 3, 4, 0]))
        yield plan


@FIRST("many-actions")
def _(new: New) -> Plans:
    """K = 300, more than a byte can number."""
    plan = new(actions=300, horizon=1, n=32)
    plan.force(0)
    value = 2 * plan.limit / 300  # It takes the whole weight K to eliminate.
    plan.explore(ExploredStep(count=32, value=value, action=299, policy=[299, 43, 299, 0]))
    plan.finish()
    yield plan


def _long_exploration(
    new: New, horizon: int, level: int, policy: Sequence[int], each: int, rounds: int
) -> FittedPlan:
    """Batches with `each` episodes in a context for each of these greedy actions, and no error."""
    actions, last = max(policy) + 1, level + 1 == horizon
    plan = new(functions=1, horizon=horizon, actions=actions, n=len(policy) * each, padded=False)
    plan.force(level)
    step = ExploredStep(count=each, value=1.0, reward=float(last), next_value=1.0)
    plan.explore(*(replace(step, policy=action) for action in policy))
    plan.repeat(rounds - 1)
    plan.finish()
    return plan


@LONG("two-actions")
def _(new: New) -> Plans:
    """One batch has 66,000 exploring actions, which must be uniform in each of four contexts."""
    yield _long_exploration(new, 1, 0, [0, 0, 1, 1], 16_500, rounds=1)


@LONG("each-level", scripts=3)
def _(new: New) -> Plans:
    """At a first, a middle and a last level, three actions must be uniform for four rounds."""
    for horizon, level in ((2, 0), (3, 1), (2, 1)):
        yield _long_exploration(new, horizon, level, [0, 2, 1], 1400, rounds=4)


@LONG("five-actions")
def _(new: New) -> Plans:
    """Five actions must be uniform in each of five contexts, for ten rounds."""
    yield _long_exploration(new, 1, 0, [0, 2, 4, 1, 3], 820, rounds=10)
