"""Degenerate shapes, large shapes, double precision and huge batches."""

from copy import deepcopy
from itertools import product

from olive_verified.conformance.cases.design import Designs, New, Plans
from olive_verified.conformance.cases.fitting import FINE, close_calls, near_stop
from olive_verified.conformance.cases.plan import QUIET, ExploredStep

SHAPES = Designs("shape")
PRECISION = Designs("precision")
COUNTS = Designs("counts")
SCALE = Designs("scale")


@SHAPES("equal-sizes")
def _(new: New) -> Plans:
    """n_est, n_eval and n are equal, and each batch must still be fresh."""
    yield close_calls(new(functions=6, n_est=12, n_eval=12, n=12))


@SHAPES("one-episode", scripts=2)
def _(new: New) -> Plans:
    """Every batch is a single episode, fewer than there are actions."""
    yield close_calls(new(functions=6, actions=3, n_est=1, n_eval=1, n=1))
    yield near_stop(new(actions=3, n_est=1, n_eval=1, n=1))


@SHAPES("one-action")
def _(new: New) -> Plans:
    """K = 1: all functions share one policy, but not their values."""
    yield close_calls(new(functions=8, horizon=3, actions=1))


@SHAPES("one-level")
def _(new: New) -> Plans:
    """H = 1: the first level is also the last."""
    yield close_calls(new(functions=8, horizon=1, actions=3), [0, 0, 0])


@SHAPES("one-function", scripts=4)
def _(new: New) -> Plans:
    """N = 1: the function is still evaluated, and may be returned or eliminated."""
    for horizon, actions in ((2, 2), (1, 1)):
        yield new(functions=1, horizon=horizon, actions=actions)
        plan = new(functions=1, horizon=horizon, actions=actions)
        plan.force(0)
        plan.dismiss(0)
        yield plan


@SHAPES("unequal-levels", scripts=3)
def _(new: New) -> Plans:
    """Each level in turn visits higher-numbered contexts than the others. q is rectangular."""
    for widest in range(3):
        plan = new(functions=7, horizon=3)
        for _ in range(12):
            plan.tables.add_random(widest)
        yield close_calls(plan)


@SHAPES("first-and-last-context", scripts=0)
def _(new: New) -> Plans:
    """Each batch in turn decides on context 0, and then on the highest-numbered context."""
    for first in range(1, 7):
        plan = new(functions=6, contexts=1, first_context=first)
        yield close_calls(plan, [0, 1])
    for first in (1, 2, 3):
        yield near_stop(new(contexts=1, first_context=first))


@SHAPES("identical-functions", scripts=0)
def _(new: New) -> Plans:
    """The class lists one function twice. Both copies share one fate."""
    for doomed in ((0, 1), (2,)):
        plan = new(functions=5)
        plan.begin((8, [0.75, 0.75, 0.5, 0.375, 0.25]))
        plan.force(0)
        plan.dismiss(*doomed)
        plan.finish()
        plan.tables.pad()
        plan.tables.rows[1] = plan.tables.rows[0]
        yield plan


@SHAPES("near-twins", scripts=12)
def _(new: New) -> Plans:
    """Two functions differ in one greedy action, value or next value, and only one survives."""
    changes = ((0, 1.0, 1), (0, 0.5, 0), (1, 1.0, None))  # Levels ahead, value and action.
    for level, order, change in product((0, 1), ("best-first", "best-last"), changes):
        plan = new(horizon=3, order=order, padded=False)
        plan.begin((8, [0.75, 0.5, 0.5, 0.25]))
        plan.force(level)
        plan.explore(ExploredStep(count=plan.n, value=[1.0, 1.0, 1.0, 0.5], next_value=0.5))
        plan.finish()
        ahead, value, action = change
        tables, h = plan.tables, level + ahead
        x = plan.rounds[0].exploration[level][0].x[h]
        tables.pad()
        tables.rows[2] = deepcopy(tables.rows[1])
        row = tables.rows[1][h][x]
        tables.set(2, h, x, value, row.index(max(row)) if action is None else action)
        tables.runner_up = QUIET / 2  # Any later context is then the same for both.
        yield plan


@SHAPES("many-levels")
def _(new: New) -> Plans:
    """H = 40."""
    plan = new(functions=7, horizon=40, contexts=2, theta=1e-4, eta=2e-4)
    yield close_calls(plan, [39, 11, 33])


@SHAPES("many-actions", scripts=0)
def _(new: New) -> Plans:
    """K = 300, more than a byte can number."""
    plan = new(actions=300, n=50)
    plan.force(0)
    plan.explore(ExploredStep(count=50, value=1.0, action=299, policy=[299, 43, 299, 0]))
    yield plan
    yield close_calls(new(functions=5, actions=300, contexts=2, n=60), [0])


@SHAPES("many-contexts")
def _(new: New) -> Plans:
    """The batches visit contexts numbered above 300."""
    plan = new(functions=6)
    for _ in range(300):
        plan.tables.add_random(0)
    plan.tables.pad()
    yield close_calls(plan)


@PRECISION("predictions")
def _(new: New) -> Plans:
    """Predictions are 4e-9 apart: beyond the tolerance, but too close for single precision."""
    plan = new(functions=9)
    plan.fit_predictions([0.7 - rank * FINE for rank in range(9)])
    yield plan


@PRECISION("termination", scripts=5)
def _(new: New) -> Plans:
    """The sum is 4e-9 from the threshold, which takes double precision."""
    for epsilon in (0.1, 0.3, 0.6, 0.7, 0.9):
        yield near_stop(new(epsilon=epsilon, margin=FINE, n_eval=17))


@PRECISION("every-decision", scripts=3)
def _(new: New) -> Plans:
    """Levels and eliminations are 4e-9 from their thresholds, which takes double precision."""
    for phi, actions in ((0.07, 3), (0.2, 3), (0.3, 1)):
        yield close_calls(new(functions=10, horizon=3, actions=actions, phi=phi, margin=FINE, n=35))


@PRECISION("greedy-action")
def _(new: New) -> Plans:
    """The greedy action leads the others by only 1e-8."""
    plan = new(functions=7, actions=3)
    plan.tables.runner_up = 1e-8
    yield close_calls(plan)


@PRECISION("tiny-thresholds", scripts=2)
def _(new: New) -> Plans:
    """epsilon is 1e-5 and phi is 1e-7."""
    tiny = {"epsilon": 1e-5, "phi": 1e-7, "theta": 2e-8, "eta": 1e-8, "margin": 2e-8}
    yield near_stop(new(**tiny))
    yield close_calls(new(functions=7, **tiny))


@PRECISION("within-tolerance")
def _(new: New) -> Plans:
    """Estimates are within 1e-9 of the thresholds. Either outcome passes, if it is kept to."""
    plan = new(functions=6)
    plan.fit_self_errors(plan.summing_to(plan.stop + 4e-10), 0)
    plan.fit_estimates([0.25, plan.limit + 4e-10, plan.limit - 4e-10, -plan.limit, 0])
    yield plan


def _huge(new: New, size: int) -> Plans:
    sizes = {"n_est": size - 4, "n_eval": size - 2, "n": size}
    yield close_calls(new(functions=8, actions=3, entries=5, margin=FINE, **sizes))
    yield near_stop(new(margin=FINE, **sizes))


@COUNTS("beyond-2-16", scripts=0)
def _(new: New) -> Plans:
    """Batches of 100,001 episodes."""
    return _huge(new, 100_001)


@COUNTS("near-2-53", scripts=0)
def _(new: New) -> Plans:
    """Batches of almost 2^53 episodes, the most that the protocol allows."""
    return _huge(new, 2**53 - 1)


@COUNTS("beyond-2-31", scripts=0)
def _(new: New) -> Plans:
    """Batches just below 2^31 episodes, just above it, and above 2^32."""
    for size in (2**31 - 1, 2**31 + 11, 2**35 + 7):
        yield from _huge(new, size)


@COUNTS("rare-episodes", scripts=0)
def _(new: New) -> Plans:
    """In each batch, one episode in 2^24 decides."""
    size = 2**24
    plan = new(n_est=size, n_eval=size, n=size, actions=1, horizon=1)
    plan.begin((size - 1, [0.5 - FINE, 0.5, 0.375, 0.25]), (1, [1.0, 0.5]))
    plan.evaluate((size - 1, [plan.stop - FINE], [0]), (1, [1.0], [0]))
    plan.explore(
        ExploredStep(count=size - 1, value=[1.0, plan.limit - FINE, QUIET]),
        ExploredStep(count=1, value=1.0),
    )
    yield plan


@SCALE("many-functions", scripts=2)
def _(new: New) -> Plans:
    """N = 1100, and the first batch eliminates all but a few at either end of the class."""
    for order in ("best-first", "best-last"):
        plan = new(functions=1100, horizon=1, order=order)
        for doomed in (set(range(1100)) - {3, 1090, 1095}, {3}):
            plan.force(0)
            plan.dismiss(*doomed)
        plan.finish()
        yield plan


@SCALE("seventy-eliminations")
def _(new: New) -> Plans:
    """Seventy functions fall one at a time."""
    yield new(functions=71, horizon=1)


@SCALE("thousand-rounds", scripts=0)
def _(new: New) -> Plans:
    """For 1,030 rounds nothing is eliminated. The algorithm has no limit on its rounds."""
    plan = new(functions=3, horizon=1, n_est=1, n_eval=1, n=1)
    plan.force(0)
    plan.dismiss(1)
    plan.force(0)
    plan.dismiss()
    plan.repeat(1029)
    plan.force(0)
    plan.dismiss(0)
    yield plan


@SCALE("long-batches", scripts=0)
def _(new: New) -> Plans:
    """Each batch lists 1,100 groups of episodes."""
    yield close_calls(new(functions=5, entries=1100, n_est=1500, n_eval=1700, n=2000), [0])
