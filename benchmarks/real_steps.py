"""One sequential run on FrozenLake through Gymnasium's own `step`, and where its time goes."""

from contextlib import closing
from functools import partial

import gymnasium

import olive_verified as ov
from benchmarks.figures import Figure, against
from benchmarks.measuring import timed

COPIES, EPSILON = 256, 0.05


class Timed(gymnasium.vector.VectorWrapper):
    """Adds up the CPU time of the environment inside."""

    seconds = 0

    def reset(self, **options):
        return self._timed(partial(self.env.reset, **options))

    def step(self, actions):
        return self._timed(partial(self.env.step, actions))

    def _timed(self, work):
        seconds, answer = timed(work)
        self.seconds += seconds
        return answer


def measure(tiny=False):
    horizon, functions, epsilon = (6, 2, 0.5) if tiny else (20, 1000, EPSILON)
    model = ov.load("gym:FrozenLake-v1", horizon=horizon, functions=functions)
    with closing(Timed(gymnasium.make_vec("FrozenLake-v1", COPIES))) as lakes:
        options = {"functions": model.table, "algorithm": "sequential", "epsilon": epsilon}
        box = ov.BlackBox(lakes, horizon=horizon)
        seconds, run = timed(partial(ov.run, box, progress=False, **options))
    assert (run.status, run.guarantee_voided_by) == ("returned", ()), run
    loss = model.optimal_value - model.policy_value(model.table[run.function].policy)
    own = seconds - lakes.seconds
    yield Figure("The whole run", seconds, "s", detail=f"{run.episodes:,} episodes")
    yield Figure(
        "Its true loss over its loss bound",
        loss / run.loss_bound,
        "times",
        at_most=1,
        detail=against(loss, float(run.loss_bound), "in value"),
    )
    yield Figure(
        "Our own time over the environment's",
        own / lakes.seconds,
        "times",
        at_most=1,
        detail=against(own, lakes.seconds),
    )
